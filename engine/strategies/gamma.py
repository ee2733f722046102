"""STS-RC: predict unasked pairs from people who compare alike, by Goodman and Kruskal's gamma."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache, partial
from itertools import combinations, tee
from typing import ClassVar, NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints, largest
from engine.crowd.factorisation import fit_ratings
from engine.crowd.neighbours import fit_neighbours, predicted_totals, verdicts
from engine.crowd.opinions import Fit
from engine.evidence import Choice, Context, Evidence, Mode, Rating, Tie, with_accepting_as_choice
from engine.strategies.camf import Camf
from engine.strategies.gamma_pairs import BooleanFeatures, pairs_down
from engine.strategies.protocol import Card, Setting, Strategy, Turn

_IN_CONTEXT = 2  # the weight of a pair given in the present context


class Verdict(NamedTuple):
    sign: int  # 1 for the pair's lower row, -1 for its higher, 0 for a tie
    weight: int


class Gamma(Strategy):
    modes: ClassVar[tuple[Mode, ...]] = ("compare",)
    fits: ClassVar[tuple[Fit, ...]] = (fit_ratings, fit_neighbours)
    revision: ClassVar[int] = 3

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._camf = Camf(setting)
        self._model = setting.crowd.model(fit_neighbours)
        self._crowd_on = cache(partial(verdicts, self._model))
        self._listed = np.empty(0, dtype=int)
        self._pairs: Iterator[tuple[int, int]] = iter(())

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        order = self._camf_order(evidence)
        listed = order[turn.available[order]]
        if not np.array_equal(listed, self._listed):
            features = self.setting.catalog.derived(BooleanFeatures)
            # A copy of a tee starts again from the top, without working the pairs out again.
            self._listed, self._pairs = listed, tee(pairs_down(listed, features), 1)[0]
        answered = self.own_pairs(evidence)
        for item, partner in copy(self._pairs):
            pair = (min(item, partner), max(item, partner))
            if pair not in answered and frozenset(pair) not in turn.asked:
                return [Card(item, "likely"), Card(partner, "similar")]
        return []

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        """Places from the bottom: by item score, with equal scores in the CAMF order."""
        order = self._camf_order(evidence)
        ranked = order[largest(self.item_scores(evidence)[order].round(12), len(order))]
        places = np.empty(len(order))
        places[ranked] = np.arange(len(order), 0, -1)
        return places

    def item_scores(self, evidence: Sequence[Evidence]) -> Floats:
        """Equations 2 and 3. The person's own answer to a pair replaces its prediction."""
        own = self.own_pairs(evidence)
        similarity = self.similarities(own)
        totals = predicted_totals(self._model, similarity)
        for (item, other), verdict in own.items():
            people, signs = self._crowd_on(item, other)
            correction = verdict.sign - similarity[people] @ signs / max(len(people), 1)
            totals[item] += correction
            totals[other] -= correction
        return totals / len(totals)

    def similarities(self, own: dict[tuple[int, int], Verdict]) -> Floats:
        """(P - Q) / (P + Q) with each person in the crowd; 0 with no common pair."""
        lead, common = np.zeros((2, int(self._model["people"])))
        for pair, (sign, weight) in own.items():
            people, signs = self._crowd_on(*pair)
            lead[people] += weight * sign * signs
            common[people] += weight * abs(sign)
        return np.asarray(lead / common.clip(1))

    def own_pairs(self, evidence: Sequence[Evidence]) -> dict[tuple[int, int], Verdict]:
        """Pairs from ratings that differ, then the latest answer to each pair that was compared."""
        everything = with_accepting_as_choice((*self.setting.past, *evidence))
        latest = {piece.item: piece for piece in everything if isinstance(piece, Rating)}
        pairs = {}
        for (item, first), (other, second) in combinations(sorted(latest.items()), 2):
            if first.stars != second.stars:
                weight = min(self._weight(first.context), self._weight(second.context))
                pairs[item, other] = Verdict(1 if first.stars > second.stars else -1, weight)
        for piece in everything:
            if isinstance(piece, Tie):
                pairs |= dict.fromkeys(combinations(sorted(piece.items), 2), Verdict(0, 1))
            elif isinstance(piece, Choice):
                for loser in piece.over:
                    pair = (min(piece.winner, loser), max(piece.winner, loser))
                    sign = 1 if piece.winner < loser else -1
                    pairs[pair] = Verdict(sign, self._weight(piece.context))
        return pairs

    def _weight(self, given_in: Context) -> int:
        present = self.setting.context
        return _IN_CONTEXT if present and present.items() <= given_in.items() else 1

    def _camf_order(self, evidence: Sequence[Evidence]) -> Ints:
        stars = self._camf.predicted(evidence)
        return largest(stars, len(stars))
