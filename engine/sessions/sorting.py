"""About how many questions it will take to finish putting a list in order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from catalog.arrays import Mask
from engine.evidence import Choice, Evidence, Tie
from engine.sessions.session import Session
from engine.strategies import DEFAULT

_SHORT_LIST = 30  # with features, a longer catalog is searched for its best and never sorted
_MOST_ITEMS = 500
_SAMPLES = 8
_QUESTIONS_PER_BIT = 1.1  # not every question is an even bet


def questions_left(session: Session) -> int | None:
    """None unless the default strategy is sorting a list in compare mode."""
    display, rows = session.display, np.flatnonzero(session.eligible).tolist()
    if display.mode != "compare" or session.strategy_name("compare") != DEFAULT:
        return None
    if len(rows) > (_SHORT_LIST if session.catalog.compared else _MOST_ITEMS):
        return None
    if display.done:
        return 0
    beats = _stated_order(rows, [*session.background.past, *session.evidence])
    return max(round(_QUESTIONS_PER_BIT * log2_orders(beats)), 1)


def log2_orders(beats: Mask) -> float:
    """Estimates log₂ of the number of orders that agree with a reflexive, transitive relation.

    It draws orders from the top down, taking each item that may come next in proportion to the
    number that it beats, and averages the bits spent. That is exact for a forest.

    >>> round(2 ** log2_orders(np.eye(4, dtype=bool)))
    24
    """
    size, rng = len(beats), np.random.default_rng(0)
    weights = beats.sum(axis=1)
    above = np.tile(beats.sum(axis=0), (_SAMPLES, 1))  # counting itself, until it is placed
    bits = 0.0
    for draw in rng.random((size, _SAMPLES, 1)):
        totals = np.cumsum(weights * (above == 1), axis=1)
        placed = np.argmax(totals > draw * totals[:, -1:], axis=1)
        bits += np.log2(totals[:, -1] / weights[placed]).mean()
        above -= beats[placed]
    return float(bits)


def _stated_order(rows: Sequence[int], evidence: Sequence[Evidence]) -> Mask:
    """Who beats whom, with tied items as one. Of answers that form a circle, the newest hold."""
    place = {row: at for at, row in enumerate(rows)}
    beats = np.eye(len(rows), dtype=bool)
    for piece in reversed(evidence):
        if isinstance(piece, Choice):
            pairs = [(piece.winner, loser) for loser in piece.over]
        elif isinstance(piece, Tie):
            pairs = list(pairwise(piece.items))
        else:
            continue
        for a, b in ((place[x], place[y]) for x, y in pairs if x in place and y in place):
            if not (beats[a, b] or beats[b, a]):
                beats[beats[:, a]] |= beats[b]
                if isinstance(piece, Tie):
                    beats[beats[:, b]] |= beats[a]
    distinct = np.unique(np.argmax(beats & beats.T, axis=1))
    return np.asarray(beats[np.ix_(distinct, distinct)])
