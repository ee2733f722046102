"""The widget that shows lines, and turns a click on one into the key that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui.widgets.inks import Ink, ink_style
from tui.widgets.lines import Click, Line, fitted

_HOVERED: dict[Ink, Ink] = {"frame": "bar", "muted": "text"}


class Sheet(Widget):
    """Redraws in place, with no layout pass, so the next cards cost a few milliseconds."""

    ALLOW_SELECT = False

    @dataclass
    class Pressed(Message):
        key: str
        at: float
        doubled: bool  # the second click of a double click

    def __init__(self, draw: Callable[[int, int], list[Line]], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._lines: list[Line] = []
        self._drawn_for: Size | None = None
        self._hovered: Click | str = ""
        self._styles: dict[tuple[Ink, bool], Style] = {}

    def redraw(self, layout: bool = False) -> None:
        self._drawn_for = None
        self.refresh(layout=layout)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._draw(width, viewport.height))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles = {}

    def render_line(self, y: int) -> Strip:
        size = self.size
        if self._drawn_for != size:
            self._lines, self._drawn_for = self._draw(*size), size
        segments = []
        for text, ink, key, raised, click in fitted(self._line(y), size.width):
            if self._hovered and self._hovered == (click or key):
                ink = _HOVERED.get(ink, ink)
            segments.append(Segment(text, self._style(ink, raised)))
        return Strip(segments, size.width).simplify()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(self._key_at(event))

    def on_leave(self) -> None:
        self._hover("")

    def on_click(self, event: events.Click) -> None:
        if event.button <= 1 and (key := self._key_at(event)):
            if callable(key):
                key()
            else:
                self.post_message(self.Pressed(key, event.time, event.chain == 2))

    def _line(self, y: int) -> Line:
        return self._lines[y] if 0 <= y < len(self._lines) else []

    def _style(self, ink: Ink, raised: bool) -> Style:
        if (ink, raised) not in self._styles:
            self._styles[ink, raised] = self.rich_style + ink_style(ink, self.app.theme, raised)
        return self._styles[ink, raised]

    def _hover(self, key: Click | str) -> None:
        if key != self._hovered:
            self._hovered = key
            self.refresh()

    def _key_at(self, event: events.MouseEvent) -> Click | str:
        x, y = event.get_content_offset_capture(self)
        for span in self._line(y):
            x -= cell_len(span.text)
            if x < 0:
                return span.click or span.key
        return ""
