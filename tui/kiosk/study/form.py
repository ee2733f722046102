"""A questionnaire: all its questions in a list, and the present one in full below."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from typing import ClassVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.style import Style
from textual.widgets import Button, Static, TextArea

from catalog.words import tr
from engine.lab.studies.pages import Entry, Form, Question
from tui.kiosk.pages import Brief, FramedPage, Heading
from tui.widgets.inks import Ink
from tui.widgets.parts import apart, inked, words

_DIGITS = "123456789"
_WIDEST = 110
_AROUND_THE_BOX = 6  # lines of the page that a question can't have
_WRITING_LINES = 5


class _QuestionLine(Static):
    """A question's line in the list. A click goes to it, or on one of its dots answers it."""

    def __init__(self, draw: Callable[[int], Content], clicked: Callable[[int], None]) -> None:
        super().__init__()
        self._draw, self._clicked = draw, clicked

    def render(self) -> Content:
        return self._draw(self.size.width)

    def on_click(self, event: events.Click) -> None:
        self._clicked(event.style.meta.get("option", 0))


class _Writing(TextArea):
    """One paragraph: enter and the vertical arrows are left to the page."""

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.prevent_default()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("cursor_up", "cursor_down")


class FormPage(FramedPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(digit, f"choose({digit})", show=False) for digit in _DIGITS),
        *(Binding(f"hint{n}", f"hint({n})", "answer", key_display=f"1-{n}") for n in _DIGITS),
        Binding("left", "slide(-1)", show=False),
        Binding("right", "slide(1)", show=False),
        Binding("space", "tick", "tick"),
        Binding("down", "move(1)", "move", key_display="↑↓"),
        Binding("tab", "move(1)", show=False),
        Binding("up,shift+tab", "move(-1)", show=False),
        Binding("pagedown", "move(5)", show=False),
        Binding("pageup", "move(-5)", show=False),
        Binding("end", "move(200)", show=False),
        Binding("home", "move(-200)", show=False),
        Binding("delete,backspace", "clear", "clear", key_display="del"),
        Binding("enter", "finish", "next"),
        Binding("enter", "next", "next"),
        Binding("i", "read_all", show=False),
    ]

    def __init__(
        self, heading: Heading, form: Form, submit: Callable[[Mapping[str, Entry]], None]
    ) -> None:
        super().__init__(heading, {"finish": form.button})
        self._form = form
        self._submit = submit
        self._given: dict[str, Entry] = {}
        self._at = 0
        self._cursor = 0  # the option that space ticks, counted from 1
        self._rows = [
            _QuestionLine(partial(self._row, at), partial(self._click_on, at))
            for at in range(len(form.questions))
        ]
        self._overview = VerticalScroll(*self._rows, id="overview", can_focus=False)
        self._box = VerticalScroll(id="question", can_focus=False)
        self._asking = words("", id="asking")
        most = max(len(question.options) for question in form.questions)
        self._buttons = [_button(f"choose({number})") for number in range(1, most + 1)]
        self._options = Grid(*self._buttons, id="options")
        self._writing = _Writing(highlight_cursor_line=False)
        self._due_count, self._onward = words("", id="due"), _button("finish")

    def body(self) -> ComposeResult:
        yield Brief(self.heading.text)
        if len(self._form.questions) > 1:
            yield self._overview
        with self._box:
            yield self._asking
            yield self._options
            if not all(question.options for question in self._form.questions):
                yield self._writing
        yield HorizontalGroup(self._due_count, self._onward, id="foot")

    def on_mount(self) -> None:
        self._turn_to(0)

    def on_resize(self) -> None:
        # Every question gets the same room, so that nothing moves under the mouse.
        tallest = max(map(self._height_of, self._form.questions))
        self._box.styles.height = max(min(tallest, self.size.height - _AROUND_THE_BOX), 3)
        self._overview.styles.max_height = len(self._form.questions)
        self._show()

    def on_text_area_changed(self) -> None:
        self._keep_text()
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        question = self._question
        return {
            "hint": parameters == (min(len(question.options), len(_DIGITS)),),
            "slide": bool(question.options),
            "tick": question.multiple,
            "move": len(self._form.questions) > 1,
            "clear": question.optional and bool(question.options),
            "finish": self._is_ready,
        }.get(action, True)

    def action_choose(self, option: int) -> None:
        question = self._question
        if option > len(question.options):
            return
        if question.multiple:
            self._given[question.key] = sorted({*self._chosen(question)} ^ {option})
            self._cursor = option
            self._show()
        else:
            self._given[question.key] = option
            self.action_move(1)

    def action_slide(self, by: int) -> None:
        question, count = self._question, len(self._question.options)
        start = self._cursor or (0 if by > 0 else count + 1)
        self._cursor = min(max(start + by, 1), count)
        if not question.multiple:
            self._given[question.key] = self._cursor
        self._show()
        self._buttons[self._cursor - 1].scroll_visible(animate=False)

    def action_tick(self) -> None:
        self.action_choose(self._cursor or 1)

    def action_clear(self) -> None:
        self._given.pop(self._question.key, None)
        self._turn_to(self._at)

    def action_move(self, by: int) -> None:
        self._keep_text()
        self._turn_to(min(max(self._at + by, 0), len(self._form.questions) - 1))

    def action_next(self) -> None:
        self._keep_text()
        if self._at in self._due or self._at == len(self._form.questions) - 1:
            self.action_finish()
        else:
            self.action_move(1)

    def action_finish(self) -> None:
        self._keep_text()
        if due := self._due:
            self._turn_to(self._at if self._at in due else due[0])
            self.say(tr("Please answer question {number}.", number=self._at + 1))
        elif self.is_active:
            self._submit(dict(self._given))

    @property
    def _question(self) -> Question:
        return self._form.questions[self._at]

    @property
    def _due(self) -> list[int]:
        questions = enumerate(self._form.questions)
        return [at for at, q in questions if not (q.optional or self._given.get(q.key))]

    @property
    def _is_ready(self) -> bool:
        """Whether enter leaves the page."""
        questions = self._form.questions
        answered = all(self._given.get(question.key) for question in questions)
        return answered or (not self._due and self._at == len(questions) - 1)

    @property
    def _room(self) -> int:
        """Columns inside the box, with one to spare for a scrollbar."""
        return max(min(self.app.size.width - 4, _WIDEST) - 5, 1)

    def _chosen(self, question: Question) -> list[int]:
        entry = self._given.get(question.key, [])
        return [entry] if isinstance(entry, int) else entry if isinstance(entry, list) else []

    def _click_on(self, at: int, option: int) -> None:
        self.action_move(at - self._at)
        if option:
            self.action_choose(option)

    def _keep_text(self) -> None:
        if not self._question.options:
            self._given[self._question.key] = self._writing.text.strip()

    def _turn_to(self, at: int) -> None:
        self._rows[self._at].remove_class("-here").refresh()
        self._at = at
        self._rows[at].add_class("-here").scroll_visible(animate=False)
        question = self._question
        self._cursor = 0 if question.multiple else sum(self._chosen(question))
        self._writing.display = typing = not question.options
        self.GUARDED = ("enter",) if typing else FramedPage.GUARDED
        if typing:
            self._writing.load_text(str(self._given.get(question.key, "")))
            self._writing.move_cursor(self._writing.document.end)
        self.set_focus(self._writing if typing else None, scroll_visible=False)
        self._box.scroll_home(animate=False)
        self._show()

    def _show(self) -> None:
        question, count = self._question, len(self._form.questions)
        self._rows[self._at].refresh()
        place = tr("{number} of {count}", number=self._at + 1, count=count)
        self._box.border_title = inked(place if count > 1 else "", "strong")
        self._box.border_subtitle = inked(_hint(question), "muted")
        self._asking.update(inked(question.text, "strong"))
        columns, is_scale = _columns(question, self._room)
        self._options.styles.grid_size_columns = columns
        self._options.set_class(is_scale, "-scale")
        for number, button in enumerate(self._buttons, 1):
            button.display = number <= len(question.options)
            if button.display:
                _relabel(button, self._label(number, is_scale))
        due = len(self._due)
        self._due_count.update(inked(tr("{count} to go", count=due) if due else "", "muted"))
        key = inked(f" {tr('enter')} ", "badge") if self._is_ready else ""
        _relabel(self._onward, Content.assemble(key, inked(f" {self._form.button} →", "title")))
        self._onward.display = not due
        self.refresh_bindings()

    def _label(self, number: int, is_scale: bool) -> Content:
        question = self._question
        chosen = number in self._chosen(question)
        lit = number == self._cursor
        key = inked(f"\xa0{number}\xa0", "badge" if lit else "key")
        mark = ("[x] " if chosen else "[ ] ") if question.multiple else ""
        text = inked(mark + question.options[number - 1], "title" if chosen else "text")
        return Content("\n" if is_scale else " ").join([key, text])

    def _row(self, at: int, width: int) -> Content:
        question, here = self._form.questions[at], at == self._at
        entry, chosen = self._given.get(question.key), self._chosen(question)
        ink: Ink = "strong" if here else "muted" if entry else "text"
        text = Content.assemble(
            inked("▶" if here else " ", "title"),
            inked(f"{at + 1:>2} ", "muted"),
            inked(question.text, ink),
        )
        aside = inked("✓" if entry else "…", "title" if entry else "muted")
        if 0 < len(question.options) <= len(_DIGITS):
            aside = Content().join(
                (inked(" ●", "title") if n in chosen else inked(" ○", "muted")).stylize(
                    Style.from_meta({"option": n})
                )
                for n in range(1, len(question.options) + 1)
            )
        return apart(text, aside + " ", width)

    def _height_of(self, question: Question) -> int:
        """Of the box, with its frame and a line under the question."""
        above = 3 + len(Content(question.text).wrap(self._room))
        if not question.options:
            return above + _WRITING_LINES
        columns, is_scale = _columns(question, self._room)
        room = max(self._room // columns - (2 if is_scale else 10), 1)
        lines = max(len(Content(option).wrap(room)) for option in question.options)
        return above + ceil(len(question.options) / columns) * (lines + is_scale)


def _button(action: str) -> Button:
    button = Button("", action=f"screen.{action}", compact=True)
    button.can_focus = False
    button.active_effect_duration = 0
    return button


def _relabel(button: Button, label: Content) -> None:
    """Textual takes a label that differs only in its style for the same one."""
    shown = Content.from_text(button.label)
    if not shown.is_same(label):
        button.set_reactive(Button.label, label)
        button.refresh(layout=shown != label)


def _hint(question: Question) -> str:
    if question.multiple:
        return tr("Choose all that apply")
    return tr("Optional") if question.optional else ""


def _columns(question: Question, width: int) -> tuple[int, bool]:
    """How many options stand side by side, and whether as a scale: each under its number."""
    count = max(len(question.options), 1)
    room = width // count - 2
    fits = room > 2 and all(
        max(map(cell_len, option.split()), default=0) <= room
        and len(Content(option).wrap(room)) <= 3
        for option in question.options
    )
    if fits and not question.multiple:
        return count, True
    widest = max(map(cell_len, question.options), default=0) + 11
    # A short list reads best from top to bottom.
    return max(min(width // widest, ceil(count / 5)), 1), False
