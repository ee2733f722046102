"""The experiments. Every strategy meets the same queries and the same people."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from catalog.model import Catalog
from catalog.text import match_name
from engine.lab.evaluation.dialogs.calibration import Calibration, calibrate, hear_claims
from engine.lab.evaluation.dialogs.lengths import Comparison, summarise
from engine.lab.evaluation.dialogs.plan import EXPERIMENTS, Plan
from engine.lab.evaluation.dialogs.play import CRITIQUE, Job, Outcome, Trial, play
from engine.lab.evaluation.dialogs.queries import draw_queries
from engine.lab.evaluation.parallel import Report, parallel_map
from engine.sessions.log import Options
from engine.sessions.scope import checked
from engine.simulated import PEOPLE

NOISES = (0.0, 0.1, 0.2, 0.3, 0.4)
THRESHOLDS = (0.6, 0.7, 0.8, 0.9, 1.0)
THIRDS = ("simple", "moderate", "difficult")

_T = TypeVar("_T")
Progress = Callable[[str], AbstractContextManager[Report | None]]


@dataclass(frozen=True)
class Trace:
    target: str  # the item's name
    similarities: dict[str, tuple[float, ...]]  # by strategy: each cycle's pick to the target


Finding = Comparison | Trace | dict[str, Calibration]


@dataclass(frozen=True)
class _Group:
    trials: Sequence[Trial]  # one for each strategy
    queries: Sequence[int]


class Experiments:
    """A dialog that several experiments need is played once."""

    def __init__(
        self,
        catalog: Catalog,
        plan: Plan,
        progress: Progress = lambda _: nullcontext(),
        workers: int | None = None,
    ) -> None:
        self.catalog = catalog
        self.plan = _checked(catalog, plan)
        self._progress = progress
        self._workers = workers
        self._queries = draw_queries(catalog, self.plan)
        self._all = range(len(self._queries))
        self._outcomes: dict[tuple[Trial, int], Outcome] = {}

    def run(self, experiment: str) -> Finding:
        """One of `EXPERIMENTS`, each of which is a method."""
        finding: Finding = getattr(self, experiment)()
        return finding

    def efficiency(self) -> Comparison:
        return self._compare("Efficiency", "mlt", self._by_difficulty(self._trials("mlt")))

    def critiquing(self) -> Comparison:
        trials = self._trials("mlt", CRITIQUE)
        if "belief" in self.plan.strategies:
            trials.append(Trial("belief", critiquing=True))
        return self._compare("Critiquing", "mlt", self._by_difficulty(trials))

    def noise(self) -> Comparison:
        groups = {
            f"{n:.0%}": _Group([replace(t, noise=n) for t in self._trials("mlt")], self._moderate)
            for n in NOISES
        }
        return self._compare("Preference noise", "mlt", groups)

    def stopping(self) -> Comparison:
        groups = {
            f"{e:.0%}": _Group([replace(t, enough=e) for t in self._trials("mlt")], self._moderate)
            for e in THRESHOLDS
        }
        return self._compare("Stopping early", "mlt", groups)

    def people(self) -> Comparison:
        groups = {
            name: _Group([replace(t, person=name) for t in self._trials("adaptive")], self._all)
            for name in self.plan.people or PEOPLE
        }
        return self._compare("People", "adaptive", groups)

    def trace(self) -> Trace:
        """The dialog of median difficulty, so that it is typical and not chosen for its looks."""
        query, trials = self._moderate[len(self._moderate) // 2], self._trials("mlt")
        self._play("Trace", [_Group(trials, [query])])
        name = self.catalog.names[self._queries[query].target]
        return Trace(name, {t.label: self._outcomes[t, query].trace for t in trials})

    def calibration(self) -> dict[str, Calibration]:
        """For each strategy that states a confidence."""
        people = self.plan.people or [name for name, p in PEOPLE.items() if not p.shares_view]
        found = {}
        for strategy in self.plan.strategies:
            if hear_claims(self.catalog, self.plan, (Trial(strategy), self._queries[0])):
                jobs = [(Trial(strategy, name), q) for name in people for q in self._queries]
                heard = iter(self._map("Calibration", hear_claims, jobs))
                found[strategy] = calibrate({p: [next(heard) for _ in self._all] for p in people})
        return found

    def _trials(self, *needed: str) -> list[Trial]:
        return [Trial(name) for name in dict.fromkeys((*self.plan.strategies, *needed))]

    @cached_property
    def _thirds(self) -> dict[str, list[int]]:
        self._play("Grading the queries", [_Group([Trial("mlt")], self._all)])
        order = np.argsort([self._outcomes[Trial("mlt"), q].cycles for q in self._all], stable=True)
        return {n: part.tolist() for n, part in zip(THIRDS, np.array_split(order, 3), strict=True)}

    @property
    def _moderate(self) -> list[int]:
        return self._thirds["moderate"]

    def _by_difficulty(self, trials: Sequence[Trial]) -> dict[str, _Group]:
        thirds = {name: _Group(trials, queries) for name, queries in self._thirds.items()}
        return thirds | {"all": _Group(trials, self._all)}

    def _compare(self, label: str, baseline: str, groups: Mapping[str, _Group]) -> Comparison:
        self._play(label, groups.values())
        table = {}
        for name, group in groups.items():
            played = {t.label: [self._outcomes[t, q] for q in group.queries] for t in group.trials}
            table[name] = {
                strategy: summarise(outcomes, None if strategy == baseline else played[baseline])
                for strategy, outcomes in played.items()
            }
        return Comparison(baseline, table)

    def _play(self, label: str, groups: Iterable[_Group]) -> None:
        wanted = dict.fromkeys((t, q) for g in groups for q in g.queries for t in g.trials)
        new = [key for key in wanted if key not in self._outcomes]
        outcomes = self._map(label, play, [(trial, self._queries[q]) for trial, q in new])
        self._outcomes.update(zip(new, outcomes, strict=True))

    def _map(
        self, label: str, work: Callable[[Catalog, Plan, Job], _T], jobs: list[Job]
    ) -> list[_T]:
        with self._progress(label) as report:
            bound = partial(work, self.catalog, self.plan)
            return parallel_map(bound, jobs, report, self._workers)


def _checked(catalog: Catalog, plan: Plan) -> Plan:
    """The plan with its names resolved and none twice. Raises UserError."""
    strategies = (checked(catalog, Options(strategy=s, k=plan.k)).strategy for s in plan.strategies)
    experiments = (match_name("experiment", name, EXPERIMENTS) for name in plan.experiments)
    return replace(
        plan,
        experiments=tuple(dict.fromkeys(experiments)),
        strategies=tuple(dict.fromkeys(strategies)),
        people=tuple(dict.fromkeys(match_name("person", name, PEOPLE) for name in plan.people)),
    )
