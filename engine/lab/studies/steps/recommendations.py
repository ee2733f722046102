"""The top of the ranking, to read or to bookmark one item from."""

from typing import Annotated, Any

from msgspec import Meta

from catalog.errors import UserError
from catalog.words import tr
from engine.lab.studies.pages import RankedList, Reply
from engine.lab.studies.steps.step import Outline, StepMeasure, StudyStep, Visitor


class Recommendations(StudyStep, frozen=True, kw_only=True, tag="recommendations"):
    uses_session = True

    top: Annotated[int, Meta(ge=1, le=200)] = 10
    bookmark: bool = False

    def enter(self, visit: Visitor) -> dict[str, list[str]]:
        return {"items": visit.session.ranking(self.top)}

    def page(self, visit: Visitor, shown: dict[str, list[str]]) -> RankedList:
        return RankedList(
            self.title, self.text, tr(self.button), tuple(shown["items"]), self.bookmark
        )

    def answer(self, visit: Visitor, shown: dict[str, list[str]], reply: Reply) -> Any:
        if not self.bookmark:
            return None
        if not isinstance(reply, str) or reply not in shown["items"]:
            raise UserError(tr("Choose one from the list to go on."))
        return {"item": reply, "rank": shown["items"].index(reply) + 1}

    def measures(self, study: Outline, answer: Any) -> list[StepMeasure]:
        if answer is None:
            return []
        return [
            StepMeasure("reciprocal_rank", "Reciprocal rank of the bookmark", 1 / answer["rank"])
        ]
