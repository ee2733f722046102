"""Earlier sessions and bookmarks, as lists to search."""

from collections.abc import Callable
from functools import partial

from engine.store.profiles import Bookmark
from engine.workspace.workspace import Workspace
from tui.phrases.people import catalog_name, outcome, when
from tui.screens.chooser import Choice, Chooser, among
from tui.screens.details import Details
from tui.widgets.facts import ready_to_draw

_LATEST = 200


class History(Chooser[str]):
    def __init__(self, workspace: Workspace, user: str | None) -> None:
        empty = "No sessions here. Each one that you answer is listed, to go on with at any time."
        super().__init__("History", self._sessions, empty=empty)
        self._workspace, self._user = workspace, user

    def _sessions(self, typed: str) -> list[Choice[str]]:
        return among(
            [
                Choice(
                    f"{when(past.updated)}  {catalog_name(past.catalog)}: {outcome(past)}",
                    past.session,
                    f"{past.mode} {past.user or ''}",
                )
                for past in self._workspace.sessions.history(self._user, _LATEST)
            ]
        )(typed)


def bookmark_chooser(workspace: Workspace, user: str | None) -> Chooser[Bookmark]:
    def offer(typed: str) -> list[Choice[Bookmark]]:
        marks = workspace.bookmarks.recent(user, _LATEST)
        choices = [Choice(m.name, m, f"{catalog_name(m.catalog)}, {when(m.at)}") for m in marks]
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
