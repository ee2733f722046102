"""Filling in one of the study's questionnaires."""

from catalog.errors import unknown
from catalog.model import Catalog
from catalog.words import tr
from engine.lab.studies.arms import Arm
from engine.lab.studies.pages import Form, Question, Reply
from engine.lab.studies.questionnaires import Name
from engine.lab.studies.steps.step import Outline, StepMeasure, StudyStep, Visitor


class Survey(StudyStep, frozen=True, kw_only=True, tag="questionnaire"):
    questionnaire: Name

    def check(self, study: Outline, arm: Arm, catalog: Catalog) -> None:
        if self.questionnaire not in study.questionnaires:
            raise unknown("questionnaire", self.questionnaire, study.questionnaires)

    def page(self, visit: Visitor, shown: None) -> Form:
        asked = visit.study.questionnaires[self.questionnaire]
        questions = tuple(
            Question(
                str(number), said.text, asked.scale, passing=(said.expect,) if said.expect else ()
            )
            for number, said in enumerate(asked.statements, 1)
        )
        return Form(self.title, self.text, tr(self.button), questions)

    def answer(self, visit: Visitor, shown: None, reply: Reply) -> list[int]:
        return list(self.page(visit, shown).checked(reply).values())

    def traits(self, study: Outline, answer: list[int]) -> dict[str, float]:
        return study.questionnaires[self.questionnaire].traits(answer)

    def failed_checks(self, study: Outline, answer: list[int]) -> int:
        return study.questionnaires[self.questionnaire].failed_checks(answer)

    def measures(self, study: Outline, answer: list[int]) -> list[StepMeasure]:
        asked = study.questionnaires[self.questionnaire]
        return (
            [] if asked.is_inventory else [StepMeasure("score", asked.label, asked.score(answer))]
        )
