"""The person who has one item in mind, and picks whatever is most like it.

    u(item) = Σ_f weight_f · similarity_f(item, target)

As in PicHunter (Cox and others, 2000), the posterior is a table over targets. The weights and the
noise are unknown too, so the table has a row for each of a few viewpoints.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.arrays import Floats, Ints, Mask, Rows, resample, spread_over
from catalog.kinds.column import Column
from catalog.model import Catalog
from catalog.similarity import filled
from engine.strategies.belief.likelihoods import Likelihood

_TABLE_CELLS = 600_000
_BLOCK_CELLS = 60_000  # few enough to stay in the processor's cache
_CATALOG_NOISES = (0.01, 0.1, 0.4, 0.9)  # of the half who judge by the catalog's own weights
_PRIVATE_NOISE = 0.1  # of the rest, whose weights are random
_SAMPLE = 40


@dataclass(frozen=True)
class Hunt:
    columns: tuple[Column, ...]
    weights: Floats  # viewpoints × features, scaled so that utility has a standard deviation of 1
    usual: Floats  # by viewpoint: the weighted similarity of two random items
    noise: Floats  # by viewpoint
    prior: Floats  # by viewpoint
    eligible: Mask
    table: Floats  # viewpoints × targets, summing to 1

    @classmethod
    def begin(
        cls, catalog: Catalog, viewpoints: int, odds: Floats, ignored: Collection[str]
    ) -> "Hunt":
        """`odds` are each row's chances of being the target, up to a constant."""
        columns, rng, stated = catalog.compared, np.random.default_rng(0), len(_CATALOG_NOISES)
        count = max(min(viewpoints, _TABLE_CELLS // len(catalog)), stated + 2)
        weights = rng.gamma(1.0, size=(count, len(columns)))
        weights[:stated] = 1
        weights *= [c.feature.weight * (1e-6 if c.name in ignored else 1) for c in columns]
        sample = spread_over(np.arange(len(catalog)), _SAMPLE)
        alike = np.tensordot(weights, _similarities(columns, sample, sample), (1, 1))
        spread = alike.std(axis=(1, 2)) + 1e-9
        is_stated = np.arange(count) < stated
        prior = np.where(is_stated, 0.5 / stated, 0.5 / (count - stated))
        noise = np.r_[_CATALOG_NOISES, np.full(count - stated, _PRIVATE_NOISE)]
        weights = (weights / spread[:, None]).astype(np.float32)
        usual = (alike.mean(axis=(1, 2)) / spread).astype(np.float32)
        table = np.outer(prior, odds / odds.sum()).astype(np.float32)
        return cls(columns, weights, usual, noise.astype(np.float32), prior, odds > 0, table)

    def observed(self, rows: Ints, likelihood: Likelihood, change: float) -> tuple["Hunt", float]:
        """The hunt after an answer about these rows, and the chance that it gave that answer.

        `change` is the chance that the person had turned to another target before answering.
        """
        viewpoints = 0.8 * self.table.sum(axis=1) + 0.2 * self.prior
        table = np.outer(change * viewpoints / self.eligible.sum(), self.eligible).astype(
            np.float32
        )
        table += (1 - change) * self.table
        step = _BLOCK_CELLS // len(table)
        for start in range(0, len(self.eligible), step):
            targets = slice(start, start + step)
            utilities = self.weights @ _similarities(self.columns, rows, targets)
            table[:, targets] *= likelihood(utilities - self.usual[:, None], self.noise[:, None])
        chance = float(table.sum())
        return replace(self, table=table / chance), chance

    def weighed(self, odds: Floats) -> "Hunt":
        """With each target's chance multiplied by its odds. Odds of 0 rule it out for good."""
        table = self.table * odds.astype(np.float32)
        return replace(self, table=table / table.sum(), eligible=self.eligible & (odds > 0))

    @cached_property
    def chances(self) -> Floats:
        return np.asarray(self.table.sum(axis=0) + 1e-15 * self.eligible)

    def drawn(
        self, count: int, among: Mask | Floats, rng: np.random.Generator
    ) -> tuple[Ints, Ints]:
        """The targets and viewpoints of people whose target is among these rows, so weighted."""
        targets = resample(self.chances * among, count, rng)
        running = self.table[:, targets].cumsum(axis=0)
        return targets, (running < rng.random(count, dtype=np.float32) * running[-1]).sum(axis=0)

    def utilities(self, rows: Rows, targets: Ints, viewpoints: Ints) -> Floats:
        """Rows × people."""
        distinct, which = np.unique(targets, return_inverse=True)
        total = -self.usual[viewpoints, None]
        for column, weights in zip(self.columns, self.weights.T, strict=True):
            alike = filled(column.measure(distinct, rows), column)
            total = total + weights[viewpoints, None] * alike[which]
        return total.T

    def regrets(self, row: int, targets: Ints, viewpoints: Ints) -> Floats:
        """Each person's regret with this item: 0 for their target, and 1 for a blind choice."""
        best = self.weights.sum(axis=1)[viewpoints] - self.usual[viewpoints]
        return np.asarray(
            1 - self.utilities(np.array([row]), targets, viewpoints)[0] / (best + 1e-9)
        )


def _similarities(columns: tuple[Column, ...], rows: Ints, others: Rows) -> Floats:
    """Rows × features × others."""
    tables = [filled(column.measure(rows, others), column) for column in columns]
    return np.stack(tables, axis=1, dtype=np.float32)
