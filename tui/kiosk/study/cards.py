"""Giving preferences: the usual cards, with only what this step allows and no hint of the arm."""

from collections.abc import Callable

from catalog.words import tr
from engine.lab.studies.pages import Cards
from engine.lab.studies.session import StudySession
from tui.kiosk.app import KioskApp
from tui.kiosk.pages import Heading, key_label
from tui.kiosk.visitor import VisitorScreen
from tui.screens.session.screen import Rules
from tui.widgets.bars import Command
from tui.widgets.lines import Line, wrap


class CardsPage(VisitorScreen):
    session: StudySession

    def __init__(
        self,
        app: KioskApp,
        heading: Heading,
        page: Cards,
        session: StudySession,
        submit: Callable[[None], None],
    ) -> None:
        rules = Rules(quit=False, escape="", switch=False, ranking=False, actions=page.actions)
        super().__init__(app, session, rules, lambda: submit(None))
        self._heading = heading
        self._page = page
        self._drawn: list[Line] = []
        self.set_caption(self._instruction)

    def on_mount(self) -> None:  # type: ignore[override]
        self.call_later(self.on_session_screen_answered)  # a resumed step may be over already

    def on_session_screen_answered(self) -> None:
        self.set_caption(self._instruction)
        if self._is_over:
            self.leave()

    def heading(self) -> str:
        """Not the catalog's title: a file's name may give the arm away."""
        return self._heading.subject

    def usual_commands(self) -> list[Command]:
        heading, width = self._heading, self.size.width
        reading = Command("i", lambda: self.app.push_screen(heading.in_full()), "read all")
        cut_short = len(wrap(self._instruction, width - 2)) > self.caption_rows(width)
        done = Command("f", self.leave, key_label(self._page.button), "Go on to the next step")
        return [
            *super().usual_commands(),
            *[reading] * cut_short,
            done,
            Command("escape", heading.stop, "stop"),
        ]

    def draw(self, width: int, height: int) -> list[Line]:
        """The last round stays up while the step is saved: a result would show a ranking."""
        if not (self._is_over and self._kiosk_app.busy and self._drawn):
            self._drawn = super().draw(width, height)
        return self._drawn

    @property
    def _is_over(self) -> bool:
        return self.session.full or self.session.display.done

    @property
    def _instruction(self) -> str:
        title, missing = self._heading.title, self.session.missing
        due = tr("{count} more to go.", count=missing) if missing else ""
        stop = "." if title[-1:].isalnum() else ""
        return " ".join(f"{due} {title}{stop} {self._heading.text}".split())
