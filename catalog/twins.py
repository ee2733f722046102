"""Rows that are the same in name and in every cell, as when a shop lists one thing twice."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from catalog.arrays import Ints, Mask
from catalog.model import Catalog


def first_twins(catalog: Catalog) -> Ints:
    """For each row, the first that is the same."""
    counts, firsts = Counter(catalog.names), dict[str, int]()
    twins = np.arange(len(catalog))
    for row, name in enumerate(catalog.names):
        if counts[name] > 1:
            cells = [column.cells[row] for column in catalog.columns.values()]
            twins[row] = firsts.setdefault(repr((name, cells)), row)
    return twins


def without_twins(catalog: Catalog, among: Mask) -> Mask:
    """Those of these rows that repeat no earlier one of them."""
    twins, rows = catalog.derived(first_twins), np.flatnonzero(among)
    firsts = np.full(len(catalog), len(catalog))
    np.minimum.at(firsts, twins[rows], rows)
    return np.asarray(firsts[twins] == np.arange(len(catalog)))


def stand_ins(catalog: Catalog, preferred: Sequence[int]) -> Ints:
    """For each row, the one that speaks for all its twins: the first preferred, else the first."""
    twins, speakers = catalog.derived(first_twins), np.arange(len(catalog))
    for row in reversed(preferred):
        speakers[twins[row]] = row
    return speakers[twins]
