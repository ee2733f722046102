"""One held-out person's dialogs with every method."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.model import Catalog
from engine.crowd.opinions import Crowd, Opinions
from engine.lab.evaluation.people.measures import ndcg, pair_accuracy, reciprocal_rank
from engine.lab.evaluation.people.methods import POPULARITY, Dialog, Fold, Method, Visit
from engine.lab.evaluation.people.panel import Person, without
from engine.lab.evaluation.people.respondent import Respondent
from engine.sessions.log import Options

MEASURES = ("reciprocal_rank", "ndcg", "unasked_pairs", "unseen_pairs")
FLIP_RATES = {"faithful": 0.0, "flipped": 0.1}
FINDERS = ("belief", "adaptive")
UNCARRIED = "popularity, nothing carried"
_CARDS = 3
_HELD_BACK = 1 / 3
_STRIDE = 5  # unseen pairs are measured every so many questions


@dataclass(frozen=True)
class Plan:
    methods: Mapping[str, Method]
    finders: Sequence[str] = FINDERS  # the strategies to try in find mode
    answers: Sequence[str] = tuple(FLIP_RATES)
    questions: int = 20
    seed: int = 0
    folds: int = 10
    people: int = 500  # at most
    fewest: int | None = None  # items that a person must have an opinion on


@dataclass(frozen=True)
class Outcome:
    curves: dict[tuple[str, str], Floats]  # by answers and method: MEASURES × questions asked
    cycles: dict[str, int]  # in find mode, until a favourite is shown


def replay_fold(
    catalog: Catalog, opinions: Opinions, plan: Plan, people: Sequence[Person]
) -> list[Outcome]:
    others = without(opinions, [person.number for person in people])
    fold = Fold(Crowd(catalog, lambda: others))
    return [_replay(fold, plan, person) for person in people]


def _replay(fold: Fold, plan: Plan, person: Person) -> Outcome:
    """Every method meets the same flips and the same held-back items."""
    rng = np.random.default_rng([plan.seed, person.number])
    luck, seed = rng.random(plan.questions), int(rng.integers(2**31))
    faithful = Respondent(fold.catalog, person)
    shuffled = [faithful.ids[place] for place in rng.permutation(len(faithful.ids))]
    cut = max(round(_HELD_BACK * len(shuffled)), 2)
    whole = Visit(fold, tuple(shuffled), person.traits, seed)
    part = Visit(fold, tuple(shuffled[cut:]), person.traits, seed)
    curves = {}
    for answers in plan.answers:
        flips = (luck < FLIP_RATES[answers]).tolist()
        for name, method in plan.methods.items():
            first, second = (Respondent(fold.catalog, person, flips) for _ in range(2))
            on_all = _on_all(method(whole), first, whole.among, plan.questions)
            unseen = _on_unseen(method(part), second, shuffled[:cut], plan.questions)
            curves[answers, name] = np.column_stack([list(on_all), list(unseen)]).T
    return Outcome(curves, dict(_find_cycles(whole, faithful, plan.finders)))


def _asking(dialog: Dialog, respondent: Respondent, questions: int) -> Iterator[int]:
    """Counts from 0, with a question between counts for as long as the method has one."""
    yield 0
    for asked in range(1, questions + 1):
        if shown := dialog.question():
            dialog.hear(respondent.answer(shown))
        yield asked


def _on_all(
    dialog: Dialog, respondent: Respondent, items: Sequence[str], questions: int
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
    dialog: Dialog, respondent: Respondent, held_back: Sequence[str], questions: int
) -> Iterator[float]:
    for asked in _asking(dialog, respondent, questions):
        if asked % _STRIDE and asked != questions:
            yield math.nan
        else:
            yield pair_accuracy(_ranking(dialog, respondent, held_back), respondent.verdicts)


def _ranking(dialog: Dialog, respondent: Respondent, items: Sequence[str]) -> Ints:
    return np.array([respondent.places[item] for item in dialog.ranking(items)])


def _find_cycles(
    visit: Visit, respondent: Respondent, strategies: Sequence[str]
) -> Iterator[tuple[str, int]]:
    for strategy in strategies:
        session = visit.session(Options(strategy=strategy, k=_CARDS))
        while not respondent.sees_favourite((display := session.display).shown):
            session.pick(respondent.pick(display.shown, display.carried))
        yield strategy, display.cycle
    if strategies:
        listed = visit.fold.by_popularity(visit.among)
        before = next(at for at, item in enumerate(listed) if respondent.sees_favourite([item]))
        yield POPULARITY, 1 + max(before - 1, 0) // (_CARDS - 1)
        yield UNCARRIED, 1 + before // _CARDS
