"""Rows that are the same in name and in every cell, as when a shop lists one thing twice."""

from collections import Counter

import numpy as np

from catalog.arrays import Ints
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


def stand_ins(catalog: Catalog, preferred: Ints) -> Ints:
    """For each row, the one that speaks for all its twins: the first preferred, else the first."""
    twins, rows = catalog.derived(first_twins), np.r_[preferred, np.arange(len(catalog))]
    firsts = np.full(len(catalog), len(rows))
    np.minimum.at(firsts, twins[rows], np.arange(len(rows)))
    return np.asarray(rows[firsts[twins]])
