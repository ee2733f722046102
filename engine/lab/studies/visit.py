"""One participant's way through a study, with no screen: kiosks and pilots both run on it."""

import secrets
import time
from dataclasses import replace
from functools import partial
from random import Random, SystemRandom

import msgspec

from catalog.errors import UserError
from catalog.model import Catalog
from catalog.words import tr
from engine.lab.studies.arms import Arm, draw_order
from engine.lab.studies.codes import as_code, new_code
from engine.lab.studies.pages import Page, Reply
from engine.lab.studies.reading import LoadedStudy
from engine.lab.studies.session import StudySession
from engine.lab.studies.versions import present_version, reloaded, revised_since
from engine.sessions.log import Header, Step, now
from engine.sessions.session import new_header
from engine.store.studies import Participant, Response, StoredVersion
from engine.workspace.sessions import background_of
from engine.workspace.workspace import Workspace


class Visit:
    """Call `page()`, show it, `submit()` the reply; until `page()` is None.

    Nothing is stored before consent. After it, each reply is on disk when `submit` returns, and
    a call that raises leaves the visit where it was.
    """

    def __init__(
        self,
        workspace: Workspace,
        loaded: LoadedStudy,
        simulated: bool = False,
        chance: Random | None = None,
    ) -> None:
        self.study = loaded.study
        self.declined = False
        self._workspace = workspace
        self._loaded = loaded
        self.simulated = simulated
        self._chance = chance or SystemRandom()
        self._enrolled: Participant | None = None
        self._sessions: dict[int, StudySession] = {}  # by period
        self._open: tuple[Page, Response, float] | None = None

    @classmethod
    def resume(cls, workspace: Workspace, loaded: LoadedStudy, code: str) -> "Visit":
        """Go on where this code stopped, in the version of the study that it began."""
        person = workspace.studies.participant(as_code(code))
        if person is not None and not person.simulated:
            version = workspace.studies.version(person.version)
            if version.study == loaded.study.name:
                visit = cls(workspace, reloaded(workspace, version))
                visit._enrolled = person
                if not visit.over:
                    visit._mind_revisions(version, loaded)
                    return visit
        raise UserError(tr("No unfinished visit has that code. Check it, or start afresh."))

    @property
    def code(self) -> str | None:
        return self._enrolled.code if self._enrolled else None

    @property
    def position(self) -> int:
        """How many of `study.route` are done."""
        return self._enrolled.position if self._enrolled else 0

    @property
    def finished(self) -> bool:
        return self._enrolled is not None and self.study.finished(self._enrolled)

    @property
    def over(self) -> bool:
        """Whether they declined, were screened out or finished."""
        return self.study.stopped_at(self._enrolled) is None if self._enrolled else self.declined

    def page(self) -> Page | None:
        """What to show now, or None at the end. The first call for a step starts its clock."""
        return None if self.over else self._opened()[0]

    def submit(self, reply: Reply = None, seconds: float | None = None) -> None:
        """Finish the present step. `seconds` overrides the visit's clock."""
        if self.over:
            raise UserError("This visit is over. Start another.")
        _, reached, since = self._opened()
        answer = self.study.route[self.position].answer(self, reached.shown, reply)
        took = round(time.monotonic() - since, 3) if seconds is None else seconds
        response = replace(reached, answered=now(), seconds=took, answer=answer)
        if self._enrolled:
            self._record(self._enrolled, response)
        elif answer:
            self._enrol(response)
        else:
            self.declined = True
        self._open = None
        for session in self._sessions.values():
            session.close()

    def identify(self, lab_id: str) -> None:
        """Refuses an id that another visit to the study has, unless that one was excluded."""
        studies, person = self._workspace.studies, self._person
        with self._workspace.database.writing():
            holders = studies.with_lab_id(self.study.name, lab_id)
            if any(other.code != person.code and other.excluded is None for other in holders):
                raise UserError(
                    tr("This ID has been used. Go on with your code, or ask the staff.")
                )
            studies.identify(person, lab_id)

    @property
    def arm(self) -> Arm:
        """Drawn when first needed, so that those who leave earlier take no place in a block."""
        person = self._person
        if not person.arms:
            draw = partial(draw_order, self.study.orders, self.study.block_size, self._chance)
            self._workspace.studies.assign(person, draw)
        return next(arm for arm in self.study.arms if arm.name == person.arms[self._period - 1])

    @property
    def catalog(self) -> Catalog:
        return self._loaded.catalogs[self.arm.name]

    @property
    def session(self) -> StudySession:
        """The present arm's one session, which runs through every phase."""
        if self._period not in self._sessions:
            self._sessions[self._period] = self._open_session()
        return self._sessions[self._period]

    @property
    def _person(self) -> Participant:
        if self._enrolled is None:
            raise UserError("The study begins with consent. Answer that first.")
        return self._enrolled

    @property
    def _period(self) -> int:
        """That of the present step or, past the steps that have one, of the last of them."""
        return max(period or 1 for _, period in self.study.schedule[: self.position + 1])

    def _mind_revisions(self, version: StoredVersion, present: LoadedStudy) -> None:
        """Someone who goes on under another revision of a strategy belongs to neither version."""
        person = self._person
        ahead = any(step.uses_session for step in self.study.route[self.position :])
        revised = revised_since(
            version, person.arms or [arm.name for arm in self.study.arms], present
        )
        if ahead and revised and person.excluded is None:
            self._workspace.studies.exclude(person, f"went on after {revised[0]}")

    def _opened(self) -> tuple[Page, Response, float]:
        if self._open is None:
            step, person = self.study.route[self.position], self._enrolled
            if person and len(person.responses) > self.position:
                response = person.responses[-1]
            else:
                response = Response(step.id, step.enter(self))
                if person:
                    self._record(person, response)
            page = step.page(self, response.shown)
            if step.each_arm:
                title, text = (
                    t.replace("{part}", str(self._period)) for t in (page.title, page.text)
                )
                page = replace(page, title=title, text=text)
            self._open = page, response, time.monotonic()
        return self._open

    def _record(self, person: Participant, response: Response) -> None:
        self._workspace.studies.record(person, response)
        person.responses[person.position :] = [response]

    def _enrol(self, consent: Response) -> None:
        workspace = self._workspace
        with workspace.database.writing():
            version = present_version(workspace, self._loaded)
            session = secrets.token_hex(6)
            person = Participant(new_code(), version.version, self.simulated, now(), session)
            for catalog in self._loaded.catalogs.values():
                workspace.catalogs.keep(catalog)
            workspace.studies.enrol(version, person)
            self._record(person, consent)
        self._enrolled = person

    def _open_session(self) -> StudySession:
        workspace, catalog = self._workspace, self.catalog
        key = self._person.sessions[self._period - 1]
        steps = workspace.sessions.steps(key)
        if steps:  # One version may know a catalog by several names, and ratings go by the name.
            header = workspace.sessions.header(key)
            catalog = workspace.catalogs.version(header.catalog, header.version)
        else:
            header = self._new_header(key)
        background = background_of(workspace, catalog, header)
        return StudySession(catalog, header, background, steps, self._save)

    def _new_header(self, key: str) -> Header:
        person = self._person
        options = msgspec.structs.replace(
            self.arm.options(),
            seed=self._chance.getrandbits(31),
            traits=self.study.traits(person.responses),
            learn=self.study.crowd == "all" and not person.simulated,
            crowd=self.study.crowd,
        )
        header = new_header(self.catalog, options, "simulated" if person.simulated else "study")
        # A session sees the crowd as it was at its start: here, when the version was settled.
        return msgspec.structs.replace(header, id=key, started=person.started)

    def _save(self, header: Header, step: Step) -> None:
        with self._workspace.database.writing():
            self._workspace.studies.confirm(self._person)
            if step.number == 0:
                self._workspace.sessions.begin(header)
            self._workspace.sessions.append(header, step)
