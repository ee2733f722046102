"""STS-R: ask for ratings by binary prediction, and rank by context-aware matrix factorisation.

The published method knows an item only by its ratings. Here an item that nobody has rated is placed
by the situation, and by its likeness to the items that the person has judged.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np

from catalog.arrays import Floats, largest
from catalog.similarity import between
from catalog.situations import suitability
from engine.crowd.factorisation import Predictor, fit_acquaintance, fit_ratings
from engine.crowd.opinions import Fit
from engine.evidence import Choice, Evidence, Mode, Rating, with_accepting_as_choice
from engine.strategies.protocol import Card, Setting, Strategy, Turn

_TIE_BREAK = 1e-7  # far below any real difference, so it only orders equal predictions
# For items that the crowd has not rated:
_STARS_A_CONDITION = 0.25  # for each condition of the situation that an item suits
_STARS_A_PICK = 1.0  # by which a winner is taken to beat a loser
_RIDGE = 0.3  # how far an answer is doubted, where an item's likeness to itself is 1
_LATEST = 60  # ratings that count, and pairs


class Camf(Strategy):
    modes: ClassVar[tuple[Mode, ...]] = ("compare",)
    fits: ClassVar[tuple[Fit, ...]] = (fit_ratings, fit_acquaintance)
    revision: ClassVar[int] = 3

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        model = setting.crowd.model(fit_ratings)
        self._taste = Predictor(model, setting.traits)
        self._unrated = ~model["rated"]
        self._likeness = lru_cache(3 * _LATEST)(self._likeness_to)

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        """The unrated item that the person most likely knows."""
        rated = {rating.item for rating in self.ratings(evidence)}
        passed = {item for display in turn.asked if len(display) == 1 for item in display} - rated
        told = [(item, float(item in rated)) for item in sorted(rated | passed)]
        known = self._acquaintance.predict({}, ((item, value, {}) for item, value in told))
        # Equals come by lot, so that a file's row order gives no item a head start.
        known += _TIE_BREAK * (self.setting.catalog.prominence + 0.1 * turn.rng.random(len(known)))
        available = turn.available.copy()
        available[list(rated | passed)] = False
        rows = np.flatnonzero(available)
        return [Card(int(row), "likely") for row in rows[largest(known[rows], 1)]]

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        """The factorisation learns from ratings alone; picks order what it can't tell apart."""
        scores = self.predicted(evidence)
        for piece in with_accepting_as_choice((*self.setting.past, *evidence)):
            if isinstance(piece, Choice):
                scores[piece.winner] += 2 * _TIE_BREAK * len(piece.over)
                scores[list(piece.over)] -= 2 * _TIE_BREAK
        return scores

    def predicted(self, evidence: Sequence[Evidence]) -> Floats:
        """Stars for each item. The person's own rating in this context replaces the prediction."""
        context, ratings = self.setting.context, self.ratings(evidence)
        stars = self._taste.predict(context, ((r.item, r.stars, r.context) for r in ratings))
        if self._unrated.any():
            guess = self._situation + self._by_likeness(stars, ratings, evidence)
            stars[self._unrated] += guess[self._unrated]
        for rating in ratings:
            if rating.context == context:
                stars[rating.item] = rating.stars + _TIE_BREAK * stars[rating.item]
        return stars + _TIE_BREAK * self.setting.catalog.prominence

    def ratings(self, evidence: Sequence[Evidence]) -> list[Rating]:
        """The person's latest rating of each item in each context."""
        given = (piece for piece in (*self.setting.past, *evidence) if isinstance(piece, Rating))
        return list({(r.item, frozenset(r.context.items())): r for r in given}.values())

    def _by_likeness(
        self, expected: Floats, ratings: Sequence[Rating], evidence: Sequence[Evidence]
    ) -> Floats:
        """Stars above or below those expected, by kernel ridge regression on the answers.

        Each answer gives the value of a sum: one item's stars, or a winner's less a loser's.
        """
        sums = [({rating.item: 1}, rating.stars - expected[rating.item]) for rating in ratings]
        pairs = {
            frozenset((piece.winner, loser)): ({piece.winner: 1, loser: -1}, _STARS_A_PICK)
            for piece in with_accepting_as_choice((*self.setting.past, *evidence))
            if isinstance(piece, Choice)
            for loser in piece.over
        }
        sums = sums[-_LATEST:] + [*pairs.values()][-_LATEST:]
        rows = sorted({row for terms, _ in sums for row in terms})
        if not rows:
            return np.zeros(len(expected))
        terms = np.array([[terms.get(row, 0) for row in rows] for terms, _ in sums])
        alike = np.array([self._likeness(row) for row in rows])
        kernel = terms @ alike[:, rows] @ terms.T + _RIDGE * np.eye(len(sums))
        weights = np.linalg.lstsq(kernel, [value for _, value in sums])[0]
        return np.asarray((weights @ terms).astype(np.float32) @ alike)

    def _likeness_to(self, row: int) -> Floats:
        return np.asarray(between(self.setting.catalog, np.array([row]))[0], dtype=np.float32)

    @cached_property
    def _situation(self) -> Floats:
        return _STARS_A_CONDITION * suitability(self.setting.catalog, self.setting.context)

    @cached_property
    def _acquaintance(self) -> Predictor:
        return Predictor(self.setting.crowd.model(fit_acquaintance), self.setting.traits)
