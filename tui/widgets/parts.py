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

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, markup=False)
        self._rows: list[Row] = []

    def show(self, rows: Iterable[Row], current: int | None = None) -> None:
        """The `current` row is scrolled into view."""
        self._rows = list(rows)
        self.set_options(map(self._prompt, self._rows))
        self.highlighted = current

    def on_resize(self) -> None:
        self.show(self._rows, self.highlighted)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if self.screen.is_active and event.option_index < len(self._rows):
            self._rows[event.option_index].run()

    def _prompt(self, row: Row) -> Content:
        width = max(self.size.width - 1, 4)  # a scrollbar may take a column
        below = inked(row.below, "muted").wrap(width - 2) if row.below else []
        return Content("\n  ").join([apart(row.text, row.aside, width), *below])
