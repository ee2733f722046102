"""The choice, the runners-up and the bookmarks side by side, with what each gains and loses."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from catalog.kinds.column import Column
from catalog.model import Catalog
from engine.sessions.concerns import Concerns
from engine.sessions.shortlist import ShortlistEntry
from tui.phrases.captions import trade_off
from tui.phrases.items import capital, full_name, title, value
from tui.screens.details import Details
from tui.screens.dialog import Dialog
from tui.widgets.inks import Ink, ink_style
from tui.widgets.lines import wrap
from tui.widgets.telling import is_alike

_ROLES = {"choice": "your choice", "best": "best so far"}
_MOST_FEATURES = 40
_MOST_SAID = 3  # gains, and losses
_WIDEST_BOX = 160
_NARROWEST, _WIDEST = 11, 30
_MOST_LINES = 6


class Shortlist(Dialog[int]):
    """Gives the row of an item to take, if the person takes one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "move(1)", priority=True),
        Binding("left", "move(-1)", priority=True),
        Binding("a", "take", "take it"),
        Binding("d", "details", "details"),
        Binding("escape,s,q", "close", "close"),
    ]
    DEFAULT_CSS = """
    Shortlist #box { max-width: 160; height: 100%; margin: 0; }
    Shortlist #content { height: 1fr; padding: 0; }
    Shortlist DataTable { height: 100%; background: transparent; background-tint: transparent; }
    Shortlist DataTable > .datatable--fixed { background: transparent; }
    """

    def __init__(
        self,
        catalog: Catalog,
        entries: Sequence[ShortlistEntry],
        columns: Sequence[Column],
        concerns: Concerns,
    ) -> None:
        """`columns` come most important first."""
        super().__init__("Shortlist: ✓ better, ✗ worse")
        self._catalog, self._entries = catalog, entries
        self._rows = rows = [entry.row for entry in entries]
        known = (c for c in columns if any(c.cells[row] is not None for row in rows))
        others = sorted(known, key=lambda column: is_alike(column, rows))[:_MOST_FEATURES]
        first = concerns.heeded(Concerns.of(catalog).required(catalog, rows))
        self._columns = dict.fromkeys([*first, *others])
        self._widths = 0, 0
        self._table = DataTable[Text](fixed_columns=1)

    @property
    def _at(self) -> int:
        return max(self._table.cursor_column - 1, 0)

    def content(self) -> ComposeResult:
        yield self._table

    def on_resize(self) -> None:
        table, entries, at = self._table, self._entries, self._at
        self._widths = labels, wide = _widths(min(self.size.width, _WIDEST_BOX) - 3, len(entries))
        names = [wrap(full_name(self._catalog, row), wide, 3) for row in self._rows]
        table.clear(columns=True)
        table.header_height = max(1, *map(len, names))
        table.add_column(Text(""), width=labels)
        for name in names:
            table.add_column(Text("\n".join(name), ink_style("strong", self.app.theme)), width=wide)
        self._add("", [self._role(entry) for entry in entries])
        self._add("Gains", [(self._said(e, e.trade_off.gains), "good") for e in entries])
        self._add("Loses", [(self._said(e, e.trade_off.losses), "bad") for e in entries])
        for column in self._columns:
            self._add(title(column), [self._cell(column, entry) for entry in entries])
        table.move_cursor(column=at + 1)

    def on_data_table_cell_selected(self) -> None:
        self.action_details()

    def action_move(self, step: int) -> None:
        self._table.move_cursor(column=1 + (self._at + step) % len(self._rows))

    def action_take(self) -> None:
        self.close(self._rows[self._at])

    def action_details(self) -> None:
        if self.is_active:
            self.app.push_screen(Details(self._catalog, self._rows, self._rows[self._at]))

    def _add(self, label: str, cells: Sequence[tuple[str, Ink]]) -> None:
        labels, wide = self._widths
        lines = [wrap(label, labels, 2), *(wrap(text, wide, _MOST_LINES) for text, _ in cells)]
        inks: list[Ink] = ["strong", *(ink for _, ink in cells)]
        styles = (ink_style(ink, self.app.theme) for ink in inks)
        if any(lines[1:]):
            texts = map(Text, map("\n".join, lines), styles)
            self._table.add_row(*texts, height=max(map(len, lines)))

    def _role(self, entry: ShortlistEntry) -> tuple[str, Ink]:
        role = _ROLES.get(entry.role, entry.role)
        if entry.rank is None:
            role += ", outside your limits"
        return f"⚑ {role}" if entry.bookmarked else role, "accent"

    def _said(self, entry: ShortlistEntry, features: Sequence[str]) -> str:
        said = trade_off(self._catalog, entry.row, self._rows[0], features[:_MOST_SAID])
        return capital("; ".join(said))

    def _cell(self, column: Column, entry: ShortlistEntry) -> tuple[str, Ink]:
        text, (gains, losses, others) = value(column, entry.row) or "–", entry.trade_off
        if entry is not self._entries[0] and is_alike(column, [entry.row, self._rows[0]]):
            return "same", "muted"
        if column.kind == "place" and column.name in (*gains, *losses, *others):
            text = self._said(entry, [column.name])
        if column.name in gains:
            return f"✓ {text}", "good"
        return (f"✗ {text}", "bad") if column.name in losses else (text, "text")


def _widths(room: int, count: int) -> tuple[int, int]:
    """Of the labels and of each item. Items that find no room are a scroll away."""
    labels = min(max(room // 7, 8), 18)
    room -= labels + 2
    across = max(min(count, room // (_NARROWEST + 2)), 1)
    return labels, max(min(room // across - 2, _WIDEST), 2)
