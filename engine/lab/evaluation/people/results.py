"""Replaying a catalog's people fold by fold, and summing up with intervals."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from catalog.arrays import Floats
from catalog.model import Catalog
from engine.crowd.opinions import Opinions
from engine.lab.evaluation.parallel import OnProgress, parallel_map
from engine.lab.evaluation.people.panel import Panel
from engine.lab.evaluation.people.replay import MEASURES, Replayed, ReplaySettings, replay_fold
from engine.lab.intervals import Estimate, mean_interval
from engine.strategies import DEFAULT

CATCH_UP = ("gamma", 15)  # whose reciprocal rank to reach, after how many questions

Curves = dict[str, dict[str, list[Estimate]]]  # by method and measure; a value a question count


@dataclass(frozen=True)
class ReplayResults:
    catalog: str
    people: int
    fewest_items: int
    folds: int
    questions: int
    seed: int
    answers: dict[str, Curves]  # faithful and flipped
    lead_of_belief: dict[str, Curves]  # over each other method, person by person
    questions_to_match_gamma: dict[str, dict[str, int | None]]
    find_cycles: dict[str, Estimate]
    find_cycles_saved_by_belief: dict[str, Estimate]


def evaluate_people(
    catalog: Catalog,
    opinions: Opinions,
    settings: ReplaySettings,
    report: OnProgress | None = None,
    workers: int | None = None,
) -> ReplayResults:
    panel = Panel(opinions, catalog, settings.fewest)
    people = panel.draw(settings.people, np.random.default_rng(settings.seed))
    folds = [people[at :: settings.folds] for at in range(min(settings.folds, len(people)))]
    done = parallel_map(partial(replay_fold, catalog, opinions, settings), folds, report, workers)
    outcomes = [outcome for fold in done for outcome in fold]
    scores = {answers: _scores(outcomes, answers) for answers in settings.answers}
    cycles = {name: np.array([o.cycles[name] for o in outcomes]) for name in outcomes[0].cycles}
    return ReplayResults(
        *(catalog.name, len(people), panel.fewest, len(folds), settings.questions, settings.seed),
        answers={answers: _curves(by_method) for answers, by_method in scores.items()},
        lead_of_belief={answers: _curves(_leads(s)) for answers, s in scores.items()},
        questions_to_match_gamma={answers: _catch_up(s) for answers, s in scores.items()},
        find_cycles={name: mean_interval(counts) for name, counts in cycles.items()},
        find_cycles_saved_by_belief={n: mean_interval(-c) for n, c in _leads(cycles).items()},
    )


def _scores(outcomes: list[Replayed], answers: str) -> dict[str, Floats]:
    """By method: people × measures × questions."""
    methods = [method for kind, method in outcomes[0].curves if kind == answers]
    return {m: np.array([outcome.curves[answers, m] for outcome in outcomes]) for m in methods}


def _leads(scores: dict[str, Floats]) -> dict[str, Floats]:
    others = (name for name in scores if name != DEFAULT and DEFAULT in scores)
    return {name: scores[DEFAULT] - scores[name] for name in others}


def _curves(scores: dict[str, Floats]) -> Curves:
    return {
        method: {
            measure: [mean_interval(values[~np.isnan(values)]) for values in table[:, at].T]
            for at, measure in enumerate(MEASURES)
        }
        for method, table in scores.items()
    }


def _catch_up(scores: dict[str, Floats]) -> dict[str, int | None]:
    rival, questions = CATCH_UP
    means = {method: table[:, 0].mean(axis=0) for method, table in scores.items()}
    if len(means.get(rival, ())) <= questions:
        return {}
    reached = {method: np.flatnonzero(m >= means[rival][questions]) for method, m in means.items()}
    return {method: int(at[0]) if len(at) else None for method, at in reached.items()}
