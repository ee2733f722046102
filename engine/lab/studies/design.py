"""What a study's file says."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.evidence import Mode, Traits
from engine.lab.studies.questionnaires import Questionnaire, Words
from engine.lab.studies.steps import AnyStep
from engine.lab.studies.steps.step import Name
from engine.sessions.log import CrowdScope, Options
from engine.store.studies import Response

Preference = Literal["pick", "rate", "tie", "none", "critique"]
ANSWERS: dict[Mode, tuple[Preference, ...]] = {
    "find": ("pick", "none", "critique"),
    "compare": ("pick", "tie", "rate"),
}


class Arm(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    mode: Mode
    strategy: Name
    k: int = 3
    answers: Annotated[tuple[Preference, ...], Meta(min_length=1)] | None = None
    only: tuple[str, ...] = ()
    catalog: Words | None = None  # none: the study's

    @property
    def actions(self) -> tuple[Preference, ...]:
        return self.answers or ANSWERS[self.mode]

    def options(self) -> Options:
        return Options(self.mode, self.strategy, self.k, only=self.only)


class Study(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    title: Words
    catalog: Words
    arms: Annotated[tuple[Arm, ...], Meta(min_length=1, max_length=20)]
    steps: Annotated[tuple[AnyStep, ...], Meta(min_length=2, max_length=200)]
    questionnaires: dict[str, Questionnaire] = {}
    block_size: Annotated[int, Meta(ge=1, le=1000)] | None = None  # none: one place an arm
    crowd: CrowdScope = "imported"
    farewell: Annotated[str, Meta(max_length=20_000)] = "Thank you for taking part."

    @property
    def portable(self) -> "Study":
        """Without what its catalogs are called, which may differ from kiosk to kiosk."""
        arms = tuple(replace(arm, catalog=None) for arm in self.arms)
        return replace(self, catalog="", arms=arms)

    def answered(self, responses: Sequence[Response]) -> Iterator[tuple[AnyStep, Any]]:
        """Each step that a participant finished, with their answer."""
        for step, response in zip(self.steps, responses, strict=False):
            if response.answered is not None:
                yield step, response.answer

    def traits(self, responses: Sequence[Response]) -> Traits:
        given: dict[str, Any] = {}
        for step, answer in self.answered(responses):
            given |= step.traits(self, answer)
        return Traits(**given)
