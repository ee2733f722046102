"""The home screen. Its dialogs are imported when they open, to keep the launch quick."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen

from catalog.errors import UserError
from catalog.model import Catalog
from catalog.spec import Spec
from catalog.text import plain
from engine.evidence import Mode
from engine.sessions.log import Options
from engine.sessions.session import Session
from engine.store.catalogs import Listing
from engine.store.profiles import Bookmark
from engine.store.sessions import Summary
from engine.workspace.sessions import resume_session, start_session
from engine.workspace.workspace import Workspace
from tui.phrases import requests
from tui.screens.home.view import HomeView, SettingRow
from tui.widgets.key_bar import KeyBar
from tui.widgets.parts import TopBar, inked
from tui.widgets.telling import ready_to_draw

T = TypeVar("T")

_ABOUT = (
    "Pickwise finds what you like without asking you to describe it. Find hunts for the one, from "
    "a few cards at a time; compare ranks them two at a time. Everything else is optional."
)
_RECENT = 12
_RECENT_FILES = 4
_KEPT = ("user", "k", "like", "query", "only", "goal", "context")  # what home itself can set


class _Opened(NamedTuple):
    catalog: Catalog
    factors: list[str]  # of the context, that make a difference


class Home(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (60, "-medium"), (100, "-wide"), (150, "-vast")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (18, "-low"), (23, "-tall"), (38, "-roomy")]  # noqa: RUF012
    DEFAULT_CSS = "Home.-short.-narrow TopBar.anonymous { display: none; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,f", "start('find')", tooltip="Find the one, from a few cards at a time"),
        Binding("c", "start('compare')", tooltip="Rank them, two at a time"),
        Binding("down", "move(1)", key_display="↑↓", tooltip="Choose a catalog"),
        Binding("up", "move(-1)"),
        Binding("o", "open_file", tooltip="Open a spreadsheet or list of your own"),
        Binding("e", "correct_file", tooltip="Correct how this file is read"),
        Binding("s", "ask('s')", tooltip="Start from one that you know"),
        Binding("w", "ask('w')", tooltip="Steer the cards, ruling nothing out"),
        Binding("l", "ask('l')", tooltip="Rule some out, as with a budget"),
        Binding("g", "ask('g')", tooltip="Say what it is for"),
        Binding("x", "ask('x')", tooltip="Say who is coming, the weather and so on"),
        Binding("k", "ask('k')", tooltip="Choose how many cards you see at a time"),
        Binding("r", "resume", "resume", tooltip="Go on with the last session"),
        Binding("h", "history", "history", tooltip="Go back to an earlier session, or forget it"),
        Binding("b", "bookmarks", "bookmarks", tooltip="See what you kept for later"),
        Binding("p", "profile", "profile", tooltip="Have your taste remembered"),
        Binding("question_mark,f1", "help", "help"),
        Binding("q", "app.quit", "quit", tooltip="Close Pickwise"),
    ]

    @dataclass
    class Forgot(Message):
        session: str

    def __init__(
        self, workspace: Workspace, play: Callable[[Session], None], last: Session | None = None
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self._play = play
        self._listings: list[Listing] = []
        self._opened: dict[str, _Opened] = {}
        self._selected = 0
        self._options = Options(user=last.options.user, k=last.options.k) if last else Options()
        self._recent: list[Summary] = []
        self._starting = False
        self._last = last
        self._bar, self._view = TopBar("Home"), HomeView()

    def compose(self) -> ComposeResult:
        yield from (self._bar, self._view, KeyBar())

    async def on_mount(self) -> None:
        self._listings = await asyncio.to_thread(self._list_catalogs)
        if last := self._last:
            self._use(last.catalog)
            self._in_background(partial(self._open, last.catalog.name), self._keep_requests)
        else:  # a bundled catalog, so it can be there in the first frame
            self._opened[self._chosen] = await asyncio.to_thread(self._open, self._chosen)
            self._select(0)

    def on_screen_resume(self) -> None:
        def show(recent: list[Summary]) -> None:
            self._recent = recent
            self._view.show_recent(recent, self.action_resume)
            self.refresh_bindings()

        history = self._workspace.sessions.history
        self._in_background(partial(history, self._options.user, _RECENT, answered=True), show)

    def on_key(self) -> None:
        if not self._starting:
            self._view.say(None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "ask":
            return any(setting.key in parameters for setting in self._settings())
        if action == "correct_file":
            return Path(self._chosen).is_absolute()
        return action != "resume" or bool(self._recent)

    def action_start(self, mode: Mode) -> None:
        name, options = self._chosen, replace(self._options, mode=mode)
        self._begin(lambda: start_session(self._workspace, self._open(name).catalog, options))

    def action_resume(self, session: str = "") -> None:
        self._begin(partial(resume_session, self._workspace, session or self._recent[0].session))

    def action_move(self, by: int) -> None:
        self._select(self._selected + by)

    def action_ask(self, key: str) -> None:
        from tui.screens import offers

        catalog, factors = self._opened[self._chosen]
        asks: dict[str, Callable[[Catalog, Options], Screen[Options | None]]] = {
            "s": offers.ask_like,
            "w": offers.ask_wish,
            "l": offers.ask_limit,
            "g": offers.ask_goal,
            "x": partial(offers.ask_context, factors),
            "k": offers.ask_count,
        }
        self._ask(asks[key](catalog, self._options), self._set)

    def action_open_file(self) -> None:
        from tui.screens.home.files import FileChooser

        self._ask(FileChooser(), self.action_correct_file)

    def action_correct_file(self, path: Path | None = None) -> None:
        from tui.screens.home.preview import Preview

        self._ask(Preview(self._workspace.catalogs, path or Path(self._chosen)), self._use)

    def action_history(self) -> None:
        from tui.screens.home.past import History

        def forgotten(session: str) -> None:
            self.on_screen_resume()
            self.post_message(self.Forgot(session))

        history = History(self._workspace, self._options.user, forgotten)
        self._ask(history, lambda past: self.action_resume(past.session))

    def action_bookmarks(self) -> None:
        from tui.screens.home.past import bookmark_chooser, details_of

        def remove(work: Callable[[], object]) -> None:
            self._in_background(work, lambda _: self.action_bookmarks())

        def show(mark: Bookmark) -> None:
            load = partial(details_of, self._workspace, mark, remove)
            self._in_background(load, lambda make: self.app.push_screen(make()))

        self._ask(bookmark_chooser(self._workspace, self._options.user), show)

    def action_profile(self) -> None:
        from tui.screens.home.profile import Profile

        def become(user: str | None) -> None:
            self._set(replace(self._options, user=user))

        self._ask(Profile(self._workspace, self._options.user, become))

    def action_help(self) -> None:
        from tui.screens.help import Help

        self._ask(Help(_ABOUT, [active.binding for active in self.active_bindings.values()]))

    @property
    def _chosen(self) -> str:
        return self._listings[self._selected].name if self._listings else ""

    def _settings(self) -> list[SettingRow]:
        if self._chosen not in self._opened:
            return []
        (catalog, factors), options = self._opened[self._chosen], self._options
        rows = []
        if catalog.compared:
            like = catalog.names[catalog.row(options.like)] if options.like else ""
            rows += [
                ("s", "Similar to", like, "one you know"),
                ("w", "Wishes", requests.wishes(catalog, options), "what you'd like"),
                ("l", "Limits", requests.limits(catalog, options), requests.limit_example(catalog)),
            ]
        if goals := catalog.spec.goals:
            goal = goals[options.goal].label if options.goal else ""
            rows.append(("g", "Occasion", goal, "what it is for"))
        if factors:
            situation = ", ".join(options.context.values())
            rows.append(("x", "Situation", situation, ", ".join(factors[:2]) + "…"))
        rows.append(("k", "Cards", f"{options.k} at a time", ""))
        settings = [SettingRow(*row, partial(self.action_ask, row[0])) for row in rows]
        if self.check_action("correct_file", ()):
            settings.append(
                SettingRow("e", "Columns", "", "how they are read", self.action_correct_file)
            )
        return settings

    def _set(self, options: Options) -> None:
        self._options, opened = options, self._opened.get(self._chosen)
        self._bar.show("Home", inked(options.user or "", "strong"))
        self._bar.set_class(not options.user, "anonymous")
        catalog = opened.catalog if opened else None
        self._view.show_catalogs(self._listings, self._selected, catalog, self._select)
        self._view.show_settings(self._settings())
        self.refresh_bindings()

    def _ask(self, dialog: Screen[T | None], then: Callable[[T], Any] = lambda _: None) -> None:
        """Open a dialog, and go on unless it is cancelled."""
        if not self._starting:
            self.app.push_screen(dialog, lambda answer: None if answer is None else then(answer))

    def _in_background(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        async def job() -> None:
            try:
                then(await asyncio.to_thread(work))
            except UserError as error:
                self._starting = False
                self._view.say(inked(plain(str(error)), "bad"))

        self.run_worker(job())

    def _list_catalogs(self) -> list[Listing]:
        """Bundled and added catalogs, then files played lately, which are read only if chosen."""
        played = dict.fromkeys(Path(past.catalog) for past in self._workspace.sessions.history())
        files = [path for path in played if path.is_absolute() and os.path.isfile(path)]  # noqa: PTH113 (it takes a folder that can't be read)
        return [*self._workspace.catalogs.listings(), *map(_listing, files[:_RECENT_FILES])]

    def _keep_requests(self, present: _Opened) -> None:
        """A budget given on the command line still holds for the next session."""
        last, catalog = self._last, present.catalog
        if last and last.catalog.version == catalog.version and catalog.name == self._chosen:
            self._set(Options(**{name: getattr(last.wanted, name) for name in _KEPT}))

    def _select(self, at: int) -> None:
        def keep(opened: _Opened) -> None:
            self._opened[name] = opened
            self._set(self._options)

        at, options = at % len(self._listings), self._options
        if at != self._selected:
            options = Options(user=options.user, k=options.k)
        self._selected, name = at, self._listings[at].name
        self._set(options)
        if name not in self._opened:
            self._in_background(partial(self._open, name), keep)

    def _open(self, name: str) -> _Opened:
        if opened := self._opened.get(name):
            return opened
        catalog = ready_to_draw(self._workspace.catalogs.open(name))
        rated, spec = self._workspace.ratings.factors(name), catalog.spec
        known = {factor.casefold() for factor in (*spec.suits, *rated)}
        return _Opened(catalog, [factor for factor in spec.context if factor.casefold() in known])

    def _use(self, catalog: Catalog) -> None:
        """Select a catalog, first listing it if it came straight from a file."""
        name = catalog.name
        if Path(name).is_absolute():
            self._opened.pop(name, None)  # the file may have changed
            others = [listing for listing in self._listings if listing.name != name]
            self._listings, self._selected = [*others, _listing(Path(name))], -1
        names = [listing.name for listing in self._listings]
        self._select(names.index(name) if name in names else 0)

    def _begin(self, open_session: Callable[[], Session]) -> None:
        def play(session: Session) -> None:
            self._starting = False
            self._view.say(None)
            self._play(session)

        if not self._starting:
            self._starting = True
            self._view.say(inked("Getting ready…", "title"))
            self._in_background(open_session, play)


def _listing(path: Path) -> Listing:
    """A file's items are not counted until it is read."""
    return Listing(str(path), 0, Spec(description=plain(f"in {path.parent}")), False)
