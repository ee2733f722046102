"""Recommendations in order, beside a card for the one under the cursor."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, HorizontalGroup
from textual.content import Content
from textual.widgets import OptionList

from catalog.model import Catalog
from catalog.words import tr
from engine.lab.studies.pages import RankedList
from tui.kiosk.pages import Brief, FramedPage, Heading
from tui.phrases.items import subtitle
from tui.screens.details import Details
from tui.widgets.cards import CardFace, Hand
from tui.widgets.lines import Line, boxed, middle, paragraph
from tui.widgets.parts import key_button
from tui.widgets.sheet import Sheet


class _Suggestions(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "cursor_down", "move", key_display="↑↓"),
        Binding("tab", "cursor_down", show=False),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A click only marks an item. Enter is the page's."""
        return action != "select"


class ListingPage(FramedPage):
    """Where one is to be chosen, none is marked at first, lest the top one win by default."""

    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "details", "details"),
        Binding("enter", "go_on", "next"),
        Binding("i", "read_all", show=False),
    ]

    def __init__(
        self,
        heading: Heading,
        listing: RankedList,
        catalog: Catalog,
        submit: Callable[[str | None], None],
    ) -> None:
        super().__init__(heading, {"go_on": listing.button})
        self._listing = listing
        self._catalog = catalog
        self._submit = submit
        self._rows = [catalog.row(item) for item in listing.items]
        self._list = _Suggestions(classes="cursor", markup=False)
        self._list.border_title = Content(tr("Best first"))
        self._card = Sheet(self._draw_card, id="card")

    def body(self) -> ComposeResult:
        yield Brief(self.heading.text)
        yield Container(self._list, self._card, id="both")
        onward = key_button("enter", self._listing.button, "go_on", primary=True)
        onward.can_focus = False
        yield HorizontalGroup(onward, id="buttons")

    def on_mount(self) -> None:
        roomy = self.app.size.height >= 2 * len(self._rows) + 14
        self._list.add_options(self._entry(at, roomy) for at in range(len(self._rows)))
        self._list.highlighted = None if self._listing.choose else 0

    def on_key(self, event: events.Key) -> None:
        if event.key.isdecimal() and 1 <= int(event.key) <= len(self._rows):
            self._list.highlighted = int(event.key) - 1

    def on_option_list_option_highlighted(self) -> None:
        self._card.redraw()

    def action_details(self) -> None:
        row = self._rows[self._list.highlighted or 0]
        self.app.push_screen(Details(self._catalog, [row], row))

    def action_go_on(self) -> None:
        if (at := self._list.highlighted) is None:
            self.say(tr("Please move to one first, with ↓ or a click."))
        elif self.is_active:
            self._submit(self._listing.items[at] if self._listing.choose else None)

    def _entry(self, at: int, roomy: bool) -> Content:
        row = self._rows[at]
        name = f"{at + 1:>2} {self._catalog.names[row]}"
        about = Content.styled(subtitle(self._catalog, row), "dim")
        return Content.assemble(name, "\n   ", about) if roomy else Content(name)

    def _draw_card(self, width: int, height: int) -> list[Line]:
        if (at := self._list.highlighted) is None:
            hint = tr("Move to one with ↓, or click it, to see more.")
            lines = middle(paragraph(hint, max(width - 8, 1), "muted"), width - 4, height - 2)
            return boxed(lines, width, height, [])
        return Hand(self._catalog, [CardFace(self._rows[at], ink="accent")]).draw(width, height)
