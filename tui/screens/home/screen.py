"""The home screen."""

import asyncio
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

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
from tui.screens.home.view import HomeView, Setting
from tui.screens.page import Page
from tui.widgets.bars import Command, top_bar
from tui.widgets.facts import ready_to_draw
from tui.widgets.lines import Line, Span

T = TypeVar("T")

_HELP = {
    "s": "Start from one that you know",
    "w": "Steer the first cards, ruling nothing out",
    "l": "Rule some out, as with a budget",
    "g": "Say what it is for",
    "x": "Say who is coming, the weather and so on",
    "k": "Choose how many cards you see at a time",
}
_RECENT = 12
_RECENT_FILES = 4
_KEPT = ("user", "k", "like", "query", "only", "goal", "context")  # what home itself can set


def _listing(path: Path) -> Listing:
    """A file's items are not counted until it is read."""
    return Listing(str(path), 0, Spec(description=plain(f"in {path.parent}")), False)


class Home(Page[None]):
    def __init__(
        self, workspace: Workspace, play: Callable[[Session], None], last: Session | None = None
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self._play = play
        self._listings: list[Listing] = []
        self._opened: dict[str, Catalog] = {}
        self._selected = 0
        self._options = Options(user=last.options.user, k=last.options.k) if last else Options()
        self._recent: list[Summary] = []
        self._message: Span | None = None
        self._starting = False
        self._last = last

    async def on_mount(self) -> None:
        self._listings = await asyncio.to_thread(self._list_catalogs)
        self._select(0)
        if last := self._last:
            self._use(last.catalog)
            self._in_background(partial(self._open, last.catalog.name), self._keep_requests)

    def on_screen_resume(self) -> None:
        history = partial(self._workspace.sessions.history, self._options.user, _RECENT)
        self._in_background(history, partial(setattr, self, "_recent"))

    def commands(self) -> list[Command]:
        commands = [
            Command(
                "enter f",
                partial(self._start, "find"),
                "",
                "Find the one, from a few cards at a time",
            ),
            Command("c", partial(self._start, "compare"), "", "Rank them, two at a time"),
            Command(
                "down",
                partial(self._select, self._selected + 1),
                "catalog",
                "Choose a catalog",
                "↑↓",
            ),
            Command("up", partial(self._select, self._selected - 1)),
            Command("o", self._open_file, "", "Open a spreadsheet or list of your own"),
            *(
                Command(s.key, partial(self._ask, s.key), help=_HELP[s.key])
                for s in self._settings()
            ),
            *(
                Command(f"catalog-{at}", partial(self._select, at))
                for at in range(len(self._listings))
            ),
            *(
                Command(f"resume-{at}", partial(self._resume, past.session))
                for at, past in enumerate(self._recent)
            ),
        ]
        if self._recent:
            latest = partial(self._resume, self._recent[0].session)
            commands.append(Command("r", latest, "resume", "Go on with the last session"))
        return [
            *commands,
            Command("h", self._show_history, "history", "Go back to any earlier session"),
            Command("b", self._show_bookmarks, "bookmarks", "See what you kept for later"),
            Command("p", self._show_profile, "profile", "Have your taste remembered"),
            Command("question_mark f1", self._show_help, "help"),
            Command("q", self.app.exit, "quit", "Close Pickwise"),
        ]

    def press(self, key: str, at: float) -> bool:
        if self._starting and key != "q":
            return False
        self._message = None
        return super().press(key, at)

    def draw(self, width: int, height: int) -> list[Line]:
        who = [Span(self._options.user or "", "strong")]
        view = HomeView(
            self._listings,
            self._selected,
            self._catalog,
            self._settings(),
            self._recent,
            self._message,
        )
        return [top_bar("Home", who, width), *view.draw(width, height - 1)]

    @property
    def _chosen(self) -> str:
        return self._listings[self._selected].name if self._listings else ""

    @property
    def _catalog(self) -> Catalog | None:
        return self._opened.get(self._chosen)

    def _settings(self) -> list[Setting]:
        if (catalog := self._catalog) is None:
            return []
        options, spec = self._options, catalog.spec
        like = catalog.names[catalog.row(options.like)] if options.like else ""
        wishes = ", ".join(requests.wish(catalog, *wish) for wish in options.query.items())
        limits = ", ".join(requests.limit(catalog, text) for text in options.only)
        goal = spec.goals[options.goal].label if options.goal else ""
        situation = ", ".join(options.context.values())
        offered = {
            Setting("s", "Similar to", like, "one you know"): catalog.compared,
            Setting("w", "Wishes", wishes, "what you'd like"): catalog.compared,
            Setting("l", "Limits", limits, requests.limit_example(catalog)): catalog.compared,
            Setting("g", "Occasion", goal, "what it is for"): spec.goals,
            Setting(
                "x", "Situation", situation, ", ".join(list(spec.context)[:2]) + "…"
            ): spec.context,
            Setting("k", "Cards", f"{options.k} at a time", ""): True,
        }
        return [setting for setting, applies in offered.items() if applies]

    def _in_background(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        async def job() -> None:
            try:
                then(await asyncio.to_thread(work))
            except UserError as error:
                self._message, self._starting = Span(plain(str(error)), "bad"), False
            self.sheet.redraw()

        self.run_worker(job())

    def _list_catalogs(self) -> list[Listing]:
        """Bundled and added catalogs, then files played lately, which are read only if chosen."""
        played = dict.fromkeys(Path(past.catalog) for past in self._workspace.sessions.history())
        files = [path for path in played if path.is_absolute() and os.path.isfile(path)]  # noqa: PTH113 (it takes a folder that can't be read)
        return self._workspace.catalogs.listings() + [
            _listing(path) for path in files[:_RECENT_FILES]
        ]

    def _keep_requests(self, present: Catalog) -> None:
        """A budget given on the command line still holds for the next session."""
        last = self._last
        if last and last.catalog.version == present.version and present.name == self._chosen:
            self._options = Options(**{name: getattr(last.options, name) for name in _KEPT})

    def _select(self, at: int) -> None:
        at %= len(self._listings)
        if at != self._selected:
            self._options = Options(user=self._options.user, k=self._options.k)
        self._selected, name = at, self._listings[at].name
        if name not in self._opened:
            keep = partial(self._opened.__setitem__, name)
            self._in_background(lambda: ready_to_draw(self._open(name)), keep)

    def _open(self, name: str) -> Catalog:
        return self._opened.get(name) or self._workspace.catalogs.open(name)

    def _use(self, catalog: Catalog | None) -> None:
        """Select a catalog, first listing it if it came straight from a file."""
        if catalog is None:
            return
        name = catalog.name
        if Path(name).is_absolute():
            self._opened.pop(name, None)  # the file may have changed
            others = [listing for listing in self._listings if listing.name != name]
            self._listings, self._selected = [*others, _listing(Path(name))], -1
        names = [listing.name for listing in self._listings]
        self._select(names.index(name) if name in names else 0)
        self.sheet.redraw()

    def _start(self, mode: Mode) -> None:
        name, options = self._chosen, replace(self._options, mode=mode)
        self._begin(lambda: start_session(self._workspace, self._open(name), options))

    def _resume(self, session: str | None) -> None:
        if session is not None:
            self._begin(partial(resume_session, self._workspace, session))

    def _begin(self, open_session: Callable[[], Session]) -> None:
        def play(session: Session) -> None:
            self._message, self._starting = None, False
            self._play(session)

        self._message, self._starting = Span("Getting ready…", "title"), True
        self._in_background(open_session, play)

    def _ask(self, key: str) -> None:
        from tui.screens.home.offers import chooser

        def keep(options: Options | None) -> None:
            self._options = options or self._options
            self.sheet.redraw()

        if self._catalog is not None:
            self.app.push_screen(chooser(key, self._catalog, self._options), keep)

    def _open_file(self) -> None:
        from tui.screens.home.files import FileChooser, Preview

        def preview(path: Path | None) -> None:
            if path is not None:
                self.app.push_screen(Preview(self._workspace.catalogs, path), self._use)

        self.app.push_screen(FileChooser(), preview)

    def _show_history(self) -> None:
        from tui.screens.home.past import history_chooser

        self.app.push_screen(history_chooser(self._workspace, self._options.user), self._resume)

    def _show_bookmarks(self) -> None:
        from tui.screens.home.past import bookmark_chooser, details_of

        def remove(work: Callable[[], object]) -> None:
            self._in_background(work, lambda _: self._show_bookmarks())

        def show(mark: Bookmark | None) -> None:
            if mark is not None:
                self._in_background(
                    partial(details_of, self._workspace, mark, remove),
                    lambda make: self.app.push_screen(make()),
                )

        self.app.push_screen(bookmark_chooser(self._workspace, self._options.user), show)

    def _show_profile(self) -> None:
        from tui.screens.home.profile import Profile

        def become(user: str | None) -> None:
            self._options = replace(self._options, user=user)

        self.app.push_screen(Profile(self._workspace.profiles, self._options.user, become))

    def _show_help(self) -> None:
        from tui.screens.help import Help

        self.app.push_screen(Help(self.commands(), "home"))
