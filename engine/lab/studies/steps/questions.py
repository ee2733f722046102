"""Questions that have no score: free text, choices, attention checks, screening and a lab's id."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from catalog.errors import UserError, unknown
from catalog.model import Catalog
from catalog.words import tr
from engine.lab.studies.arms import Arm
from engine.lab.studies.pages import Entry, Form, Question, Reply
from engine.lab.studies.questionnaires import Name, Words, check_unique
from engine.lab.studies.steps.step import Given, Outline, StudyStep, Visitor
from engine.toml_files import within

_Answers = dict[str, list[str]]  # by question: the options chosen, or the one text


class Asked(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: Name
    text: Words
    options: Annotated[tuple[Words, ...], Meta(max_length=50)] = ()  # none: free text
    multiple: bool = False
    optional: bool = False
    expect: Words | None = None  # an attention check: the option to choose
    turn_away: tuple[Words, ...] = ()  # screening: the options that end the visit

    def check(self) -> None:
        check_unique("options read", self.options)
        judged = [*self.turn_away, *filter(None, [self.expect])]
        if not self.options and (judged or self.multiple):
            raise UserError("multiple, expect and turn_away need options. List them.")
        for option in judged:
            if option not in self.options:
                raise unknown("option", option, self.options)
        if judged and self.optional:
            raise UserError("A check or screening can't be optional. Remove optional.")
        if judged and not self.question.passing:
            raise UserError("Nobody could pass it. Take an option out of turn_away.")

    @property
    def question(self) -> Question:
        passing = tuple(
            number
            for number, option in enumerate(self.options, 1)
            if option not in self.turn_away and self.expect in (None, option)
        )
        judged = self.expect or self.turn_away
        return Question(
            self.id,
            self.text,
            self.options,
            self.optional,
            self.multiple,
            passing if judged else (),
        )

    def values(self, entry: Entry) -> list[str]:
        if isinstance(entry, str):
            return [entry]
        numbers = {entry} if isinstance(entry, int) else set(entry)
        return [self.options[number - 1] for number in sorted(numbers)]

    def given(self, values: list[str]) -> Given:
        given = Given(self.id, self.text, "text", self.options, tuple(values))
        if self.turn_away or self.expect:
            return given._replace(kind="screening" if self.turn_away else "check")
        if self.options:
            return given._replace(kind="choices" if self.multiple else "choice")
        return given


class Questions(StudyStep, frozen=True, kw_only=True, tag="questions"):
    questions: Annotated[tuple[Asked, ...], Meta(min_length=1, max_length=200)]

    def check(self, study: Outline, arm: Arm, catalog: Catalog) -> None:
        check_unique("questions have the id", (asked.id for asked in self.questions))
        for asked in self.questions:
            with within(f"question {asked.id!r}"):
                asked.check()

    def page(self, visit: Visitor, shown: None) -> Form:
        questions = tuple(asked.question for asked in self.questions)
        return Form(self.title, self.text, tr(self.button), questions)

    def answer(self, visit: Visitor, shown: None, reply: Reply) -> _Answers:
        entries = self.page(visit, shown).checked(reply)
        return {q.id: q.values(entries.get(q.id, [])) for q in self.questions}

    def replies(self, answer: _Answers) -> list[Given]:
        return [asked.given(answer[asked.id]) for asked in self.questions]

    def failed_checks(self, study: Outline, answer: _Answers) -> int:
        return sum(answer[q.id] != [q.expect] for q in self.questions if q.expect)

    def turns_away(self, answer: _Answers) -> bool:
        return any(value in q.turn_away for q in self.questions for value in answer[q.id])


class LabId(StudyStep, frozen=True, kw_only=True, tag="lab_id"):
    """The id is kept with the participant, and in no answer."""

    question: Words = "Your participant ID"
    pattern: Words = ".+"

    def check(self, study: Outline, arm: Arm, catalog: Catalog) -> None:
        try:
            re.compile(self.pattern)
        except re.error as error:
            raise UserError(f"pattern is no regular expression: {error}. Mend it.") from None

    def page(self, visit: Visitor, shown: None) -> Form:
        return Form(self.title, self.text, tr(self.button), (Question("id", tr(self.question)),))

    def answer(self, visit: Visitor, shown: None, reply: Reply) -> None:
        typed = self.page(visit, shown).checked(reply)["id"]
        if visit.simulated:
            return
        if not re.fullmatch(self.pattern, typed, re.IGNORECASE):
            raise UserError(tr("That does not look like your ID. Please check it."))
        visit.identify(typed)
