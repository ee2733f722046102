"""What a participant can be shown. Every kind of step presents itself as one of these four."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from catalog.errors import UserError
from catalog.text import plain
from catalog.words import tr
from engine.sessions.answers import Action

LONGEST_TEXT = 2000
# An option's number, counted from 1; the numbers of several; or what was typed.
Entry = int | list[int] | str
Reply = bool | str | Mapping[str, Entry] | None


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
    options: tuple[str, ...] = ()  # none: the answer is typed
    optional: bool = False
    multiple: bool = False
    passing: tuple[int, ...] = ()  # what a check or screening wants; for pilots, and never shown

    def takes(self, entry: Entry) -> bool:
        if not self.options:
            return isinstance(entry, str)
        numbers = entry if isinstance(entry, list) else [entry]
        listed = all(type(n) is int and 1 <= n <= len(self.options) for n in numbers)
        return listed and isinstance(entry, list) == self.multiple


@dataclass(frozen=True)
class Form(_Page):
    """The reply maps each question's key to its entry."""

    questions: tuple[Question, ...]

    def checked(self, reply: Reply) -> dict[str, Any]:
        """The entries in the form's order, without those left blank."""
        given = reply if isinstance(reply, Mapping) else {}
        entries = {}
        for number, question in enumerate(self.questions, 1):
            entry = given.get(question.key)
            if isinstance(entry, str):
                entry = plain(entry).strip()
                if len(entry) > LONGEST_TEXT:
                    raise UserError(
                        tr("Please write at most {count} characters.", count=LONGEST_TEXT)
                    )
            if entry and question.takes(entry):
                entries[question.key] = entry
            elif entry or not question.optional:
                raise UserError(tr("Question {number} needs an answer.", number=number))
        return entries


@dataclass(frozen=True)
class RankedList(_Page):
    """Item ids, best first. With `choose`, the reply is one of them; else there is none."""

    items: tuple[str, ...]
    choose: bool


@dataclass(frozen=True)
class Cards(_Page):
    """The participant answers in `Visit.session`. Submit, with no reply, when they are done."""

    actions: frozenset[Action]  # what the session takes here; it refuses the rest
    at_least: int
    at_most: int | None


Page = Notice | Form | RankedList | Cards
