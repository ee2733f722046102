"""The experiments. Every strategy meets the same queries and the same people."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import cycle
from typing import TypeVar

import numpy as np

from catalog.model import Catalog
from catalog.text import match_name
from engine.lab.evaluation.calibration import Calibration, Claim, calibrate
from engine.lab.evaluation.contenders import open_session, resolved
from engine.lab.evaluation.dialogs.lengths import Comparison, summarise
from engine.lab.evaluation.dialogs.play import CRITIQUE, Job, Played, Trial, open_dialog, play
from engine.lab.evaluation.dialogs.queries import draw_queries
from engine.lab.evaluation.dialogs.refocus import Widening, distances, widening
from engine.lab.evaluation.parallel import OnProgress, parallel_map
from engine.lab.evaluation.picking import pick_through
from engine.lab.evaluation.settings import EXPERIMENTS, DialogSettings
from engine.sessions.log import Options
from engine.simulated import PEOPLE

NOISES = (0.0, 0.1, 0.2, 0.3, 0.4)
THRESHOLDS = (0.6, 0.7, 0.8, 0.9, 1.0)
THIRDS = ("simple", "moderate", "difficult")
CALIBRATION_PICKS = 15

_T = TypeVar("_T")
ProgressBar = Callable[[str], AbstractContextManager[OnProgress | None]]


@dataclass(frozen=True)
class Trace:
    target: str  # the item's name
    similarities: dict[str, tuple[float, ...]]  # by strategy: each cycle's pick to the target


@dataclass(frozen=True)
class Refocusing:
    strategies: dict[str, Widening]


Finding = Comparison | Trace | Refocusing | dict[str, Calibration]


@dataclass(frozen=True)
class _Matchup:
    trials: Sequence[Trial]  # one for each strategy
    queries: Sequence[int]


class Experiments:
    """A dialog that several experiments need is played once."""

    def __init__(
        self,
        catalog: Catalog,
        settings: DialogSettings,
        progress: ProgressBar = lambda _: nullcontext(),
        workers: int | None = None,
    ) -> None:
        self.catalog = catalog
        self.settings = _checked(catalog, settings)
        self._progress = progress
        self._workers = workers
        self._queries = draw_queries(catalog, self.settings)
        self._all = range(len(self._queries))
        self._outcomes: dict[tuple[Trial, int], Played] = {}

    def run(self, experiment: str) -> Finding:
        """One of `EXPERIMENTS`. Each is a method, and what follows a hyphen is its argument."""
        method, *arguments = experiment.split("-")
        finding: Finding = getattr(self, method)(*arguments)
        return finding

    def efficiency(self) -> Comparison:
        return self._compare("Efficiency", "mlt", self._by_difficulty(self._trials("mlt")))

    def critiquing(self) -> Comparison:
        trials = self._trials("mlt", CRITIQUE)
        if "belief" in self.settings.strategies:
            trials.append(Trial("belief", critiquing=True))
        return self._compare("Critiquing", "mlt", self._by_difficulty(trials))

    def carrying(self) -> Comparison:
        trials = self._trials("mlt", "carried-mlt", "adaptive")
        return self._compare("Carrying the pick", "mlt", self._by_difficulty(trials))

    def noise(self, third: str = "moderate") -> Comparison:
        trials, queries = self._trials("mlt"), self._thirds[third]
        groups = {
            f"{n:.0%}": _Matchup([replace(t, noise=n) for t in trials], queries) for n in NOISES
        }
        return self._compare("Preference noise", "mlt", groups)

    def stopping(self) -> Comparison:
        groups = {
            f"{e:.0%}": _Matchup(
                [replace(t, enough=e) for t in self._trials("mlt")], self._moderate
            )
            for e in THRESHOLDS
        }
        return self._compare("Stopping early", "mlt", groups)

    def people(self) -> Comparison:
        return self._compare("People", "adaptive", self._by_person(self._trials("adaptive")))

    def dialogs(self) -> list[tuple[Trial, int, Played]]:
        """Every dialog of each strategy with each kind of person, and its query's number."""
        groups = self._by_person(self._trials(None)).values()
        self._play("Dialogs", groups)
        return [(t, q, self._outcomes[t, q]) for g in groups for t in g.trials for q in g.queries]

    def refocus(self) -> Refocusing:
        """The queries are dealt out among the kinds of people."""
        found = {}
        for trial in self._trials(None):
            trials = cycle(replace(trial, person=name) for name in self.settings.people or PEOPLE)
            jobs = list(zip(trials, self._queries, strict=False))
            found[trial.label] = widening(self._map("Refocus", distances, jobs))
        return Refocusing(found)

    def trace(self) -> Trace:
        """The dialog of median difficulty, so that it is typical and not chosen for its looks."""
        query, trials = self._moderate[len(self._moderate) // 2], self._trials("mlt")
        self._play("Trace", [_Matchup(trials, [query])])
        name = self.catalog.names[self._queries[query].target]
        return Trace(name, {t.label: self._outcomes[t, query].trace for t in trials})

    def calibration(self) -> dict[str, Calibration]:
        """For each strategy that states a confidence."""
        people, found = self.settings.people or PEOPLE, {}
        for trial in self._trials(None):
            if hear_claims(self.catalog, self.settings, (trial, self._queries[0])):
                jobs = [(replace(trial, person=p), q) for p in people for q in self._queries]
                heard = iter(self._map("Calibration", hear_claims, jobs))
                by_person = {p: [next(heard) for _ in self._all] for p in people}
                found[trial.label] = calibrate(by_person)
        return found

    def _trials(self, usual_baseline: str | None, *needed: str) -> list[Trial]:
        listed = (*self.settings.strategies, self.settings.baseline or usual_baseline, *needed)
        return [Trial(strategy) for strategy in dict.fromkeys(listed) if strategy]

    def _by_person(self, trials: Sequence[Trial]) -> dict[str, _Matchup]:
        return {
            name: _Matchup([replace(trial, person=name) for trial in trials], self._all)
            for name in self.settings.people or PEOPLE
        }

    @cached_property
    def _thirds(self) -> dict[str, list[int]]:
        self._play("Grading the queries", [_Matchup([Trial("mlt")], self._all)])
        order = np.argsort([self._outcomes[Trial("mlt"), q].cycles for q in self._all], stable=True)
        return {n: part.tolist() for n, part in zip(THIRDS, np.array_split(order, 3), strict=True)}

    @property
    def _moderate(self) -> list[int]:
        return self._thirds["moderate"]

    def _by_difficulty(self, trials: Sequence[Trial]) -> dict[str, _Matchup]:
        thirds = {name: _Matchup(trials, queries) for name, queries in self._thirds.items()}
        return thirds | {"all": _Matchup(trials, self._all)}

    def _compare(
        self, label: str, usual_baseline: str, groups: Mapping[str, _Matchup]
    ) -> Comparison:
        baseline = Trial(self.settings.baseline or usual_baseline).label
        self._play(label, groups.values())
        table = {}
        for name, group in groups.items():
            played = {t.label: [self._outcomes[t, q] for q in group.queries] for t in group.trials}
            table[name] = {
                strategy: summarise(outcomes, None if strategy == baseline else played[baseline])
                for strategy, outcomes in played.items()
            }
        return Comparison(baseline, table)

    def _play(self, label: str, groups: Iterable[_Matchup]) -> None:
        wanted = dict.fromkeys((t, q) for g in groups for q in g.queries for t in g.trials)
        new = [key for key in wanted if key not in self._outcomes]
        outcomes = self._map(label, play, [(trial, self._queries[q]) for trial, q in new])
        self._outcomes.update(zip(new, outcomes, strict=True))

    def _map(
        self, label: str, work: Callable[[Catalog, DialogSettings, Job], _T], jobs: list[Job]
    ) -> list[_T]:
        with self._progress(label) as report:
            bound = partial(work, self.catalog, self.settings)
            return parallel_map(bound, jobs, report, self._workers)


def hear_claims(catalog: Catalog, settings: DialogSettings, job: Job) -> list[Claim]:
    """The person goes on picking, their target too once it is shown."""
    picks = min(CALIBRATION_PICKS, settings.cap)
    return pick_through(*open_dialog(catalog, settings, job), picks).claims


def _checked(catalog: Catalog, settings: DialogSettings) -> DialogSettings:
    """The settings with its names resolved and none twice. Raises UserError."""
    for strategy in resolved([*settings.strategies, settings.baseline]):
        open_session(catalog, strategy, Options(k=settings.k))
    experiments = (match_name("experiment", name, EXPERIMENTS) for name in settings.experiments)
    return replace(
        settings,
        experiments=tuple(dict.fromkeys(experiments)),
        strategies=resolved(settings.strategies),
        baseline=next(iter(resolved([settings.baseline])), None),
        people=tuple(dict.fromkeys(match_name("person", name, PEOPLE) for name in settings.people)),
    )
