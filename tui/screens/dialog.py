"""A box over the screen, with a title and a bar of keys."""

from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from catalog.words import tr
from tui.widgets.key_bar import KeyBar
from tui.widgets.parts import key_button, words

T = TypeVar("T")


class _DialogBox(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "scroll_down", "scroll", key_display="↑↓")
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "scroll_down" or self.max_scroll_y > 0

    def watch_show_vertical_scrollbar(self) -> None:
        self.refresh_bindings()


class Dialog(ModalScreen[T | None]):
    """Dismisses itself with None when it is closed. What does not fit scrolls."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "back")]
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 70%;

        #box {
            width: 100%;
            max-width: 110;
            height: auto;
            max-height: 100%;
            margin: 0 2;
            background: $surface;
            border: round $primary;
            border-title-style: bold;
        }
        &.-narrow #box { margin: 0; }
        #content { height: auto; padding: 0 1 1 1; }
        &.-short #content { padding: 0 1; }
    }
    """

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.box = _DialogBox(id="box")
        self.box.border_title = Content(heading)

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            with Widget(id="content"):
                for part in self.content():
                    if part.can_focus:
                        self.box.can_focus = False  # it takes the focus only to be scrolled
                    yield part
            yield KeyBar()

    def close(self, result: T | None = None) -> None:
        if self.is_active:
            self.dismiss(result)

    def action_close(self, result: T | None = None) -> None:
        self.close(result)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and not self.box.region.contains_point(event.screen_offset):
            self.close()


class Reader(Dialog[None]):
    """Something to read, and nothing to decide."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q", "close", "close")]

    def __init__(self, heading: str, *parts: Widget) -> None:
        super().__init__(heading)
        self._parts = parts

    def content(self) -> ComposeResult:
        yield from self._parts


class Confirm(Dialog[bool]):
    """Only y says yes, so that no stray enter does."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "close(True)", "yes"),
        Binding("n,escape", "close", "no"),
    ]
    DEFAULT_CSS = """
    Confirm #box { max-width: 64; }
    Confirm HorizontalGroup { align-horizontal: center; margin-top: 1; }
    Confirm Button { margin: 0 1; }
    """

    def __init__(self, heading: str, question: str, yes: str) -> None:
        super().__init__(heading)
        self._question, self._yes = question, yes

    def content(self) -> ComposeResult:
        yield words(self._question)
        buttons = key_button("y", self._yes, "close(True)"), key_button("n", tr("No"), "close")
        for button in buttons:
            button.can_focus = False
        yield HorizontalGroup(*buttons)
