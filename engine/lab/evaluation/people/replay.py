"""One held-out person's dialogs with every method."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.model import Catalog
from engine.crowd.opinions import Opinions
from engine.lab.evaluation.crowds import crowd_without
from engine.lab.evaluation.people.measures import ndcg, pair_accuracy, reciprocal_rank
from engine.lab.evaluation.people.methods import (
    FINDERS,
    POPULARITY,
    Briefing,
    Fold,
    Interview,
    Method,
)
from engine.lab.evaluation.people.panel import Rater
from engine.lab.evaluation.people.respondent import Respondent
from engine.sessions.log import Options

MEASURES = ("reciprocal_rank", "ndcg", "unasked_pairs", "unseen_pairs")
FLIP_RATES = {"faithful": 0.0, "flipped": 0.1}
UNCARRIED = "popularity, nothing carried"
_CARDS = 3
_HELD_BACK = 1 / 3
_STRIDE = 5  # unseen pairs are measured every so many questions


@dataclass(frozen=True)
class ReplaySettings:
    methods: Mapping[str, Method]
    finders: Sequence[str] = FINDERS  # the strategies to try in find mode
    answers: Sequence[str] = tuple(FLIP_RATES)
    questions: int = 20
    seed: int = 0
    folds: int = 10
    people: int = 500  # at most
    fewest: int | None = None  # items that a person must have an opinion on


@dataclass(frozen=True)
class Replayed:
    curves: dict[tuple[str, str], Floats]  # by answers and method: MEASURES × questions asked
    cycles: dict[str, int]  # in find mode, until a favourite is shown


def replay_fold(
    catalog: Catalog, opinions: Opinions, settings: ReplaySettings, people: Sequence[Rater]
) -> list[Replayed]:
    fold = Fold(crowd_without(catalog, opinions, [person.number for person in people], "all"))
    return [_replay(fold, settings, person) for person in people]


def _replay(fold: Fold, settings: ReplaySettings, person: Rater) -> Replayed:
    """Every method meets the same flips and the same held-back items."""
    rng = np.random.default_rng([settings.seed, person.number])
    luck, seed = rng.random(settings.questions), int(rng.integers(2**31))
    faithful = Respondent(fold.catalog, person)
    shuffled = [faithful.ids[place] for place in rng.permutation(len(faithful.ids))]
    cut = max(round(_HELD_BACK * len(shuffled)), 2)
    whole = Briefing(fold, tuple(shuffled), person.traits, seed)
    part = Briefing(fold, tuple(shuffled[cut:]), person.traits, seed)
    curves = {}
    for answers in settings.answers:
        flips = (luck < FLIP_RATES[answers]).tolist()
        for name, method in settings.methods.items():
            first, second = (Respondent(fold.catalog, person, flips) for _ in range(2))
            on_all = _on_all(method(whole), first, whole.among, settings.questions)
            unseen = _on_unseen(method(part), second, shuffled[:cut], settings.questions)
            curves[answers, name] = np.column_stack([list(on_all), list(unseen)]).T
    return Replayed(curves, dict(_find_cycles(whole, faithful, settings.finders)))


def _asking(dialog: Interview, respondent: Respondent, questions: int) -> Iterator[int]:
    """Counts from 0, with a question between counts for as long as the method has one."""
    yield 0
    for asked in range(1, questions + 1):
        if shown := dialog.question():
            dialog.hear(respondent.answer(shown))
        yield asked


def _on_all(
    dialog: Interview, respondent: Respondent, items: Sequence[str], questions: int
) -> Iterator[tuple[float, float, float]]:
    person = respondent.person
    for _ in _asking(dialog, respondent, questions):
        ranking = _ranking(dialog, respondent, items)
        yield (
            reciprocal_rank(ranking, person.favourites),
            ndcg(ranking, person.stars),
            pair_accuracy(ranking, np.where(respondent.asked, np.nan, respondent.verdicts)),
        )


def _on_unseen(
    dialog: Interview, respondent: Respondent, held_back: Sequence[str], questions: int
) -> Iterator[float]:
    for asked in _asking(dialog, respondent, questions):
        if asked % _STRIDE and asked != questions:
            yield math.nan
        else:
            yield pair_accuracy(_ranking(dialog, respondent, held_back), respondent.verdicts)


def _ranking(dialog: Interview, respondent: Respondent, items: Sequence[str]) -> Ints:
    return np.array([respondent.places[item] for item in dialog.ranking(items)])


def _find_cycles(
    briefing: Briefing, respondent: Respondent, strategies: Sequence[str]
) -> Iterator[tuple[str, int]]:
    for strategy in strategies:
        session = briefing.session(strategy, Options(k=_CARDS))
        while not respondent.sees_favourite((display := session.display).shown):
            session.pick(respondent.pick(display.shown, display.carried))
        yield strategy, display.cycle
    if strategies:
        listed = briefing.fold.by_popularity(briefing.among)
        before = next(at for at, item in enumerate(listed) if respondent.sees_favourite([item]))
        yield POPULARITY, 1 + max(before - 1, 0) // (_CARDS - 1)
        yield UNCARRIED, 1 + before // _CARDS
