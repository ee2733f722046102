"""A participant's session, held to what the present step of the study allows."""

import time

from catalog.errors import UserError
from catalog.words import tr
from engine.lab.studies.pages import Cards
from engine.sessions.answers import Accept, AnyAnswer, Focus, Skip, Undo
from engine.sessions.log import Answer, Display, Step
from engine.sessions.session import Session


class StudySession(Session):
    """Takes answers only while a preferences step is open, and never undoes past its start."""

    _page: Cards | None = None
    _first = 0

    def open(self, page: Cards, first: int) -> None:
        """Take answers, from step number `first` on. The response clock starts now."""
        self._page, self._first = page, first
        self._shown_at = time.monotonic()

    def close(self) -> None:
        self._page = None

    def turn_to(self, focus: Focus) -> None:
        if self.standing[-1].answer != focus:
            super().answer(focus, seconds=0)

    @property
    def preferences(self) -> list[Step]:
        """Those given in this step and not undone."""
        here = (step for step in self.standing if step.number >= self._first)
        return [step for step in here if not isinstance(step.answer, Skip | Undo | Accept)]

    @property
    def missing(self) -> int:
        """How many more preferences are due before the participant may go on."""
        if self._page is None or self.display.done:
            return 0
        return max(self._page.at_least - len(self.preferences), 0)

    @property
    def full(self) -> bool:
        """Whether this step has all the preferences that it takes."""
        return self._page is not None and len(self.preferences) == self._page.at_most

    @property
    def can_undo(self) -> bool:
        return self.standing[-1].number >= self._first and super().can_undo

    def require_enough(self) -> None:
        if self.missing:
            raise UserError(tr("Please give {count} more before going on.", count=self.missing))

    def answer(self, answer: Answer | AnyAnswer, seconds: float | None = None) -> Display:
        if self._page is None or answer.action not in self._page.actions:
            raise UserError(tr("That is not part of this step of the study."))
        if self.full and not isinstance(answer, Undo | Accept):
            raise UserError(tr("That is all for this step. Please go on."))
        if isinstance(answer, Accept):
            self.require_enough()
        return super().answer(answer, seconds)
