"""Earlier sessions and bookmarks, as lists to search."""

import asyncio
from collections.abc import Callable
from functools import cache, partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from catalog.errors import UserError
from catalog.text import plain
from engine.store.profiles import Bookmark
from engine.store.sessions import Summary
from engine.workspace.workspace import Workspace
from tui.phrases.people import catalog_name, outcome, when
from tui.screens.chooser import Alternative, Chooser, Offer, among
from tui.screens.details import Details
from tui.screens.dialog import Confirm, Reader
from tui.widgets.parts import words
from tui.widgets.telling import ready_to_draw

_LATEST = 200


class History(Chooser[Summary]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("delete,ctrl+d", "forget", "forget", priority=True)
    ]

    def __init__(
        self, workspace: Workspace, user: str | None, forgotten: Callable[[str], object]
    ) -> None:
        empty = "No sessions here. Each one that you answer is listed, to go on with at any time."
        super().__init__("History", lambda typed: self._sessions()(typed), empty=empty)
        self._workspace, self._user = workspace, user
        self._forgotten = forgotten
        self._sessions = cache(self._read)

    def action_forget(self) -> None:
        def ask(past: Summary) -> None:
            which = f"{_described(past)}, {when(past.updated)}."
            question = f"{which}\nIts answers and bookmarks are erased for good."

            def answered(sure: bool | None) -> None:
                if sure:  # the app's worker, so that closing the list does not cut it short
                    self.app.run_worker(self._forget(past.session))

            self.app.push_screen(Confirm("Forget this session?", question, "Forget it"), answered)

        self.with_current(ask)

    async def _forget(self, session: str) -> None:
        from engine.lab.records.erasing import forget

        try:
            await asyncio.to_thread(forget, self._workspace, session, "session")
        except UserError as error:
            self.app.push_screen(Reader("History", words(plain(str(error)), "bad")))
        else:
            self._forgotten(session)
        self._sessions.cache_clear()
        self.relist()

    def _read(self) -> Offer[Summary]:
        history = self._workspace.sessions.history(self._user, _LATEST, answered=True)
        return among(
            [
                Alternative(_described(s), s, f"{when(s.updated)}  {s.mode} {s.user or ''}")
                for s in history
            ]
        )


def _described(past: Summary) -> str:
    return f"{catalog_name(past.catalog)}: {outcome(past)}"


def bookmark_chooser(workspace: Workspace, user: str | None) -> Chooser[Bookmark]:
    def offer(typed: str) -> list[Alternative[Bookmark]]:
        marks = workspace.bookmarks.recent(user, _LATEST)
        choices = [
            Alternative(m.name, m, f"{catalog_name(m.catalog)}, {when(m.at)}") for m in marks
        ]
        return among(choices)(typed)

    return Chooser("Bookmarks", offer, empty="No bookmarks here. Press b on a card to keep it.")


def details_of(
    workspace: Workspace, mark: Bookmark, run: Callable[[Callable[[], object]], object]
) -> Callable[[], Details]:
    """Loads the item as it was when bookmarked. The screen must be made on the event loop.

    `run` is given the work of removing the bookmark, if that is asked for.
    """
    header = workspace.sessions.header(mark.session)
    catalog = ready_to_draw(workspace.catalogs.version(header.catalog, header.version))
    row = catalog.row(mark.item)
    remove = partial(workspace.bookmarks.toggle, header, mark.item, mark.name)
    return partial(Details, catalog, [row], row, partial(run, remove))
