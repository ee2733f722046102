"""Checks the bundled South Tyrol places against Wikivoyage, OpenStreetMap and Wikidata."""

import argparse
import csv
import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from rapidfuzz import fuzz

from catalog.text import folded

TOP = Path(__file__).parents[1]
CATALOG = TOP / "catalog" / "bundled" / "south-tyrol.csv"

LEAST_LIKENESS = 90
NEAR_KM = 1.0
DOUBTFUL_KM = 10.0  # a namesake that lies nearer than this may be the place itself
_KM_PER_DEGREE = 111.2

# Everyday German and Italian words in English. They are replaced inside compounds too.
_ENGLISH = {
    "abtei": "abbey",
    "alltagskultur": "everyday culture",
    "bergbau": "mining",
    "bergwerk": "mine",
    "brauerei": "brewery",
    "burg": "castle",
    "cantina": "winery",
    "festung": "fortress",
    "hutte": "hut",
    "kellerei": "winery",
    "kirche": "church",
    "klamm": "gorge",
    "kloster": "abbey",
    "krippen": "nativity",
    "mineralien": "mineral",
    "obstbau": "fruit growing",
    "rifugio": "hut",
    "ruine": "ruins",
    "schloss": "castle",
    "schlucht": "gorge",
    "schul": "school",
    "seilbahn": "cable car",
    "stadt": "town",
    "sudtiroler": "south tyrol",
    "volkskunde": "folklore",
    "wasserfall": "waterfalls",
    "wein": "wine",
}
_FOREIGN = re.compile("|".join(_ENGLISH))
# Words that one source adds to a name and another omits. "Hotel" and "camping" are not among
# them: a hotel named after a lake does not confirm the lake.
_EATERY = {"buschenschank", "gasthaus", "gasthof", "pizzeria", "restaurant"}
_SIGHT = {"castle", "centre", "gorge", "ruins", "visitor"}
_OPTIONAL = {"am", "in", "fur", "of", "zum", "zur"} | _EATERY | _SIGHT


class Place(NamedTuple):
    name: str
    latitude: float
    longitude: float
    town: str = ""


class Match(NamedTuple):
    place: Place
    listing: Place
    kilometres: float


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_catalog() -> list[Place]:
    return [
        Place(row["name"], float(row["latitude"]), float(row["longitude"]), row["town"])
        for row in read_rows(CATALOG)
    ]


def read_listings(folder: Path) -> list[Place]:
    return [
        # A bracket holds a height or a town, not a part of the name.
        Place(row["name"].partition("(")[0].strip(), float(row[north]), float(row[east]))
        for file, north, east in (
            ("wikivoyage-listings.csv", "lat", "lon"),
            ("osm-eateries.csv", "lat", "lon"),
            ("wikidata-places.csv", "latitude", "longitude"),
        )
        for row in read_rows(folder / file)
    ]


def kilometres_between(one: Place, other: Place) -> float:
    """A flat-Earth distance, which is close enough within one province."""
    east = (one.longitude - other.longitude) * math.cos(math.radians(one.latitude))
    return _KM_PER_DEGREE * math.hypot(one.latitude - other.latitude, east)


@cache
def _english_words(name: str) -> frozenset[str]:
    return frozenset(_FOREIGN.sub(lambda word: f" {_ENGLISH[word[0]]} ", folded(name)).split())


def names_agree(place: Place, listing: Place) -> bool:
    """Whether the whole names are alike, in any word order and with or without the town."""
    names = [_english_words(each.name) for each in (place, listing)]
    if names[0] & _EATERY and names[1] & _SIGHT and not names[1] & _EATERY:
        return False  # an inn is often named after the castle next door
    for ignored in (set(), _english_words(place.town)):
        ours, theirs = (" ".join(sorted(words - _OPTIONAL - ignored)) for words in names)
        if ours and fuzz.ratio(ours, theirs) >= LEAST_LIKENESS:
            return True
    return False


def confirm(
    places: Iterable[Place], listings: Sequence[Place], within: float = NEAR_KM
) -> list[Match]:
    """Each place that has a near listing of the same name, with the nearest such listing."""
    matches = []
    for place in places:
        candidates = [
            Match(place, listing, kilometres)
            for listing in listings
            if (kilometres := kilometres_between(place, listing)) <= within
            and names_agree(place, listing)
        ]
        if candidates:
            matches.append(min(candidates, key=lambda match: match.kilometres))
    return matches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds south-tyrol-reference/")
    if not (folder := parser.parse_args().data / "south-tyrol-reference").is_dir():
        parser.error(f"there is no folder {folder}")
    places, listings = read_catalog(), read_listings(folder)
    matches = confirm(places, listings)
    for place, listing, kilometres in matches:
        print(f"{place.name:36} {listing.name:40} {kilometres * 1000:4.0f} m")
    metres = [match.kilometres * 1000 for match in matches]
    print(f"\nConfirmed: {len(matches)} of {len(places)} ({len(matches) / len(places):.0%})")
    print(f"Position error: median {median(metres):.0f} m, largest {max(metres):.0f} m")
    unconfirmed = sorted(set(places) - {match.place for match in matches})
    for place, listing, kilometres in confirm(unconfirmed, listings, DOUBTFUL_KM):
        print(f"Doubtful: {place.name} lies {kilometres:.1f} km from {listing.name}")


if __name__ == "__main__":
    main()
