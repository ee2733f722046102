"""A short question in place of the round's own, such as "Bookmark which one?"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from catalog.words import tr
from tui.widgets.lines import Click, Line, Span, clickable, length


@dataclass(frozen=True)
class Prompt:
    """The number keys answer it, and any other key drops it."""

    question: str
    answers: Sequence[Click]  # for 1, 2, and so on
    stars: bool = False  # the numbers are stars, and not cards
    unrated: Click | None = None  # for enter

    def lines(self, width: int, reply: Callable[[Click | None], object]) -> list[Line]:
        """The question and its keys. A click on one calls `reply`, with None for no answer."""

        def key(cap: str, label: str, answer: Click | None) -> Line:
            return [Span("  "), *clickable([Span(cap, "key"), Span(label)], partial(reply, answer))]

        keys: Line = []
        for number, answer in enumerate(self.answers, 1):
            keys += key(str(number), "★" if self.stars else "", answer)
        if self.unrated:
            keys += key("enter", " no stars", self.unrated)
        asked = [Span(f" {self.question} ", "badge")]
        lines = [asked + keys] if length(asked + keys) <= width else [asked, keys[1:]]
        way_out = key(tr("esc"), " " + tr("never mind"), None)
        if length(lines[-1] + way_out) <= width:
            lines[-1] += way_out
        return lines
