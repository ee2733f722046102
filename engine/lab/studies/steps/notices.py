"""Text to read: the request for consent, the participant's code, and any other message."""

from catalog.errors import UserError
from catalog.words import tr
from engine.lab.studies.pages import Notice, Reply
from engine.lab.studies.questionnaires import Words
from engine.lab.studies.steps.step import StudyStep, Visitor


class Consent(StudyStep, frozen=True, kw_only=True, tag="consent"):
    button: Words = "I agree"
    decline: Words = "No, thank you"

    def page(self, visit: Visitor, shown: None) -> Notice:
        return Notice(self.title, self.text, tr(self.button), decline=tr(self.decline))

    def answer(self, visit: Visitor, shown: None, reply: Reply) -> bool:
        if not isinstance(reply, bool):
            raise UserError("Consent needs a yes or a no.")
        return reply


class Message(StudyStep, frozen=True, tag="message"):
    def page(self, visit: Visitor, shown: None) -> Notice:
        return Notice(self.title, self.text, tr(self.button))


class Code(StudyStep, frozen=True, tag="code"):
    def page(self, visit: Visitor, shown: None) -> Notice:
        return Notice(self.title, self.text, tr(self.button), code=visit.code or "")
