"""What a participant can be shown. Every kind of step presents itself as one of these four."""

from collections.abc import Mapping
from dataclasses import dataclass

from catalog.errors import UserError
from engine.sessions.log import Action

Reply = bool | str | Mapping[str, int] | None


@dataclass(frozen=True)
class _Page:
    title: str
    text: str
    button: str  # the label of the way on


@dataclass(frozen=True)
class Notice(_Page):
    """Text to read. With a `decline` label, the reply is True or False; else there is none."""

    decline: str = ""
    code: str = ""  # the participant's code, to be shown large


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    options: tuple[str, ...]
    optional: bool = False


@dataclass(frozen=True)
class Form(_Page):
    """The reply maps each question's key to the number of an option, counted from 1."""

    questions: tuple[Question, ...]

    def checked(self, reply: Reply) -> dict[str, int]:
        given = reply if isinstance(reply, Mapping) else {}
        for number, question in enumerate(self.questions, 1):
            value = given.get(question.key)
            if value is None and question.optional:
                continue
            if type(value) is not int or not 1 <= value <= len(question.options):
                raise UserError(f"Question {number} needs an answer. Choose one of its options.")
        return {q.key: given[q.key] for q in self.questions if given.get(q.key) is not None}


@dataclass(frozen=True)
class Listing(_Page):
    """Item ids, best first. With `choose`, the reply is one of them; else there is none."""

    items: tuple[str, ...]
    choose: bool


@dataclass(frozen=True)
class Dialog(_Page):
    """The participant answers in `Visit.session`. Submit, with no reply, when they are done."""

    actions: frozenset[Action]  # what the session takes here; it refuses the rest
    at_least: int
    at_most: int | None


Page = Notice | Form | Listing | Dialog
