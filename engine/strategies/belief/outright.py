"""Keeping an item behind any that beats it outright, while the person seems to agree."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from catalog.arrays import Floats, Ints, Mask, largest, spread_over
from catalog.directions import directions
from catalog.dominance import beaten_pairs
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.taste import Taste

_RIVALS = 200
_RANKED = 3000
_SAMPLE = 500


@dataclass(frozen=True)
class Outright:
    posterior: Posterior
    features: list[str]  # whose usual direction stands

    @classmethod
    def under(
        cls, posterior: Posterior, unseen: Mask, wished: Collection[str], picks: int
    ) -> "Outright":
        """A direction falls to a wish, to picks or a crowd that go against it, or to a hunt."""
        taste, catalog = posterior.taste, posterior.setting.catalog
        config = posterior.config
        # An item that is never offered can't show that it was the one, so a long search gives way.
        needed = config.sure if picks <= config.long_search else config.long_search_hunting
        if posterior.still_hunting(unseen) > needed:
            return cls(posterior, [])
        signs, slopes = directions(catalog), _slopes_with_the_crowds(taste)
        standing = [
            column.name
            for at, column in enumerate(catalog.compared)
            if column.name in signs
            and column.name not in wished
            and -signs[column.name] * slopes[taste.basis.slope_of(at)].sum()
            < config.overturning_slope
        ]
        return cls(posterior, standing)

    def pairs(self, rows: Ints) -> tuple[Ints, Ints]:
        """Winners and their losers."""
        return beaten_pairs(self.posterior.setting.catalog, rows, self.features)

    def unbeaten(self, rows: Ints, count: int, carried: int | None = None) -> Ints:
        """Those of `rows` that no item beats; if under `count`, the least beaten ones too."""
        eligible = np.flatnonzero(self.posterior.setting.eligible)
        liked = eligible[largest(self.posterior.taste.liking[eligible], _RIVALS)]
        pick = [] if carried is None else [carried]
        field = np.array(list(dict.fromkeys([*pick, *rows.tolist(), *liked.tolist()])))
        winners, losers = self.pairs(field)
        # It is worst to be beaten by the pick, then by an item that could be shown instead.
        faults = np.ones(len(self.posterior.setting.catalog))
        faults[rows], faults[pick] = len(field), len(field) ** 2
        beaten = np.bincount(losers, faults[winners], len(faults))[rows]
        beaten = np.where(beaten < len(field), beaten > 0, beaten // len(field) + 1)
        return np.asarray(rows[beaten <= np.sort(beaten)[:count][-1]])

    def honoured(self, scores: Floats) -> Floats:
        """The scores, with each item lifted just above those that it beats."""
        rows = np.flatnonzero(self.posterior.setting.eligible)
        winners, losers = self.pairs(rows[largest(scores[rows], _RANKED)])
        lifted = scores.astype(float)
        np.maximum.at(lifted, winners, lifted[losers])
        return np.asarray(lifted + 1e-10 * np.bincount(winners, minlength=len(scores)))


def _slopes_with_the_crowds(taste: Taste) -> Floats:
    """The mean slopes, with what the crowd's axes add put in terms of the features."""
    basis, slopes = taste.basis, taste.shares @ taste.slopes
    if (crowd := basis.shapes == "crowd").any():
        sample = spread_over(basis.axes, _SAMPLE)
        own = np.isin(basis.shapes, ["level", "slope"])
        slopes[own] += np.linalg.lstsq(sample[:, own], sample[:, crowd] @ slopes[crowd])[0]
    return slopes
