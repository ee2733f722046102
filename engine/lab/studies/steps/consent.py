"""Asking for consent. Nothing is stored before it is given."""

from typing import TYPE_CHECKING

from catalog.errors import UserError
from engine.lab.studies.pages import Notice, Reply
from engine.lab.studies.questionnaires import Words
from engine.lab.studies.steps.step import Step

if TYPE_CHECKING:
    from engine.lab.studies.visit import Visit


class Consent(Step, frozen=True, kw_only=True, tag="consent"):
    button: Words = "I agree"
    decline: Words = "No, thank you"

    def page(self, visit: "Visit", shown: None) -> Notice:
        return Notice(self.title, self.text, self.button, decline=self.decline)

    def answer(self, visit: "Visit", shown: None, reply: Reply) -> bool:
        if not isinstance(reply, bool):
            raise UserError("Consent needs a yes or a no.")
        return reply
