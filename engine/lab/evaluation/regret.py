"""Regret over picks, for simulated people, a survey's tastes and real raters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress, islice, product
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Mask
from catalog.errors import UserError
from catalog.model import Catalog
from catalog.text import match_name
from engine.crowd.opinions import Opinions
from engine.evidence import Mode, Traits
from engine.lab.evaluation import logit
from engine.lab.evaluation.calibration import Calibration, calibrate
from engine.lab.evaluation.contenders import class_of, label, open_session, resolved
from engine.lab.evaluation.crowds import choices_by_person, crowd_without
from engine.lab.evaluation.paired import Paired, paired
from engine.lab.evaluation.parallel import OnProgress, parallel_map
from engine.lab.evaluation.people.panel import Panel
from engine.lab.evaluation.picking import Course, pick_through
from engine.lab.evaluation.settings import CrowdUse, RegretSettings
from engine.sessions.log import Options
from engine.simulated import PEOPLE, SHOPPERS
from engine.simulated.buyers import MeasuredBuyer
from engine.simulated.person import Person

SURVEY, RATERS = "survey", "raters"
_FEWEST_CHOICES = 4  # to tell a person's taste
_BATCH = 10  # dialogs in a job, where no crowd has to be fitted


class Condition(NamedTuple):
    person: str
    crowd: CrowdUse
    mode: Mode

    @property
    def label(self) -> str:
        return f"{self.person}, {self.mode}" + ("" if self.crowd == "none" else f", {self.crowd}")


Courses = dict[Condition, dict[str, list[Course]]]  # then by strategy; the same people in each


@dataclass(frozen=True)
class RegretCurve:
    overall: Paired  # each dialog's mean over its picks
    by_picks: list[Paired]  # from the first pick


@dataclass(frozen=True)
class RegretGroup:
    person: str
    crowd: CrowdUse
    mode: Mode
    strategies: dict[str, RegretCurve]


@dataclass(frozen=True)
class RegretResults:
    baseline: str | None
    groups: dict[str, RegretGroup]
    calibration: dict[str, Calibration]  # by strategy, with each group as a person


@dataclass(frozen=True)
class _Subject:
    """All that fixes one person, whatever the strategy."""

    kind: str
    seed: int
    number: int = -1  # in the crowd
    traits: Traits = field(default_factory=Traits)
    utilities: Floats | None = None
    rated: Mask | None = None

    def cast(self, catalog: Catalog) -> Person:
        rng = np.random.default_rng([self.seed, 1])
        if self.utilities is None:
            return (PEOPLE | SHOPPERS)[self.kind](catalog, int(rng.integers(len(catalog))), rng)
        return MeasuredBuyer(catalog, self.utilities, rng, self.rated, self.kind == RATERS)


def checked(catalog: Catalog, opinions: Opinions, settings: RegretSettings) -> RegretSettings:
    """With names resolved, and the baseline among the strategies. Raises UserError."""
    kinds = [*PEOPLE, *SHOPPERS, SURVEY, RATERS]
    people = tuple(dict.fromkeys(match_name("person", name, kinds) for name in settings.people))
    if not catalog.compared and people != (RATERS,):
        raise UserError(f"{catalog.title} has too little to compare. Use one whose items differ.")
    if not len(opinions) and set(settings.crowds) - {"none"}:
        raise UserError(f"{catalog.title} has no crowd. Add one with `pickwise ratings add`.")
    strategies = resolved([*settings.strategies, settings.baseline])
    for strategy in strategies:
        if not set(settings.modes) & set(class_of(strategy).modes):
            raise UserError(f"{label(strategy)} has no {settings.modes[0]} mode. Leave it out.")
    baseline = next(iter(resolved([settings.baseline])), None)
    return replace(settings, strategies=strategies, baseline=baseline, people=people)


def play_courses(
    catalog: Catalog,
    opinions: Opinions,
    settings: RegretSettings,
    report: OnProgress | None = None,
    workers: int | None = None,
) -> Courses:
    """Takes checked settings."""
    jobs: list[tuple[CrowdUse, Sequence[_Subject]]] = []
    for kind in settings.people:
        subjects = list(islice(_subjects(catalog, opinions, kind, settings), settings.dialogs))
        for use in dict.fromkeys(settings.crowds):
            size = _BATCH if use == "none" else -(-len(subjects) // settings.folds)
            jobs += [(use, subjects[at : at + size]) for at in range(0, len(subjects), size)]
    courses: Courses = {}
    for done in parallel_map(partial(_play, catalog, opinions, settings), jobs, report, workers):
        for condition, strategy, course in done:
            courses.setdefault(condition, {}).setdefault(strategy, []).append(course)
    return courses


def evaluate_regret(
    catalog: Catalog,
    opinions: Opinions,
    settings: RegretSettings,
    report: OnProgress | None = None,
    workers: int | None = None,
) -> RegretResults:
    settings = checked(catalog, opinions, settings)
    courses = play_courses(catalog, opinions, settings, report, workers)
    baseline = None if settings.baseline is None else label(settings.baseline)
    groups = {
        condition.label: RegretGroup(*condition, _curves(by_strategy, baseline))
        for condition, by_strategy in courses.items()
    }
    calibration = {}
    for name in map(label, settings.strategies):
        claims = {c.label: [d.claims for d in by[name]] for c, by in courses.items() if name in by}
        if any(map(any, claims.values())):
            calibration[name] = calibrate(claims)
    return RegretResults(baseline, groups, calibration)


def _curves(by_strategy: dict[str, list[Course]], baseline: str | None) -> dict[str, RegretCurve]:
    tables = {}  # for each strategy, the mean and then each pick × dialogs
    for name, courses in by_strategy.items():
        regrets = np.array([course.regrets for course in courses]).T
        tables[name] = np.vstack([regrets.mean(axis=0), regrets])
    curves = {}
    for name, table in tables.items():
        other = None if name == baseline else tables.get(baseline or "")
        overall, *by_picks = (
            paired(row, None if other is None else other[at]) for at, row in enumerate(table)
        )
        curves[name] = RegretCurve(overall, by_picks)
    return curves


def _play(
    catalog: Catalog,
    opinions: Opinions,
    settings: RegretSettings,
    job: tuple[CrowdUse, Sequence[_Subject]],
) -> list[tuple[Condition, str, Course]]:
    use, subjects = job
    crowd = crowd_without(catalog, opinions, [subject.number for subject in subjects], use)
    played = []
    for subject, mode, strategy in product(
        subjects, dict.fromkeys(settings.modes), settings.strategies
    ):
        if mode in class_of(strategy).modes:
            rated, person = subject.rated, subject.cast(catalog)
            among = None if rated is None else tuple(compress(catalog.ids, rated))
            options = Options(
                mode,
                k=settings.k,
                seed=subject.seed,
                query=dict(person.wishes),
                only=person.limits,
                among=among,
                traits=subject.traits,
            )
            session = open_session(crowd.catalog, strategy, options, crowd)
            course = pick_through(session, person, settings.picks)
            played.append((Condition(subject.kind, use, mode), label(strategy), course))
    return played


def _subjects(
    catalog: Catalog, opinions: Opinions, kind: str, settings: RegretSettings
) -> Iterator[_Subject]:
    rng = np.random.default_rng(settings.seed)
    if kind == SURVEY:
        yield from _survey_buyers(catalog, opinions, rng)
    elif kind == RATERS:
        for rater in Panel(opinions, catalog).draw(settings.dialogs, rng):
            stars, rated = np.ones(len(catalog)), np.zeros(len(catalog), dtype=bool)
            stars[rater.items], rated[rater.items] = rater.stars, True
            yield _Subject(kind, _seed(rng), rater.number, rater.traits, stars, rated)
    else:
        yield from (_Subject(kind, _seed(rng)) for _ in range(settings.dialogs))


def _survey_buyers(
    catalog: Catalog, opinions: Opinions, rng: np.random.Generator
) -> Iterator[_Subject]:
    """Tastes are drawn from each person's posterior: its mode would make people too alike."""
    people = choices_by_person(catalog, opinions, _FEWEST_CHOICES)
    table, numbers, choices = logit.feature_table(catalog), list(people), list(people.values())
    prior = logit.Weights(**logit.fit_prior(catalog, opinions))
    means, covariances = logit.posteriors(table, choices, prior)
    for at in rng.permutation(len(people)):
        weights = rng.multivariate_normal(means[at], covariances[at], method="cholesky")
        traits = opinions.traits[numbers[at]]
        yield _Subject(SURVEY, _seed(rng), numbers[at], traits, table @ weights)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))
