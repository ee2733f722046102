"""What every kind of step has, and what it may add."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta, Struct

from catalog.model import Catalog
from engine.lab.studies.pages import Page, Reply
from engine.lab.studies.questionnaires import Words

if TYPE_CHECKING:
    from engine.lab.studies.design import Arm, Study
    from engine.lab.studies.visit import Visit

Name = Annotated[str, Meta(min_length=1, max_length=60)]


class Measure(NamedTuple):
    """A figure that a step yields for one participant, for the report and the export."""

    key: str
    label: str
    value: float
    outcome: bool = True  # false: it describes the visit, and the arms are not tested on it


class Step(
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

    def check(self, study: "Study", arm: "Arm", catalog: Catalog) -> None:
        """Raise UserError if this step could not run in this arm."""

    def enter(self, visit: "Visit") -> Any:
        """Runs when the step is reached. What it returns is stored, and comes back as `shown`."""

    def page(self, visit: "Visit", shown: Any) -> Page:
        raise NotImplementedError

    def answer(self, visit: "Visit", shown: Any, reply: Reply) -> Any:
        """What to store for a reply. Raises UserError if it won't do."""

    def traits(self, study: "Study", answer: Any) -> dict[str, Any]:
        """The fields of `Traits` that a stored answer gives."""
        return {}

    def measures(self, study: "Study", answer: Any) -> list[Measure]:
        return []
