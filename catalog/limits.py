"""Hard limits, such as `age<=15`, `region=Islay|Islands` or `near Merano`."""

import re
from collections.abc import Iterable

import numpy as np

from catalog.arrays import Mask
from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.kinds.place import Place
from catalog.model import Catalog
from catalog.search import search, starts_words
from catalog.text import folded

NEAR_KM = 10.0
_LONGEST = 1000

_COMPARISON = re.compile(r"([^<>=!≤≥≠]+)(<=|>=|!=|==|[<>=≤≥≠])(.+)")
_NEAR = re.compile(r"(?:near[ =]|within (\d+(?:\.\d+)?) ?km of )(.+)", re.IGNORECASE)
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}


def allowed(catalog: Catalog, limits: Iterable[str]) -> Mask:
    """The items that meet every limit."""
    mask = np.ones(len(catalog), dtype=bool)
    for limit in limits:
        if len(limit) > _LONGEST:
            raise UserError(f"A limit may have at most {_LONGEST:,} characters. Shorten it.")
        mask &= _within(catalog, " ".join(limit.split()))
    return mask


def place_column(catalog: Catalog) -> Place | None:
    return next((c for c in catalog.columns.values() if isinstance(c, Place)), None)


def centre(catalog: Catalog, limit: str) -> tuple[str, Cell] | None:
    """What a limit such as `near Merano` measures from, as typed, and its position."""
    if not (near := _near(catalog, limit)):
        return None
    if (places := place_column(catalog)) is None:
        raise UserError(f"{catalog.title} has no positions, so {limit!r} can't limit it.")
    typed = near[2].strip("= ")
    return typed, _locate(catalog, places, typed)


def limited(catalog: Catalog, limit: str) -> Column | None:
    """The feature that a limit such as `age<=15` is on; None for a distance."""
    comparison = not _near(catalog, limit) and _COMPARISON.fullmatch(limit)
    return catalog.column(comparison[1].strip()) if comparison else None


def _within(catalog: Catalog, limit: str) -> Mask:
    if near := _near(catalog, limit):
        found, places = centre(catalog, limit), place_column(catalog)
        assert found and places
        return places.kilometres_from(found[1]) <= float(near[1] or NEAR_KM)
    if comparison := _COMPARISON.fullmatch(limit):
        feature, operator, value = map(str.strip, comparison.groups())
        return catalog.column(feature).where(_SPELLINGS.get(operator, operator), value)
    raise UserError(
        f"Can't read the limit {limit[:80]!r}. Write it like age<=15, region=Islay or near Merano."
    )


def _near(catalog: Catalog, limit: str) -> re.Match[str] | None:
    """A limit names a feature such as "near station" before any town."""
    limit = " ".join(limit.split())
    features = tuple(name.lower() for name in catalog.columns if name.lower().startswith("near"))
    return None if limit.lower().startswith(features) else _NEAR.fullmatch(limit)


def _locate(catalog: Catalog, places: Place, typed: str) -> Cell:
    """The position of typed coordinates, of a town's items, or of a named item."""
    if re.fullmatch(r"[-\d., ]+", typed):
        return places.understand(typed)
    wanted = folded(typed)
    rows = _in_town(catalog, typed) or [
        row for row in search(catalog, typed, 1) if starts_words(wanted, folded(catalog.names[row]))
    ]
    if not (rows := [row for row in rows if places.known[row]]):
        raise UserError(
            f"{catalog.title} has no town or place called {typed[:80]!r}. "
            "Name another, or give coordinates: near 46.67,11.16."
        )
    return np.median(places.degrees[rows], axis=0).tolist()


def _in_town(catalog: Catalog, typed: str) -> list[int]:
    """The rows in the town with this name in any of its languages, or with these words in it."""
    if (column := catalog.columns.get(catalog.spec.locality)) is None:
        return []
    wanted, towns = folded(typed), {str(cell) for cell in column.cells if cell}
    named = {town for town in towns if wanted in map(folded, (town, *re.split(r" - |/", town)))}
    partly = sorted(town for town in towns if f" {wanted} " in f" {folded(town)} ")
    if not named and len(partly) > 1:
        raise UserError(f"{typed!r} could be {' or '.join(partly[:4])}. Give the whole name.")
    return [row for row, town in enumerate(column.cells) if str(town) in (named or partly)]
