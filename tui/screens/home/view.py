"""How home looks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Grid, HorizontalGroup, Vertical
from textual.content import Content

from catalog.arrays import largest
from catalog.model import Catalog
from catalog.text import counted
from engine.store.catalogs import Listing
from engine.store.sessions import Summary
from tui.phrases.people import catalog_name, outcome, when
from tui.widgets.cards import CardFace, Hand
from tui.widgets.lines import Line, Span
from tui.widgets.logo import LOGO, TAGLINE
from tui.widgets.parts import Menu, Row, inked, key_button, setting, words
from tui.widgets.sheet import Sheet

_HOW = """\
1 You see a few cards. Pick the one that appeals most.
2 Each pick brings the next cards closer to your taste.
3 Stop when you have the one. Every answer is saved."""
_SAMPLE_WIDTH = 36
_WELL_KNOWN = 60


class SettingRow(NamedTuple):
    key: str
    label: str
    value: str
    example: str
    change: Callable[[], object]


class HomeView(Vertical):
    """The classes that start with a dash are the screen's breakpoints."""

    SCOPED_CSS = False
    DEFAULT_CSS = """
    HomeView {
        #logo, #message { text-align: center; }
        #logo, #samples { display: none; }
        #message { max-height: 3; padding: 0 1; }
        Button {
            width: 1fr;
            text-wrap: nowrap;
            border-subtitle-align: center;
            border-subtitle-color: $quiet;
        }
        Grid { grid-size: 2; grid-columns: 2fr 3fr; grid-rows: 9 1fr; }
        .panel {
            height: 100%;
            padding: 0 1;
            border: round $line;
            border-title-color: $foreground;
            border-title-style: bold;
        }
        #catalogs, #settings, #recent { height: 1fr; }
        #past { column-span: 2; }
    }
    .-wide HomeView Grid { grid-columns: 1fr; }
    .-vast HomeView Grid { grid-size: 3; grid-columns: 1fr; grid-rows: 1fr; }
    .-vast HomeView #past { column-span: 1; }
    .-tall HomeView #logo, .-roomy HomeView #logo { display: block; }
    .-roomy HomeView {
        #logo { margin-top: 1; }
        #message { margin-bottom: 1; }
        Grid { height: 15; }
        #samples { display: block; height: 1fr; }
    }
    .-narrow HomeView Grid { grid-size: 1; grid-columns: 1fr; grid-rows: 1fr 8; }
    .-narrow HomeView #past, .-short HomeView #past { display: none; }
    .-narrow HomeView Button.-primary { width: 3fr; }
    .-narrow HomeView Button { width: 2fr; }
    .-short HomeView {
        #message.idle { display: none; }
        Grid { grid-rows: 1fr; }
        .panel { border: none; }
    }
    .-short.-narrow HomeView Grid { grid-rows: 1fr auto; }
    .-short.-narrow HomeView #settings, .-short.-narrow HomeView #more { height: auto; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._message = words("", id="message")
        self._catalogs, self._opener = Menu("catalogs"), Menu()
        self._settings, self._recent = Menu("settings", airy=True), Menu("recent")
        self._past = Vertical(self._recent, words(_HOW, id="how"), id="past", classes="panel")
        self._samples = Sheet(self._draw_samples, id="samples")
        self._catalog: Catalog | None = None

    def compose(self) -> ComposeResult:
        yield words("\n".join(LOGO), "accent", id="logo")
        yield self._message
        find = key_button("enter", "Find the one", "start('find')", primary=True)
        compare = key_button("c", "Compare", "start('compare')")
        find.border_subtitle = "pick from a few at a time"
        compare.border_subtitle = "rank them, two at a time"
        find.can_focus = compare.can_focus = False
        yield HorizontalGroup(find, compare)
        choose = Vertical(self._catalogs, self._opener, classes="panel")
        more = Vertical(self._settings, id="more", classes="panel")
        choose.border_title, more.border_title = "Choose among ↑↓", "If you like, say more"
        yield Grid(choose, more, self._past)
        yield self._samples

    def on_mount(self) -> None:
        open_file = partial(self.screen.run_action, "open_file")
        self._opener.show([Row(setting("o", "Open a file…", ""), open_file)])
        self.say(None)
        self.show_recent([], lambda _: None)

    def say(self, message: Content | None) -> None:
        self._message.update(message or inked(TAGLINE, "muted"))
        self._message.set_class(message is None, "idle")

    def show_catalogs(
        self,
        listings: Sequence[Listing],
        selected: int,
        catalog: Catalog | None,
        select: Callable[[int], object],
    ) -> None:
        """`catalog` is the selected one, once it is open."""
        rows = []
        for at, listing in enumerate(listings):
            spec, here = listing.spec, at == selected
            title = (spec.title if listing.bundled else "") or catalog_name(listing.name)
            size = len(catalog) if here and catalog else listing.items
            count = inked(counted(size, spec.noun, spec.plural) if size else "", "muted")
            name = inked(f"▸ {title}", "title") if here else inked(f"  {title}")
            rows.append(Row(name, partial(select, at), count, spec.description))
        self._catalogs.show(rows, selected)
        self._catalog = catalog
        self._samples.redraw()

    def show_settings(self, settings: Sequence[SettingRow]) -> None:
        self._settings.show(
            Row(setting(key, f"{label:<12}", value, example), change)
            for key, label, value, example, change in settings
        )

    def show_recent(self, recent: Sequence[Summary], resume: Callable[[str], object]) -> None:
        self._recent.show(
            Row(
                inked("  " if at else "r ", "key")
                + inked(f"{catalog_name(past.catalog)}: ", "strong")
                + inked(outcome(past)),
                partial(resume, past.session),
                inked(when(past.updated), "muted"),
            )
            for at, past in enumerate(recent)
        )
        self._recent.display, self.query_one("#how").display = bool(recent), not recent
        self._past.border_title = "Go on where you left off" if recent else "How it works"

    def _draw_samples(self, width: int, height: int) -> list[Line]:
        if (catalog := self._catalog) is None:
            return []
        famous = largest(catalog.prominence, min(len(catalog), _WELL_KNOWN)).tolist()
        count = max(min(width // _SAMPLE_WIDTH, len(famous)), 1)
        cards = [CardFace(row) for row in famous[:: len(famous) // count][:count]]
        heading = [Span(f" A taste of {catalog.title}", "muted")]
        return [heading, *Hand(catalog, cards).draw(width, height - 1, count)]
