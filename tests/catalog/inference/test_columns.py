import pytest

from catalog.errors import UserError


@pytest.fixture
def column(imported):
    """Imports one column beside a column of names."""

    def read(header, texts, separator=","):
        rows = [f'Item {at}{separator}"{text}"' for at, text in enumerate(texts)]
        catalog = imported("\n".join([f"name{separator}{header}", *rows]))
        return catalog.columns.get(header)

    return read


@pytest.mark.parametrize(
    ("texts", "amounts", "unit"),
    [
        (["$1,200", "$35.50", "($4)", "n/a"], [1200, 35.5, -4, None], "$"),
        (["1.234,5 €", "1.200 €", "7,- €"], [1234.5, 1200, 7], "€"),
        (["kr 1 299,90", "kr 80"], [1299.9, 80], "kr"),
        (["1'200.50", "−3", "4-", "1e3", "１２"], [1200.5, -3, -4, 1000, 12], ""),
        (["12,34,567", "5"], [1234567, 5], ""),
        (["70 cl", "1 L", "50cl", "200 ml"], [70, 100, 50, 20], "cl"),
        (["40%", "46.3 %", "43"], [40, 46.3, 43], "%"),
        (["12 years", "1 year", "NAS", "~18 years"], [12, 1, None, 18], "years"),
        (["4/5", "3.5/5"], [4, 3.5], "/5"),
        (["2.29 / 5", "4 out of 5"], [2.29, 4], "/5"),
        (["2h 22m", "1 h 5 min", "2h", "58m", "1h 30m"], [142, 65, 120, 58, 90], "min"),
        (["6 ft 2 in", "5ft 11in"], [74, 71], "in"),
        (["Free", "£7.50", "free", "FREE"], [0, 7.5, 0, 0], "£"),
        (["$80/night", "from $120/night"], [80, 120], "$/night"),
        (["950", "1.2k", "3M"], [950, 1200, 3e6], ""),
        (["1,234", "2,5"], [1.234, 2.5], ""),
        (["1.234", "2.345"], [1.234, 2.345], ""),
        (["1,234", "950"], [1234, 950], ""),
        (["1999", "2004", "1987"], [1999, 2004, 1987], ""),
        (["1250000", "3400000", "2750000"], [1250000, 3400000, 2750000], ""),
    ],
)
def test_numbers(texts, amounts, unit, column):
    read = column("x", texts)
    assert (read.kind, read.cells, read.feature.unit) == ("number", amounts, unit)


@pytest.mark.parametrize(
    ("texts", "separator"),
    [(["1.234", "2.345"], ";"), (["1,234", "7"], "\t"), (["1.200", "950"], ",")],
)
def test_an_ambiguous_number_is_refused_by_name(texts, separator, column):
    with pytest.raises(UserError, match=r"'x' is ambiguous: .* in row 2 .*--decimal"):
        column("x", texts, separator)


def test_another_column_settles_the_decimal_mark(imported):
    assert imported("name;a;b\nA;1.234;0,5\nB;2.345;2\n").columns["a"].cells == [1234, 2345]


@pytest.mark.parametrize(
    ("header", "texts"),
    [
        ("x", ["20240105", "20231231"]),
        ("x", ["1.2.10", "2.0.11"]),
        ("x", ["2026/11/02 9:14:03 AM GMT+1", "2026-11-03 10:00 UTC"]),
        ("Added", ["45296", "45301"]),
        ("x", ["12:30", "9:15"]),
        ("ZIP code", ["90210", "10001", "10001"]),
        ("PLZ", ["01099", "39100"]),
        ("x", ["+49 351 123456", "0471 975 000"]),
        ("Phone", ["555 123 456", "555 987 654"]),
        ("x", ["4006381333931", "5010327000176", "5010327000176"]),
        ("x", ["AB-1042", "AB-2077", "CD-1001"]),
        ("x", ["https://a.example/1", "https://a.example/2"]),
        ("x", ["$5", "€7", "£9", "$3"]),
        ("x", ["Soft, sweet and long on the finish.", "Dry, with a hint of smoke and salt."]),
        ("x", ["same", "Same"]),
        ("#", ["1", "2", "3"]),
    ],
)
def test_what_is_no_feature_never_drives_similarity(header, texts, column):
    read = column(header, texts)
    assert read is None or read.kind == "text"


@pytest.mark.parametrize(
    ("texts", "kind", "cells"),
    [
        (["Yes", " no ", "Y", "?"], "flag", [True, False, True, None]),
        (["WAHR", "FALSCH"], "flag", [True, False]),
        (["x", "", "x"], "flag", [True, False, True]),
        (["Red", "red ", "Red", "Blue", "-"], "category", ["Red", "Red", "Red", "Blue", None]),
        (["NA", "EU", "AS"], "category", ["NA", "EU", "AS"]),
        (["none", "garden", "NULL"], "category", ["none", "garden", None]),
        (["Graz, Austria", "Linz, Austria"], "category", ["Graz, Austria", "Linz, Austria"]),
        (["Free", "Paid", "Free"], "category", ["Free", "Paid", "Free"]),
        (["4WD", "2WD", "AWD", "4WD"], "category", ["4WD", "2WD", "AWD", "4WD"]),
        (["10-20 min", "1-2 km"], "category", ["10-20 min", "1-2 km"]),
        (["wifi, pool", "wifi"], "tags", [["wifi", "pool"], ["wifi"]]),
        (["a;x", "b;x"], "tags", [["a", "x"], ["b", "x"]]),
        (["red"] * 20 + ["big", "red, big"], "tags", [["red"]] * 20 + [["big"], ["red", "big"]]),
        (["a|b", "A", "b|a|a"], "tags", [["a", "b"], ["a"], ["b", "a"]]),
        (["oak, pear", "pear", "fig, oak"], "tags", [["oak", "pear"], ["pear"], ["fig", "oak"]]),
        (["46.498, 11.354", "-33.865,151.209"], "place", [[46.498, 11.354], [-33.865, 151.209]]),
        (["46°30′N 11°15′W", "POINT(11.354 46.498)"], "place", [[46.5, -11.25], [46.498, 11.354]]),
    ],
)
def test_other_kinds(texts, kind, cells, column):
    read = column("x", texts)
    assert (read.kind, read.cells) == (kind, cells)


@pytest.mark.parametrize(
    "levels",
    [
        ("Low", "Medium", "High"),
        ("S", "M", "XL"),
        ("€", "€€", "€€€"),
        ("OneStar", "TwoStars", "FiveStars"),
        ("under 10", "10-20", "20+"),
        ("30 min", "45-60 min", "1-2 h"),
        ("2", "2-4", "2-10"),
    ],
)
def test_ordinals(levels, column):
    assert column("x", [levels[1], levels[2], levels[0]]).feature.levels == levels


def test_many_ranges_still_stand_in_order(column):
    heights = tuple(f"{low}-{low + 8} cm" for low in range(5, 60))
    assert column("x", heights[::-1]).feature.levels == heights


def test_a_header_can_say_that_cells_are_tags(column):
    assert column("genres", ["Drama", "War/Drama"]).cells == [["Drama"], ["War", "Drama"]]
    assert column("tags", ["a", "b", "a"]).cells == [["a"], ["b"], ["a"]]


@pytest.mark.parametrize(
    ("header", "numbers", "kept"),
    [
        ("sweet", [3, 5, 2, 1, 4], True),
        ("level", [1, 2, 3, 4, 5], True),
        ("Rank", [1, 2, 3, 4, 5], True),
        ("lfd", [1, 2, 3, 4, 5], False),
        ("lfd", range(20, 0, -1), False),
        ("No", [1, 2, 5, 7], False),
    ],
)
def test_a_first_column_from_one_to_n_may_be_a_feature(header, numbers, kept, imported):
    rows = "".join(f"{number},Item {number}\n" for number in numbers)
    assert (header in imported(f"{header},name\n{rows}").columns) == kept


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Address,Energy\nElm St 1,B\nOak Rd 7,A+\n", ["Elm St 1", "Oak Rd 7"]),
        ("id,colour\napple,red\npear,green\n", ["apple", "pear"]),
        ("id,size,new\n1,small,yes\n2,large,no\n", ["Item 1", "Item 2"]),
        ("colour,x\nred,1\nblue,5\nred,2\n", ["Item 1", "Item 2", "Item 3"]),
        ("Plan,Price\nSilver,5\nGold,9\n", ["Silver", "Gold"]),
        ("id,breed\nd1,Pug\nd2,Beagle\n", ["Pug", "Beagle"]),
    ],
)
def test_a_feature_is_not_taken_for_the_name(text, names, imported):
    assert imported(text).names == names


def test_a_pair_of_coordinates_is_one_place(imported):
    catalog = imported("name;Lng;Lat\nA;11,354;46,498\nB;11,1;46,6\nC;0;0\n")
    assert catalog.columns["position"].cells == [[46.498, 11.354], [46.6, 11.1], None]


def test_cards_get_labels_units_bars_and_a_town(imported):
    spec = imported(
        "Title,netWeight (kg),taste,City\nA,3,0,Graz\nB,7,2,Linz\nC,4,3,Graz\nD,9,1,Graz\n"
    ).spec
    weight = spec.features["netWeight (kg)"]
    assert (weight.label, weight.unit, weight.range) == ("Net weight", "kg", None)
    assert (spec.features["taste"].range, spec.locality) == ((0, 3), "City")


def test_ids_are_text_exactly(imported):
    assert imported("id,name\n007,A\n7,B\n7.0,C\n").ids == ["007", "7", "7.0"]
    assert imported("RowID,placeID,name\n1,55,A\n2,31,B\n").ids == ["55", "31"]


def test_a_repeated_id_names_its_rows(imported):
    with pytest.raises(UserError, match="Rows 2 and 5 have the same id, '7'"):
        imported("id,name\n7,A\n8,B\n\n7,C\n")
