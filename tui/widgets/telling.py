"""Which features get a row on a card: those that tell the items apart."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from catalog.directions import directions
from catalog.kinds.column import Column
from catalog.model import Catalog
from engine.sessions.concerns import Concerns
from tui.phrases.captions import qualities
from tui.phrases.items import full_name, is_in_name, value

MOST_TELLING = 16
_LINKS = ("http://", "https://", "www.")  # these are left to the details
_SEQUEL = re.compile(r"[^\W\d][ _]?[2-9]$")  # Star 3 says less than Star 1


def shown_columns(catalog: Catalog) -> list[Column]:
    """Every feature but the blurb, which has a place of its own, and the item's fame."""
    spec = catalog.spec
    return [c for c in catalog.columns.values() if c.name not in (spec.blurb, spec.prominence)]


def ready_to_draw(catalog: Catalog) -> Catalog:
    """Works out, once, what drawing needs of whole columns. Slow on a large catalog."""
    for column in catalog.columns.values():
        _ = column.known, column.varies, column.kind == "text" or column.measure
    _ = catalog.prominence, catalog.rows, full_name(catalog, 0)
    qualities(catalog, catalog.compared, 0)
    Concerns.of(catalog).required(catalog, [0])
    return catalog


def telling(
    catalog: Catalog, rows: Sequence[int], indifferent: Collection[str] = ()
) -> list[Column]:
    """The features that best tell these items apart, best first.

    Those that are alike come last but for the `indifferent` ones, which don't matter to the person.
    """
    candidates = [
        column
        for column in shown_columns(catalog)
        if column.name not in catalog.spec.subtitle
        and column.kind != "place"
        and (column.varies or column.kind == "text" or not column.is_complete or len(rows) == 1)
        and not any(str(column.cells[row]).startswith(_LINKS) for row in rows)
        and any(column.cells[row] is not None for row in rows)
        # A maker whose name is in most items' own names adds little.
        and 2 * sum(is_in_name(catalog, column, row) for row in rows) <= len(rows)
    ]
    directed = directions(catalog)
    candidates.sort(key=lambda c: (c.name in indifferent, -_interest(c, rows, c.name in directed)))
    return candidates[:MOST_TELLING]


def is_alike(column: Column, rows: Sequence[int]) -> bool:
    return len(rows) > 1 and all(column.is_same(row, rows[0]) for row in rows)


def _interest(column: Column, rows: Sequence[int], directed: bool) -> float:
    known = np.array([row for row in rows if column.cells[row] is not None])
    if is_alike(column, rows):
        return -1.0
    if column.kind == "text":
        return 0.0
    if len(rows) == 1:  # with nothing to compare it to, what stands out
        score = column.positions if column.feature.range else None
        spread = 1 if score is None else float(score[rows[0]])
    else:
        spread = 1 - float(column.measure(known, known).min())
    if directed:  # any difference in these is a gain or a loss
        spread += 0.5
    elif column.positions is None:
        # Two names nearly always differ, which says less than two amounts that do.
        longest = max(len(value(column, row)) for row in rows)
        spread *= 0.1 if _SEQUEL.search(column.label) else 0.6 - min(longest, 40) / 200
    return (spread + 0.02) * (column.feature.weight + 0.01) * len(known) / len(rows)
