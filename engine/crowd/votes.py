"""Ratings and picks as one table, with a row for each item that a person judged.

Utilities are in logits. A pick is the item of highest utility plus Gumbel noise, and a rating is
the utility plus a normal error of the same variance, apart from the rater's own mean and spread.
"""

from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats
from engine.crowd.opinions import Opinions

GUMBEL_VARIANCE = np.pi**2 / 6
_SPREAD_DOUBT = 6  # how many ratings it takes to half believe a rater's own spread


class Derivatives(NamedTuple):
    """By row: a pick's log likelihood less that of chance, and any vote's two derivatives."""

    gain: Floats
    slope: Floats
    curvature: Floats  # before taking out what is common to the task


class Votes:
    """Rows are sorted by person, then by task. A task is one pick, or all of a person's ratings."""

    def __init__(self, opinions: Opinions) -> None:
        rated, pairs = opinions.ratings, opinions.comparisons
        # A pick is stored as one pair for each loser. A tie is taken pair by pair.
        opens = (np.diff(pairs.task, prepend=-1) != 0) | pairs.tie
        pick, won = np.cumsum(opens), np.where(pairs.tie, 0.5, 1.0)
        person = np.r_[rated.person, pairs.person[opens], pairs.person]
        task = np.r_[0 * rated.person, pick[opens], pick]
        order = np.lexsort((task, person))
        self.person, self.is_rating = person[order], task[order] == 0
        self.item = np.r_[rated.item, pairs.winner[opens], pairs.loser][order]
        self.context = np.r_[rated.context, pairs.context[opens], pairs.context][order]
        self.opens_task = np.abs(np.diff([self.person, task[order]], prepend=-1)).sum(axis=0) > 0
        self._task = np.cumsum(self.opens_task) - 1
        self.task_size = self.task_sums(np.ones(len(order)))
        self._won = np.r_[np.zeros(len(rated.item)), won[opens], 1 - won][order]
        self._scores: Floats = np.zeros(len(order))
        self._scores[self.is_rating] = _normal_scores(rated.stars)[order[self.is_rating]]
        self._scores = self._centred(self._scores)
        self.freedom = float(np.sum(1 - 1 / self.task_size[self.is_rating]))  # of all the ratings
        usual = self._scores @ self._scores / max(self.freedom, 1) + 1e-9
        squares = self.task_sums(self._scores**2) + _SPREAD_DOUBT * usual
        self._scores /= np.sqrt(squares / (self.task_size - 1 + _SPREAD_DOUBT))

    def task_sums(self, values: Floats) -> Floats:
        """For each row, the sum over its task."""
        return np.asarray(np.bincount(self._task, values)[self._task], dtype=float)

    def fit(self, utility: Floats, stretch: float) -> Derivatives:
        """`stretch` is the standard deviation of one person's ratings, in logits."""
        utility = self._centred(utility)
        odds = np.exp(np.clip(utility, -30, 30))
        chance, error = odds / self.task_sums(odds), stretch * self._scores - utility
        return Derivatives(
            self._won * np.log(chance * self.task_size),
            np.where(self.is_rating, error / GUMBEL_VARIANCE, self._won - chance),
            np.where(self.is_rating, 1 / GUMBEL_VARIANCE, chance),
        )

    def _centred(self, values: Floats) -> Floats:
        return values - self.task_sums(values) / self.task_size


def _normal_scores(stars: Floats) -> Floats:
    """Only the order of ratings is trusted, since scales bunch up at one end."""
    _, which, counts = np.unique(stars, return_inverse=True, return_counts=True)
    share = ((np.cumsum(counts) - counts / 2) / max(len(stars), 1))[which]
    return np.asarray(np.log(share / (1 - share)))
