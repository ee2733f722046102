"""The account in which a person likes each item by some amount, with no one item in mind.

    utility = offset + axes · slopes + the worths of the item's values, name family and own quirk

Each outlook is a Gaussian prior over the slopes and worths, and so a Gaussian process over items.
All learn from every answer, and are weighed by how well they foresaw the choices. Only items that
were asked about are held, so the cost is linear in the catalog.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Rows, largest
from engine.evidence import (
    Accepted,
    Choice,
    Critique,
    Evidence,
    Like,
    NoneOfThese,
    Rating,
    Tie,
    Wish,
)
from engine.strategies.belief.basis import Basis
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.gaussian import Gaussians
from engine.strategies.belief.hints import support
from engine.strategies.belief.outlooks import Outlooks
from engine.strategies.protocol import Setting

_MOST_CELLS = 100_000  # of all the kernels; past it, the least likely outlooks are dropped
# Find mode never shows an item again, so how old ones relate can soon be let go.
_MOST_POINTS = {"find": 48, "compare": 120, "sort": 1000}
PROBIT_TO_LOGIT = 1.7


@dataclass(frozen=True)
class Taste:
    setting: Setting
    config: BeliefConfig
    basis: Basis
    offsets: Floats  # what wishes and the situation add to each item
    outlooks: Outlooks
    shares: Floats
    belief: Gaussians
    opening_slopes: Floats  # the mean before anything was said
    points: dict[int, int]  # a row's place in the belief; the other places are passing moods

    @classmethod
    def begin(
        cls,
        setting: Setting,
        config: BeliefConfig,
        basis: Basis,
        offsets: Floats,
        outlooks: Outlooks,
    ) -> "Taste":
        belief = Gaussians.empty(len(outlooks.odds), config.lapse)
        shares = outlooks.odds / outlooks.odds.sum()
        return cls(
            setting, config, basis, offsets, outlooks, shares, belief, shares @ outlooks.slopes, {}
        )

    def after(self, evidence: Evidence, doubt: float = 0.0) -> tuple["Taste", float]:
        """`doubt` is more noise, for an answer that was given on another occasion."""
        if evidence.context not in ({}, self.setting.context):
            doubt = max(doubt, self.config.other_occasion / 2)
        taste = self._within_budget(evidence.mode if self.setting.catalog.compared else "sort")
        match evidence:
            case Choice():
                return taste._chosen(evidence, doubt)
            case Tie(items):
                taste, (first, *others) = taste._with_points(items)
                for other in others:
                    noise = taste.outlooks.noise + self.config.tie_noise + doubt
                    taste.belief.measure([first, other], [1, -1], 0, noise)
                return taste, 1.0
            case Rating(item, stars):
                return taste._rated((item,), stars, doubt), 1.0
            case Accepted(item):
                return taste._rated((item,), 5, doubt / 2), 1.0
            case NoneOfThese(items):
                return taste._rated(items, 2, doubt + self.config.rating_noise), 1.0
            case Wish() | Like() | Critique():
                return taste._hinted(evidence, 1 / (1 + doubt) ** 2), 1.0
        return taste, 1.0

    @cached_property
    def slopes(self) -> Floats:
        """Outlooks × axes: the posterior means."""
        moved = self._weights @ self.basis.axes[self.asked]
        return np.asarray(self.outlooks.slopes + self.outlooks.slope_spreads**2 * moved)

    @cached_property
    def liking(self) -> Floats:
        """Each row's expected utility."""
        slopes = (self.shares @ self.slopes).astype(np.float32)
        return np.asarray(self.basis.axes @ slopes + self.rest)

    def learned_gains(self, rows: Ints, weights: Floats) -> Floats:
        """By feature: the weighted sum over `rows` of the utility that the evidence has added."""
        basis, count = self.basis, len(self.setting.catalog.compared)
        along = weights @ basis.axes[rows] * (self.shares @ self.slopes - self.opening_slopes)
        gains = np.bincount(basis.axis_features + 1, along, count + 1)[1:].astype(float)
        for feature, worths in zip(basis.grouping_features, self._worths(rows), strict=False):
            gains[feature] += weights @ worths
        return gains

    def covariance(self, rows: Ints) -> Floats:
        """Under the likeliest outlook."""
        likeliest = largest(self.shares, 1)
        outlook, points = self.outlooks.only(likeliest), list(self.points.values())
        link = self._kernel(outlook, rows, self.asked)[0]
        shrinkage = self.belief.shrinkage[likeliest[0]][np.ix_(points, points)]
        return np.asarray(self._kernel(outlook, rows, rows)[0] + link @ shrinkage @ link.T)

    @cached_property
    def asked(self) -> Ints:
        return np.array(list(self.points), dtype=int)

    @property
    def _weights(self) -> Floats:
        return self.belief.weights[:, list(self.points.values())]

    @cached_property
    def rest(self) -> Floats:
        """Each item's expected utility, but for the axes."""
        return np.asarray(self.offsets + sum(self._worths(ALL)), dtype=np.float32)

    def _worths(self, rows: Rows) -> Iterator[Floats]:
        """For each grouping, the expected worth of each row's value."""
        moved = (self.shares[:, None] * self.outlooks.worth_spreads**2).T @ self._weights
        for codes, weights in zip(self.basis.groupings, moved, strict=True):
            yield np.bincount(codes[self.asked], weights, len(codes) + 1).take(codes[rows])

    def _kernel(self, outlooks: Outlooks, rows: Ints, others: Ints) -> Floats:
        """Outlooks × rows × others."""
        axes, groupings = self.basis.axes, self.basis.groupings
        shared = groupings[:, rows, None] == groupings[:, None, others]
        along = (outlooks.slope_spreads[:, None] ** 2 * axes[rows]) @ axes[others].T.astype(float)
        return np.asarray(along + np.tensordot(outlooks.worth_spreads**2, shared, 1))

    def _with_points(
        self, rows: tuple[int, ...], mood: Floats | None = None
    ) -> tuple["Taste", list[int]]:
        """A copy to learn in, and the places of these rows, then of a mood with this spread."""
        size = self.belief.size
        new = np.array([row for row in dict.fromkeys(rows) if row not in self.points], dtype=int)
        points = self.points | {row: at for at, row in enumerate(new.tolist(), size)}
        added = len(new) + (mood is not None)
        prior = np.zeros((len(self.shares), added))
        kernel = np.zeros((len(self.shares), added, size + added))
        prior[:, : len(new)] = self.outlooks.slopes @ self.basis.axes[new].T + self.offsets[new]
        kernel[:, : len(new), list(points.values())] = self._kernel(
            self.outlooks, new, np.array(list(points))
        )
        places = [points[row] for row in rows]
        if mood is not None:
            kernel[:, -1, -1] = mood**2
            places.append(size + added - 1)
        return replace(self, belief=self.belief.grown(prior, kernel), points=points), places

    def _chosen(self, choice: Choice, doubt: float) -> tuple["Taste", float]:
        noise, rows = self.outlooks.noise + doubt, (choice.winner, *choice.over)
        if len(rows) <= 2:
            taste, (winner, *losers) = self._with_points(rows)
            odds = [taste.belief.compare([winner, loser], [1, -1], noise) for loser in losers]
        else:  # The winner's half of the noise is one and the same against every loser.
            noise = noise / np.sqrt(2)
            taste, (winner, *losers, mood) = self._with_points(rows, noise)
            odds = [
                taste.belief.compare([winner, mood, loser], [1, 1, -1], noise) for loser in losers
            ]
        taste.belief.reconsider()
        shares = self.shares * np.prod(odds, axis=0)
        return replace(taste, shares=shares / shares.sum()), float(shares.sum())

    def _rated(self, items: tuple[int, ...], stars: float, doubt: float) -> "Taste":
        taste, places = self._with_points(items)
        noise = self.outlooks.noise / 2 + self.config.rating_noise + doubt
        for place in places:
            taste.belief.measure([place], [1], stars - 3, noise)
        return taste

    def _hinted(self, hint: Wish | Like | Critique, trust: float) -> "Taste":
        catalog, slopes = self.setting.catalog, self.outlooks.slopes.copy()
        ends = hint.ends if isinstance(hint, Wish) else {}
        if isinstance(hint, Wish):
            hint = Wish({name: cell for name, cell in hint.values.items() if name not in ends})
        for at, column in enumerate(catalog.compared):
            if end := ends.get(column.name):
                axis = self.basis.slope_of(at)
                slopes[:, axis] = end * (
                    np.maximum(end * slopes[:, axis], 0) + self.config.end_pull
                )
        odds = np.log(support(catalog, hint) + 1e-9)
        odds -= odds[self.setting.eligible].mean()
        # It levels off, since a wish is seldom exact and near misses may well be better.
        pull = (trust * self.config.wish_pull * np.tanh(odds / 2)).astype(np.float32)
        change = np.zeros_like(self.belief.prior)
        change[:, list(self.points.values())] = (
            pull[self.asked] + (slopes - self.outlooks.slopes) @ self.basis.axes[self.asked].T
        )
        outlooks = replace(self.outlooks, slopes=slopes)
        return replace(
            self, offsets=self.offsets + pull, outlooks=outlooks, belief=self.belief.shifted(change)
        )

    def _within_budget(self, task: str) -> "Taste":
        """Much the same taste, but small enough that a long dialog stays quick."""
        if self.belief.size > _MOST_POINTS[task]:
            outlooks = replace(self.outlooks, odds=self.shares, slopes=self.slopes)
            taste = Taste.begin(self.setting, self.config, self.basis, self.rest, outlooks)
            return replace(taste, opening_slopes=self.opening_slopes)
        if self.belief.kernel.size <= _MOST_CELLS or len(self.shares) == 1:
            return self
        kept = largest(self.shares, len(self.shares) // 2)
        shares = self.shares[kept] / self.shares[kept].sum()
        return replace(
            self, outlooks=self.outlooks.only(kept), shares=shares, belief=self.belief.only(kept)
        )
