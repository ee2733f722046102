"""Putting ratings and comparisons on one scale: noisy readings of each person's utilities."""

from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from engine.crowd.opinions import Opinions
from engine.strategies.belief.account import logistic

_LOGIT = 1.2  # log odds of winning a comparison, per unit of utility
_SCALE_DOUBT = 6.0  # how many ratings it takes to half believe a person's own spread


class Votes(NamedTuple):
    person: Ints
    item: Ints
    context: Ints
    utility: Floats
    weight: Floats

    def only(self, kept: Ints | Mask) -> "Votes":
        return Votes._make(array[kept] for array in self)

    def beside(self, other: "Votes") -> "Votes":
        return Votes._make(map(np.concatenate, zip(self, other, strict=True)))


class RatingVotes:
    """Ratings, less each person's own generosity and spread."""

    def __init__(self, opinions: Opinions) -> None:
        self.person, self.item, stars, self.context = opinions.ratings
        _, which, counts = np.unique(stars, return_inverse=True, return_counts=True)
        share = ((np.cumsum(counts) - counts / 2) / max(len(stars), 1))[which]
        # Only the order of ratings is trusted, since scales bunch up at one end.
        self.score = np.log(share / (1 - share)) / 1.7
        self.counts = np.bincount(self.person)[self.person]
        self.scale = np.ones(len(stars))
        _, again, repeats = np.unique(
            self.person * (self.item.max(initial=0) + 1) + self.item,
            return_inverse=True,
            return_counts=True,
        )
        self.weight = self.counts / (self.counts + 1) / repeats[again]

    def votes(self, quality: Floats) -> Votes:
        expected = quality[self.item]
        generosity = self._total(self.score - self.scale * expected) / (self.counts + 1)
        score = self.score - generosity
        if len(score):
            squares = (score - self.scale * expected) ** 2
            usual = (squares.sum() + _SCALE_DOUBT) / (self.weight.sum() + _SCALE_DOUBT)
            totals = self._total(score**2), self._total(1 + expected**2)
            self.scale = np.sqrt((totals[0] + _SCALE_DOUBT * usual) / (totals[1] + _SCALE_DOUBT))
            self.scale *= np.sqrt(usual / np.mean(self.scale**2))
        return Votes(self.person, self.item, self.context, score / self.scale, self.weight)

    def _total(self, values: Floats) -> Floats:
        return np.bincount(self.person, values).astype(float)[self.person]


class ComparisonVotes:
    """Comparisons, as one reading for each person and item: a Newton step of Bradley-Terry."""

    def __init__(self, opinions: Opinions, size: int, care: Floats) -> None:
        self.care = care  # by person
        pairs = opinions.comparisons
        self.sides = np.concatenate([pairs.winner, pairs.loser])
        self.rivals = np.concatenate([pairs.loser, pairs.winner])
        won = np.where(pairs.tie, 0.5, 1.0)
        self.outcome = np.concatenate([won, 1 - won])
        occasions = len(opinions.contexts)
        keys = np.tile(pairs.person * occasions + pairs.context, 2) * size + self.sides
        cells, self.cell = np.unique(keys, return_inverse=True)
        self.person, self.context = np.divmod(cells // size, occasions)
        self.item = cells % size

    def votes(self, quality: Floats) -> Votes:
        chance = logistic(_LOGIT * (quality[self.sides] - quality[self.rivals])).clip(0.03, 0.97)
        slope = _LOGIT * np.bincount(self.cell, self.outcome - chance)
        curve = _LOGIT**2 * np.bincount(self.cell, chance * (1 - chance))
        utility = quality[self.item] + slope / curve
        weight = self.care[self.person] * curve / (1 + curve)
        return Votes(self.person, self.item, self.context, utility, weight)
