"""What every kind of step has, and what it may add."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Protocol

from msgspec import Meta, Struct

from catalog.model import Catalog
from engine.lab.studies.arms import Arm
from engine.lab.studies.pages import Page, Reply
from engine.lab.studies.questionnaires import Name, Questionnaire, Words
from engine.lab.studies.session import StudySession


class Outline(Protocol):
    """What a step may know of its study."""

    @property
    def questionnaires(self) -> Mapping[str, Questionnaire]: ...


class Visitor(Protocol):
    """What a step may know of the visit that reached it."""

    @property
    def study(self) -> Outline: ...
    @property
    def code(self) -> str | None: ...
    @property
    def arm(self) -> Arm: ...
    @property
    def session(self) -> StudySession: ...
    @property
    def simulated(self) -> bool: ...

    def identify(self, lab_id: str) -> None: ...


class StepMeasure(NamedTuple):
    """A figure that a step yields for one participant, for the report and the export."""

    key: str
    label: str
    value: float
    outcome: bool = True  # false: it describes the visit, and the arms are not tested on it
    yes_no: bool = False  # the value is 1 or 0


class Given(NamedTuple):
    """One participant's answer to a question that has no score."""

    id: str
    text: str
    kind: Literal["text", "choice", "choices", "check", "screening"]
    options: tuple[str, ...]
    values: tuple[str, ...]  # the options chosen, or the text; none if it was left blank


class StudyStep(
    Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="kind",
):
    uses_session: ClassVar[bool] = False

    id: Name
    title: Words
    text: Annotated[str, Meta(max_length=20_000)] = ""
    button: Words = "Continue"
    phase: Annotated[str, Meta(max_length=60)] = ""
    each_arm: bool = False  # every participant meets it once in each arm

    def check(self, study: Outline, arm: Arm, catalog: Catalog) -> None:
        """Raise UserError if this step could not run in this arm."""

    def enter(self, visit: Visitor) -> Any:
        """Runs when the step is reached. What it returns is stored, and comes back as `shown`."""

    def page(self, visit: Visitor, shown: Any) -> Page:
        raise NotImplementedError

    def answer(self, visit: Visitor, shown: Any, reply: Reply) -> Any:
        """What to store for a reply. Raises UserError if it won't do."""

    def traits(self, study: Outline, answer: Any) -> dict[str, Any]:
        """The fields of `Traits` that a stored answer gives."""
        return {}

    def measures(self, study: Outline, answer: Any) -> list[StepMeasure]:
        return []

    def replies(self, answer: Any) -> list[Given]:
        return []

    def failed_checks(self, study: Outline, answer: Any) -> int:
        return 0

    def turns_away(self, answer: Any) -> bool:
        """Whether this answer screens the participant out, which ends their visit."""
        return False
