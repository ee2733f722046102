"""Keeping an item behind any that beats it outright, while the person seems to agree."""

from dataclasses import dataclass

import numpy as np

from catalog.arrays import Floats, Ints, Mask, largest
from catalog.directions import directions
from catalog.dominance import beaten_pairs
from engine.strategies.belief.posterior import Posterior

_RIVALS = 200
_RANKED = 3000
_LONG_SEARCH = 10  # picks
_OVERTURNING = 0.15  # how far a slope must go against the usual direction for that to fall


@dataclass(frozen=True)
class Outright:
    posterior: Posterior
    features: list[str]  # whose usual direction stands

    @classmethod
    def under(cls, posterior: Posterior, unseen: Mask, picks: int) -> "Outright":
        """The rule is for people who go by the features, and so not for hunters.

        A feature's direction falls to a wish, or to answers or a crowd that go against it.
        """
        tastes, hints, sure = posterior.tastes, posterior.hints, posterior.config.sure
        # An item that is never offered can't show that it was the one, so a long search gives way.
        is_hunt = posterior.hunting(unseen) > (sure if picks <= _LONG_SEARCH else 0.1)
        if is_hunt:
            return cls(posterior, [])
        weights = zip(tastes.basis.axes, tastes.mean, strict=False)
        slopes = {axis.feature: weight for axis, weight in weights if axis.shape == "slope"}
        slopes |= dict.fromkeys(hints.named, np.nan) | hints.ends
        signs = directions(posterior.setting.catalog).items()
        return cls(posterior, [n for n, sign in signs if sign * slopes.get(n, 0) > -_OVERTURNING])

    def pairs(self, rows: Ints) -> tuple[Ints, Ints]:
        """Winners and their losers."""
        return beaten_pairs(self.posterior.setting.catalog, rows, self.features)

    def unbeaten(self, rows: Ints, count: int, carried: int | None = None) -> Ints:
        """Those of `rows` that no item beats; if under `count`, the least beaten ones too."""
        eligible = np.flatnonzero(self.posterior.setting.eligible)
        liked = eligible[largest(self.posterior.tastes.liking[eligible], _RIVALS)]
        pick = [] if carried is None else [carried]
        field = np.array(list(dict.fromkeys([*pick, *rows.tolist(), *liked.tolist()])))
        winners, losers = self.pairs(field)
        # It is worst to be beaten by the pick, then by an item that could be shown instead.
        faults = np.ones(len(self.posterior.setting.catalog))
        faults[rows], faults[pick] = len(field), len(field) ** 2
        beaten = np.bincount(losers, faults[winners], len(faults))[rows]
        beaten = np.where(beaten < len(field), beaten > 0, beaten // len(field) + 1)
        # A blank item is unbeaten only for lack of cells.
        beaten = np.where(self.posterior.tastes.basis.blank[rows], np.inf, beaten)
        return np.asarray(rows[beaten <= np.sort(beaten)[:count][-1]])

    def honoured(self, scores: Floats) -> Floats:
        """The scores, with each item lifted just above those that it beats."""
        rows = np.flatnonzero(self.posterior.setting.eligible)
        winners, losers = self.pairs(rows[largest(scores[rows], _RANKED)])
        lifted = scores.astype(float)
        np.maximum.at(lifted, winners, lifted[losers])
        return np.asarray(lifted + 1e-10 * np.bincount(winners, minlength=len(scores)))
