"""Text to read, with or without the participant's code."""

from typing import TYPE_CHECKING

from engine.lab.studies.pages import Notice
from engine.lab.studies.steps.step import Step

if TYPE_CHECKING:
    from engine.lab.studies.visit import Visit


class Message(Step, frozen=True, tag="message"):
    def page(self, visit: "Visit", shown: None) -> Notice:
        return Notice(self.title, self.text, self.button)


class Code(Step, frozen=True, tag="code"):
    def page(self, visit: "Visit", shown: None) -> Notice:
        return Notice(self.title, self.text, self.button, code=visit.code or "")
