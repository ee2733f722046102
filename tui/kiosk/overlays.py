"""The kiosk's own boxes over a visitor's screen."""

import asyncio
from collections.abc import Callable
from math import ceil
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from catalog.words import tr
from tui.kiosk.operator_files import LONGEST_PIN, Pin
from tui.kiosk.pages import code_box
from tui.screens.dialog import Dialog
from tui.widgets.parts import inked, words


class Overlay(Dialog[None]):
    """While one is up, the screen below it stays."""


def _seconds(left: float) -> str:
    return tr("{count} seconds", count=ceil(left)) if left > 1 else tr("1 second")


class IdleWarning(Overlay):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "carry on", key_display="any key")
    ]

    def __init__(self, parting: str) -> None:
        super().__init__(tr("Are you still there?"))
        self._parting = parting
        self._countdown = words("")

    def content(self) -> ComposeResult:
        yield self._countdown
        yield words(self._parting, "muted")

    def count_down(self, left: float) -> None:
        self._countdown.update(inked(tr("Starting over in {time}", time=_seconds(left)), "title"))

    def on_key(self, event: events.Key) -> None:
        self.close()
        event.stop()

    def on_click(self, event: events.Click) -> None:
        self.close()


class LinePrompt(Overlay):
    """One line to type."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "enter", "go on")]

    def __init__(
        self, heading: str, hint: str, entered: Callable[[str], None], secret: bool = False
    ) -> None:
        super().__init__(heading)
        self._hint, self._entered = hint, entered
        self._input = _Line(password=secret, max_length=LONGEST_PIN, select_on_focus=False)
        self._message = words("", id="message")

    def content(self) -> ComposeResult:
        yield words(self._hint)
        yield self._input
        yield self._message

    def say(self, message: str) -> None:
        self._message.update(inked(message, "bad"))

    def action_enter(self) -> None:
        if typed := self._input.value:
            if self._input.password:
                self._input.clear()
            self.say("")
            self._entered(typed)


class _Line(Input):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter is left to the dialog, which lists it among its keys."""
        return action != "submit"


class PinPrompt(LinePrompt):
    def __init__(self, pin: Pin, unlock: Callable[[], None]) -> None:
        hint = tr("Closing the kiosk takes the operator's PIN.")
        super().__init__(tr("Staff only"), hint, self._typed, secret=True)
        self._pin = pin
        self._unlock = unlock

    def _typed(self, typed: str) -> None:
        if self._pin.wait:
            self.say(tr("Too soon. Try again in {time}.", time=_seconds(self._pin.wait)))
        else:
            self.run_worker(self._try(typed))

    async def _try(self, typed: str) -> None:
        if await asyncio.to_thread(self._pin.opens_with, typed):
            self._unlock()
        else:
            self.say(tr("Wrong PIN. Try again in {time}.", time=_seconds(self._pin.wait)))


class Stopping(Overlay):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "stop", "stop"),
        Binding("escape,n", "close", "carry on"),
    ]

    def __init__(self, code: str, stop: Callable[[], None]) -> None:
        super().__init__(tr("Stop for now?"))
        self._code = code
        self._stop = stop

    def content(self) -> ComposeResult:
        yield words(
            tr("The pages that you have finished are saved. Note your code to go on later.")
        )
        yield code_box(self._code)

    def action_stop(self) -> None:
        self._stop()
