"""Lines of inked text, measured in terminal cells. No text here is ever read as markup."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from textual.content import Content

from tui.widgets.inks import Ink

Click = Callable[[], object]


class Span(NamedTuple):
    text: str
    ink: Ink = "text"
    click: Click | None = None


Line = list[Span]

_ROUND, _HEAVY, _DOUBLE = "╭╮╰╯─│", "┏┓┗┛━┃", "╔╗╚╝═║"
_FRAMES: dict[Ink, str] = {"accent": _HEAVY, "cursor": _DOUBLE}


def length(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def clip(text: str, width: int) -> str:
    """At most `width` cells.

    >>> clip("Glenmorangie", 8)
    'Glenmor…'
    """
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def pad(text: str, width: int) -> str:
    return set_cell_size(clip(text, width), max(width, 0))


def wrap(text: str, width: int, most: int = 1000) -> list[str]:
    """At most `most` lines; the last ends in … if there was more to say."""
    if not text or width < 2 or most < 1:
        return []
    if most == 1 or cell_len(text) <= width:
        return [clip(text, width)]
    lines = [part.plain.rstrip() for part in Content(text[: width * most * 2]).wrap(width)]
    if len(lines) > most:
        lines[most - 1 :] = [clip(" ".join(lines[most - 1 :]) + "…", width)]
    return lines


def paragraph(text: str, width: int, ink: Ink = "text", most: int = 1000) -> list[Line]:
    return [[Span(part, ink)] for part in wrap(text, width, most)]


def fitted(line: Line, width: int) -> Line:
    """Exactly `width` cells."""
    kept: Line = []
    for span in line:
        size = cell_len(span.text)
        if size > width:
            return [*kept, span._replace(text=pad(span.text, width))]
        kept.append(span)
        width -= size
    return [*kept, Span(" " * width)] if width > 0 else kept


def centred(line: Line, width: int) -> Line:
    return [Span(" " * max((width - length(line)) // 2, 0)), *line]


def apart(left: Line, right: Line, width: int) -> Line:
    """One part at each end. The left gives way."""
    room = width - length(right)
    return [*fitted(left, max(room - 1, 0)), Span(" "), *right] if right else left


def sized(lines: Sequence[Line], height: int) -> list[Line]:
    return [*lines[: max(height, 0)], *([] for _ in range(height - len(lines)))]


def middle(lines: Sequence[Line], width: int, height: int) -> list[Line]:
    """The lines in the centre of an area."""
    above = sized([], (height - len(lines)) // 2)
    return sized([*above, *(centred(line, width) for line in lines)], height)


def beside(blocks: Sequence[Sequence[Line]], widths: Sequence[int], gap: int = 0) -> list[Line]:
    rows: list[Line] = []
    for parts in zip_longest(*blocks):
        row: Line = []
        for part, width in zip(parts, widths, strict=False):
            row += [*([Span(" " * gap)] if row and gap else []), *fitted(part or [], width)]
        rows.append(row)
    return rows


def shares(total: int, count: int, gap: int = 0) -> list[int]:
    """`total` cells split as evenly as can be.

    >>> shares(80, 3)
    [27, 27, 26]
    """
    each, spare = divmod(total - gap * (count - 1), count)
    return [each + (at < spare) for at in range(count)]


def clickable(line: Iterable[Span], click: Click | None) -> Line:
    """Parts that have a click of their own keep it."""
    return [span if span.click else Span(span.text, span.ink, click) for span in line]


def boxed(
    lines: Sequence[Line],
    width: int,
    height: int,
    title: Line,
    foot: Line | None = None,
    ink: Ink = "frame",
    margin: int = 1,
) -> list[Line]:
    """A frame whose shape, as well as its colour, shows its ink."""
    top_left, top_right, low_left, low_right, across, side = list(_FRAMES.get(ink, _ROUND))

    def edge(left: str, label: Line | None, right: str) -> Line:
        label = fitted(label, min(length(label), width - 5)) if label else []
        label = [Span(" "), *label, Span(" ")] if label else []
        rest = across * (width - 3 - length(label))
        return [Span(left + across, ink), *label, Span(rest + right, ink)]

    before, after = Span(side + " " * margin, ink), Span(" " * margin + side, ink)
    inner = width - 2 - 2 * margin
    return [
        edge(top_left, title, top_right),
        *([before, *fitted(line, inner), after] for line in sized(lines, height - 2)),
        edge(low_left, foot, low_right),
    ]
