"""Giving preferences: the usual cards, with only what this step allows and no hint of the arm."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from catalog.words import tr
from engine.lab.studies.pages import Cards
from engine.lab.studies.session import StudySession
from tui.kiosk.app import KioskApp
from tui.kiosk.pages import Heading, key_label
from tui.kiosk.visitor import VisitorScreen
from tui.screens.session.rules import Rules
from tui.widgets.lines import wrap


class CardsPage(VisitorScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "read_all", "read all"),
        Binding("f", "done", "next", tooltip="Go on to the next step"),
        Binding("escape", "stop", "stop"),
    ]
    session: StudySession

    def __init__(
        self,
        app: KioskApp,
        heading: Heading,
        page: Cards,
        session: StudySession,
        submit: Callable[[None], None],
    ) -> None:
        rules = Rules(
            quit=False, escape="", switch=False, ranking=False, extras=False, actions=page.actions
        )
        super().__init__(app, session, rules, lambda: submit(None))
        self._heading = heading
        self._page = page
        self.set_caption(self._instruction)

    def on_mount(self) -> None:  # type: ignore[override]
        self.call_later(self.on_session_screen_answered)  # a resumed step may be over already

    def on_session_screen_answered(self) -> None:
        self.set_caption(self._instruction)
        if self.session.full or self.session.display.done:
            self.leave()

    def heading(self) -> str:
        """Not the catalog's title: a file's name may give the arm away."""
        return self._heading.subject

    def key_labels(self) -> dict[str, str]:
        return {"done": key_label(self._page.button)}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "read_all":
            width = self.app.size.width
            return len(wrap(self._instruction, width - 2)) > self.caption_rows(width)
        return super().check_action(action, parameters)

    def action_done(self) -> None:
        self.leave()

    def action_stop(self) -> None:
        self._heading.stop()

    def action_read_all(self) -> None:
        self.app.push_screen(self._heading.in_full())

    @property
    def _instruction(self) -> str:
        title, missing = self._heading.title, self.session.missing
        due = tr("{count} more to go.", count=missing) if missing else ""
        stop = "." if title[-1:].isalnum() else ""
        return " ".join(f"{due} {title}{stop} {self._heading.text}".split())
