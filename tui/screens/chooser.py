"""Choosing from a list that narrows as you type."""

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from catalog.errors import UserError
from catalog.text import folded, plain
from catalog.words import tr
from tui.screens.dialog import Dialog
from tui.widgets.parts import inked, words

T = TypeVar("T")

_MOST_LISTED = 200
_LONGEST_TYPED = 1000
_SHORTEST, _TALLEST, _AROUND_LIST = 10, 30, 5  # lines of the box
_NOTES_BY = 44  # cells from the left


class Alternative(NamedTuple, Generic[T]):
    label: str
    value: T
    note: str = ""


Offer = Callable[[str], list[Alternative[T]]]


def among(choices: Sequence[Alternative[T]]) -> Offer[T]:
    """Offers the choices that have a word starting like each typed one."""

    def offer(typed: str) -> list[Alternative[T]]:
        wanted = folded(typed)
        found = [
            choice
            for choice in choices
            if all(
                f" {word}" in " " + folded(f"{choice.label} {choice.note}")
                for word in wanted.split()
            )
        ]
        return sorted(found, key=lambda choice: not folded(choice.label).startswith(wanted))

    return offer


class _Search(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "screen.move('cursor_down')", "move", key_display="↑↓"),
        Binding("up", "screen.move('cursor_up')"),
        Binding("pagedown", "screen.move('page_down')"),
        Binding("pageup", "screen.move('page_up')"),
        Binding("enter", "screen.choose", "choose"),
    ]


class Chooser(Dialog[T]):
    """`offer` runs off the event loop; a UserError from it is shown in place of the list."""

    DEFAULT_CSS = f"""
    Chooser {{
        #box {{ height: {_SHORTEST}; max-width: 90; }}
        #content {{ height: 1fr; padding: 0 1; }}
        Input {{ margin-bottom: 1; }}
        &.-short Input {{ margin-bottom: 0; }}
        OptionList {{ height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }}
    }}
    """

    def __init__(self, heading: str, offer: Offer[T], hint: str = "", empty: str = "") -> None:
        super().__init__(heading)
        self._offer = offer
        self._empty = empty or tr("Nothing matches. Try fewer letters.")
        self._message = words(tr("Looking…"), "muted")
        self._choices: Sequence[Alternative[T]] = ()
        self._listed_for: str | None = None
        self._height = _SHORTEST
        self._listing = asyncio.Lock()
        self._input = _Search(
            placeholder=hint or tr("Type to narrow the list"),
            compact=True,
            max_length=_LONGEST_TYPED,
            select_on_focus=False,
        )
        self._list = OptionList(classes="cursor")
        self._list.can_focus = False

    def content(self) -> ComposeResult:
        yield from (self._input, self._message, self._list)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Other keys act on a choice, and may come before the list does."""
        waiting = self._listed_for != self._input.value
        return action == "close" or waiting or bool(self._choices)

    def action_move(self, how: str) -> None:
        self.with_current(lambda _: getattr(self._list, f"action_{how}")())

    def action_choose(self) -> None:
        self.with_current(self.chosen)

    def with_current(self, then: Callable[[T], object]) -> None:
        """Act on the highlighted choice, once the list has caught up with the typing."""

        async def work() -> None:
            await self._relist()
            if self._list.highlighted is not None and self.is_active:
                then(self._choices[self._list.highlighted].value)

        self.run_worker(work())

    def relist(self) -> None:
        """Ask for the choices again."""
        self._listed_for = None
        if self.is_attached:
            self.on_input_changed()

    def chosen(self, value: T) -> None:
        self.close(value)

    def type_in(self, text: str) -> None:
        self._input.value = text
        self._input.cursor_position = len(text)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.run_worker(self._relist())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._choices):
            self.chosen(self._choices[event.option_index].value)

    async def _relist(self) -> None:
        async with self._listing:
            while (typed := self._input.value) != self._listed_for:
                try:
                    choices = await asyncio.to_thread(self._offer, plain(typed))
                    message = self._empty
                except UserError as error:
                    choices, message = [], plain(str(error))
                self._listed_for, self._choices = typed, choices[:_MOST_LISTED]
                self._message.update(inked(message, "muted"))
                self._message.display = not choices
                self._list.set_options(
                    _aligned(self._choices, min(_NOTES_BY, self.app.size.width // 2 - 4))
                )
                self._list.highlighted = 0 if choices else None
                # The box never shrinks, or it would jump about with each letter.
                self._height = min(max(self._height, len(choices) + _AROUND_LIST), _TALLEST)
                self.box.styles.height = self._height
                self.refresh_bindings()


def _aligned(choices: Sequence[Alternative[T]], by: int) -> list[Content]:
    """Notes line up after all but the longest labels."""
    labels = [Content(plain(choice.label)) for choice in choices]
    column = max((n for label in labels if (n := label.cell_length) <= by), default=0)
    return [
        Content.assemble(
            label.pad_right(max(column - label.cell_length, 0) + 2), (plain(choice.note), "dim")
        )
        for label, choice in zip(labels, choices, strict=True)
    ]
