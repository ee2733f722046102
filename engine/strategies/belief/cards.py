"""Choosing find mode's new cards: those that teach the most, and may be the one."""

import numpy as np

from catalog.arrays import Floats, Ints, largest
from catalog.similarity import between
from engine.strategies.belief.account import entropy, resample
from engine.strategies.belief.outright import Outright
from engine.strategies.belief.posterior import Posterior
from engine.strategies.protocol import Card, Turn

_PEOPLE = 320
_PASSES = 2
_LONG_LIST = 150


def new_cards(
    posterior: Posterior, outright: Outright, rows: Ints, turn: Turn, lure: Floats
) -> list[Card]:
    """Cards from among `rows`. `lure` adds to each one's log odds of being considered."""
    config = posterior.config
    # New cards matter to a hunt only if its item has not been shown yet.
    chances = (posterior.chances + 1e-12) * turn.available
    chances /= chances.sum()
    promise = np.zeros(len(chances))
    promise[rows] = np.log(chances[rows]) + lure
    rows = _likely(rows, promise, _LONG_LIST, config.sampled_cards, turn.rng)
    rows = outright.unbeaten(rows, turn.count, turn.carried)
    rows = _likely(rows, promise, config.likeliest_cards, config.sampled_cards, turn.rng)
    contrast = None
    if len(rows) > turn.count:
        displays = _Displays(posterior, rows, turn)
        chosen = displays.refined()
        if turn.phase == "refocus" and turn.carried is not None:
            chosen = displays.refocused(chosen)
            contrast = rows[max(chosen, key=lambda at: displays.distances[0, at])]
        rows = rows[chosen]
    likely = (chances >= 0.25 * chances.max()) | (turn.phase == "refine")
    return [Card(r, "likely" if likely[r] and r != contrast else "contrast") for r in rows.tolist()]


def _likely(rows: Ints, promise: Floats, top: int, more: int, rng: np.random.Generator) -> Ints:
    """The likeliest rows, and some more from all over the rest."""
    likeliest = largest(promise[rows], top)
    if len(likeliest) == len(rows):
        return rows[likeliest]
    rest = np.exp((promise[rows] - promise[rows].max()) / 2) + 1e-30
    rest[likeliest] = 0
    sampled = np.flatnonzero(np.bincount(resample(rest, more, rng)))
    return rows.take(np.concatenate([likeliest, sampled]))


class _Displays:
    """Scores sets of cards, on people drawn from the posterior.

    A set is worth the information in the answer. To a hunter it is also worth the chance of showing
    their item, and to anyone else its best card's utility (Viappiani and Boutilier, 2010).
    """

    def __init__(self, posterior: Posterior, candidates: Ints, turn: Turn) -> None:
        self.config, self.turn = posterior.config, turn
        hunting = posterior.still_hunting(turn.available)
        people = posterior.draw(_PEOPLE, hunting, turn.available, turn.rng)
        carried = [] if turn.carried is None else [turn.carried]
        self.fixed = len(carried)
        rows = np.array([*carried, *candidates])
        self.appeal = people.appeal(rows)  # any carried card, then the candidates × people
        self.missed = (rows[:, None] != people.favourites).astype(np.float32)
        self.cost = self.config.regret_price * (1 - hunting) ** 2 * people.regret(self.appeal)
        self.prize = np.zeros(len(candidates))
        if posterior.hunt:
            chances = (posterior.hunt.chances + 1e-12) * turn.available
            self.prize = self.config.hit_prize * hunting * chances[candidates] / chances.sum()
        self.pull = max((1 - hunting) ** 2, self.config.hunter_pull)
        self.distances = 1 - between(posterior.setting.catalog, rows, candidates)

    def refined(self) -> list[int]:
        """Greedy choices, each then reconsidered with the others in place."""
        chosen = [] if self.fixed else [0]
        near = 0
        if self.fixed:
            near = (
                self.pull
                * self.config.refine_pull
                * self.distances[0]
                / (self.distances[0].mean() + 1e-9)
            )
        while len(chosen) < self.turn.count:
            chosen.append(int(np.argmax(self._worth_beside(chosen) - near)))
        for _ in range(min(_PASSES, len(chosen) - 1) + 1 - self.fixed):
            chosen = chosen[1:]
            chosen.append(
                int(np.argmax(self._worth_beside(chosen) - near)) if chosen or self.fixed else 0
            )
        return chosen

    def refocused(self, refined: list[int]) -> list[int]:
        """The best cards that lie farther than these from the pick, and from each other."""
        aims = self.config.refocus_reach * self._spreads(refined[1:])[:, refined[:1]] + 1e-9
        chosen = refined
        for _ in range(len(chosen) + 1):
            # The last card was the least needed, so it is the first to make way.
            chosen = chosen[:-1]
            short = np.maximum(1 - self._spreads(chosen) / aims, 0).sum(axis=0)
            worth = self._worth_beside(chosen) - self.pull * self.config.refocus_pull * short
            chosen.insert(0, int(np.argmax(worth)))
        return chosen

    def _spreads(self, chosen: list[int]) -> Floats:
        """With each candidate as one more card: the distances from the pick, and between cards."""
        from_pick, apart = self.distances[0], self.distances[1:][chosen]
        among = apart.sum(axis=0) + apart[:, chosen].sum() / 2
        return np.array([from_pick + from_pick[chosen].sum(), among][: 1 + bool(chosen)])

    def _worth_beside(self, chosen: list[int]) -> Floats:
        rows = [*range(self.fixed), *(self.fixed + at for at in chosen)]
        others, rivals = self.appeal[rows], self.appeal[self.fixed :]
        top = others.max(axis=0)
        odds = np.exp(np.maximum(others - top, -30))
        total = odds.sum(axis=0)
        split = odds / total
        # The chance that each person passes over each rival, and splits as before if so.
        passed = total / (total + np.exp(np.clip(rivals - top, -30, 30)))
        passed = self.config.lapse / 2 + (1 - self.config.lapse) * passed
        unserved = self.missed[self.fixed :] * self.missed[rows].prod(axis=0)
        doubt = entropy(passed) + entropy(1 - passed) + passed * entropy(split).sum(axis=0)
        answers = np.column_stack([(unserved * passed) @ split.T, (unserved * (1 - passed)).sum(1)])
        remaining = np.maximum(unserved.sum(axis=1), 1e-6)
        taught = remaining * entropy(answers / remaining[:, None]).sum(axis=1)
        taught -= (unserved * doubt).sum(axis=1)
        cost = np.minimum(self.cost[self.fixed :], self.cost[rows].min(axis=0)).sum(axis=1)
        worth = (taught - cost) / self.appeal.shape[1] + self.prize
        worth[chosen] = -np.inf
        return np.asarray(worth)
