import numpy as np
import pytest

from catalog.bundled import load_bundled
from catalog.directions import directions
from catalog.dominance import beaten_pairs, beats
from catalog.limits import allowed
from catalog.situations import suitability
from catalog.spec import Feature

NUMBERS, TICKS = [1, 2], [True, False]


@pytest.mark.parametrize(
    ("sign", "headers"),
    [
        (-1, ["Price_euros", "Kaufpreis", "mileage", "Weight (kg)", "rank", "Charge time", "£"]),
        (1, ["IMDb Rating", "averageRating", "Ram", "battery life", "No_of_Votes", "Discount %"]),
        (None, ["Inches", "smoke", "age", "year", "Age rating", "Net weight", "complexity"]),
    ],
)
def test_a_header_says_which_way_is_better(make_catalog, sign, headers):
    for header in headers:
        assert directions(make_catalog(**{header: ("number", NUMBERS)})).get(header) == sign, header


def test_among_things_for_sale_newer_and_extras_are_better(make_catalog):
    columns = {"year": ("number", NUMBERS)} | dict.fromkeys(
        ["video", "damaged", "vegan"], ("flag", TICKS)
    )
    assert directions(make_catalog(**columns)) == {"damaged": -1}
    columns["cost"] = (Feature("number", unit="€"), NUMBERS)
    assert directions(make_catalog(**columns)) == {"year": 1, "video": 1, "damaged": -1, "cost": -1}
    assert "year" not in directions(make_catalog(**columns, grape=("category", "ab")))


@pytest.mark.parametrize(("better", "sign"), [("higher", 1), ("neither", None)])
def test_the_toml_has_the_last_word(make_catalog, better, sign):
    catalog = make_catalog(price=(Feature("number", better=better), NUMBERS))
    assert directions(catalog).get("price") == sign


def test_beating_outright_needs_all_else_alike(make_catalog):
    catalog = make_catalog(
        model=("category", "aaaab"),
        price=("number", [692, 851, 500, None, 999]),
        mileage=("number", [41, 165, 200, 300, 300]),
    )
    rows = np.arange(5)
    assert np.argwhere(beats(catalog, rows, rows)).tolist() == [[0, 1]]
    assert np.transpose(beaten_pairs(catalog, rows[::-1], ["price", "mileage"])).tolist() == [
        [0, 1]
    ]
    assert not len(beaten_pairs(catalog, rows, ["price"])[0])


def test_what_suits_a_rainy_day_with_children():
    places = load_bundled("south-tyrol")
    suited = suitability(places, {"weather": "rainy", "companion": "children"})
    assert suited[places.row("terme-merano")] == 2
    assert suited[allowed(places, ["setting=outdoors", "effort=strenuous"])].max() < 0
    assert allowed(places, places.spec.goals["rainy-day"].only)[places.row("terme-merano")]


def test_every_condition_with_a_rule_tells_places_apart():
    places = load_bundled("south-tyrol")
    for factor, rules in places.spec.suits.items():
        assert all(np.ptp(suitability(places, {factor: condition})) for condition in rules)
