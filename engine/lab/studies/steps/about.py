"""Age band and gender."""

from typing import Annotated

from msgspec import Meta

from catalog.words import tr
from engine.evidence import AGE_BANDS, GENDERS
from engine.lab.studies.pages import Form, Question, Reply
from engine.lab.studies.questionnaires import Words
from engine.lab.studies.steps.step import Outline, StudyStep, Visitor

_STORED = {"age_band": AGE_BANDS, "gender": GENDERS}
_AgeLabels = Annotated[tuple[Words, ...], Meta(min_length=7, max_length=7)]


class About(StudyStep, frozen=True, kw_only=True, tag="about"):
    age_question: Words = "How old are you?"
    age_labels: _AgeLabels = AGE_BANDS
    gender_question: Words = "What is your gender?"
    gender_labels: tuple[Words, Words, Words] = GENDERS
    adults_only: bool = False  # age must be given, and the first band is screened out

    def page(self, visit: Visitor, shown: None) -> Form:
        ages, genders = tuple(map(tr, self.age_labels)), tuple(map(tr, self.gender_labels))
        adult = tuple(range(2, len(ages) + 1)) if self.adults_only else ()
        questions = (
            Question("age_band", tr(self.age_question), ages, not self.adults_only, passing=adult),
            Question("gender", tr(self.gender_question), genders, optional=True),
        )
        return Form(self.title, self.text, tr(self.button), questions)

    def answer(self, visit: Visitor, shown: None, reply: Reply) -> dict[str, str]:
        given = self.page(visit, shown).checked(reply)
        return {key: _STORED[key][number - 1] for key, number in given.items()}

    def traits(self, study: Outline, answer: dict[str, str]) -> dict[str, str]:
        return answer

    def turns_away(self, answer: dict[str, str]) -> bool:
        return self.adults_only and answer["age_band"] == AGE_BANDS[0]
