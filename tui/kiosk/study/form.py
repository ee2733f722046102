"""A questionnaire: all its questions in a list, and the present one in full below."""

from collections.abc import Callable, Mapping
from functools import partial

from rich.cells import cell_len

from engine.lab.studies.pages import Form, Question
from tui.kiosk.frame import FramedPage, Heading, key_label, moves, window
from tui.widgets.bars import Command
from tui.widgets.inks import Ink
from tui.widgets.lines import (
    Line,
    Span,
    apart,
    beside,
    boxed,
    centred,
    fitted,
    keyed,
    length,
    paragraph,
    shares,
    wrap,
)


class FormPage(FramedPage):
    widest = 110

    def __init__(
        self, heading: Heading, form: Form, submit: Callable[[Mapping[str, int]], None]
    ) -> None:
        super().__init__(heading)
        self._form = form
        self._submit = submit
        self._given: dict[str, int] = {}
        self._at = 0
        self._first = 0

    @property
    def _question(self) -> Question:
        return self._form.questions[self._at]

    @property
    def _due(self) -> list[int]:
        questions = enumerate(self._form.questions)
        return [at for at, q in questions if not (q.optional or q.key in self._given)]

    @property
    def _is_ready(self) -> bool:
        """Whether enter leaves the page."""
        questions = self._form.questions
        return not self._due and (
            self._at == len(questions) - 1 or len(self._given) == len(questions)
        )

    def actions(self) -> list[Command]:
        count = len(self._question.options)
        first, *rest = (Command(str(n), partial(self._choose, n)) for n in range(1, count + 1))
        skips = self._question.optional and self._question.key not in self._given
        onward = key_label(self._form.button) if self._is_ready else "skip" if skips else "next"
        return [
            first._replace(label="answer", cap=f"1-{count}", clickable=False),
            *rest,
            Command("left", partial(self._slide, -1)),
            Command("right", partial(self._slide, 1)),
            *moves(self._move, "move", page=5),
            Command("backspace delete", self._clear, "clear" * self._question.optional, cap="del"),
            Command("enter", self._go_on, onward),
            Command("finish", self._finish),
        ]

    def press(self, key: str, at: float) -> bool:
        """A click on the list comes as `row-QUESTION`, or `row-QUESTION-OPTION`."""
        if not key.startswith("row-"):
            return super().press(key, at)
        self._at, *option = map(int, key.split("-")[1:])
        return super().press(str(option[0]) if option else "", at)

    def body(self, width: int, height: int) -> list[Line]:
        questions, above = self._form.questions, self.brief(width, height)
        asked = [self._asked(question, width - 4, height) for question in questions]
        # Every question gets the same room, so that nothing moves under the mouse.
        tall = max(len(text) + len(options) for text, options in asked) + 2
        spare = height - len(above) - tall - len(questions)
        inside, over, under, margins = (spare >= least for least in (1, 2, 3, 5))
        spacing = 1 + (spare >= 5 + len(questions))
        rows = window(len(questions), self._at, self._first, len(questions) + min(spare, 0))
        self._first = rows.start
        listing = [line for at in rows for line in [[], self._row(at, width)][-spacing:]]
        (text, options), air = asked[self._at], [[Span("")]]
        box = boxed(
            [*air * margins, *text, *air * inside, *options],
            width,
            tall + inside + 2 * margins,
            [Span(f"{self._at + 1} of {len(questions)}", "strong")],
            self._foot(),
            "accent",
        )
        return [*above, *air * (over and spacing == 1), *listing, *air * under, *box]

    def _row(self, at: int, width: int) -> Line:
        question, here = self._form.questions[at], at == self._at
        given = self._given.get(question.key)
        dots = [
            Span(" ●" if n == given else " ○", "title" if n == given else "muted", f"row-{at}-{n}")
            for n in range(1, len(question.options) + 1)
        ]
        ink: Ink = "strong" if here else "muted" if given else "text"
        words = [Span("▶" if here else " ", "title"), Span(f"{at + 1:>2} ", "muted")]
        line = apart([*words, Span(question.text, ink)], [*dots, Span(" ")], width)
        return keyed([span._replace(raised=here) for span in line], f"row-{at}")

    def _asked(self, question: Question, width: int, height: int) -> tuple[list[Line], list[Line]]:
        """Its text, and its options."""
        given = self._given.get(question.key)
        text = paragraph(question.text, width, "strong", max(height // 3, 1))
        return text, _scale(question, given, width) or _chips(question, given, width)

    def _foot(self) -> Line:
        if due := len(self._due):
            return [Span(f"{due} to go", "muted")]
        key = [Span(" enter ", "badge"), Span(" ")] if self._is_ready else []
        return keyed([*key, Span(f"{self._form.button} →", "title")], "finish")

    def _choose(self, option: int) -> None:
        self._given[self._question.key] = option
        self._move(1)

    def _slide(self, by: int) -> None:
        count = len(self._question.options)
        start = self._given.get(self._question.key, 0 if by > 0 else count + 1)
        self._given[self._question.key] = min(max(start + by, 1), count)

    def _clear(self) -> None:
        self._given.pop(self._question.key, None)

    def _move(self, by: int) -> None:
        self._at = min(max(self._at + by, 0), len(self._form.questions) - 1)

    def _go_on(self) -> None:
        if self._is_ready or self._at in self._due or self._at == len(self._form.questions) - 1:
            self._finish()
        else:
            self._move(1)

    def _finish(self) -> None:
        if due := self._due:
            self._at = self._at if self._at in due else due[0]
            self.say(f"Please answer question {self._at + 1}.")
        else:
            self._submit(dict(self._given))


def _number(option: int, given: int | None) -> Span:
    return Span(f" {option} ", "badge" if option == given else "key")


def _scale(question: Question, given: int | None, width: int) -> list[Line]:
    """The options side by side, each number over its words; nothing if they don't fit so."""
    widths = shares(width + 1, len(question.options))
    room, columns = widths[-1] - 1, []
    for option, label in enumerate(question.options, 1):
        lines = wrap(label, room)
        if len(lines) > 3 or any(cell_len(word) > room for word in label.split()):
            return []
        words = ([Span(line, "title" if option == given else "text")] for line in lines)
        column = [[_number(option, given)], *words]
        columns.append([keyed(fitted(centred(line, room), room), str(option)) for line in column])
    return beside(columns, [wide - 1 for wide in widths], 1)


def _chips(question: Question, given: int | None, width: int) -> list[Line]:
    """The options one after another, on as many lines as it takes."""
    lines: list[Line] = [[]]
    for option, label in enumerate(question.options, 1):
        ink: Ink = "title" if option == given else "text"
        first, *rest = wrap(label, width - 4, 3)
        chip = keyed([_number(option, given), Span(f"{first} ", ink)], str(option))
        if lines[-1] and (rest or length(lines[-1] + chip) > width):
            lines.append([])
        lines[-1] += chip
        lines += ([Span("   "), Span(more, ink, str(option))] for more in rest)
    return lines
