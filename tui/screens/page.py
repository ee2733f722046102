"""A whole screen drawn on one sheet, with one table of commands for its keys and clicks."""

from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from catalog.words import tr
from tui.widgets.bars import Command, command_for, key_bar
from tui.widgets.lines import Line, middle, paragraph, sized
from tui.widgets.sheet import Sheet

T = TypeVar("T")

_SMALLEST = (40, 12)


class Page(Screen[T]):
    def __init__(self) -> None:
        super().__init__()
        self.sheet = Sheet(self._draw)

    def commands(self) -> list[Command]:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        """Everything above the key bar."""
        raise NotImplementedError

    def key_lines(self, width: int) -> list[Line]:
        return key_bar(self.commands(), width)

    def press(self, key: str, at: float) -> bool:
        """Act on a key or click made at a given time, and say whether it means anything here."""
        if command := command_for(key, self.commands()):
            command.run()
            self.sheet.redraw()
        return command is not None

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_key(self, event: events.Key) -> None:
        if self.is_active and self.press(event.key, event.time):
            event.stop()
            event.prevent_default()

    def on_sheet_pressed(self, event: Sheet.Pressed) -> None:
        if self.is_active:
            self.press(event.key, event.at)

    def _draw(self, width: int, height: int) -> list[Line]:
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            plea = tr("Make the window larger: at least 40 by 12.")
            return middle(paragraph(plea, width), width, height)
        keys = self.key_lines(width)
        room = height - len(keys)
        return [*sized(self.draw(width, room), room), *keys]
