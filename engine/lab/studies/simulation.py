"""Piloting a study with simulated people, through the same visits that kiosks run."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

import numpy as np

from engine.lab.studies.pages import Cards, Entry, Form, Page, Question, RankedList, Reply
from engine.lab.studies.reading import LoadedStudy
from engine.lab.studies.session import StudySession
from engine.lab.studies.versions import present_version
from engine.lab.studies.visit import Visit
from engine.sessions.answers import Accept, AnyAnswer, Pick, Rate, Tweak
from engine.sessions.log import answer_from
from engine.simulated import PEOPLE
from engine.simulated.person import Person
from engine.workspace.workspace import Workspace

_KINDS = ("noisy", "private", "percentile", "clumsy")
_PREFERENCES = (4, 20)  # how many a person feels like giving in one step
_MOST_PICKS = 30  # picks before a person gives up looking for their item


def simulate(
    workspace: Workspace,
    loaded: LoadedStudy,
    count: int,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Add `count` simulated participants. A second pilot meets new people, even on one seed."""
    version = present_version(workspace, loaded).version
    before = workspace.studies.head_counts(loaded.study.name, simulated=True).get(version, 0)
    # A pilot can be run again, so its answers need not each wait for the disk.
    usual = workspace.database.value("PRAGMA synchronous")
    workspace.database.rows("PRAGMA synchronous = NORMAL")
    try:
        for number in range(count):
            Volunteer(workspace, loaded, (seed, before + number)).take_part()
            if progress:
                progress(number + 1, count)
    finally:
        workspace.database.rows(f"PRAGMA synchronous = {usual}")


class Volunteer:
    """A simulated participant, whose tastes are those of an `engine.simulated` person."""

    def __init__(self, workspace: Workspace, loaded: LoadedStudy, seed: tuple[int, int]) -> None:
        self.visit = Visit(workspace, loaded, simulated=True, chance=Random(str(seed)))
        # Questionnaires and patience have a stream of their own, which nothing that happens in
        # an arm draws from, so they can favour none.
        self._blind, self._taste = np.random.default_rng(seed).spawn(2)
        self.tastes: dict[str, Person] = {}  # by the version of a catalog

    def take_part(self) -> None:
        while (page := self.visit.page()) is not None:
            self.answer(page)

    def answer(self, page: Page) -> None:
        reply, seconds = self._reply(page), _pause(self._blind)
        if isinstance(page, Cards):
            seconds += sum(step.seconds or 0 for step in self.visit.session.preferences)
        self.visit.submit(reply, round(seconds, 3))

    def _reply(self, page: Page) -> Reply:
        if isinstance(page, Form):
            return {question.key: self._entry(question) for question in page.questions}
        if isinstance(page, RankedList) and page.choose:
            catalog = self.visit.catalog
            rows = np.array([catalog.row(item) for item in page.items])
            return catalog.ids[self._wanting(self.visit.session).choose(rows)]
        if isinstance(page, Cards):
            self._give_preferences(page, self.visit.session)
        return True

    def _entry(self, question: Question) -> Entry:
        """At random, but they pass every check and screening."""
        if not question.options:
            return "(simulated)"
        numbers = question.passing or range(1, len(question.options) + 1)
        number = numbers[self._blind.integers(len(numbers))]
        return [number] if question.multiple else number

    def _wanting(self, session: StudySession) -> Person:
        """The same tastes throughout; a new goal turns them to the best item within it."""
        rows, catalog = np.flatnonzero(session.eligible), session.catalog
        if catalog.version not in self.tastes:
            kind = PEOPLE[self._taste.choice(_KINDS)]
            self.tastes[catalog.version] = kind(catalog, int(self._taste.choice(rows)), self._taste)
        person = self.tastes[catalog.version]
        person.eligible = session.eligible
        person.target = int(rows[np.argmax(person.appeal[rows])])
        return person

    def _give_preferences(self, page: Cards, session: StudySession) -> None:
        wanted = int(self._blind.integers(*_PREFERENCES, endpoint=True))
        wanted = max(_MOST_PICKS if "accept" in page.actions else wanted, page.at_least)
        person = self._wanting(session)
        while not (session.display.done or session.full or len(session.preferences) >= wanted):
            session.answer(_preference(person, page, session), _pause(self._taste))


def _preference(person: Person, page: Cards, session: StudySession) -> AnyAnswer:
    display, ids = session.display, session.catalog.ids
    rows = person.look_at(display)
    found = person.found(rows) if "accept" in page.actions and not session.missing else None
    if found is not None:
        return Accept(ids[found])
    if "rate" in page.actions and ("pick" not in page.actions or len(rows) == 1):
        rated = {
            step.answer.item
            for asked, step in pairwise(session.standing)
            if isinstance(step.answer, Rate) and asked.display.cycle == display.cycle
        }
        item = next((item for item in display.shown if item not in rated), display.shown[0])
        return Rate(item, person.stars(item))
    row = person.choose(rows)
    if "pick" in page.actions:
        return Pick(ids[row])
    if "critique" in page.actions and isinstance(complaint := person.critique(row), Tweak):
        return complaint
    return answer_from(min(page.actions & {"none", "tie"}, default="skip"), {})


def _pause(rng: np.random.Generator) -> float:
    return round(float(rng.lognormal(1.2, 0.5)), 3)
