"""Picking, comparing or rating, for as long as the participant likes."""

from statistics import median
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta

from catalog.errors import UserError
from catalog.model import Catalog
from engine.lab.studies.pages import Dialog, Reply
from engine.lab.studies.questionnaires import Words
from engine.lab.studies.steps.scenario import Scenario
from engine.lab.studies.steps.step import Measure, Step
from engine.sessions.log import Action

if TYPE_CHECKING:
    from engine.lab.studies.design import Arm, Study
    from engine.lab.studies.visit import Visit

_LABELS = {
    "preferences": "Preferences given",
    "ratings": "Ratings",
    "comparisons": "Comparisons and picks",
    "seconds_per_answer": "Median seconds an answer",
    "accepted": "Share who settled on an item",
}


class Preferences(Step, frozen=True, kw_only=True, tag="preferences"):
    uses_session = True

    button: Words = "I'm done"
    at_least: Annotated[int, Meta(ge=0, le=1000)] = 0
    at_most: Annotated[int, Meta(ge=1, le=1000)] | None = None
    accept: bool = False  # "that's the one" is offered, and ends the session

    def check(self, study: "Study", arm: "Arm", catalog: Catalog) -> None:
        if self.at_most is not None and self.at_most < self.at_least:
            raise UserError("at_most is below at_least. Raise it.")
        later = study.steps[study.steps.index(self) + 1 :]
        if self.accept and any(isinstance(step, Preferences | Scenario) for step in later):
            raise UserError(
                "accept ends the session, so no preferences or scenario step can follow. "
                "Remove accept, or those steps."
            )

    def enter(self, visit: "Visit") -> dict[str, int]:
        return {"first_trial": len(visit.session.steps)}

    def page(self, visit: "Visit", shown: dict[str, int]) -> Dialog:
        actions: set[Action] = {*visit.arm.actions, "skip", "undo"}
        if self.accept:
            actions.add("accept")
        page = Dialog(
            self.title, self.text, self.button, frozenset(actions), self.at_least, self.at_most
        )
        visit.session.open(page, shown["first_trial"])
        return page

    def answer(self, visit: "Visit", shown: dict[str, int], reply: Reply) -> dict[str, Any]:
        session = visit.session
        if missing := session.missing:
            raise UserError(f"Please give {missing} more before going on.")
        given = session.preferences
        ratings = sum(step.answer.action == "rate" for step in given)
        answer: dict[str, Any] = {
            "preferences": len(given),
            "ratings": ratings,
            "comparisons": len(given) - ratings,
        }
        if given:
            answer["seconds_per_answer"] = median(step.seconds or 0 for step in given)
        if self.accept:
            choice = session.display.choice
            answer |= {"accepted": int(choice is not None), "item": choice}
        return answer

    def measures(self, study: "Study", answer: dict[str, Any]) -> list[Measure]:
        return [
            Measure(key, label, answer[key], outcome=key in ("preferences", "accepted"))
            for key, label in _LABELS.items()
            if key in answer
        ]
