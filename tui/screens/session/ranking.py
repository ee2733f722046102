"""How compare ends, and how deciding together does: the whole ranking, as a table."""

from collections import Counter
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from catalog.text import counted
from tui.phrases.items import full_name, listed, title, value
from tui.screens.session.scene import Scene
from tui.screens.session.stage import ON_AN_ITEM, Stage
from tui.widgets.concerns import telling
from tui.widgets.inks import Ink
from tui.widgets.lines import Line, clip, paragraph

_MOST_FEATURES = 8
_WIDEST_VALUE = 24
_NARROWEST_NAME = 12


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
        table, scene = self.query_one(DataTable), self.scene
        shared = Counter(ranked.rank for ranked in scene.ranks)
        marked = self.bookmarked or ()
        columns = [
            ("", [f"{rank}=" if shared[rank] > 1 else f"{rank} " for _, rank, _ in scene.ranks]),
            (
                "",
                [
                    ("⚑ " if row in marked else "") + full_name(self.catalog, row)
                    for row in self.rows
                ],
            ),
        ]
        if scene.is_joint:
            places = zip(*(ranked.places for ranked in scene.ranks), strict=True)
            columns += [
                (who, list(map(str, own))) for who, own in zip(scene.people, places, strict=True)
            ]
        widths = [_width(*column, _WIDEST_VALUE) for column in columns]
        room = self.size.width - 3 - sum(widths) + widths[1] - 2 * len(columns)
        widths[1] = _width(*columns[1], max(min(room, self.size.width // 2), _NARROWEST_NAME))
        room -= widths[1]
        top = self.rows[:_MOST_FEATURES]
        subtitled = [self.catalog.columns[name] for name in self.catalog.spec.subtitle]
        features = [
            *scene.concerns.required(self.catalog, top),
            *subtitled,
            *telling(self.catalog, top),
        ]
        for feature in list(dict.fromkeys(features))[:_MOST_FEATURES]:
            column = title(feature), [value(feature, row) for row in self.rows]
            if (wide := _width(*column, _WIDEST_VALUE)) + 2 <= room:
                columns.append(column)
                widths.append(wide)
                room -= wide + 2
        table.clear(columns=True)
        table.show_header = len(columns) > 2
        for (label, _), wide in zip(columns, widths, strict=True):
            table.add_column(Text(clip(label, wide)), width=wide)
        for rank, *cells in zip(*(cells for _, cells in columns), strict=True):
            texts = (Text(clip(cell, wide)) for cell, wide in zip(cells, widths[1:], strict=True))
            table.add_row(Text(rank, justify="right"), *texts)
        table.move_cursor(row=self.cursor or 0)

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        self.cursor = max(event.data_table.cursor_row, 0)

    def on_data_table_row_selected(self) -> None:
        self.action_details()

    def action_take(self) -> None:
        self.send("accept", self.rows[self.cursor or 0])

    def bookmarks_changed(self) -> None:
        self.on_resize()


def _width(label: str, cells: list[str], most: int) -> int:
    return min(max(map(cell_len, [label, *cells])), most)
