"""Age band and gender, both optional."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from engine.evidence import AGE_BANDS, GENDERS
from engine.lab.studies.pages import Form, Question, Reply
from engine.lab.studies.questionnaires import Words
from engine.lab.studies.steps.step import Step

if TYPE_CHECKING:
    from engine.lab.studies.design import Study
    from engine.lab.studies.visit import Visit

_STORED = {"age_band": AGE_BANDS, "gender": GENDERS}
_AgeLabels = Annotated[tuple[Words, ...], Meta(min_length=7, max_length=7)]


class About(Step, frozen=True, kw_only=True, tag="about"):
    age_question: Words = "How old are you?"
    age_labels: _AgeLabels = AGE_BANDS
    gender_question: Words = "What is your gender?"
    gender_labels: tuple[Words, Words, Words] = GENDERS

    def page(self, visit: "Visit", shown: None) -> Form:
        questions = (
            Question("age_band", self.age_question, self.age_labels, optional=True),
            Question("gender", self.gender_question, self.gender_labels, optional=True),
        )
        return Form(self.title, self.text, self.button, questions)

    def answer(self, visit: "Visit", shown: None, reply: Reply) -> dict[str, str]:
        given = self.page(visit, shown).checked(reply)
        return {key: _STORED[key][number - 1] for key, number in given.items()}

    def traits(self, study: "Study", answer: dict[str, str]) -> dict[str, str]:
        return answer
