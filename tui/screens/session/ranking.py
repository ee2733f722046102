"""How compare ends, and how deciding together does: the whole ranking, as a table."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from catalog.text import counted
from tui.phrases.items import full_name, listed, title, value
from tui.screens.session.scene import Scene
from tui.screens.session.stage import ON_AN_ITEM, Stage
from tui.widgets.inks import Ink
from tui.widgets.lines import Line, clip, paragraph
from tui.widgets.telling import telling

_MOST_FEATURES = 8
_WIDEST_VALUE = 24
_NARROWEST_NAME = 14


class _Field(NamedTuple):
    label: str
    cells: Sequence[str]
    width: int

    @classmethod
    def fitting(cls, label: str, cells: Sequence[str], most: int = _WIDEST_VALUE) -> "_Field":
        return cls(label, cells, min(max(map(cell_len, [label, *cells])), most))


class Ranking(Stage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "done", "done", priority=True, tooltip="Leave with this ranking"),
        Binding("a", "take", tooltip="Finish with the one that you moved to as your choice"),
        *ON_AN_ITEM,
    ]
    DEFAULT_CSS = """
    Ranking > Sheet { height: auto; }
    Ranking > DataTable {
        height: 1fr;
        margin: 0 1;
        background: transparent;
        background-tint: transparent;
    }
    """

    def show(self, scene: Scene) -> None:
        super().show(scene)
        self.cursor = 0
        if self.is_mounted:
            self.on_resize()

    def say(self, message: str, ink: Ink = "bad") -> None:
        super().say(message, ink)
        self.sheet.redraw(layout=True)

    @property
    def rows(self) -> list[int]:
        return self.scene.ranking

    def state(self, width: int) -> tuple[str, str]:
        if self.scene.is_joint:
            return "Together", counted(len(self.scene.people), "person", "people")
        return "Ranked", counted(max(self.scene.display.cycle - 1, 1), "round")

    def question(self, width: int) -> str:
        if self.scene.is_joint:
            return f"Best for {listed(self.scene.people)}: {full_name(self.catalog, self.rows[0])}"
        return "Your ranking"

    def about(self) -> str:
        return "The best comes first, and = marks a shared rank. ↑ ↓ move. It is all saved."

    def allowed(self) -> dict[str, bool]:
        return {**super().allowed(), "take": self.scene.display.choice is None}

    def compose(self) -> ComposeResult:
        yield self.sheet
        yield DataTable[Text](cursor_type="row")

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self.asking(width, 0)
        notes = [self.catalog.spec.credit]
        if self.scene.is_joint:
            notes.append(
                "What nobody dislikes comes first. Under each name is that person's place."
            )
        for note in filter(None, notes if self.app.size.height > 16 else notes[:1]):
            lines += paragraph(f" {note}", width, "muted", 1)
        return lines

    def on_focus(self) -> None:
        self.query_one(DataTable).focus()

    def on_resize(self) -> None:
        table, columns = self.query_one(DataTable), self._columns(self.size.width - 3)
        table.clear(columns=True)
        table.show_header = len(columns) > 2
        for column in columns:
            table.add_column(Text(clip(column.label, column.width)), width=column.width)
        cells = ([Text(clip(cell, column.width)) for cell in column.cells] for column in columns)
        table.add_rows(zip(*cells, strict=True))
        table.move_cursor(row=self.cursor or 0)

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        self.cursor = max(event.data_table.cursor_row, 0)

    def on_data_table_row_selected(self) -> None:
        self.action_details()

    def action_take(self) -> None:
        self.send("accept", self.rows[self.cursor or 0])

    def bookmarks_changed(self) -> None:
        self.on_resize()

    def _columns(self, width: int) -> list[_Field]:
        """Rank, name and each person's place, then as many features as there is room for."""
        scene, catalog, rows = self.scene, self.catalog, self.rows
        shared = Counter(rank for _, rank, _ in scene.ranks)
        digits = len(str(len(rows)))
        ranks = [f"{rank:>{digits}}{'=' if shared[rank] > 1 else ''}" for _, rank, _ in scene.ranks]
        columns = [_Field.fitting("", ranks)]
        if scene.is_joint:
            places = zip(*(map(str, ranked.places) for ranked in scene.ranks), strict=True)
            columns += map(_Field.fitting, scene.people, places)
        top = rows[:_MOST_FEATURES]
        subtitled = [catalog.columns[name] for name in catalog.spec.subtitle]
        others = telling(catalog, top, scene.concerns.indifferent)
        features = [*scene.concerns.required(catalog, top), *subtitled, *others]
        marked = self.bookmarked or ()
        names = [("⚑ " if row in marked else "") + full_name(catalog, row) for row in rows]
        room = width - _span(columns) - 2
        if features:
            room = min(room, max(width // 3, 2 * _NARROWEST_NAME))
        columns.insert(1, _Field.fitting("", names, max(room, _NARROWEST_NAME)))
        for feature in list(dict.fromkeys(features))[:_MOST_FEATURES]:
            column = _Field.fitting(title(feature), [value(feature, row) for row in rows])
            if _span([*columns, column]) <= width:
                columns.append(column)
        return columns


def _span(columns: Sequence[_Field]) -> int:
    return sum(column.width + 2 for column in columns)
