"""What a study's file says, and what that makes of a participant's answers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.evidence import Traits
from engine.lab.studies.arms import Arm, Order, counterbalanced
from engine.lab.studies.questionnaires import Name, Questionnaire, Words
from engine.lab.studies.steps import AnyStep
from engine.sessions.log import CrowdScope
from engine.store.studies import Participant, Response

SCREENED_OUT = "screened out"
_Text = Annotated[str, Meta(max_length=20_000)]


class Exclude(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Who is left out of the results, besides those screened out or excluded by code."""

    failed_checks: Annotated[int, Meta(ge=1)] = 1  # this many, or more
    faster_than: Annotated[float, Meta(ge=0)] = 0  # seconds, for a finished visit
    unfinished: bool = False


_USUAL_RULES = Exclude()  # msgspec omits a default only if it is this very object


class Met(NamedTuple):
    """A step that a participant reached. A crossover's shared steps have no arm or period."""

    step: AnyStep
    response: Response
    arm: str | None
    period: int | None


class Study(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    name: Name
    title: Words
    catalog: Words
    arms: Annotated[tuple[Arm, ...], Meta(min_length=1, max_length=20)]
    steps: Annotated[tuple[AnyStep, ...], Meta(min_length=2, max_length=200)]
    questionnaires: dict[str, Questionnaire] = {}
    block_size: Annotated[int, Meta(ge=1, le=1000)] | None = None  # none: one place an order
    crowd: CrowdScope = "imported"
    farewell: _Text = "Thank you for taking part."
    turned_away: _Text = "This study is looking for other participants, so it ends here."
    language: Words = "en"  # one that Pickwise ships, or a file of words
    words: dict[str, Words] = {}  # by their English
    target: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    exclude: Exclude = _USUAL_RULES

    @property
    def portable(self) -> "Study":
        """What makes a version: not the catalogs' names, which may differ from kiosk to kiosk,
        nor the target and the rules of exclusion, which no participant sees.
        """
        arms = tuple(replace(arm, catalog=None) for arm in self.arms)
        return replace(self, catalog="", arms=arms, target=None, exclude=_USUAL_RULES)

    @cached_property
    def within(self) -> bool:
        """Whether every participant meets each arm."""
        return any(step.each_arm for step in self.steps)

    @property
    def orders(self) -> list[Order]:
        names = [arm.name for arm in self.arms]
        return counterbalanced(names) if self.within else [(name,) for name in names]

    @cached_property
    def schedule(self) -> list[tuple[AnyStep, int | None]]:
        """The steps as a participant meets them, each with its period."""
        if not self.within:
            return [(step, 1) for step in self.steps]
        schedule: list[tuple[AnyStep, int | None]] = []
        for repeated, group in groupby(self.steps, lambda step: step.each_arm):
            steps, periods = list(group), range(1, len(self.arms) + 1) if repeated else [None]
            schedule += [(step, period) for period in periods for step in steps]
        return schedule

    @cached_property
    def route(self) -> list[AnyStep]:
        return [step for step, _ in self.schedule]

    def trail(self, person: Participant) -> Iterator[Met]:
        for (step, period), response in zip(self.schedule, person.responses, strict=False):
            arm = person.arms[period - 1] if period and person.arms else None
            yield Met(step, response, arm, period)

    def answered(self, responses: Sequence[Response]) -> Iterator[tuple[AnyStep, Any]]:
        """Each step that a participant finished, with their answer."""
        for step, response in zip(self.route, responses, strict=False):
            if response.answered is not None:
                yield step, response.answer

    def traits(self, responses: Sequence[Response]) -> Traits:
        given: dict[str, Any] = {}
        for step, answer in self.answered(responses):
            given |= step.traits(self, answer)
        return Traits(**given)

    def screened_out(self, person: Participant) -> bool:
        return any(step.turns_away(answer) for step, answer in self.answered(person.responses))

    def finished(self, person: Participant) -> bool:
        return person.position == len(self.route) and not self.screened_out(person)

    def stopped_at(self, person: Participant) -> str | None:
        """The id of the step that they have yet to finish, if their visit can go on."""
        if person.position == len(self.route) or self.screened_out(person):
            return None
        return self.route[person.position].id

    def failed_checks(self, person: Participant) -> int:
        answered = self.answered(person.responses)
        return sum(step.failed_checks(self, answer) for step, answer in answered)

    def exclusion(self, person: Participant, rules: Exclude | None = None) -> str | None:
        """Why a participant is left out of the results, if they are. The first reason counts."""
        rules = rules or self.exclude
        if person.excluded is not None:
            return person.excluded
        if self.screened_out(person):
            return SCREENED_OUT
        if self.failed_checks(person) >= rules.failed_checks:
            return "failed attention checks"
        if not self.finished(person):
            return "unfinished" if rules.unfinished else None
        return "too fast" if person.seconds < rules.faster_than else None
