"""When one item beats another outright: better in some way, worse in none, and otherwise alike.

A missing cell is level only with another missing cell.
"""

from collections.abc import Iterable

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from catalog.directions import directions
from catalog.kinds.category import Category
from catalog.kinds.column import Column
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog

_MOST_PAIRS = 120_000


def beats(catalog: Catalog, rows: Ints, others: Ints) -> Mask:
    """A `rows` × `others` table."""
    kinds, merits = catalog.derived(_terms)
    gaps = merits[:, rows, None] - merits[:, None, others]
    return np.asarray((kinds[rows, None] == kinds[others]) & _ahead(gaps))


def beaten_pairs(catalog: Catalog, rows: Ints, features: Iterable[str]) -> tuple[Ints, Ints]:
    """Winners and their losers among `rows`, that differ in none but these features.

    Where very many rows are alike, only the first of them are looked at.
    """
    kinds, merits = catalog.derived(_terms)
    features = set(features)
    fixed = np.array([column.name not in features for column in _directed(catalog)], dtype=bool)
    if fixed.all():
        return rows[:0], rows[:0]
    order = np.argsort(kinds[rows], kind="stable")
    starts = np.searchsorted(kinds[rows[order]], kinds[rows[order]])
    # Each row is paired with the earlier ones of its kind.
    earlier = np.empty(len(rows), dtype=int)
    earlier[order] = np.arange(len(rows)) - starts
    earlier = np.where(earlier.cumsum() <= _MOST_PAIRS, earlier, 0)[order]
    if not earlier.any():
        return rows[:0], rows[:0]
    one = np.repeat(np.arange(len(rows)), earlier)
    other = one - 1 - (np.arange(len(one)) - np.repeat(earlier.cumsum() - earlier, earlier))
    values = merits[:, rows[order]]
    gaps = values.take(one, axis=1) - values.take(other, axis=1)
    level = ~gaps[fixed].any(axis=0)
    wins, loses = level & _ahead(gaps), level & _ahead(-gaps)
    one, other = rows[order][one], rows[order][other]
    return np.r_[one[wins], other[loses]], np.r_[other[wins], one[loses]]


def _ahead(gaps: Floats) -> Mask:
    return np.asarray((gaps >= 0).all(axis=0) & (gaps > 0).any(axis=0))


def _directed(catalog: Catalog) -> list[Column]:
    signs = directions(catalog)
    return [column for column in catalog.compared if column.name in signs]


def _terms(catalog: Catalog) -> tuple[Ints, Floats]:
    """One code for items that differ only in directed features; and those features × items."""
    signs, kinds = directions(catalog), np.zeros(len(catalog), dtype=int)
    rows = np.arange(len(catalog))  # those that still have a like
    for column in sorted(catalog.compared, key=lambda c: not isinstance(c, Ordered | Category)):
        codes = column.known[rows] if column.name in signs else _codes(column, rows)
        keys = kinds[rows] * (len(catalog) + 1) + codes
        _, first, which, counts = np.unique_all(keys)
        kinds[rows] = rows[first][which]
        rows = rows[counts[which] > 1]
    merits = [signs[column.name] * _amounts(column) for column in _directed(catalog)]
    return kinds, np.nan_to_num(np.reshape(merits, (-1, len(catalog)))).astype(np.float32)


def _amounts(column: Column) -> Floats:
    return column.percentiles if isinstance(column, Ordered) else column.coordinates()[:, 0]


def _codes(column: Column, rows: Ints) -> Ints:
    if isinstance(column, Ordered | Category):
        values = column.amounts if isinstance(column, Ordered) else column.codes
        return np.asarray(np.unique(values[rows], return_inverse=True)[1])
    codes: dict[frozenset[object], int] = {}
    cells = (frozenset(column.cells[row] or ()) for row in rows.tolist())
    return np.array([codes.setdefault(cell, len(codes)) for cell in cells], dtype=int)
