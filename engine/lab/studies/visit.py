"""One participant's way through a study, with no screen: kiosks and pilots both run on it."""

import secrets
import time
from dataclasses import replace
from functools import cached_property, partial
from random import Random, SystemRandom

import msgspec

from catalog.errors import UserError
from catalog.model import Catalog
from engine.lab.studies.assignment import draw_arm
from engine.lab.studies.codes import as_code, new_code
from engine.lab.studies.design import Arm
from engine.lab.studies.dialog import StudySession
from engine.lab.studies.pages import Page, Reply
from engine.lab.studies.reading import Plan
from engine.lab.studies.versions import plan_of, present_version
from engine.sessions.log import Header, Step, now
from engine.sessions.session import new_header
from engine.store.studies import Participant, Response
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
        plan: Plan,
        simulated: bool = False,
        chance: Random | None = None,
    ) -> None:
        self.study = plan.study
        self.declined = False
        self._workspace = workspace
        self._plan = plan
        self._simulated = simulated
        self._chance = chance or SystemRandom()
        self._enrolled: Participant | None = None
        self._open: tuple[Page, Response, float] | None = None

    @classmethod
    def resume(cls, workspace: Workspace, plan: Plan, code: str) -> "Visit":
        """Go on where this code stopped, in the version of the study that it began."""
        person = workspace.studies.participant(as_code(code))
        if person is not None and not person.simulated:
            version = workspace.studies.version(person.version)
            if version.study == plan.study.name:
                visit = cls(workspace, plan_of(workspace, version))
                visit._enrolled = person
                if not visit.finished:
                    return visit
        raise UserError("No unfinished visit has that code. Check it, or start afresh.")

    @property
    def code(self) -> str | None:
        return self._enrolled.code if self._enrolled else None

    @property
    def position(self) -> int:
        """How many of `study.steps` are done."""
        return self._enrolled.position if self._enrolled else 0

    @property
    def finished(self) -> bool:
        return self.position == len(self.study.steps)

    def page(self) -> Page | None:
        """What to show now, or None at the end. The first call for a step starts its clock."""
        if self.declined or self.finished:
            return None
        return self._opened()[0]

    def submit(self, reply: Reply = None, seconds: float | None = None) -> None:
        """Finish the present step. `seconds` overrides the visit's clock."""
        if self.declined or self.finished:
            raise UserError("This visit is over. Start another.")
        _, reached, since = self._opened()
        answer = self.study.steps[self.position].answer(self, reached.shown, reply)
        took = round(time.monotonic() - since, 3) if seconds is None else seconds
        response = replace(reached, answered=now(), seconds=took, answer=answer)
        if self._enrolled:
            self._record(self._enrolled, response)
        elif answer:
            self._enrol(response)
        else:
            self.declined = True
        self._open = None
        if "session" in vars(self):
            self.session.close()

    @property
    def arm(self) -> Arm:
        """Drawn when first needed, so that those who leave earlier take no place in a block."""
        person = self._person
        if person.arm is None:
            draw = partial(draw_arm, self.study, self._chance)
            person.arm = self._workspace.studies.assign(person, draw)
        return next(arm for arm in self.study.arms if arm.name == person.arm)

    @property
    def catalog(self) -> Catalog:
        return self._plan.catalogs[self.arm.name]

    @cached_property
    def session(self) -> StudySession:
        """The participant's one session, which runs through every phase."""
        workspace, key = self._workspace, self._person.session
        steps = workspace.sessions.steps(key)
        if steps:  # One version may know a catalog by several names, and ratings go by the name.
            header = workspace.sessions.header(key)
            catalog = workspace.catalogs.version(header.catalog, header.version)
        else:
            header, catalog = self._new_header(), self.catalog
        background = background_of(workspace, catalog, header)
        return StudySession(catalog, header, background, steps, self._save)

    @property
    def _person(self) -> Participant:
        if self._enrolled is None:
            raise UserError("The study begins with consent. Answer that first.")
        return self._enrolled

    def _opened(self) -> tuple[Page, Response, float]:
        if self._open is None:
            step, person = self.study.steps[self.position], self._enrolled
            if person and len(person.responses) > self.position:
                response = person.responses[-1]
            else:
                response = Response(step.id, step.enter(self))
                if person:
                    self._record(person, response)
            self._open = step.page(self, response.shown), response, time.monotonic()
        return self._open

    def _record(self, person: Participant, response: Response) -> None:
        self._workspace.studies.record(person, response)
        person.responses[person.position :] = [response]

    def _enrol(self, consent: Response) -> None:
        workspace = self._workspace
        with workspace.database.writing():
            version = present_version(workspace, self._plan)
            session = secrets.token_hex(6)
            person = Participant(new_code(), version.version, self._simulated, now(), session)
            for catalog in self._plan.catalogs.values():
                workspace.catalogs.keep(catalog)
            workspace.studies.enrol(version, person)
            self._record(person, consent)
        self._enrolled = person

    def _new_header(self) -> Header:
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
        return msgspec.structs.replace(header, id=person.session, started=person.started)

    def _save(self, header: Header, step: Step) -> None:
        with self._workspace.database.writing():
            self._workspace.studies.confirm(self._person)
            if step.number == 0:
                self._workspace.sessions.begin(header)
            self._workspace.sessions.append(header, step)
