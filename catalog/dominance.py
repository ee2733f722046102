"""When one item beats another outright: better in some way, worse in none, and otherwise alike."""

from collections.abc import Mapping

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from catalog.directions import directions
from catalog.kinds.column import Column
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog


def beats(catalog: Catalog, rows: Ints, others: Ints) -> Mask:
    """A `rows` × `others` table. A missing cell is level only with another missing cell."""
    signs = directions(catalog)
    kinds = catalog.derived(_kinds)
    level = kinds[rows, None] == kinds[others]
    ahead = np.zeros_like(level)
    for column in catalog.compared:
        if column.name in signs:
            merit = signs[column.name] * _amounts(column)
            level &= ~(merit[rows, None] < merit[others])
            ahead |= merit[rows, None] > merit[others]
    return np.asarray(level & ahead)


def _amounts(column: Column) -> Floats:
    return column.amounts if isinstance(column, Ordered) else column.coordinates()[:, 0]


def _kinds(catalog: Catalog) -> Ints:
    """One code for items that differ only in features with a better end."""
    signs: Mapping[str, int] = directions(catalog)
    parts = [c.known.tolist() if c.name in signs else map(str, c.cells) for c in catalog.compared]
    codes: dict[tuple[object, ...], int] = {}
    keys = zip(*parts, strict=True) if parts else [()] * len(catalog)
    return np.array([codes.setdefault(key, len(codes)) for key in keys])
