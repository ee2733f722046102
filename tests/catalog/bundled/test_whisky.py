import re
from statistics import mean

import pytest

from benchmarks.whisky_reference import (
    CATALOG,
    WISHART_COLUMNS,
    Listing,
    confirmations,
    listings_of,
    on_the_shelves,
    read_rows,
    scotch_rows,
    strength_agrees,
)
from catalog.bundled import load_bundled
from catalog.limits import allowed
from catalog.situations import suitability

ROWS = read_rows(CATALOG)
FLAVOURS = list(WISHART_COLUMNS)
CASKS = "bourbon|sherry|port|wine|rum|madeira|brandy|beer|rye|new oak|refill"
CELL_PATTERNS = {
    "id": r"[a-z0-9]+(-[a-z0-9]+)*",
    "name": r"\S.{1,43}\S",
    "region": "Campbeltown|Highlands|Islands|Islay|Lowlands|Scotland|Speyside"
    "|Australia|Canada|England|India|Ireland|Japan|Taiwan|USA|Wales",
    "style": "single malt|blended malt|blend|single grain|bourbon|rye|pot still|Tennessee",
    "age": r"|[3-9]|[1-4]\d",
    "abv": r"|[4-6]\d(\.\d)?",
    "cask": rf"|({CASKS})(\|({CASKS}))*",
    "price": "budget|moderate|premium|luxury|collector",
    "availability": "on sale|limited|discontinued",
    "fame": "[123]",
    "note": r"\S.{8,58}\S",
} | dict.fromkeys(FLAVOURS, r"[0-4](\.5)?|5")


def test_has_at_least_as_much_scotch_as_the_paper():
    assert len(scotch_rows()) >= 585


@pytest.mark.parametrize("column", ["id", "name", "note"])
def test_no_two_rows_share(column):
    assert len({row[column].casefold() for row in ROWS}) == len(ROWS)


@pytest.mark.parametrize(("column", "pattern"), CELL_PATTERNS.items(), ids=list(CELL_PATTERNS))
def test_cells_keep_to_their_range_or_vocabulary(column, pattern):
    assert [row["id"] for row in ROWS if not re.fullmatch(pattern, row[column])] == []


def test_a_name_that_ends_in_an_age_states_the_rows_age():
    for row in ROWS:
        if stated := re.search(r"(?<!No\.) ([1-4]\d)$", row["name"]):
            assert row["age"] == stated[1], row["name"]


def test_flavours_tell_nearly_every_bottling_apart():
    profiles = {tuple(row[flavour] for flavour in FLAVOURS) for row in ROWS}
    assert len(profiles) >= 0.98 * len(ROWS)


def test_the_best_known_bottlings_can_fill_a_varied_opening():
    famous = [row for row in ROWS if row["fame"] == "3"]
    assert len(famous) >= 40
    assert {"single malt", "blend", "bourbon"} <= {row["style"] for row in famous}
    assert {"0", "5"} <= {row["smoke"] for row in famous}


@pytest.mark.parametrize(
    ("name", "age", "listed", "same"),
    [
        ("Talisker 10", "10", "Talisker, 10 year old, 45.8%", True),
        ("Talisker 10", "10", "TALISKER - 10YO SINGLE MALT", True),
        ("Talisker Storm", "", "Talisker Storm 2013, 45.8%", True),
        ("Talisker Mòine", "8", "Talisker Moine 8 Y.O.", True),
        ("Talisker 10", "10", "Talisker 18 year old", False),
        ("Talisker 10", "10", "Talisker Single Malt", False),
        ("Talisker 10", "10", "Talisker 10 year old Cask Strength", False),
        ("Talisker 10", "10", "Talisker 10 year old Single Cask", False),
        ("Talisker 10", "10", "Talisker 1994 vintage, 10 year old", False),
        ("Talisker 40", "40", "Talisker, 40%", False),
        ("Talisker Storm", "", "Talisker Dark Storm", False),
        ("Talisker Storm", "", "Talisker Storm 12 year old", False),
    ],
)
def test_a_listing_confirms_only_the_same_bottling(name, age, listed, same):
    row = {"name": name, "age": age, "distillery": "Talisker"}
    assert bool(listings_of(row, [Listing.parse(listed)])) is same


def test_public_lists_confirm_most_scotch_rows(shared_data):
    checked = confirmations(shared_data("whisky-reference"))
    confirmed = [
        row for row, found in checked if found and strength_agrees(row, found) is not False
    ]
    assert len(confirmed) >= 0.8 * len(checked)


def test_availability_is_a_limit_and_a_lean_but_is_not_compared():
    whisky = load_bundled("whisky")
    bottles = [whisky.row(item) for item in ("ardbeg-10", "springbank-21", "ardbeg-galileo")]
    assert list(allowed(whisky, ["availability=on sale"])[bottles]) == [True, False, False]
    assert list(suitability(whisky, {})[bottles]) == [0.5, 0, -0.5]
    assert whisky.spec.features["availability"].weight == 0


def test_the_shop_has_few_bottles_that_are_labelled_discontinued(shared_data):
    shelves = on_the_shelves(shared_data("whisky-reference"))
    listed = {label: mean(sold for _, sold in rows) for label, rows in shelves.items()}
    assert listed["discontinued"] < 0.05 < 0.2 < listed["limited"] < listed["on sale"]
