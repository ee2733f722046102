"""The widget that shows lines, and runs what a clicked part of one stands for."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from tui.widgets.inks import Ink, ink_style
from tui.widgets.lines import Click, Line, fitted

_HOVERED: dict[Ink, Ink] = {"frame": "bar", "muted": "text"}


class Sheet(Widget):
    """Redraws in place, with no layout pass, so the next cards cost a few milliseconds."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int, int], list[Line]], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._lines: list[Line] = []
        self._drawn_for: Size | None = None
        self._hovered: Click | None = None
        self._styles: dict[Ink, Style] = {}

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
        for text, ink, click in fitted(self._line(y), size.width):
            if click and click is self._hovered:
                ink = _HOVERED.get(ink, ink)
            segments.append(Segment(text, self._style(ink)))
        return Strip(segments, size.width).simplify()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(self._click_at(event))

    def on_leave(self) -> None:
        self._hover(None)

    def on_click(self, event: events.Click) -> None:
        if event.button <= 1 and (click := self._click_at(event)):
            click()

    def _line(self, y: int) -> Line:
        return self._lines[y] if 0 <= y < len(self._lines) else []

    def _style(self, ink: Ink) -> Style:
        if ink not in self._styles:
            self._styles[ink] = self.rich_style + ink_style(ink, self.app.theme)
        return self._styles[ink]

    def _hover(self, click: Click | None) -> None:
        if click is not self._hovered:
            self._hovered = click
            self.refresh()

    def _click_at(self, event: events.MouseEvent) -> Click | None:
        x, y = event.get_content_offset_capture(self)
        for span in self._line(y):
            x -= cell_len(span.text)
            if x < 0:
                return span.click
        return None
