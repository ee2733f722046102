import re
from collections import Counter, defaultdict
from itertools import combinations

import pytest

from benchmarks.south_tyrol_reference import (
    CATALOG,
    Place,
    confirm,
    kilometres_between,
    read_catalog,
    read_listings,
    read_rows,
)
from catalog.text import folded

ROWS = read_rows(CATALOG)
COLUMNS = "id,name,town,area,categories,tags,setting,effort,latitude,longitude,fame,note"


def count(column):
    return Counter(label for row in ROWS for label in row[column].split("|"))


def test_every_row_fills_every_column():
    assert CATALOG.read_bytes().startswith(COLUMNS.encode() + b"\n")
    for row in ROWS:
        assert all(cell and cell == cell.strip() for cell in row.values()), row


def test_there_are_enough_places_and_enough_for_dinner():
    assert len(ROWS) >= 240
    assert count("categories")["restaurant"] >= 60


@pytest.mark.parametrize("column", ["id", "name", "note"])
def test_no_two_places_share(column):
    assert len({folded(row[column]) for row in ROWS}) == len(ROWS)


@pytest.mark.parametrize(
    ("column", "pattern"),
    [
        ("id", r"[a-z0-9]+(-[a-z0-9]+)*"),
        ("name", r".{3,40}"),
        ("town", r"[^/]+( / [^/]+)?"),
        ("categories", r"[a-z ]+(\|[a-z ]+){0,2}"),
        ("tags", r"[a-z ]+(\|[a-z ]+){1,5}"),
        ("setting", "indoors|mixed|outdoors"),
        ("effort", "easy|moderate|strenuous"),
        ("latitude", r"\d\d\.\d{3}"),
        ("longitude", r"\d\d\.\d{3}"),
        ("fame", "[123]"),
        ("note", r".{20,70}"),
    ],
)
def test_cells_keep_their_form(column, pattern):
    assert [row["id"] for row in ROWS if not re.fullmatch(pattern, row[column])] == []


@pytest.mark.parametrize(("column", "most"), [("area", 8), ("categories", 20), ("tags", 55)])
def test_labels_come_from_a_small_vocabulary_and_recur(column, most):
    uses = count(column)
    assert len(uses) <= most
    assert [label for label, times in uses.items() if times < 2] == []


def test_either_name_of_a_town_means_one_town_in_one_area():
    meanings = defaultdict(set)
    for row in ROWS:
        for name in row["town"].split(" / "):
            meanings[folded(name)].add((row["town"], row["area"]))
    assert [name for name, towns in meanings.items() if len(towns) > 1] == []


def test_places_lie_in_the_provinces_bounds_and_near_the_rest_of_their_town():
    places = read_catalog()
    for place in places:
        assert 46.21 < place.latitude < 47.10 and 10.38 < place.longitude < 12.48, place
    for one, other in combinations(places, 2):
        if one.town == other.town:
            assert kilometres_between(one, other) < 15, (one, other)


def test_places_near_a_border_are_in_their_own_municipality():
    towns = {row["id"]: row["town"] for row in ROWS}
    assert towns["vinschger-bauernladen"] == "Naturno / Naturns"
    assert towns["schluter-hut"] == "Funes / Villnöss"


def test_distance_from_bolzano_to_merano():
    bolzano, merano = Place("Bolzano", 46.498, 11.355), Place("Merano", 46.671, 11.160)
    assert kilometres_between(bolzano, merano) == pytest.approx(24.3, abs=0.1)


@pytest.mark.parametrize(
    ("ours", "theirs", "north", "confirmed"),
    [
        ("Juval Castle", "Schloß Juval", 0.001, True),
        ("Bolzano School Museum", "Schulmuseum", 0.001, True),
        ("Restaurant Schöneck", "Burg Schöneck", 0.001, False),
        ("Juval Castle", "Schloss Juval", 0.02, False),
        ("Gilfenklamm Gorge", "Camping Gilfenklamm", 0.001, False),
        ("Bolzano School Museum", "Stadtmuseum Bozen", 0.001, False),
        ("Bolzano Castle", "Restaurant Bozen", 0.001, False),
    ],
)
def test_a_listing_confirms_only_the_same_name_nearby(ours, theirs, north, confirmed):
    place = Place(ours, 46.5, 11.35, "Bolzano / Bozen")
    assert bool(confirm([place], [Place(theirs, 46.5 + north, 11.35)])) == confirmed


def test_public_listings_confirm_a_hundred_places(shared_data):
    matches = confirm(read_catalog(), read_listings(shared_data("south-tyrol-reference")))
    assert len(matches) >= 100
    assert len({match.listing for match in matches}) == len(matches)
