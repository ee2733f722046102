"""The account in which a person has one item in mind, and picks whatever is most like it.

The posterior is a table over viewpoints × targets, as in PicHunter (Cox and others, 2000) with
the similarity measure unknown too. An answer costs time in proportion to that table.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Mask, Rows
from catalog.model import Catalog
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
from engine.strategies.belief import likelihoods
from engine.strategies.belief.account import Draws, resample
from engine.strategies.belief.config import BeliefConfig, derived
from engine.strategies.belief.hints import support
from engine.strategies.belief.viewpoints import Viewpoints, viewpoints_on

_TABLE_CELLS = 1_200_000
_FEWEST_VIEWPOINTS = 12
_LIKING_CELLS = 30_000
_CHUNK = 4096
_BLOCK_CELLS = 32_768


@dataclass(frozen=True)
class Hunt:
    catalog: Catalog
    config: BeliefConfig
    viewpoints: Viewpoints
    targets: Rows
    prior: Floats  # over targets: where a change of mind leads
    table: Floats  # viewpoints × targets, summing to 1

    @classmethod
    def begin(cls, catalog: Catalog, config: BeliefConfig, eligible: Mask, odds: Floats) -> "Hunt":
        """`odds` are each row's chances of being the target, up to a constant."""
        targets = ALL if eligible.mean() > 0.5 else np.flatnonzero(eligible)
        prior = (eligible[targets] / eligible.sum()).astype(np.float32)
        count = max(_TABLE_CELLS // len(prior), _FEWEST_VIEWPOINTS)
        viewpoints = derived(catalog, viewpoints_on, config).part(slice(count))
        start = (prior * odds[targets]).astype(np.float32)
        return cls(
            catalog,
            config,
            viewpoints,
            targets,
            prior,
            np.outer(viewpoints.prior, start / start.sum()),
        )

    def after(self, evidence: Evidence) -> tuple["Hunt", float]:
        table = self.table.copy() if isinstance(evidence, Wish | Like) else self._drifted()
        match evidence:
            case Choice(winner, over):
                self._weigh(table, (winner, *over), likelihoods.choosing)
            case Tie(items):
                self._weigh(table, items, likelihoods.tying)
            case NoneOfThese(items):
                self._weigh(table, items, likelihoods.declining)
            case Rating(item, stars):
                self._weigh(table, (item,), partial(likelihoods.rating, stars))
            case Wish() | Like() | Critique() | Accepted():
                hint = Like(evidence.item) if isinstance(evidence, Accepted) else evidence
                odds = support(self.catalog, hint)[self.targets]
                table *= (1e-12 + odds / (odds.max() or 1)).astype(np.float32)
        likelihood = float(table.sum())
        table /= likelihood
        return replace(self, table=table), likelihood if isinstance(evidence, Choice) else 1.0

    def within(self, eligible: Mask) -> "Hunt":
        kept = eligible[self.targets]
        table, prior = self.table * kept, self.prior * kept
        return replace(self, table=table / table.sum(), prior=prior / prior.sum())

    @cached_property
    def chances(self) -> Floats:
        chances = np.zeros(len(self.catalog))
        chances[self.targets] = self.table.sum(axis=0)
        return chances

    @cached_property
    def liking(self) -> Floats:
        count = int(np.clip(_LIKING_CELLS // len(self.catalog), 6, 96))
        targets, viewpoints = self._people(count, self.chances, np.random.default_rng(0))
        parts = (
            self.viewpoints.paired(p, targets, viewpoints)
            for p in _chunks(len(self.catalog), _CHUNK)
        )
        alike = np.concatenate([part.mean(axis=1) for part in parts])
        return np.asarray(alike - self.viewpoints.middle[viewpoints].mean())

    @property
    def attention(self) -> tuple[Floats, Floats]:
        """Each viewpoint's posterior probability, and its weights on the compared features."""
        return self.table.sum(axis=1), self.viewpoints.attention

    def draw(self, count: int, among: Mask, rng: np.random.Generator) -> Draws:
        targets, viewpoints = self._people(count, self.chances * among, rng)
        noise = self.viewpoints.noise[viewpoints]
        return Draws(
            targets,
            lambda rows: self.viewpoints.paired(rows, targets, viewpoints) / noise,
            best=1 / self.viewpoints.spread[viewpoints] / noise,
            usual=self.viewpoints.middle[viewpoints] / noise,
        )

    def _people(self, count: int, chances: Floats, rng: np.random.Generator) -> tuple[Ints, Ints]:
        at = resample(chances[self.targets], count, rng)
        running = self.table[:, at].cumsum(axis=0)
        viewpoints = (running < rng.random(count, dtype=np.float32) * running[-1]).sum(axis=0)
        return (at if isinstance(self.targets, slice) else self.targets[at]), viewpoints

    def _drifted(self) -> Floats:
        """The table after a small chance that the person now wants something else."""
        change = self.config.change_of_mind
        table = np.outer(
            change * (0.8 * self.table.sum(axis=1) + 0.2 * self.viewpoints.prior), self.prior
        )
        table += self.table
        table /= 1 + change
        return table

    def _weigh(
        self,
        table: Floats,
        items: tuple[int, ...],
        likelihood: Callable[[BeliefConfig, Viewpoints, Floats], Floats],
    ) -> None:
        """Multiply by a likelihood, in blocks small enough to stay in the processor's cache."""
        for part in _chunks(len(self.prior), _CHUNK):
            targets = part if isinstance(self.targets, slice) else self.targets[part]
            channels = self.viewpoints.channels(np.array(items), targets)
            for some in _chunks(len(self.viewpoints), _BLOCK_CELLS // channels.shape[2]):
                viewpoints = self.viewpoints.part(some)
                table[some, part] *= likelihood(
                    self.config, viewpoints, viewpoints.standing(channels)
                )


def _chunks(size: int, length: int) -> list[slice]:
    return [slice(start, start + length) for start in range(0, size, length)]
