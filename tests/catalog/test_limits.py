import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.bundled import load_bundled
from catalog.errors import UserError
from catalog.limits import allowed
from catalog.spec import Feature


@pytest.fixture(scope="module")
def shelf(make_catalog):
    return make_catalog(
        age=("number", [10, 15, 18, None]),
        price=(Feature("ordinal", levels=("low", "mid", "high")), ["low", "high", "mid", "low"]),
        region=("category", ["Islay", "Skye", None, "Islay"]),
        cask=("tags", [["oak", "port"], ["oak"], ["rum"], None]),
        note=("text", ["Sea smoke", None, "Honey", "smoked ham"]),
    )


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        (["age<=15"], "ab"),
        ([" AGE ≥ 15 "], "bc"),
        (["age!=15"], "ac"),
        (["age=10|18"], "ac"),
        (["price<high"], "acd"),
        (["region=islay"], "ad"),
        (["region!=Islay"], "b"),
        (["cask=port|rum"], "ac"),
        (["cask!=port"], "bc"),
        (["note=smoke"], "ad"),
        (["cask=oak", "age>10"], "b"),
    ],
)
def test_limits(shelf, limits, expected):
    assert "".join(np.array(shelf.ids)[allowed(shelf, limits)]) == expected


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("age", "Write it like"),
        ("agee<3", "Did you mean 'age'"),
        ("region<Skye", "no order"),
        ("price<=50", "low, mid, high"),
        ("near Merano", "no positions"),
    ],
)
def test_a_bad_limit_names_its_cause(shelf, limit, cause):
    with pytest.raises(UserError, match=cause):
        allowed(shelf, [limit])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("price<=50", "price<=moderate"),
        ("price<=20", "price=budget"),
        ("price<=35", "price=budget"),
        ("price<=1,000", "price<=collector"),
        ("price<€70", "price<=moderate"),
        ("price>=100", "price>=premium"),
        ("price<=€35–70", "price<=moderate"),
    ],
)
def test_a_budget_in_figures_keeps_the_bands_that_it_reaches_into(whisky, typed, meant):
    assert (allowed(whisky, [typed]) == allowed(whisky, [meant])).all()


def test_a_limit_finds_the_values_that_contain_its_words(make_catalog):
    drives = ["256GB SSD", "1TB HDD", "128GB SSD + 1TB HDD", None]
    catalog = make_catalog(memory=("category", drives), ports=("tags", [["USB C"], ["HDMI"]] * 2))
    assert allowed(catalog, ["memory=ssd"]).tolist() == [True, False, True, False]
    assert allowed(catalog, ["memory!=SSD"]).tolist() == [False, True, False, False]
    assert allowed(catalog, ["memory=1TB HDD"]).tolist() == [False, True, False, False]
    assert allowed(catalog, ["ports=usb"]).tolist() == [True, False, True, False]
    with pytest.raises(UserError, match="Unknown memory value 'SD'"):
        allowed(catalog, ["memory=SD"])


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ("out<=2020", "ab"),
        ("out<2020", "a"),
        ("out>2020", "c"),
        ("out=2020", "b"),
        ("out>=Dec 2020", "bc"),
        ("out!=31.12.2020", "ac"),
        ("out<=today", "abc"),
    ],
)
def test_a_year_or_a_month_counts_whole(limit, expected, make_catalog):
    catalog = make_catalog(out=("date", ["2019-06", "2020-12-31", "2021-01-01", None]))
    assert "".join(np.array(catalog.ids)[allowed(catalog, [limit])]) == expected


def test_a_value_may_be_typed_as_it_is_shown():
    places = load_bundled("south-tyrol")
    assert (allowed(places, ["tags=romance"]) == allowed(places, ["tags=romantic"])).all()


def test_near_a_town_in_either_language():
    places = load_bundled("south-tyrol")
    near = allowed(places, ["near Merano"])
    towns = {places.columns["town"].cells[row] for row in np.flatnonzero(near)}
    assert "Merano / Meran" in towns
    assert "Bolzano / Bozen" not in towns
    assert (near == allowed(places, ["NEAR meran"])).all()
    assert allowed(places, ["within 40 km of Merano"]).sum() > near.sum()


@pytest.mark.parametrize(("town", "cause"), [("Paris", "no town"), ("St. Martin", "Badia")])
def test_near_never_guesses_a_town(town, cause):
    with pytest.raises(UserError, match=cause):
        allowed(load_bundled("south-tyrol"), [f"near {town}"])


_PIECES = ["age", "cask", "position", "setting", "near ", "within 5 km of ", "<", "=", "!=", "|"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(["whisky", "south-tyrol"]),
    st.lists(st.sampled_from([*_PIECES, "1e999", "46,11"]) | st.text(max_size=3), max_size=4),
)
def test_any_text_gives_a_mask_or_a_message(name, pieces):
    catalog = load_bundled(name)
    try:
        assert allowed(catalog, ["".join(pieces)]).shape == (len(catalog),)
    except UserError as error:
        assert "\n" not in str(error)
