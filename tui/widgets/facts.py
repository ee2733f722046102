"""An item's features as rows that line up from card to card."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from catalog.kinds.column import Column
from engine.sessions.concerns import Concerns, rise
from tui.phrases.captions import NOTICEABLE, gap
from tui.phrases.items import title, value
from tui.widgets.inks import Ink
from tui.widgets.lines import Line, Span, clip, length, pad, wrap

_WIDEST_LABEL = 22
_MOST_LINES = 200
_ROOMY = 20  # cells for a value
_VERDICTS = {1: Span("✓", "good"), -1: Span("✗", "bad")}
_NO_CONCERNS = Concerns()


@dataclass(frozen=True)
class Facts:
    """Draws one feature of one item, in the light of the items beside it."""

    rows: Sequence[int]
    reference: int | None  # marks say how an item differs from this one
    width: int
    label_width: int
    concerns: Concerns
    paired: bool  # each of two items is marked against the other

    @classmethod
    def fitting(
        cls,
        columns: Sequence[Column],
        rows: Sequence[int],
        reference: int | None,
        width: int,
        concerns: Concerns = _NO_CONCERNS,
        paired: bool = False,
    ) -> "Facts":
        """A label that is too long to line up with the others pushes only its own value along."""
        most = min(_WIDEST_LABEL, width // 2)
        lengths = ((cell_len(column.label), column.feature.range) for column in columns)
        longest = max((min(n, most) for n, is_bar in lengths if is_bar or n < most), default=most)
        return cls(rows, reference, width, longest + 1, concerns, paired)

    def height(self, column: Column) -> int:
        """The lines that the longest of these items' values needs."""
        crowded = self._is_crowded(column)
        if column.positions is not None:
            return 1 + crowded
        first = self.width - (self._indent if crowded else self._label_width(column))
        return crowded + max(len(self._words(column, row, first, _MOST_LINES)) for row in self.rows)

    def fits(self, column: Column) -> bool:
        """Whether every one of these items' values fits on one line."""
        return self._longest(column) <= self.width - self._label_width(column)

    def lines(self, column: Column, row: int, height: int = 1) -> list[Line]:
        bright = self._stands_out(column, row)
        ink: Ink = "text" if bright else "muted"
        under = height > 1 and self._is_crowded(column)  # the value starts under its label
        label_width = self._label_width(column)
        label = Span(title(column) if under else pad(title(column), label_width - 1) + " ", ink)
        room = self.width - (self._indent if under else label_width)
        parts: list[Line] = [[]] if under else []
        if column.cells[row] is None:
            parts.append([Span("–", "muted")])
        elif column.positions is not None:
            parts.append(self._amount(column, row, room, bright))
        else:
            parts += [[Span(part, ink)] for part in self._words(column, row, room, height - under)]
            if marks := self._marks(column, row):
                parts[-1] += [Span(" "), *marks]
        parts += [[] for _ in range(height - len(parts))]
        indent = Span(" " * self._indent)
        return [[indent if at else label, *part] for at, part in enumerate(parts)]

    def brief(self, column: Column, row: int) -> Line:
        """Label and value with no padding, for running text."""
        text = value(column, row) or "–"
        return [Span(f"{title(column)} ", "muted"), Span(text), *self._marks(column, row)]

    def _is_crowded(self, column: Column) -> bool:
        """Whether a label and the start of its value can't both be whole on one line."""
        label_width = self._label_width(column)
        if cell_len(column.label) >= label_width:
            return True
        texts = (value(column, row) for row in self.rows)
        starts = (text if column.positions is not None else text.split(" ")[0] for text in texts)
        return not column.feature.range and max(map(cell_len, starts)) > self.width - label_width

    def _longest(self, column: Column) -> int:
        return max(cell_len(value(column, row)) for row in self.rows)

    def _label_width(self, column: Column) -> int:
        """A long label takes the room that short values leave."""
        wanted = cell_len(column.label) + 1
        if wanted <= self.label_width or column.feature.range:
            return self.label_width
        marks = 0 if column.positions is None else 3
        return max(self.label_width, min(wanted, self.width - self._longest(column) - marks))

    @property
    def _indent(self) -> int:
        """On a narrow card, a long value runs on under its label."""
        return self.label_width if self.width - self.label_width >= _ROOMY else 1

    def _words(self, column: Column, row: int, first: int, most: int) -> list[str]:
        """A value broken into lines, the first of them `first` wide."""
        text, rest = value(column, row), self.width - self._indent
        if cell_len(text) <= max(first, 0):
            return [text]
        if column.kind == "tags":
            return self._tags(column, row, first, most)
        if most == 1:
            return [clip(text, first)]
        opening = wrap(text, first, _MOST_LINES)[:1] or [""]
        return opening + wrap(text[len(opening[0]) :].lstrip(), rest, most - 1)

    def _tags(self, column: Column, row: int, first: int, most: int) -> list[str]:
        """Lines break between tags, and within one only if it is longer than a line."""
        lines, rest, tags = [""], self.width - self._indent, column.cells[row]
        if most < _MOST_LINES:  # room may run out, so the tags that set it apart come first
            tags = sorted(
                tags, key=lambda tag: all(tag in (column.cells[r] or ()) for r in self.rows)
            )
        for tag in column.show(tags).replace(", ", ",\n").splitlines():
            whole = cell_len(tag) <= (rest if lines[0] else first)
            for piece in [tag] if whole else tag.split():
                room = rest if len(lines) > 1 else first
                if not lines[-1] or cell_len(f"{lines[-1]} {piece}") <= room:
                    lines[-1] = clip(f"{lines[-1]} {piece}".lstrip(), room)
                elif len(lines) < most:
                    lines.append(clip(piece, rest))
                else:
                    return [*lines[:-1], clip(lines[-1].rstrip(",…") + "…", room)]
        return lines

    def _stands_out(self, column: Column, row: int) -> bool:
        against = self.rows if self.reference is None or self.reference == row else [self.reference]
        gaps = [abs(gap(column, row, other)) for other in against if other != row]
        return max(gaps, default=1) >= NOTICEABLE

    def _marks(self, column: Column, row: int) -> Line:
        """An arrow for more or less, and a tick or a cross for better or worse."""
        other = self.rows[self.rows[0] == row] if self.paired else self.reference
        if other is None or not (step := rise(column, row, other)):
            return []
        if column.feature.range and abs(gap(column, row, other)) < NOTICEABLE:
            return []
        marks = []
        if column.positions is not None and not self.paired:
            marks.append(Span("▲" if step > 0 else "▼", "accent"))
        if verdict := self.concerns.verdict(column, row, other):
            marks.append(_VERDICTS[verdict])
        return marks

    def _amount(self, column: Column, row: int, room: int, bright: bool) -> Line:
        text, marks = value(column, row), self._marks(column, row)
        ink: Ink = "text" if bright else "muted"
        if column.feature.range and column.positions is not None:
            figure = [Span(" " + pad(text, 4), ink)] if room >= 19 and cell_len(text) <= 4 else []
            filled = bar(float(column.positions[row]), room - 2 - length(figure), bright)
            return [*filled, *figure, Span(" " * (2 - len(marks))), *marks]
        spare = room - cell_len(text) - len(marks)
        if not marks or spare < 0:
            return [Span(clip(text, room), ink)]
        return [Span(f"{text} " if spare else text, ink), *marks]


def bar(share: float, width: int, bright: bool = True) -> Line:
    """Filled and empty parts differ in shape, so a bar reads without colour."""
    halves = round(share * width * 2)
    filled = "━" * (halves // 2) + ("╸" if halves % 2 else "")
    return [Span(filled, "bar" if bright else "muted"), Span("·" * (width - len(filled)), "frame")]
