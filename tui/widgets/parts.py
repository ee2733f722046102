"""Textual's widgets in Pickwise's inks. No text given here is ever read as markup."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from textual.content import Content
from textual.widgets import Button, OptionList, Static

from catalog.words import tr
from tui.widgets.inks import STYLES, Ink

_NOTHING = Content()


def inked(text: str, ink: Ink = "text") -> Content:
    return Content.styled(text, STYLES[ink])


def words(text: str, ink: Ink = "text", id: str | None = None, classes: str = "") -> Static:
    return Static(inked(text, ink), markup=False, id=id, classes=classes)


def apart(left: Content, right: Content, width: int) -> Content:
    """One part at each end of a line. The left gives way."""
    if not right:
        return left.truncate(width, ellipsis=True)
    room = max(width - right.cell_length - 1, 0)
    return Content.assemble(left.truncate(room, ellipsis=True, pad=True), " ", right)


def key_button(key: str, label: str, action: str, primary: bool = False) -> Button:
    """A button that shows the key that does the same. `action` is one of its screen's."""
    text = Content.assemble(inked(f"\xa0{tr(key)}\xa0", "badge"), " ", inked(label, "strong"))
    button = Button(text, "primary" if primary else "default", action=f"screen.{action}")
    button.active_effect_duration = 0
    return button


class TopBar(Static):
    DEFAULT_CSS = "TopBar { dock: top; height: 1; padding-right: 1; background: $panel; }"

    def __init__(self, subject: str, state: Content = _NOTHING) -> None:
        super().__init__()
        self._subject, self._state = subject, state

    def show(self, subject: str, state: Content = _NOTHING) -> None:
        self._subject, self._state = subject, state
        self.refresh()

    def render(self) -> Content:
        left = inked(" Pickwise ", "badge") + inked(f" {self._subject}", "strong")
        return apart(left, self._state, self.size.width)


class Row(NamedTuple):
    text: Content
    run: Callable[[], object]
    aside: Content = _NOTHING  # at the right end
    below: str = ""


def setting(key: str, label: str, value: str, blank: str = "") -> Content:
    """A row's text: the key that changes a value, and the value or else what could be said."""
    said = inked(value, "strong") if value else inked(blank, "muted")
    return Content.assemble(inked(f"{key} ", "key"), label, said)


class Menu(OptionList, can_focus=False):
    """Rows to click on. Their keys are the screen's bindings, so it never takes the focus."""

    DEFAULT_CSS = "Menu { text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, id: str | None = None, airy: bool = False) -> None:
        """An `airy` menu leaves a line between its rows, if its height allows."""
        super().__init__(id=id, markup=False)
        self._airy = airy
        self._rows: list[Row] = []

    def show(self, rows: Iterable[Row], current: int | None = None) -> None:
        """The `current` row stays in view, and is the last to lose its lines `below`."""
        self._rows = list(rows)
        spare = self.size.height - len(self._rows)
        width = max(self.size.width - (1 if spare < 0 else 0), 4)  # less any scrollbar
        below = [
            inked(row.below, "muted").wrap(width - 2) if row.below else [] for row in self._rows
        ]
        if self._airy and not self.styles.is_auto_height and spare >= len(below) - 1:
            below[:-1] = [[_NOTHING] for _ in below[:-1]]
        elif current is not None and sum(map(len, below)) > spare:
            below = [
                lines if at == current and len(lines) <= spare else []
                for at, lines in enumerate(below)
            ]
        self.set_options(
            Content("\n  ").join([apart(row.text, row.aside, width), *lines])
            for row, lines in zip(self._rows, below, strict=True)
        )
        self.highlighted = current

    def on_resize(self) -> None:
        self.show(self._rows, self.highlighted)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if self.screen.is_active and event.option_index < len(self._rows):
            self.screen.call_later(self._rows[event.option_index].run)
