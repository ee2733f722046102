"""About how many questions it will take to finish putting a list in order."""

import numpy as np

from catalog.arrays import Mask
from engine.sessions.session import Session
from engine.strategies import DEFAULT
from engine.strategies.belief.order import StatedOrder, unfinished_order

_SHORT_LIST = 30  # with features, a longer catalog is searched for its best and never sorted
_MOST_ITEMS = 500
_SAMPLES = 8
_WITH_FEATURES = 1.2  # questions for each bit: those that seek the best first are not even bets


def questions_left(session: Session) -> int | None:
    """None unless the default strategy is sorting a list in compare mode."""
    display, rows = session.display, np.flatnonzero(session.eligible)
    if display.mode != "compare" or session.strategy_name("compare") != DEFAULT:
        return None
    if len(rows) > (_SHORT_LIST if session.catalog.compared else _MOST_ITEMS):
        return None
    if display.done:
        return 0
    evidence = [*unfinished_order(session.setting), *session.evidence]
    beats = StatedOrder(evidence, ties=True).among(rows)
    distinct = np.unique(np.argmax(beats & beats.T, axis=1))  # tied items count as one
    bits = log2_orders(beats[np.ix_(distinct, distinct)])
    return max(round(_WITH_FEATURES * bits if session.catalog.compared else bits), 1)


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
