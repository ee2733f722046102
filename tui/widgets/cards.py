"""Cards side by side, in a grid or stacked, all on one plan so that their rows line up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

from catalog.kinds.column import Column
from catalog.model import Catalog
from catalog.words import tr
from engine.sessions.concerns import Concerns
from tui.phrases.captions import summary
from tui.phrases.items import blurb, subtitle, value
from tui.widgets.facts import Facts
from tui.widgets.inks import Ink
from tui.widgets.lines import (
    Click,
    Line,
    Span,
    apart,
    beside,
    boxed,
    centred,
    clickable,
    length,
    middle,
    paragraph,
    shares,
    sized,
    wrap,
)
from tui.widgets.telling import MOST_TELLING, shown_columns, telling

STACK_BELOW = 72  # columns
_NARROWEST = 24  # of cards in one row
_SHORTEST_TALL = 10  # a shorter card has its name in its frame
_SHORTEST_FRAMED = 4
_FACT_WIDTHS = (26, 17)  # usually, and for bars when lines are scarce
_BESIDE_NAME = 5  # cells of a frame that its number takes
_MAJOR = 4  # rows that come before the blurb
_LONGEST_BLURB = 6
_ENOUGH_ROWS = 7  # lines of facts, past which a card can afford blank ones
_SPARE_LINES = 3  # lines of minor facts that give way so that bars can be spaced out
_MOST_LINES = 8  # for one value


@dataclass(frozen=True)
class CardFace:
    row: int
    key: str = ""  # the key that picks it
    tag: str = ""  # "your pick"
    foot: Line = field(default_factory=list)
    ink: Ink = "frame"
    bookmarked: bool = False
    away: str = ""  # "3 km from Merano"
    click: Click | None = None


@dataclass(frozen=True)
class Hand:
    """The cards on show, and the item that they are described against."""

    catalog: Catalog
    cards: Sequence[CardFace]
    reference: int | None = None
    reference_name: str = ""
    paired: bool = False  # each of two cards is described against the other
    concerns: Concerns | None = None  # none: anyone's

    def draw(self, width: int, height: int, across: int | None = None) -> list[Line]:
        across = across or _across(len(self.cards), width, height)
        each = height // ceil(len(self.cards) / across)
        narrow = width < 2 * _NARROWEST
        if each < (_SHORTEST_FRAMED + 2 * narrow if self.catalog.columns else 3):
            return sized(self._unframed(width, max(height // len(self.cards), 1)), height)
        widths = shares(width, across)
        margin = 2 if widths[-1] >= 38 and each >= _SHORTEST_TALL else 1
        inner = widths[-1] - 2 - 2 * margin
        short = each < _SHORTEST_TALL and bool(self.catalog.columns)
        bodies = self._short(inner, each - 2) if short else self._tall(inner, each - 2)
        boxes = []
        for at, (card, body) in enumerate(zip(self.cards, bodies, strict=True)):
            title, foot = self._edges(card, short, inner, each)
            box = boxed(body, widths[at % across], each, title, foot, card.ink, margin)
            boxes.append([clickable(line, card.click) for line in box])
        rows = (beside(boxes[at : at + across], widths) for at in range(0, len(boxes), across))
        return sized([centred(line, width) for row in rows for line in row], height)

    def unused(self, width: int, height: int) -> int:
        """The lines left over once each row of cards has an equal share."""
        return height % ceil(len(self.cards) / _across(len(self.cards), width, height))

    def tallest(self) -> int:
        """The height past which a card has nothing more to show."""
        rows = [c for c in shown_columns(self.catalog) if c.name not in self.catalog.spec.subtitle]
        return 2 * min(len(rows), MOST_TELLING) + (9 if rows else 11)

    @property
    def _rows(self) -> list[int]:
        return [card.row for card in self.cards]

    @cached_property
    def _concerns(self) -> Concerns:
        return self.concerns or Concerns.of(self.catalog)

    def _columns(self, subtitle_room: int = 0) -> tuple[list[Column], int]:
        """Features in the order of their claim to a row, and how many of them must have one."""
        catalog, rows = self.catalog, self._rows
        heads = {r: f"{catalog.names[r]} {subtitle(catalog, r, subtitle_room)}" for r in rows}
        required = [
            column
            for column in self._concerns.required(catalog, rows)
            if not (subtitle_room and column.name in catalog.spec.subtitle)
            or any(value(column, row) not in heads[row] for row in rows)
        ]
        others = telling(catalog, rows, self._concerns.indifferent)
        return list(dict.fromkeys([*required, *others])), len(required)

    def _facts(self, columns: Sequence[Column], width: int) -> Facts:
        concerns = self._concerns
        return Facts.fitting(columns, self._rows, self.reference, width, concerns, self.paired)

    def _badge(self, card: CardFace) -> Line:
        badge = [Span(f" {card.key} ", "badge"), Span(" ")] if card.key else []
        return [*badge, Span("⚑ ", "title")] if card.bookmarked else badge

    def _edges(self, card: CardFace, short: bool, width: int, height: int) -> tuple[Line, Line]:
        badge, tag = self._badge(card), [Span(card.tag, "title")] if card.tag else []
        if not short:
            return ([*badge, *tag] if tag or card.bookmarked else badge[:1]), card.foot
        title = [*badge, Span(self._name(card.row, width)[0], "strong")]
        more = card.away or subtitle(self.catalog, card.row)
        if height < 8 and more and length(title) + len(more) + 3 <= width - 2:
            title.append(Span(f" · {more}", "muted"))
        return title, [*tag, Span(" "), *card.foot] if tag and card.foot else tag or card.foot

    def _summary(self, row: int, room: int) -> str:
        other, called = self.reference, self.reference_name or tr("your pick")
        if self.paired:
            other, called = self._rows[self._rows[0] == row], tr("the other")
        return summary(self.catalog, row, other, called, room, not self.paired, self._concerns)

    def _in_order(self, columns: Sequence[Column]) -> list[Column]:
        """The price, then words, then bars, then free text, each in the catalog's order."""
        prices = Concerns.of(self.catalog).features
        kept = [column for column in self.catalog.columns.values() if column in columns]
        return sorted(
            kept, key=lambda c: (c.name not in prices, c.kind == "text", bool(c.feature.range))
        )

    def _unframed(self, width: int, each: int) -> list[Line]:
        """For the smallest windows and braille displays: a name, then facts as running text."""
        columns, _ = self._columns()
        facts, lines = self._facts(columns, width), []
        for card in self.cards:
            pointer = Span("›" if card.ink == "cursor" else " ", "cursor")
            name = [pointer, *self._badge(card), Span(self.catalog.names[card.row], "strong")]
            briefs = [facts.brief(column, card.row) for column in columns]
            aside = [Span(card.tag, "title")] if card.tag else []
            if each == 1 and briefs and not aside and length(briefs[0]) <= width // 2:
                aside = briefs[0]
            caption = self._summary(card.row, width) if each > 3 else ""
            said = paragraph(caption, width - 2, "accent", 1)
            body = _running(briefs, width - 2, each - 1 - len(said)) + said
            block = [apart(name, aside, width), *([Span("  "), *line] for line in body)]
            lines += [clickable(line, card.click) for line in sized(block, each)]
        return lines

    def _short(self, width: int, height: int) -> list[list[Line]]:
        catalog, rows = self.catalog, self._rows
        columns, required = self._columns()
        spare = height - ceil(required / max((width + 2) // (_FACT_WIDTHS[0] + 2), 1))
        # A name that is too long for the frame runs on inside it.
        rests = [self._name(row, width)[1] for row in rows]
        runs_on = spare > 0 and (any(rests) or (height >= 6 and bool(catalog.spec.subtitle)))
        said = max(min(2 if height - runs_on >= 5 and width < 40 else 1, spare - runs_on), 0)
        tables = self._grid(columns, required, width, height - runs_on - said)
        bodies = []
        for row, rest, table in zip(rows, rests, tables, strict=True):
            head = [Span(rest, "strong") if rest else Span(subtitle(catalog, row, width), "muted")]
            words = paragraph(self._summary(row, width * said), width, "accent", said)
            body = [head, *table, *words] if runs_on else [*table, *words]
            bodies.append(body + paragraph(blurb(catalog, row), width, "note", height - len(body)))
        return bodies

    def _name(self, row: int, width: int) -> tuple[str, str]:
        """The part of a name that fits in the frame of a short card, and the rest."""
        name = self.catalog.names[row]
        first = next(iter(wrap(name, width - _BESIDE_NAME, 99)), "")
        return first, name[len(first) :].strip()

    def _grid(
        self, columns: list[Column], required: int, width: int, height: int
    ) -> list[list[Line]]:
        """Facts in as many columns as a wide, short card has room for."""
        bars = [column for column in columns if column.feature.range]
        crowded = height < 3 and any(column in bars for column in columns[:3])
        widths = shares(width, max((width + 2) // (_FACT_WIDTHS[crowded] + 2), 1), 2)
        across, facts = len(widths), self._facts(columns, widths[-1])
        whole = [c for at, c in enumerate(columns) if at < required or c in bars or facts.fits(c)]
        kept = (whole if across > 1 and len(whole) > 2 else columns)[: across * max(height, 0)]
        facts = self._facts(kept := self._in_order(kept), widths[-1])
        cells = ([facts.lines(column, row)[0] for column in kept] for row in self._rows)
        return [beside([own[at::across] for at in range(across)], widths, 2) for own in cells]

    def _tall(self, width: int, height: int) -> list[list[Line]]:
        """Lines go to the required rows, the caption, a few more rows, the blurb, and the rest."""
        catalog, rows = self.catalog, self._rows
        columns, required = self._columns(width)
        if not catalog.columns:
            names = (paragraph(catalog.names[row], width, "strong", height) for row in rows)
            return [middle(name, width, height) for name in names]
        head = [
            paragraph(catalog.names[card.row], width, "strong", 3 if height >= 20 else 2)
            + paragraph(subtitle(catalog, card.row, width), width, "muted", 1)
            + paragraph(card.away, width, "muted", 1)
            for card in self.cards
        ]
        facts, room = self._facts(columns, width), height - _height(head)
        least = [min(facts.height(column), 2) for column in columns]
        most = min(3 if height >= 20 or width < 20 else 2, room - sum(least[:required]))
        said = [paragraph(self._summary(row, width * most), width, "accent", most) for row in rows]
        most = min(_LONGEST_BLURB, room - _height(said) - sum(least[: max(required, _MAJOR)]))
        tail = _joined(said, [paragraph(blurb(catalog, row), width, "note", most) for row in rows])
        room -= _height(tail)
        gap = 1 if room - 2 >= min(sum(least), max(_ENOUGH_ROWS, sum(least[:required]))) else 0
        table = self._table(columns, required, width, room - 2 * gap)
        blank = [sized([], gap) for _ in rows]
        bodies = _joined(head, blank, table, blank, tail)
        return [sized([], min((height - len(body)) // 2, 2)) + body for body in bodies]

    def _table(
        self, columns: Sequence[Column], required: int, width: int, height: int
    ) -> list[list[Line]]:
        facts = self._facts(columns[: max(height, 0)], width)
        heights: dict[Column, int] = {}
        for at, column in enumerate(columns):
            left, needed = height - sum(heights.values()), facts.height(column)
            least = min(needed, 2)  # with fewer, a label or a value would be cut short
            if at < required and left > 0:
                heights[column] = max(min(least, left - (required - at - 1)), 1)
            elif left >= least or (left > 0 and not heights):
                heights[column] = min(needed, 3, max(left // 2, least), left)
        for column in heights:  # long values have the first claim on what is left
            left = height - sum(heights.values())
            heights[column] += min(min(facts.height(column), _MOST_LINES) - heights[column], left)
        ordered = self._in_order(list(heights))
        spare = height - sum(heights.values())
        # Spare lines go between all the rows, or else between the bars alone.
        bars = [column for column in ordered[1:] if column.feature.range]
        minor = [c for c in columns[required:] if c in heights and not c.feature.range]
        if minor and len(bars) > 2 * _SPARE_LINES and 0 < len(bars) - spare <= _SPARE_LINES:
            return self._table([c for c in columns if c is not minor[-1]], required, width, height)
        spaced = next((some for some in (ordered[1:], bars) if len(some) <= spare), [])
        tables: list[list[Line]] = [[] for _ in self._rows]
        for table, row in zip(tables, self._rows, strict=True):
            for column in ordered:
                if column in spaced:
                    table.append([])
                table += facts.lines(column, row, heights[column])
        return tables


def _across(count: int, width: int, height: int) -> int:
    if width >= STACK_BELOW:
        return count if width // count >= _NARROWEST else ceil(count / 2)
    return 1 if height // count >= _SHORTEST_FRAMED or width < 2 * _NARROWEST else 2


def _running(parts: Sequence[Line], width: int, height: int) -> list[Line]:
    """Each part whole on the first line that has room for it."""
    lines = sized([], height)
    for part in parts:
        line = next((it for it in lines if not it or length([*it, *part]) + 2 <= width), None)
        if line is not None:
            line += [Span(", ", "muted"), *part] if line else part
    return [line for line in lines if line]


def _height(blocks: Sequence[Sequence[Line]]) -> int:
    return max(map(len, blocks))


def _joined(*sections: list[list[Line]]) -> list[list[Line]]:
    """Each card's sections one under another, every section as tall on all cards."""
    return [
        [line for section in sections for line in sized(section[at], _height(section))]
        for at in range(len(sections[0]))
    ]
