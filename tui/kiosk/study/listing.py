"""Recommendations in order, beside a card for the one under the cursor."""

from collections.abc import Callable

from catalog.model import Catalog
from engine.lab.studies.pages import Listing
from tui.kiosk.frame import FramedPage, Heading, key_label, moves, window
from tui.phrases.items import subtitle
from tui.screens.details import Details
from tui.widgets.bars import Command
from tui.widgets.cards import Card, Hand
from tui.widgets.lines import (
    Line,
    Span,
    beside,
    boxed,
    fitted,
    keyed,
    middle,
    paragraph,
    shares,
)
from tui.widgets.panels import panel

_BESIDE_FROM = 68  # columns
_TALLEST = 34


class ListingPage(FramedPage):
    """Where one is to be chosen, none is marked at first, lest the top one win by default."""

    widest = 140

    def __init__(
        self,
        heading: Heading,
        listing: Listing,
        catalog: Catalog,
        submit: Callable[[str | None], None],
    ) -> None:
        super().__init__(heading)
        self._listing = listing
        self._catalog = catalog
        self._submit = submit
        self._rows = [catalog.row(item) for item in listing.items]
        self._at = None if listing.choose else 0
        self._first = 0

    def actions(self) -> list[Command]:
        return [
            *moves(self._move, "move", page=8),
            Command("d", self._show_details, "details"),
            Command("enter", self._go_on, key_label(self._listing.button)),
        ]

    def press(self, key: str, at: float) -> bool:
        """A row's number marks it, and so does a click, which comes as `row-NUMBER`."""
        number = key.removeprefix("row-")
        if number.isdecimal() and 1 <= int(number) <= len(self._rows):
            self._at = int(number) - 1
        return super().press(key, at)

    def body(self, width: int, height: int) -> list[Line]:
        above = self.brief(width, height)
        above += [[]] * (height >= 24)
        height = min(height - len(above), _TALLEST)
        if width >= _BESIDE_FROM:
            widths = shares(width, 2)
            parts = [self._list(widths[0], height), self._card(widths[1], height)]
            return [*above, *beside(parts, widths)]
        low = min(height // 3, 7) if height >= 12 else 0
        return [*above, *self._list(width, height - low), *(self._card(width, low) if low else [])]

    def _list(self, width: int, height: int) -> list[Line]:
        count, room = len(self._rows), height - 2
        each = max(min(room // count, 3), 1)
        shown = window(count, self._at or 0, self._first, room // each)
        self._first = shown.start
        lines = [line for at in shown for line in self._entry(at, width - 4, each)]
        title = f"{shown.start + 1}–{shown.stop} of {count}" if len(shown) < count else "Best first"
        more = [Span("↓ more", "key", "pagedown")] if shown.stop < count else None
        return panel(title, lines, width, height, more)

    def _entry(self, at: int, width: int, each: int) -> list[Line]:
        row, here = self._rows[at], at == self._at
        name = [
            Span("▶" if here else " ", "title"),
            Span(f"{at + 1:>2} ", "muted"),
            Span(self._catalog.names[row], "title" if here else "text"),
        ]
        about = Span(f"  {subtitle(self._catalog, row)}", "muted")
        lines = [name, [Span("  "), about]] if each > 1 else [name + [about] * (width >= 52)]
        marked = ([span._replace(raised=here) for span in fitted(line, width)] for line in lines)
        return [*(keyed(line, f"row-{at + 1}") for line in marked), []][:each]

    def _card(self, width: int, height: int) -> list[Line]:
        if self._at is None:
            hint = paragraph("Move to one with ↓, or click it, to see more.", width - 8, "muted")
            return boxed(middle(hint, width - 4, height - 2), width, height, [])
        onward = [Span(" enter ", "badge"), Span(f" {self._listing.button} →", "title")]
        card = Card(self._rows[self._at], foot=keyed(onward, "enter"), ink="accent")
        return Hand(self._catalog, [card]).draw(width, height)

    def _move(self, by: int) -> None:
        start = -1 if self._at is None else self._at
        self._at = min(max(start + by, 0), len(self._rows) - 1)

    def _show_details(self) -> None:
        row = self._rows[self._at or 0]
        self.app.push_screen(Details(self._catalog, [row], row))

    def _go_on(self) -> None:
        if self._at is None:
            self.say("Please move to one first, with ↓ or a click.")
        else:
            self._submit(self._listing.items[self._at] if self._listing.choose else None)
