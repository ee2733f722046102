"""The kinds of taste that a catalog's own features suggest, each as a Gaussian prior.

A *buyer* trades features off, mostly in the usual directions, and may have one first concern. A
*palate* has an ideal that is something like an item here. A *fan* likes each item for its own sake.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, spread_over
from catalog.directions import roles
from catalog.model import Catalog
from engine.strategies.belief.basis import Basis, basis_of
from engine.strategies.belief.config import BeliefConfig

SORTING_NOISE = 0.01  # in a list with no features, which is put in order by answers alone
FAMILY_SHARE = 0.25  # of a quirk, which is common to items whose names start alike

_BY_ROLE = {"price": 2.0, "score": 2.0, "merit": 1.5, "burden": 1.5}
_BY_KIND = {"flag": 0.75, "category": 1.25}
_PEAK_SPREAD = 0.2  # beside that of the same feature's slope
_SLIGHT_QUIRK = 0.015
_FIRST_CONCERNS = 4
_FIRST_CONCERN_SHARE = 0.7  # of buyers
_FIRST_CONCERN_LEAD = 1.7  # over all the other features together
_PALATE_ODDS = 0.2  # against buyers, where no number has a better end
_STATED_PALATE_ODDS = 1.0  # where the catalog says what people choose by
_PALATES_WISHING_AN_END = 0.2  # as a share of buyers who do
_FAN_ODDS = {"score": 15.0, "no better end": 2.5, "better ends": 0.7}  # by what the catalog has
_UNCHOSEN = 0.1  # what a palate makes of the features that it does not choose by
_LIKE_THE_CATALOG = 0.7  # the share of the covariance of a palate's slopes that is the catalog's
_BLANK = -4.0  # the utility of an item of which nothing is known
_SAMPLE = 1000


class Outlook(NamedTuple):
    odds: float
    mean: Floats
    root: Floats
    quirk: float  # the variance of an item's quirk, with its family's
    noise: float


def own_outlooks(catalog: Catalog, config: BeliefConfig, wants_an_end: bool) -> list[Outlook]:
    if not catalog.compared:
        return [Outlook(1.0, np.zeros(2), np.zeros((2, 2)), 1.0, SORTING_NOISE)]
    maker = _Maker(catalog, config)
    return [*maker.buyers(), *maker.palates(wants_an_end), maker.fan()]


def usual_spreads(catalog: Catalog) -> Floats:
    """For each axis, how much it usually matters beside the others."""
    basis, found = catalog.derived(basis_of), catalog.derived(roles)
    importance = {
        column.name: np.sqrt(column.feature.weight)
        * _BY_KIND.get(column.kind, 1.0)
        * _BY_ROLE.get(found.get(column.name, ("",))[0], 1.0)
        for column in catalog.compared
    }
    return np.array([importance.get(axis.feature, 0.0) for axis in basis.axes])


def explained(basis: Basis, mean: Floats, root: Floats) -> float:
    """The expected variance, over the items, of the utility that such weights give."""
    weights = np.column_stack([mean, root]).astype(np.float32)
    return float((spread_over(basis.table, _SAMPLE) @ weights).var(axis=0).sum())


class _Maker:
    """Arrays are by axis."""

    def __init__(self, catalog: Catalog, config: BeliefConfig) -> None:
        self.config, self.basis, found = config, catalog.derived(basis_of), catalog.derived(roles)
        self.features = np.array([axis.feature for axis in self.basis.axes])
        directed = (found.get(name, ("", 0)) for name in self.features)
        self.roles, self.signs = map(np.array, zip(*directed, strict=True))
        self.slopes, self.peaks = self.basis.where("slope"), self.basis.where("peak")
        self.usual, self.chosen_by = usual_spreads(catalog), catalog.spec.chosen_by
        # Where the catalog says what people choose by, the rest is a matter for their limits.
        self.signs *= np.isin(self.features, self.chosen_by or self.features)
        self.trade_offs = sum(role in ("merit", "burden") for role, _ in found.values())

    def buyers(self) -> Iterator[Outlook]:
        config, usual = self.config, self.usual
        yield self._outlook(1 - _FIRST_CONCERN_SHARE, usual, config.lean)
        weights = dict(zip(self.features[2:].tolist(), usual[2:] ** 2, strict=True))
        firsts = sorted(weights, key=lambda name: -weights[name])[:_FIRST_CONCERNS]
        for name in firsts:
            odds = _FIRST_CONCERN_SHARE * weights[name] / sum(weights[first] for first in firsts)
            lead = _FIRST_CONCERN_LEAD * np.sqrt(sum(weights.values()))
            is_first = self.features == name
            # What matters most to someone is seldom wanted the wrong way round.
            lean = np.where(is_first, np.sqrt(config.lean), config.lean)
            yield self._outlook(odds, np.where(is_first, lead, usual), lean)

    def palates(self, wants_an_end: bool) -> Iterator[Outlook]:
        """Likely where the catalog says so, or as far as its numbers have no better end."""
        with_ideals = self.features[self.peaks & (self.signs == 0)]
        chosen = np.isin(self.features, self.chosen_by or with_ideals)
        if chosen.any():
            share = float(np.average(chosen, weights=self.slopes * self.usual**2 + 1e-9))
            odds = _STATED_PALATE_ODDS if self.chosen_by else _PALATE_ODDS * share
            odds *= _PALATES_WISHING_AN_END if wants_an_end else 1
            spreads, lean = self.usual * np.where(chosen, 1, _UNCHOSEN), self.config.lean * chosen
            yield self._outlook(odds, spreads, lean, self.config.curvature, _LIKE_THE_CATALOG)

    def fan(self) -> Outlook:
        """Likely where there is a score, and unlikely where there is more to choose by."""
        has_score = "score" in self.roles
        has = "score" if has_score else "better ends" if any(self.roles) else "no better end"
        odds = _FAN_ODDS[has] / (1 + self.trade_offs) ** 2
        odds *= _UNCHOSEN if self.chosen_by else 1
        fan = self._outlook(odds, self.usual, 0.0, quirk=self.config.fan_quirk)
        # Where no feature says what the money buys, a higher price is the sign of a better item.
        by_price = 0.1 if has_score else 0.0 if self.trade_offs else 0.4
        for role, slope in (("score", 0.8), ("price", -by_price)):
            axes = self.slopes & (self.roles == role)
            fan.mean[axes] = slope * self.signs[axes] / max(axes.sum(), 1)
        return fan._replace(root=fan.root * (0.6 if has_score else 1), noise=self.config.fan_noise)

    def _outlook(
        self,
        odds: float,
        spreads: Floats,
        lean: Floats | float,
        curvature: float = 0.0,
        like_the_catalog: float = 0.0,
        quirk: float = _SLIGHT_QUIRK,
    ) -> Outlook:
        """Scaled so that utility has a variance of 1 over the catalog."""
        lean = lean * self.slopes * self.signs
        mean = spreads * (lean + curvature * self.peaks * (self.signs == 0))
        # An ideal t gives −(z − t)² = 2tz − z² + c. So if ideals lie as the items do, so do slopes.
        free, root = np.flatnonzero(self.slopes & (self.signs == 0)), np.eye(len(mean))
        sample = spread_over(self.basis.table, _SAMPLE)[:, free]
        sample /= np.linalg.norm(sample, axis=0) + 1e-9
        root[np.ix_(free, free)] = np.linalg.cholesky(
            like_the_catalog * sample.T @ sample + (1 - like_the_catalog) * np.eye(len(free))
        )
        root *= (spreads * np.where(self.peaks, _PEAK_SPREAD, np.sqrt(1 - lean**2)))[:, None]
        scale = np.sqrt((1 - quirk) / (explained(self.basis, mean, root) + 1e-9))
        mean = np.where(self.basis.where("blank"), _BLANK, scale * mean)
        return Outlook(odds, mean, scale * root, quirk, self.config.noise)
