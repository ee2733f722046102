"""What a set of cards is worth: the expected utility of its best card.

The set that is best by this measure is also the most useful question to ask (Viappiani and
Boutilier, 2010). A hunter gains a prize besides, if a card is their very item.
"""

import numpy as np

from catalog.arrays import Floats, Ints, largest, resample
from engine.strategies.belief.outright import Outright
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.tasters import Tasters
from engine.strategies.protocol import Turn

_PEOPLE = 200
_LONG_LIST = 600
_CANDIDATES = 40  # from each way of finding them


class Displays:
    """A card is given by its position in `rows`, which begins with any carried item."""

    def __init__(
        self, posterior: Posterior, outright: Outright, offered: Ints, turn: Turn, lure: Floats
    ) -> None:
        """`lure` adds to the worth of showing each item."""
        hunt, rng = posterior.hunt, turn.rng
        self._hunting = posterior.hunting(turn.available)
        tasters, hunters = Tasters(posterior.tastes, _PEOPLE, rng), round(self._hunting * _PEOPLE)
        # Unmet quirks are drawn once for each place on the display, and not for each item. The
        # expectation is the same, and chance no longer decides between similar candidates.
        luck = rng.standard_normal((turn.count + 2, _PEOPLE // 2), dtype=np.float32)
        self._luck = np.hstack([luck, -luck])
        carried = [] if turn.carried is None else [turn.carried]
        found = self._promising(tasters, tasters.long_list(offered, _LONG_LIST), carried, lure)
        if hunt and hunters:
            chances = hunt.chances[offered] * np.exp(4 * lure[offered])
            widely = resample(np.sqrt(chances), _CANDIDATES // 2, rng)
            found += offered[np.r_[largest(chances, _CANDIDATES), widely]].tolist()
        rows = outright.unbeaten(np.array(list(dict.fromkeys(found))), turn.count, turn.carried)
        self.rows = rows = np.array([*carried, *rows])
        self._utilities, self._spreads = tasters.utilities(rows), tasters.unmet_spreads(rows)
        self._likeness: Floats = np.zeros((len(rows), 1))
        self._prizes = lure[rows]
        if hunt and hunters:
            self._likeness = hunt.utilities(rows, *hunt.drawn(hunters, turn.available, rng))
            chances = hunt.chances * turn.available
            hits = self._hunting * chances[rows] / chances.sum()
            self._prizes = self._prizes + posterior.config.hit_prize * hits

    def worth_beside(self, chosen: list[int]) -> Floats:
        """The worth of these cards with each row as one more."""
        held = self._utilities[chosen] + self._spreads[chosen] * self._luck[: len(chosen)]
        own = self._utilities + self._spreads * self._luck[len(chosen)]
        tasted = np.maximum(own, held.max(axis=0, initial=-np.inf))
        hunted = np.maximum(self._likeness, self._likeness[chosen].max(axis=0, initial=-np.inf))
        worth = (1 - self._hunting) * tasted.mean(axis=1) + self._hunting * hunted.mean(axis=1)
        worth += self._prizes + self._prizes[chosen].sum()
        worth[chosen] = -np.inf
        return np.asarray(worth)

    def _promising(
        self, tasters: Tasters, rows: Ints, carried: list[int], lure: Floats
    ) -> list[int]:
        """The best on average, the likeliest to improve on the leader, and people's favourites."""
        hopes = tasters.unmet_spreads(rows) * self._luck[1] + tasters.utilities(rows)
        hopes += lure[rows, None].astype(np.float32)
        best = rows[largest(hopes.mean(axis=1), _CANDIDATES // 4)]
        leader = np.array(carried or best[:1])
        bar = tasters.utilities(leader) + tasters.unmet_spreads(leader) * self._luck[0]
        improving = rows[largest(np.maximum(hopes, bar).mean(axis=1), _CANDIDATES)]
        favourites = rows[hopes[:, :: _PEOPLE // _CANDIDATES].argmax(axis=0)]
        return [*best.tolist(), *improving.tolist(), *favourites.tolist()]
