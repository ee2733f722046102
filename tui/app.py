"""The Textual app: themes, the stylesheet, and the way between home and a session."""

import asyncio
import codecs
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.worker import WorkerFailed

from catalog.errors import UserError
from catalog.words import tr
from engine.sessions.session import Session
from engine.workspace.sessions import next_turn
from engine.workspace.workspace import Workspace
from tui.screens.session.key_guard import GuardedApp
from tui.screens.session.screen import SessionScreen
from tui.widgets.inks import COLOURLESS, DARK, LIGHT


def _forgiving_decoder(encoding: str) -> partial[codecs.IncrementalDecoder]:
    return partial(codecs.getincrementaldecoder(encoding), errors="ignore")


class BaseApp(GuardedApp):
    """The look that Pickwise's screens need, with no screen of its own."""

    TITLE = "Pickwise"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+t", "switch_theme", priority=True),
    ]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (60, "-wide")]  # noqa: RUF012 (Textual's type)
    VERTICAL_BREAKPOINTS = [(0, "-short"), (18, "-tall")]  # noqa: RUF012

    def __init__(self) -> None:
        # Without the terminal's own colours, Textual answers NO_COLOR by painting in greys.
        own_colours = True if "NO_COLOR" in os.environ else None
        super().__init__(css_path=Path(__file__).with_name("pickwise.tcss"), ansi_color=own_colours)
        # Textual decodes keys strictly, with no setting for it, so a stray byte would end the app.
        vars(sys.modules[self.driver_class.__module__])["getincrementaldecoder"] = (
            _forgiving_decoder
        )
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        light = os.environ.get("PICKWISE_THEME", "").lower() == "light"
        self.theme = COLOURLESS if self.no_color else LIGHT.name if light else DARK.name

    def get_screen(self, screen: Any, screen_class: Any = None) -> Any:
        """With its breakpoints' classes. Textual adds them later, and styles it all again."""
        found = super().get_screen(screen, screen_class)
        across = found.HORIZONTAL_BREAKPOINTS or self.HORIZONTAL_BREAKPOINTS
        down = found.VERTICAL_BREAKPOINTS or self.VERTICAL_BREAKPOINTS
        for cells, points in zip(self.size, (across, down), strict=True):
            found.add_class(max(at for at in points if at[0] <= cells)[1], update=False)
        return found

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"quiet": "ansi_default", "line": "ansi_default"}

    def get_key_display(self, binding: Binding) -> str:
        if binding.key_display:
            return tr(binding.key_display)
        names = {"escape": tr("esc"), "enter": tr("enter"), "space": tr("space"), "tab": tr("tab")}
        return names.get(binding.key) or super().get_key_display(binding)

    def on_key(self, event: events.Key) -> None:
        """Caps lock makes no difference."""
        if event.key.isupper():
            self.simulate_key(event.key.lower())

    def action_switch_theme(self) -> None:
        if not self.no_color:
            self.theme = LIGHT.name if self.theme == DARK.name else DARK.name

    def _fatal_error(self) -> None:
        """Textual's own report prints every local variable, people's answers among them."""
        from rich.traceback import Traceback

        raised = self._exception
        error = raised.error if isinstance(raised, WorkerFailed) else raised
        assert error is not None
        self.panic(Traceback.from_exception(type(error), error, error.__traceback__))


class PickwiseApp(BaseApp):
    """Opens on a session if it is given one, and else at home."""

    def __init__(self, workspace: Workspace, session: Session | None = None) -> None:
        super().__init__()
        self.workspace = workspace
        self.session = session  # the latest one played

    def on_mount(self) -> None:
        if self.session:
            self.play(self.session)
        else:
            self._go_home()

    def play(self, session: Session) -> None:
        self.session = session
        self.push_screen(SessionScreen(session, self.workspace.bookmarks), self._go_home)

    def on_session_screen_next_turn(self, ended: SessionScreen.NextTurn) -> None:
        """Another person takes a turn on the same catalog and limits."""
        from tui.screens.home.profile import name_chooser

        screen = self.screen

        async def begin(name: str | None) -> None:
            if name is None or not isinstance(screen, SessionScreen):
                return
            try:
                turn = await asyncio.to_thread(
                    next_turn, self.workspace, ended.session, name or None
                )
            except UserError as error:
                screen.say(str(error))
            else:
                self.pop_screen()
                self.play(turn)

        self.push_screen(name_chooser(self.workspace.profiles, "Whose turn is it now?"), begin)

    def on_home_forgot(self, forgot: Any) -> None:
        """So that no parting words say how to resume it."""
        if self.session and self.session.header.id == forgot.session:
            self.session = None

    def _go_home(self, _: Session | None = None) -> None:
        from tui.screens.home.screen import Home

        if not any(isinstance(screen, Home) for screen in self.screen_stack):
            self.push_screen(Home(self.workspace, self.play, self.session))
