"""Simple methods that a strategy should beat. They learn from picks alone, and keep the winner."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np

from catalog.arrays import Floats
from catalog.directions import roles
from catalog.model import Catalog
from catalog.similarity import between
from engine.evidence import Choice, Evidence, Mode, Tie, Wish
from engine.lab.evaluation import logit
from engine.lab.evaluation.crowds import popularity
from engine.strategies.more_like_this import MoreLikeThis
from engine.strategies.protocol import Card, Setting, Strategy, Turn

_SAMPLES = 400
_TIE_BREAK = 1e-6


class CarriedMoreLikeThis(MoreLikeThis):
    """Adaptive selection without its refocus: the pick is carried, and nothing else changes."""

    carries = True


class Counting(MoreLikeThis):
    """Shows the items that, as the person's ideal, would explain the most of their picks."""

    modes: ClassVar[tuple[Mode, ...]] = ("find", "compare")
    carries = True

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        # Similarity to the hints is under 1, so it only settles equal counts.
        counts = super().scores([e for e in evidence if not isinstance(e, Choice)]) / 2
        if choices := _choices(evidence):
            shown = np.unique([row for c in choices for row in (c.winner, *c.over)])
            table = between(self.catalog, np.arange(len(self.catalog)), shown)
            alike = dict(zip(shown.tolist(), table.T, strict=True))
            counts += sum(alike[c.winner] >= alike[row] for c in choices for row in c.over)
        return counts

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        lots = _TIE_BREAK * turn.rng.random(len(self.catalog))
        scores = self.scores(evidence) + lots
        return _greedy_cards(lambda _: scores, turn)


class SortedList(Strategy):
    """Goes down the list, and ranks the latest winner first.

    The list is sorted by the catalog's score, else by the crowd's mean rating, else by the number
    of votes or the price, else by prominence, else left in its own order.
    """

    modes: ClassVar[tuple[Mode, ...]] = ("find", "compare")
    carries = True

    def __init__(self, setting: Setting) -> None:
        catalog, opinions = setting.catalog, setting.crowd.opinions
        keys = [
            _merit(catalog, "score"),
            popularity(opinions, len(catalog)),
            *(_merit(catalog, "acclaim"), _merit(catalog, "price"), catalog.prominence),
        ]
        self._catalog, self._places = catalog, _places(keys)

    def places(self, evidence: Sequence[Evidence]) -> Floats:
        return self._places

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        """Items that lost or tied go to the end, in their order."""
        places = self.places(evidence)
        scores = -places
        for piece in evidence:
            if isinstance(piece, Choice | Tie):
                rows = (piece.winner, *piece.over) if isinstance(piece, Choice) else piece.items
                kept = rows[0] if isinstance(piece, Choice) else max(rows, key=scores.__getitem__)
                scores[list(rows)] = -places[list(rows)] - len(scores)
                scores[kept] = 1
        return scores

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        scores = self.scores(evidence)
        return _greedy_cards(lambda _: scores, turn)


class Spreadsheet(SortedList):
    """The same list, but sorted first by the ends that the person wished for."""

    def places(self, evidence: Sequence[Evidence]) -> Floats:
        ends = [end for piece in evidence if isinstance(piece, Wish) for end in piece.ends.items()]
        keys = [_towards(self._catalog, *end) for end in ends]
        return _places([*keys, -super().places(evidence)])


class Logit(Strategy):
    """A Bayesian logit that shows the set whose best item has the highest expected utility.

    The set is built greedily (Viappiani and Boutilier, 2010). The prior leans no way, unless the
    crowd has made choices: then it is the crowd's.
    """

    modes: ClassVar[tuple[Mode, ...]] = ("find", "compare")
    carries = True

    def __init__(self, setting: Setting) -> None:
        self._table = setting.catalog.derived(logit.feature_table)
        self._prior = logit.Weights(**setting.crowd.model(logit.fit_prior))

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        return self._table @ self._posterior(evidence).mean

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        mean, covariance = self._posterior(evidence)
        draws = turn.rng.normal(size=(_SAMPLES // 2, len(mean))) @ np.linalg.cholesky(covariance).T
        utilities = self._table @ (mean + np.vstack([draws, -draws])).T
        lots = _TIE_BREAK * turn.rng.random(len(utilities))

        def expected_best(shown: list[int]) -> Floats:
            best = utilities[shown].max(axis=0, initial=-np.inf)
            return np.asarray(np.maximum(utilities, best).mean(axis=1) + lots)

        return _greedy_cards(expected_best, turn)

    def _posterior(self, evidence: Sequence[Evidence]) -> logit.Weights:
        means, covariances = logit.posteriors(self._table, [_choices(evidence)], self._prior)
        return logit.Weights(means[0], covariances[0])


RIVALS: dict[str, type[Strategy]] = {
    "logit": Logit,
    "sorted": SortedList,
    "spreadsheet": Spreadsheet,
    "counting": Counting,
    "carried-mlt": CarriedMoreLikeThis,
}


def _choices(evidence: Sequence[Evidence]) -> list[Choice]:
    return [piece for piece in evidence if isinstance(piece, Choice)]


def _merit(catalog: Catalog, wanted: str) -> Floats:
    """The first feature with this role, higher for better and lowest where missing."""
    for name, (role, sign) in catalog.derived(roles).items():
        if role == wanted:
            return _towards(catalog, name, sign)
    return np.zeros(len(catalog))


def _towards(catalog: Catalog, feature: str, end: int) -> Floats:
    return np.nan_to_num(end * catalog.columns[feature].coordinates()[:, 0], nan=-2)


def _places(keys: Sequence[Floats]) -> Floats:
    """Each item's place in a list that is sorted by each key in turn, highest first."""
    return np.argsort(np.lexsort([-key for key in reversed(keys)])).astype(float)


def _greedy_cards(worth: Callable[[list[int]], Floats], turn: Turn) -> list[Card]:
    """Add the item of most worth beside those shown, card by card. No pair is asked twice."""
    shown = [] if turn.carried is None else [turn.carried]
    allowed = turn.available.copy()
    cards: list[Card] = []
    while len(cards) < turn.count and allowed.any():
        shown.append(row := int(np.argmax(np.where(allowed, worth(shown), -np.inf))))
        cards.append(Card(row, "likely"))
        allowed[[row, *(other for pair in turn.asked if row in pair for other in pair)]] = False
    return cards if turn.mode == "find" or len(cards) == 2 else []
