"""Choosing compare mode's next pair: first to find the best item, then to order the rest."""

import numpy as np

from catalog.arrays import Floats, Ints, Mask, largest
from engine.strategies.belief.account import logistic
from engine.strategies.belief.order import StatedOrder
from engine.strategies.belief.outright import Outright
from engine.strategies.belief.posterior import Posterior
from engine.strategies.protocol import Card, Turn

_PEOPLE = 512
_LONG_LIST = 150
_CONTENDERS = 24
_LEADERS = 8
_ORDERED_AT_ONCE = 14
_SORTED_AT_ONCE = 200
_TOSS_UP = 0.003  # the least squared gap, so that of two toss-ups the less known pair is asked


def about_the_best(
    posterior: Posterior, outright: Outright, rows: Ints, turn: Turn, lure: Floats
) -> list[Card]:
    """The pair of `rows` whose answer should cut the regret most, if any is worth asking."""
    config = posterior.config
    rows = rows[largest(np.log(posterior.chances[rows] + 1e-12) + lure, _LONG_LIST)]
    rows = outright.unbeaten(rows, 2)[:_CONTENDERS]
    first, second = np.nonzero(np.triu(~_known(rows, turn, outright), 1)[:_LEADERS])
    if not len(first):
        return []
    people = posterior.draw(_PEOPLE, posterior.hunting, turn.available, turn.rng)
    appeal = people.appeal(rows)
    regret = people.regret(appeal)
    wins = config.lapse / 2 + (1 - config.lapse) * logistic(appeal[first] - appeal[second])
    # Whichever the answer, the item with the least regret would then be recommended.
    after = sum((side @ regret.T).min(axis=1) for side in (wins, 1 - wins)) / regret.shape[1]
    worth = regret.mean(axis=1).min() - after
    best = int(np.argmax(worth))
    if worth[best] < config.worth_asking:
        return []
    return [Card(int(rows[first[best]]), "leader"), Card(int(rows[second[best]]), "challenger")]


def about_the_order(
    posterior: Posterior, outright: Outright, order: StatedOrder, rows: Ints, turn: Turn
) -> list[Card]:
    """The open pair that is nearest to a toss-up: in all of a plain list, or nearest to the top."""
    taste, ranked = posterior.taste, turn.rng.permutation(rows)
    width = _ORDERED_AT_ONCE if posterior.setting.catalog.compared else _SORTED_AT_ONCE
    # Only items that were met can be in a settled pair, so an open one lies within this reach.
    reach = _LONG_LIST + width + len(order.place) + 2 * len(turn.asked)
    ranked = ranked[largest(order.honoured(taste.liking)[ranked], reach)]
    ranked = ranked[np.argsort(np.isin(ranked, outright.pairs(ranked)[1]), kind="stable")]
    for start in range(0, len(ranked) - 1, width // 2):
        rows = ranked[start : start + width]
        if (is_open := ~(order.decided(rows) | _known(rows, turn, outright))).any():
            covariance = taste.covariance(rows)
            variance = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
            gaps = np.subtract.outer(taste.liking[rows], taste.liking[rows])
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
