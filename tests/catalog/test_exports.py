"""Small made-up files, each with a trait of real exports."""

from pathlib import Path

import pytest

from catalog.errors import AmbiguousFile
from catalog.importing import import_file

INPUTS = Path(__file__).parent / "inputs"
FILES = {  # items, the first name, and the features that are compared
    "formula_codes.csv": (16, "The Amber Road", "Format Pages"),
    "glued_ids.csv": (14, "Amber Quest", "players minutes"),
    "hidden_rows.xlsx": (9, "Amber Chair", "colour price"),
    "link_as_name.csv": (16, "Breakfast Blend", "Grower Type Price"),
    "nameless_places.json": (9, "Dune Garden", "position location.country_code"),
    "owner_id.csv": (15, "Amber Cabin", "kind price"),
    "place_twice.json": (12, "Amber Garden", "position Spot.Kind"),
    "places.gpx": (10, "Amber Point", "position"),
    "places.kml": (10, "Amber Point", "position"),
    "rated_on.csv": (16, "The Amber Road", "Your Rating Year"),
    "sparse_map.geojson": (20, "Amber Kitchen", "cuisine position"),
    "table_as_list.md": (12, "Amber One", "Body Timer Lid"),
    "table_links.md": (12, "Amber Kettle", "Price Body Timer"),
    "table_uneven_bars.md": (12, "Amber Kettle", "Price Body Timer"),
}


def columns(name):
    return import_file(INPUTS / name).catalog.columns


@pytest.mark.parametrize("name", FILES)
def test_items_names_and_features(name):
    catalog = import_file(INPUTS / name).catalog
    compared = " ".join(column.name for column in catalog.compared)
    assert (len(catalog), catalog.names[0], compared) == FILES[name]


def test_cells_and_units():
    assert columns("zero_unrated.csv")["My Rating"].cells[:5] == [None, None, 4, None, 5]
    assert columns("zero_unrated.csv")["Year"].cells[2:4] == [1984, None]
    assert max(filter(None, columns("year_9999.csv")["Vintage"].cells)) == 2020
    assert columns("na_region.csv")["region"].cells[:3] == ["EU", "NA", "APAC"]
    assert columns("formula_codes.csv")["ISBN13"].cells[:2] == [None, "9787189700529"]
    assert columns("sparse_map.geojson")["toilets"].cells[:2] == [None, "yes"]
    assert columns("sparse_map.geojson")["reg:licencenr"].kind == "text"
    assert columns("items_in_columns.csv")["Price"].cells == [320, 410, 275, 530, 360]
    energy, year, _ = columns("header_units.csv").values()
    assert (energy.show(20), year.show(1960)) == ("20 kcal/100 ml", "1960")


@pytest.fixture
def table(imported):
    """Imports columns beside a column of names."""

    def read(columns):
        rows = [["name", *columns]]
        rows += [[f"Item {at}", *row] for at, row in enumerate(zip(*columns.values(), strict=True))]
        quoted = ([str(cell).replace('"', '""') for cell in row] for row in rows)
        return imported("\n".join('"' + '","'.join(row) + '"' for row in quoted))

    return read


@pytest.mark.parametrize(
    ("header", "given", "none"),
    [
        ("My Rating", [0, 1, 2, 3], 0),
        ("Average rating", [0, 3.4, 4.1, 3.9], 0),
        ("rating", [0] * 9 + [1, 7, 8, 8, 9], 0),
        ("Average rating", [0, 1, 3.4, 4.1], 0),
        ("rank", [0, 0, 1, 57, 900], 0),
        ("CT", [0, 86, 88.5, 91, 94], 0),
        ("Number of Pages", [0, 120, 340], 0),
        ("Weight (kg)", [0, 1.2, 3], 0),
        ("yearpublished", [0, 1995, 2017], 0),
        ("Vintage", [1001, 2015, 2017], 1001),
        ("EndConsume", [9999, 2026, 2030, 2031], 9999),
        ("depth", [-999, 0, 4, 9, 12], -999),
        ("rooms", [-1, 1, 2, 3], -1),
        ("price", [99_999_999, 900, 4000, 12_500], 99_999_999),
    ],
)
def test_a_placeholder_is_no_value(header, given, none, table):
    assert table({header: given}).columns[header].cells == [None if n == none else n for n in given]


@pytest.mark.parametrize(
    ("header", "given"),
    [
        ("smoke", [0, 0, 0, 0, 3, 4]),
        ("Spice rating", [0, 0, 0, 0, 3, 4]),
        ("Ticket price", [0, 0, 0, 12, 15, 19]),
        ("price", [9999, 1200, 800, 2100]),
        ("stars", [0] * 9 + [1, 1, 2, 3]),
        ("rating", [0, 1, 2, 3, 4, 5]),
        ("rank", [3, 0, 1, 2]),
        ("Number of ratings", [0, 0, 0, 0, 90, 200]),
        ("Sugar grams", [0, 0, 12, 15]),
        ("Average delay", [0, 0, 12, 15]),
        ("Price from", [25_900, 31_450, 44_100]),
        ("Data (MB)", [10_000, 20_000, 50_000]),
        ("iPhone trade price", [1099, 1249, 1333]),
        ("Fee per year", [0, 1200, 1900]),
        ("floor", [-1, 1, 2, 3]),
        ("abv", [0, 40, 43, 46, 48]),
        ("Year", [1001, 1212, 1605, 1999]),
    ],
)
def test_a_true_value_stays(header, given, table):
    assert table({header: given}).columns[header].cells == given


def test_a_zero_that_could_be_either_stops_the_import(table):
    with pytest.raises(AmbiguousFile, match=r"'Rating' is ambiguous.* --missing 'Rating=0'"):
        table({"Rating": [0] * 9 + [1, 1, 2, 3, 4, 5]})


def test_na_is_missing_where_it_is_no_region(table):
    assert table({"drive": ["FWD", "RWD", "NA"]}).columns["drive"].cells[2] is None
    assert table({"x": ["Europe", "Asia", "NA"]}).columns["x"].cells[2] == "NA"


SERIALS = [730115, 88412, 5520931, 61207] * 3
PEOPLE = ["Dahl, Roald", "Dahl, Sophie", "Lee, Roald", "Lee, Ann", "Poe, Ann", "Roe, Jo"]


@pytest.mark.parametrize(
    ("header", "given"),
    [
        ("kundenid", SERIALS),
        ("Artikelnr", SERIALS),
        ("idproduto", SERIALS),
        ("iWine", SERIALS),
        ("userid", [1, 2, 3] * 4),
        ("Stock #", SERIALS),
        ("license", ["Exempt"] * 6 + [f"HUTB-{n}" for n in SERIALS[:4]]),
        ("Sort code", [10, 20, 30] * 4),
        ("host_name", ["David", "Ann"] * 6),
        ("Date Added", ["2024/01/05", "2023/12/31"]),
        ("Your review", ["Loved it, truly", "Slow, dull", "Thanks @[1|649|Os]", "Fine"]),
    ],
)
def test_bookkeeping_is_not_taste(header, given, table):
    assert table({header: given}).columns[header].kind == "text"


@pytest.mark.parametrize("header", ["pricepaid", "Citric acid", "leveringstid", "snelheid"])
def test_not_every_header_that_ends_in_id_is_one(header, table):
    assert table({header: [1200, 45, 30, 120] * 3}).columns[header].kind == "number"


def test_peoples_names_are_no_tags_but_a_programs_list_is(table):
    read = table({"Author": PEOPLE, "Has": ['["TV, cable", "Caf\\u00e9"]', '["Wifi"]'] * 3}).columns
    assert (read["Author"].kind, read["Has"].cells[0]) == ("category", ["TV, cable", "Café"])


def test_a_column_that_repeats_another_counts_once(table):
    kilos = [1 + at * 7 % 24 for at in range(24)]
    catalog = table(
        {
            "Country": ["Peru", "Chad", "Fiji"] * 8,
            "ISO": ["PER", "TCD", "FJI"] * 8,
            "Weight (kg)": kilos,
            "Weight (lb)": [round(n * 2.2046, 1) for n in kilos],
            "Price": [n * 3 for n in kilos],
            "Year": range(2000, 2024),
            "Out": [f"{year}-03-01" for year in range(2000, 2024)],
        }
    )
    assert [column.name for column in catalog.compared] == [
        "Country",
        "Weight (kg)",
        "Price",
        "Out",
    ]


def test_nearly_empty_columns_are_not_compared(table):
    catalog = table({"size": range(40), "rare": ["a", "b"] + [""] * 38})
    assert [column.name for column in catalog.compared] == ["size"]


@pytest.mark.parametrize(
    ("header", "label", "unit"),
    [
        ("Weight in kg", "Weight", "kg"),
        ("Prep time min", "Prep time", "min"),
        ("Battery mAh", "Battery", "mAh"),
        ("Fuel (l/100km)", "Fuel", "l/100km"),
        ("Players min", "Players min", ""),
        ("Sugar per 100 ml", "Sugar per 100 ml", ""),
        ("Price per square ft", "Price per square ft", ""),
        ("Check in", "Check in", ""),
        ("Built (year)", "Built (year)", ""),
    ],
)
def test_units_in_headers(header, label, unit, table):
    feature = table({header: [1960, 1975, 2004]}).spec.features[header]
    assert (feature.label, feature.unit) == (label, unit)


@pytest.mark.parametrize(
    "given",
    [
        ["2024-01-05", "2023-12-31"],
        ["2024/1/5", "2023/12/31"],
        ["05.01.2024", "31.12.23"],
        ["1/5/2024", "12/31/2023"],
        ["5/1/24", "31/12/23"],
        ["5 Jan 2024", "Sunday, December 31st, 2023"],
        ["5. Januar 2024", "31 décembre 2023"],
        ["05-Jan-24", "31 de diciembre de 2023"],
        ["20240105", "20231231"],
        ["45296", "45291"],
        ["2024-01-05T10:11:12Z", "2023-12-31 9:00"],
    ],
)
def test_dates_however_they_are_spelled(given, table):
    column = table({"Release date": given}).columns["Release date"]
    assert (column.kind, column.cells) == ("date", ["2024-01-05", "2023-12-31"])
    assert (column.show(column.cells[0]), column.positions.tolist()) == ("5 Jan 2024", [1, 0])


def test_dates_are_as_exact_as_their_source(table):
    given = ["1959", "June 1984", "1984-06-25", "now", "tbd"]
    assert table({"From": given}).columns["From"].cells == [
        "1959", "1984-06", "1984-06-25", "1959", None
    ]  # fmt: skip


def test_day_and_month_are_never_guessed(saved, table):
    line = import_file(saved("name,From\nA,01/02/2024\nB,03/04/2024\n")).readings[1]
    assert line.role == "text" and "--dates dmy" in line.detail
    read = table({"From": ["01/02/2024", "03/04/2024"], "Until": ["25/02/2024", "03/05/2024"]})
    assert read.columns["From"].cells == ["2024-02-01", "2024-04-03"]


def test_many_namesakes_are_told_apart(imported):
    rows = [f"Estate {at},{('Malbec', 'Syrah')[at % 2]},{at}" for at in range(20)]
    names = imported("\n".join(["Winery,Wine name,Price", *rows, "Ours,Rare,3"])).names
    assert names[:2] + names[-1:] == ["Malbec (Estate 0)", "Syrah (Estate 1)", "Rare"]


def test_cars_go_by_make_and_model_which_stay_features(imported):
    catalog = imported("Make,Model,Price\n" + "Ford,Ka,900\nVW,Golf,2000\nVW,Golf,2500\n" * 2)
    assert (catalog.names[:2], len(catalog.compared)) == (["Ford Ka", "VW Golf"], 3)


def test_a_small_count_is_no_score(table):
    features = table({"Owners": [0, 1, 2, 3], "Stars": [0, 1, 2, 3]}).spec.features
    assert (features["Owners"].range, features["Stars"].range) == (None, (0, 3))


def test_known_exports_shed_their_own_bookkeeping(imported):
    books = imported(
        "Title,Author l-f,Bookshelves,Bookshelves with positions\n"
        'Matilda,"Dahl, R","fun, old","fun (#1), old (#2)"\nEmma,"Austen, J",old,old (#1)\n'
    )
    assert [column.name for column in books.compared] == ["Bookshelves"]
    wines = imported("iWine,Wine,Price\n7690,Irancy,0\n4593,Vouvray,43\n11,Fino,9\n")
    assert wines.columns["Price"].cells == [None, 43, 9]
    places = imported("osm_id,name,amenity,toilets\n1,Inn,pub,yes\n2,Hut,cafe,\n")
    assert places.columns["toilets"].cells == ["yes", None]


def test_a_description_loses_its_html(table):
    given = ["<p>Soft &amp; sweet,<br/>and long.</p>", "Dry, 3 < 4"]
    assert table({"Body": given}).columns["Body"].cells == ["Soft & sweet, and long.", "Dry, 3 < 4"]
