"""Choosing compare mode's next pair: first to find the best item, then to order the rest."""

import numpy as np

from catalog.arrays import Ints, Mask, largest
from engine.strategies.belief.displays import Displays
from engine.strategies.belief.order import StatedOrder
from engine.strategies.belief.outright import Outright
from engine.strategies.belief.posterior import Posterior
from engine.strategies.protocol import Card, Turn

_LONG_LIST = 150
_LEADERS = 6
_WORTH_ASKING = 0.005  # the least gain in expected utility for which the best is still sought
_ORDERED_AT_ONCE = 14
_SORTED_AT_ONCE = 200
_TOSS_UP = 0.003  # the least squared gap, so that of two toss-ups the less known pair is asked


def about_the_best(
    displays: Displays, outright: Outright, order: StatedOrder, turn: Turn
) -> list[Card]:
    """The open pair whose better item is best, if that is clearly better than the best alone."""
    rows, alone = displays.rows, displays.worth_beside([])
    leaders = largest(alone, _LEADERS)
    worth = np.array([displays.worth_beside([leader]) for leader in leaders.tolist()])
    worth[(order.decided(rows) | _known(rows, turn, outright))[leaders]] = -np.inf
    if worth.max() < alone.max() + _WORTH_ASKING:
        return []
    first, second = np.unravel_index(np.argmax(worth), worth.shape)
    return [Card(int(rows[leaders[first]]), "leader"), Card(int(rows[second]), "challenger")]


def about_the_order(
    posterior: Posterior, outright: Outright, order: StatedOrder, rows: Ints, turn: Turn
) -> list[Card]:
    """The open pair that is nearest to a toss-up: in all of a plain list, or nearest to the top."""
    liking, ranked = posterior.tastes.liking, turn.rng.permutation(rows)
    width = _ORDERED_AT_ONCE if posterior.setting.catalog.compared else _SORTED_AT_ONCE
    # Only items that were met can be in a settled pair, so an open one lies within this reach.
    reach = _LONG_LIST + width + len(order.place) + 2 * len(turn.asked)
    ranked = ranked[largest(order.honoured(liking)[ranked], reach)]
    is_beaten = np.isin(ranked, outright.pairs(ranked)[1])
    ranked = ranked[np.lexsort([is_beaten, posterior.tastes.basis.blank[ranked]])]
    for start in range(0, len(ranked) - 1, width // 2):
        rows = ranked[start : start + width]
        if (is_open := ~(order.decided(rows) | _known(rows, turn, outright))).any():
            covariance = posterior.tastes.covariance(rows)
            variance = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
            gaps = np.subtract.outer(liking[rows], liking[rows])
            clarity = np.where(is_open, (gaps**2 + _TOSS_UP) / (np.abs(variance) + 1e-9), np.inf)
            pair = np.unravel_index(np.argmin(clarity), clarity.shape)
            return [Card(int(rows[at]), "challenger") for at in pair]
    return []


def _known(rows: Ints, turn: Turn, outright: Outright) -> Mask:
    """Rows × rows: the pairs that were asked, or in which one beats the other outright."""
    place = {row: at for at, row in enumerate(rows.tolist())}
    known = np.zeros((len(rows), len(rows)), dtype=bool)
    for pair in (*turn.asked, *map(frozenset, np.transpose(outright.pairs(rows)).tolist())):
        if len(pair) == 2 and pair <= place.keys():
            first, second = (place[row] for row in pair)
            known[first, second] = known[second, first] = True
    return known
