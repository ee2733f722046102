"""Picking, comparing or rating, for as long as the participant likes."""

from statistics import median
from typing import Annotated, Any

from msgspec import Meta

from catalog.errors import UserError
from catalog.model import Catalog
from catalog.words import tr
from engine.lab.studies.arms import Arm
from engine.lab.studies.pages import Cards, Reply
from engine.lab.studies.questionnaires import Words
from engine.lab.studies.steps.step import Outline, StepMeasure, StudyStep, Visitor
from engine.sessions.answers import Action, Rate

_LABELS = {
    "preferences": "Preferences given",
    "ratings": "Ratings",
    "comparisons": "Comparisons and picks",
    "seconds_per_answer": "Median seconds an answer",
    "accepted": "Share who settled on an item",
}


class PreferencesStep(StudyStep, frozen=True, kw_only=True, tag="preferences"):
    uses_session = True

    button: Words = "I'm done"
    at_least: Annotated[int, Meta(ge=0, le=1000)] = 0
    at_most: Annotated[int, Meta(ge=1, le=1000)] | None = None
    accept: bool = False  # "that's the one" is offered, and ends the session

    def check(self, study: Outline, arm: Arm, catalog: Catalog) -> None:
        if self.at_most is not None and self.at_most < self.at_least:
            raise UserError("at_most is below at_least. Raise it.")

    def enter(self, visit: Visitor) -> dict[str, int]:
        return {"first_trial": len(visit.session.steps)}

    def page(self, visit: Visitor, shown: dict[str, int]) -> Cards:
        actions: set[Action] = {*visit.arm.actions, "skip", "undo"}
        if self.accept:
            actions.add("accept")
        page = Cards(
            self.title, self.text, tr(self.button), frozenset(actions), self.at_least, self.at_most
        )
        visit.session.open(page, shown["first_trial"])
        return page

    def answer(self, visit: Visitor, shown: dict[str, int], reply: Reply) -> dict[str, Any]:
        session = visit.session
        session.require_enough()
        given = session.preferences
        ratings = sum(isinstance(step.answer, Rate) for step in given)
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

    def measures(self, study: Outline, answer: dict[str, Any]) -> list[StepMeasure]:
        return [
            StepMeasure(
                key, label, answer[key], key in ("preferences", "accepted"), key == "accepted"
            )
            for key, label in _LABELS.items()
            if key in answer
        ]
