"""Filling in one of the study's questionnaires."""

from typing import TYPE_CHECKING

from catalog.errors import unknown
from catalog.model import Catalog
from engine.lab.studies.pages import Form, Question, Reply
from engine.lab.studies.steps.step import Measure, Name, Step

if TYPE_CHECKING:
    from engine.lab.studies.design import Arm, Study
    from engine.lab.studies.visit import Visit


class Survey(Step, frozen=True, kw_only=True, tag="questionnaire"):
    questionnaire: Name

    def check(self, study: "Study", arm: "Arm", catalog: Catalog) -> None:
        if self.questionnaire not in study.questionnaires:
            raise unknown("questionnaire", self.questionnaire, study.questionnaires)

    def page(self, visit: "Visit", shown: None) -> Form:
        asked = visit.study.questionnaires[self.questionnaire]
        questions = tuple(
            Question(str(number), statement.text, asked.scale)
            for number, statement in enumerate(asked.statements, 1)
        )
        return Form(self.title, self.text, self.button, questions)

    def answer(self, visit: "Visit", shown: None, reply: Reply) -> list[int]:
        return list(self.page(visit, shown).checked(reply).values())

    def traits(self, study: "Study", answer: list[int]) -> dict[str, float]:
        return study.questionnaires[self.questionnaire].traits(answer)

    def measures(self, study: "Study", answer: list[int]) -> list[Measure]:
        asked = study.questionnaires[self.questionnaire]
        return [] if asked.is_inventory else [Measure("score", asked.label, asked.score(answer))]
