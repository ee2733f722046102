"""Whole screens of words and buttons: the welcome, the frame of a study's pages, and notices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Button, Static

from catalog.words import tr
from tui.screens.dialog import Reader
from tui.widgets.key_bar import KeyBar
from tui.widgets.logo import LOGO
from tui.widgets.parts import TopBar, inked, key_button, words

_ALSO_BEGIN = ("enter", "tab", "backspace", "left", "right", "up", "down")
_PROGRESS_WIDTH = 12
_LONGEST_LABEL = 24


def begins(key: events.Key) -> bool:
    """Any ordinary key. Some terminals report ctrl by itself, on its way to ctrl+q."""
    return key.is_printable or key.key in _ALSO_BEGIN


def logo() -> Static:
    return words("\n".join(LOGO), "accent", id="logo")


def key_label(button: str) -> str:
    """A study's own wording, cut to fit the key bar."""
    return Content(button).truncate(_LONGEST_LABEL, ellipsis=True).plain


def code_box(code: str) -> HorizontalGroup:
    return HorizontalGroup(words(" ".join(code), "title"), id="code")


class Welcome(Screen[None]):
    """Any key or click begins a visit, but for the one that resumes."""

    AUTO_FOCUS = ""

    def __init__(
        self,
        title: str,
        text: str,
        begin: Callable[[], None],
        resume: Callable[[], None] | None = None,
        inviting: bool = True,
    ) -> None:
        super().__init__()
        self._title, self._text = title, text
        self._begin, self._resume = begin, resume
        self._inviting = inviting

    def compose(self) -> ComposeResult:
        with VerticalGroup():
            yield logo()
            yield words(self._title, "strong")
            yield words(self._text, "muted")
            with HorizontalGroup(id="buttons"):
                if self._inviting:
                    key = "enter" if self._resume else "any key"
                    yield key_button(key, tr("Begin"), "begin", primary=True)
                if self._resume:
                    yield key_button("r", tr("I have a code"), "resume")

    def on_key(self, event: events.Key) -> None:
        if self._resume and event.key.lower() == "r":
            self.action_resume()
        elif begins(event):
            self.action_begin()
        event.stop()

    def on_click(self) -> None:
        self.action_begin()

    def action_begin(self) -> None:
        if self.is_active:
            self._begin()

    def action_resume(self) -> None:
        if self._resume and self.is_active:
            self._resume()


@dataclass(frozen=True)
class Heading:
    subject: str  # for the top bar
    title: str
    text: str
    stop: Callable[[], None]
    progress: tuple[int, int] | None = None  # steps done, of how many

    def in_full(self) -> Reader:
        return Reader(self.title, words(self.text))


class FramedPage(Screen[None]):
    """A bar, a title, a body, a line for trouble, and the keys."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "stop", "stop")]
    GUARDED: Sequence[str] = ("enter", "space", *"123456789")

    def __init__(self, heading: Heading, labels: Mapping[str, str]) -> None:
        """`labels` are the study's own words for some of the page's actions."""
        super().__init__()
        self.heading = heading
        self._labels = {action: key_label(label) for action, label in labels.items()}
        self._message = words("", id="message")

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield TopBar(self.heading.subject, self._progress())
        with Vertical(id="page"):
            yield words(self.heading.title, "title", id="title")
            yield from self.body()
            yield self._message
        yield KeyBar(self._labels)

    def say(self, message: str) -> None:
        if message or self._message.content:
            self._message.update(inked(message, "bad"))

    def on_key(self, event: events.Key) -> None:
        self.say("")

    def action_stop(self) -> None:
        if self.is_active:
            self.heading.stop()

    def action_read_all(self) -> None:
        self.app.push_screen(self.heading.in_full())

    def _progress(self) -> Content:
        if self.heading.progress is None:
            return Content()
        done, steps = self.heading.progress
        count = inked(tr("Step {step} of {steps}", step=done + 1, steps=steps), "muted")
        filled = _PROGRESS_WIDTH * done // steps
        bar = inked("━" * filled, "bar") + inked("─" * (_PROGRESS_WIDTH - filled) + " ", "frame")
        return bar + count if self.app.size.width >= 76 else count


class Brief(Static):
    """A page's text in a few lines, with a way to the rest."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text
        self.display = bool(text)

    def on_resize(self) -> None:
        width = max(self.size.width, 1)
        lines = [cut for line in Content(self._text).split() for cut in line.wrap(width)]
        most = max(min(self.app.size.height // 7, 6), 2)
        if len(lines) > most:
            lines[most - 1 :] = [Content.assemble("… ", inked("i", "key"), " ", tr("read all"))]
        self.update(Content("\n").join(lines))

    async def on_click(self) -> None:
        await self.run_action("screen.read_all")


class Way(NamedTuple):
    label: str
    take: Callable[[], None]


class NoticePage(FramedPage):
    """One way on takes enter. Of a yes and a no, neither is chosen until the visitor does."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go_on", "next"),
        Binding("y", "agree", "yes"),
        Binding("n", "decline", "no"),
        Binding("enter,space", "insist", show=False),
        Binding("left", "mark(0)", show=False),
        Binding("right", "mark(1)", show=False),
        Binding("down", "scroll('down')", "scroll", key_display="↑↓"),
        Binding("up", "scroll('up')", show=False),
        Binding("pagedown", "scroll('page_down')", show=False),
        Binding("pageup", "scroll('page_up')", show=False),
        Binding("end", "scroll('end')", show=False),
        Binding("home", "scroll('home')", show=False),
    ]

    def __init__(
        self, heading: Heading, way: Way, other: Way | None = None, code: str = ""
    ) -> None:
        labels = {"go_on": way.label, "agree": way.label, "decline": (other or way).label}
        super().__init__(heading, labels)
        self._way, self._other, self._code = way, other, code
        self._scroller = VerticalScroll(words(heading.text), id="text", can_focus=False)

    def body(self) -> ComposeResult:
        yield self._scroller
        if self._code:
            yield code_box(self._code)
        with HorizontalGroup(id="buttons"):
            if self._other:
                yield key_button("y", self._way.label, "agree")
                yield key_button("n", self._other.label, "decline")
            else:
                yield key_button("enter", self._way.label, "go_on", primary=True)

    def on_mount(self) -> None:
        self.watch(self._scroller, "show_vertical_scrollbar", self.refresh_bindings, init=False)

    def on_resize(self) -> None:
        """The text takes the room that it needs, and scrolls if the buttons leave it less."""
        width = max(min(self.size.width - 4, 76), 1)
        lines = Content(self.heading.text).split(allow_blank=True)
        self._scroller.styles.max_height = sum(len(line.wrap(width)) or 1 for line in lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("agree", "decline", "insist", "mark"):
            return self._other is not None
        if action == "scroll":
            return self._scroller.max_scroll_y > 0
        return action != "go_on" or self._other is None

    def action_go_on(self) -> None:
        if self.is_active:
            self._way.take()

    action_agree = action_go_on

    def action_decline(self) -> None:
        if self._other and self.is_active:
            self._other.take()

    def action_insist(self) -> None:
        if isinstance(self.focused, Button):
            self.focused.press()
        else:
            self.say(tr("Please press y or n."))

    def action_mark(self, at: int) -> None:
        self.set_focus(self.query(Button)[at])

    def action_scroll(self, how: str) -> None:
        getattr(self._scroller, f"scroll_{how}")(animate=False)


def trouble(message: str, retry: Callable[[], None], leave: Callable[[], None]) -> NoticePage:
    heading = Heading("", tr("Sorry, we can't go on"), message, leave)
    return NoticePage(heading, Way(tr("Try again"), retry))
