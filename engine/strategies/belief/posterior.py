"""The belief itself: two accounts of a person, weighed by how well each foresaw their choices."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from catalog.directions import directions
from engine.evidence import Critique, Evidence, Like, SetAside, Wish
from engine.strategies.belief.account import Draws
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.hunt import Hunt
from engine.strategies.belief.taste import Taste
from engine.strategies.belief.tasters import Tasters
from engine.strategies.protocol import Setting


@dataclass(frozen=True)
class Posterior:
    """Never changes: each piece of evidence makes a new one."""

    setting: Setting
    config: BeliefConfig
    taste: Taste
    hunt: Hunt | None = None  # a list with no features has nothing to hunt by
    hunting: float = 0.0  # the chance that the hunt is the true account

    def after(self, evidence: Evidence) -> "Posterior":
        if isinstance(evidence, SetAside):
            eligible = self.setting.eligible.copy()
            eligible[evidence.item] = False
            setting, hunt = replace(self.setting, eligible=eligible), self.hunt
            taste = replace(self.taste, setting=setting)
            return replace(self, setting=setting, taste=taste, hunt=hunt and hunt.within(eligible))
        taste, by_taste = self.taste.after(evidence)
        if self.hunt is None:
            return replace(self, taste=taste)
        hunt, by_hunt = self.hunt.after(evidence)
        hunting = _scaled_odds(self.hunting, self._hunt_odds_of(evidence) * by_hunt / by_taste)
        hunting += self.config.account_switch * (0.5 - hunting)
        return replace(self, taste=taste, hunt=hunt, hunting=hunting)

    def _hunt_odds_of(self, evidence: Evidence) -> float:
        """How much more often a hunter than anyone else gives a hint of this kind."""
        catalog = self.setting.catalog
        match evidence:
            case Like():
                return self.config.wish_hunt_odds
            case Wish(values, ends) if {c.name for c in catalog.compared} & {*values} - {*ends}:
                return self.config.wish_hunt_odds
            case Critique(feature=feature) if feature not in directions(catalog):
                return self.config.tweak_hunt_odds
        return 1.0

    def bare(self) -> "Posterior":
        """The same, without the memory taken by what was worked out from it."""
        return replace(self, taste=replace(self.taste), hunt=self.hunt and replace(self.hunt))

    @cached_property
    def tasters(self) -> Tasters:
        return Tasters(self.taste)

    @cached_property
    def chances(self) -> Floats:
        """For each row, the chance that it is the person's best eligible item."""
        return np.asarray(sum(share * a.chances for share, a in self.accounts(self.hunting)))

    @property
    def cautious_hunting(self) -> float:
        return _scaled_odds(self.hunting, 1 / self.config.hunt_caution)

    def still_hunting(self, unseen: Mask) -> float:
        """The hunt's share, given that the person would have stopped on seeing their item."""
        return _scaled_odds(self.hunting, self.hunt.chances[unseen].sum()) if self.hunt else 0.0

    def accounts(self, hunting: float) -> list[tuple[float, Tasters | Hunt]]:
        """The accounts worth consulting if the hunt has this share, each with its own."""
        if self.hunt is None or hunting < self.config.credible_share:
            return [(1.0, self.tasters)]
        if hunting > 1 - self.config.credible_share:
            return [(1.0, self.hunt)]
        return [(1 - hunting, self.tasters), (hunting, self.hunt)]

    def draw(self, count: int, hunting: float, among: Mask, rng: np.random.Generator) -> Draws:
        """People, of whom this share hunt an item in `among`."""
        parts = [
            a.draw(round(share * count), among, rng)
            if isinstance(a, Hunt)
            else a.draw(round(share * count), rng)
            for share, a in self.accounts(hunting)
        ]

        def appeal(rows: Ints) -> Floats:
            return np.hstack([part.appeal(rows) for part in parts])

        favourites, _, best, usual = zip(*parts, strict=True)
        return Draws(np.hstack(favourites), appeal, np.hstack(best), np.hstack(usual))


def _scaled_odds(chance: float, factor: float) -> float:
    return float(chance * factor / (chance * factor + 1 - chance))
