"""`belief`: keep one posterior over what this person wants, and show what will teach it most."""

from collections import deque
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from catalog.arrays import Floats, largest
from engine.evidence import Critique, Evidence, Mode
from engine.strategies.belief import cards, learned, pairs
from engine.strategies.belief.crowd_prior import fit_crowd_prior
from engine.strategies.belief.order import StatedOrder
from engine.strategies.belief.posterior import Posterior
from engine.strategies.critiquing import satisfying
from engine.strategies.protocol import Card, Insight, Setting, Strategy, Turn

_REMEMBERED = 4  # posteriors kept for undo; earlier ones are worked out again
_PULL_OF_CHANCE = 3.0
_PULL_OF_FAME = 12.0
_SETTLED = 0.8


class Belief(Strategy):
    modes: ClassVar[tuple[Mode, ...]] = ("find", "compare")
    carries = True
    revision = 2
    fits = (fit_crowd_prior,)

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._has_crowd = bool(setting.crowd.model(fit_crowd_prior))
        self._start = Posterior.begin(setting)
        self._recent: deque[tuple[tuple[Evidence, ...], Posterior]] = deque(maxlen=_REMEMBERED)

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        catalog, posterior = self._setting.catalog, self._posterior(evidence)
        if turn.mode == "compare" and not (catalog.compared or self._has_crowd):
            return pairs.about_the_order(posterior.taste, evidence, turn, whole_list=True)
        available = turn.available
        if evidence and isinstance(critique := evidence[-1], Critique):
            meeting = available & satisfying(catalog, critique)
            if turn.mode == "find" and meeting.sum() >= turn.count:
                available = meeting
        rows = np.flatnonzero(available)
        # Equal chances are settled by lot, so that sessions differ.
        promise = np.log(posterior.chances[rows] + 1e-12) + 1e-3 * turn.rng.random(len(rows))
        if opening := not (evidence or self._setting.past):
            promise += _PULL_OF_FAME * catalog.prominence[rows] + turn.rng.gumbel(size=len(rows))
        if turn.mode == "compare":
            contenders = rows[largest(promise, pairs.CONTENDERS)]
            return pairs.about_the_best(posterior, contenders, turn) or pairs.about_the_order(
                posterior.taste, evidence, turn, whole_list=not catalog.compared
            )
        candidates = rows[cards.shortlist(promise, turn)]
        chosen = cards.most_telling(posterior, candidates, available, turn)
        return [card._replace(reason="varied") for card in chosen] if opening else chosen

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        posterior = self._posterior(evidence)
        merit = posterior.liking + _PULL_OF_CHANCE * posterior.chances
        return StatedOrder(evidence, posterior.liking).honoured(merit)

    def insight(self, evidence: Sequence[Evidence]) -> Insight:
        posterior, columns = self._posterior(evidence), self._setting.catalog.compared
        favourite = int(np.argmax(posterior.chances))
        confidence = learned.confidence(posterior, favourite)
        ignored = learned.ignored(posterior, columns)
        told = evidence or self._setting.past
        leanings = learned.leanings(posterior, columns, self._setting.eligible) if told else []
        return Insight(
            leanings=tuple(leaning for leaning in leanings if leaning.feature not in ignored),
            indifferent=tuple(ignored),
            fitting=learned.still_fitting(posterior.chances)
            if told
            else int(self._setting.eligible.sum()),
            favourite=favourite,
            confidence=confidence,
            settled=confidence >= _SETTLED,
        )

    def _posterior(self, evidence: Sequence[Evidence]) -> Posterior:
        evidence = tuple(evidence)
        starts = (pair for pair in self._recent if pair[0] == evidence[: len(pair[0])])
        known, posterior = max(starts, key=lambda pair: len(pair[0]), default=((), self._start))
        for length in range(len(known) + 1, len(evidence) + 1):
            posterior = posterior.after(evidence[length - 1])
            self._recent.append((evidence[:length], posterior))
        return posterior
