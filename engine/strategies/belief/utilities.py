"""Utility functions: one for the mean of a taste, and one for each person drawn from it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from catalog.arrays import Floats, Ints
from engine.strategies.belief.basis import Basis

_STREAMS = 32_749  # a prime, so that the codes of a grouping spread evenly over them
_LONGEST_STREAM = 4096


@dataclass(frozen=True)
class Utilities:
    """The last axis of every array is the person."""

    basis: Basis
    offsets: Floats  # for each item, the same for everyone
    slopes: Floats
    worth_spreads: Floats  # by grouping
    asked: Ints  # the rows that answers were about
    weights: Floats  # for each of them: how far the answers moved its values' worths

    def of(self, rows: Ints) -> Floats:
        """Rows × people."""
        total = self.basis.axes[rows] @ self.slopes + self.offsets[rows, None]
        for grouping in np.flatnonzero(self.worth_spreads.any(axis=1)).tolist():
            total += self.worths(grouping, rows)
        return np.asarray(total)

    def worths(self, grouping: int, rows: Ints) -> Floats:
        codes, spread = self.basis.groupings[grouping], self.worth_spreads[grouping]
        values, which = np.unique(codes[rows], return_inverse=True)
        worths = normals(3 + grouping, values, len(spread))
        shared = values[:, None] == codes[self.asked]
        told = shared.any(axis=1)
        worths[told] += shared[told].astype(np.float32) @ self.weights * spread
        worths *= spread
        return np.asarray(worths[which])


def normals(topic: int, keys: Ints, count: int) -> Floats:
    """Keys × `count` standard normals, fixed by the topic and the key, and mirrored in pairs.

    So a drawn person's worth for any value is known without ever being stored, and estimates
    move only when the belief does.
    """
    starts = 2 * ((keys + 7919 * topic) % _STREAMS)
    return np.asarray(sliding_window_view(_stream(), count)[starts])


@cache
def _stream() -> Floats:
    half = np.random.default_rng(0).standard_normal(_STREAMS + _LONGEST_STREAM, dtype=np.float32)
    return np.column_stack([half, -half]).ravel()
