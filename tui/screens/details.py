"""Everything that the catalog knows about an item."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from catalog.model import Catalog
from catalog.words import tr
from tui.phrases.captions import summary
from tui.phrases.items import blurb, full_name
from tui.screens.dialog import Reader
from tui.widgets.facts import Facts
from tui.widgets.lines import Line, Span, beside, paragraph, shares
from tui.widgets.map import Map
from tui.widgets.sheet import Sheet
from tui.widgets.telling import shown_columns

_TWO_COLUMNS_FROM = 64


class Details(Reader):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", "previous", priority=True),
        Binding("right", "turn(1)", "next", priority=True),
        *(Binding(str(at + 1), f"turn_to({at})") for at in range(9)),
        Binding("b", "unmark", "remove the bookmark"),
        Binding("d", "close"),
    ]
    # A narrower sheet can be shorter, so a scrollbar that took its room might come and go forever.
    DEFAULT_CSS = """
    Details Sheet { height: auto; }
    Details #box { scrollbar-gutter: stable; }
    """

    def __init__(
        self,
        catalog: Catalog,
        rows: Sequence[int],
        row: int,
        remove: Callable[[], object] | None = None,
    ) -> None:
        """`remove` takes the item off the bookmarks."""
        self._sheet = Sheet(self._draw)
        super().__init__(tr("Details"), self._sheet)
        self._catalog = catalog
        self._rows = rows
        self._at = rows.index(row)
        self._unmark = remove

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"turn": len(self._rows) > 1, "unmark": self._unmark is not None}.get(action, True)

    def action_turn(self, step: int) -> None:
        self.action_turn_to((self._at + step) % len(self._rows))

    def action_turn_to(self, at: int) -> None:
        if at < len(self._rows):
            self._at = at
            self._sheet.redraw(layout=True)

    def action_unmark(self) -> None:
        assert self._unmark is not None
        self.close()
        self._unmark()

    def _draw(self, width: int, height: int) -> list[Line]:
        catalog, row = self._catalog, self._rows[self._at]
        nothing = paragraph(tr("Only its name is known."), width, "muted")
        lines = [
            *paragraph(full_name(catalog, row), width, "strong"),
            *paragraph(summary(catalog, row, None, "", 2 * width), width, "accent"),
            *paragraph(blurb(catalog, row), width, "note"),
            [],
            *(self._features(row, width) or nothing),
        ]
        for small_print in filter(None, (catalog.spec.notice, catalog.spec.credit)):
            lines += [[], *paragraph(small_print, width, "muted")]
        return lines

    def _features(self, row: int, width: int) -> list[Line]:
        columns, around = shown_columns(self._catalog), Map.around(self._catalog, row)
        bars = [column for column in columns if column.feature.range]
        split = width >= _TWO_COLUMNS_FROM and (around or 0 < len(bars) < len(columns))
        widths = shares(width, 2, 3) if split else [width]
        facts = Facts.fitting(columns, [row], None, widths[-1])
        words, amounts = (
            [line for column in group for line in facts.lines(column, row, facts.height(column))]
            for group in ([column for column in columns if not column.feature.range], bars)
        )
        if around:
            words += amounts
            amounts = around.draw({row: Span("◉", "title")}, widths[-1], widths[-1] // 3)
        return beside([words, amounts], widths, 3) if split else words + amounts
