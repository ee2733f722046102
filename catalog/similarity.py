"""Weighted similarity of items to a query or to each other, from 0 to 1.

A feature that the query lacks is left out. Where only the other item lacks it, the feature's
typical similarity stands in, so that a sparse row is neither close to everything nor to nothing.
"""

from collections.abc import Mapping

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Rows
from catalog.kinds.column import Cell, Column
from catalog.model import Catalog


def to_query(
    catalog: Catalog, query: Mapping[str, Cell], emphasis: Mapping[str, float] | None = None
) -> Floats:
    """Each item's similarity to feature values. `emphasis` scales the catalog's weights."""
    total, weights = np.zeros(len(catalog)), 0.0
    for column in catalog.compared:
        if column.name in query:
            weight = column.feature.weight * (emphasis or {}).get(column.name, 1.0)
            total += weight * filled(column.likeness(query[column.name]), column)
            weights += weight
    return total / weights if weights else total


def between(catalog: Catalog, rows: Ints, others: Rows = ALL) -> Floats:
    """A `rows` × `others` table, with each of `rows` taken as a query."""
    width = len(range(len(catalog))[others]) if isinstance(others, slice) else len(others)
    total, weights = np.zeros((len(rows), width)), np.zeros((len(rows), 1))
    for column in catalog.compared:
        weight = column.feature.weight * column.known[rows, None]
        total += weight * filled(column.measure(rows, others), column)
        weights += weight
    return np.divide(total, weights, out=total, where=weights > 0)


def filled(similarities: Floats, column: Column) -> Floats:
    """Put the column's typical similarity in place of each unknown one."""
    unknown = np.isnan(similarities)
    if unknown.any():
        similarities[unknown] = column.typical
    return similarities
