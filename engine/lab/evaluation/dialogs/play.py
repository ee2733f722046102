"""One simulated person's dialog with one strategy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from catalog.model import Catalog
from engine.lab.evaluation.contenders import label, open_session
from engine.lab.evaluation.dialogs.queries import HeldOutQuery
from engine.lab.evaluation.settings import Contender, DialogSettings
from engine.sessions.answers import AboutItem, Accept, AnyAnswer
from engine.sessions.log import Display, Options
from engine.sessions.session import Session
from engine.simulated import PEOPLE
from engine.simulated.person import Person

CRITIQUE = "critique"


@dataclass(frozen=True)
class Trial:
    """Who meets which strategy."""

    strategy: Contender
    person: str = "steady"
    noise: float = 0.0  # on top of the person's own
    enough: float = 1.0
    critiquing: bool = False  # the `critique` strategy always gets critiques

    @property
    def label(self) -> str:
        return label(self.strategy) + ("+crit" if self.critiquing else "")


Job = tuple[Trial, HeldOutQuery]


@dataclass(frozen=True)
class Played:
    trace: tuple[float, ...]  # for each cycle, the appeal of the item picked or accepted
    items: int  # distinct items shown
    found: bool  # false: the dialog hit the cap
    target: int = 0  # the person's, at the end

    @property
    def cycles(self) -> int:
        return len(self.trace)


def cast_person(catalog: Catalog, trial: Trial, query: HeldOutQuery) -> Person:
    """The same person, whatever the strategy."""
    eligible = np.arange(len(catalog)) != query.base
    rng = np.random.default_rng(query.person_seed)
    person = PEOPLE[trial.person](catalog, query.target, rng, eligible)
    person.noise += trial.noise
    person.enough = trial.enough
    return person


def open_dialog(catalog: Catalog, settings: DialogSettings, job: Job) -> tuple[Session, Person]:
    trial, query = job
    person = cast_person(catalog, trial, query)
    options = Options(
        k=settings.k,
        seed=query.session_seed,
        query=person.hint(query.hint),
        exclude=(catalog.ids[query.base],),
    )
    return open_session(catalog, trial.strategy, options), person


def play(catalog: Catalog, settings: DialogSettings, job: Job) -> Played:
    session, person = open_dialog(catalog, settings, job)
    critiquing = job[0].critiquing or job[0].strategy == CRITIQUE
    return converse(person, session.display, session.answer, settings.cap, critiquing)


def converse(
    person: Person,
    display: Display,
    respond: Callable[[AnyAnswer], Display],
    cap: int,
    critiquing: bool = False,
) -> Played:
    """Answer until the person accepts an item, the cap is reached or nothing is left."""
    trace: list[float] = []
    seen: set[str] = set()
    while True:
        answer = person.answer(display, critiquing)
        assert isinstance(answer, AboutItem)  # only compare mode has ties
        seen.update(display.shown)
        trace.append(float(person.appeal[person.catalog.row(answer.item)]))
        found = isinstance(answer, Accept)
        if found or len(trace) == cap or (display := respond(answer)).done:
            return Played(tuple(trace), len(seen), found, person.target)
