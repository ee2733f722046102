"""A varied, recognisable display, for when there is nothing to be similar to."""

import numpy as np

from catalog.arrays import largest
from catalog.model import Catalog
from catalog.similarity import between
from engine.strategies.protocol import Card, Turn

_POOL_PER_CARD = 6
_PROMINENCE_WEIGHT = 18.0  # in log odds, between the best and the least known


def varied(catalog: Catalog, turn: Turn) -> list[Card]:
    """Draw a pool that favours well-known items, then take those least like each other."""
    rows = np.flatnonzero(turn.available)
    draw = _PROMINENCE_WEIGHT * catalog.prominence[rows] + turn.rng.gumbel(size=len(rows))
    pool = rows[largest(draw, _POOL_PER_CARD * turn.count)]
    alike = between(catalog, pool, pool)
    chosen: list[int] = []
    nearest = np.zeros(len(pool))
    for _ in range(min(turn.count, len(pool))):
        chosen.append(int(np.argmin(nearest)))
        nearest = np.maximum(nearest, alike[chosen[-1]])
        nearest[chosen] = np.inf
    return [Card(int(row), "varied") for row in pool[chosen]]
