"""Names for the array types in use."""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Rows = Ints | slice

ALL = slice(None)

_Array = TypeVar("_Array", bound=NDArray[Any])


def largest(scores: Floats, count: int) -> Ints:
    """Positions of the `count` highest scores, best first; equal scores keep their order."""
    if count <= 0:
        return np.empty(0, dtype=np.intp)
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    cut = np.partition(scores, -count)[-count]
    above = np.flatnonzero(scores > cut)
    kept = np.concatenate([above, np.flatnonzero(scores == cut)[: count - len(above)]])
    return kept[np.argsort(-scores[kept], kind="stable")]


def spread_over(values: _Array, most: int) -> _Array:
    """At most so many of the rows, evenly spaced."""
    return cast(_Array, values[:: max(-(-len(values) // most), 1)])


def resample(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Positions in proportion to their weights, evenly spaced to keep the noise low."""
    running = np.cumsum(weights, dtype=float)
    marks = (np.arange(count) + 1 - rng.random()) / count
    return np.asarray(np.searchsorted(running, marks * running[-1]))


def logistic(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * values))
