"""What is remembered of a profile, for showing to its owner, and taking some of it back."""

from collections.abc import Sequence
from typing import NamedTuple

from catalog.model import Catalog
from engine.crowd.opinions import Crowd
from engine.sessions.answers import Restore
from engine.sessions.log import Options
from engine.sessions.session import Background, Session, new_header
from engine.store.past import Mark, last_sessions, set_aside
from engine.strategies.protocol import Insight
from engine.workspace.sessions import background_of, catalog_of, saving
from engine.workspace.workspace import Workspace


class Remembered(NamedTuple):
    catalog: Catalog  # as last played
    taste: Insight | None  # what a new session would start from, leaving the crowd aside
    set_aside: Sequence[Mark]

    def name(self, mark: Mark) -> str:
        """An item that has left the catalog goes by its id."""
        row = self.catalog.rows.get(mark.item)
        return mark.item if row is None else self.catalog.names[row]


def remembered(workspace: Workspace, user: str) -> list[Remembered]:
    """For each catalog on which the profile has said something, latest first."""
    marks, found = set_aside(workspace.database, user), []
    for session in last_sessions(workspace.database, user).values():
        catalog = catalog_of(workspace, workspace.sessions.header(session))
        header = new_header(catalog, Options(user=user, crowd="none", seed=0))
        past = background_of(workspace, catalog, header).past
        background = Background(Crowd(catalog), past)
        taste = Session(catalog, header, background).insight() if past else None
        own = [mark for mark in marks if mark.catalog == catalog.name]
        if taste or own:
            found.append(Remembered(catalog, taste, own))
    return found


def restore_item(workspace: Workspace, user: str, mark: Mark) -> None:
    """Take back a `dismiss` or `had`. That is an answer, so it gets a session of its own."""
    # The version last played is the one whose ids a changed file keeps, so it should stay so.
    last = last_sessions(workspace.database, user)[mark.catalog]
    catalog = catalog_of(workspace, workspace.sessions.header(last))
    if mark.item not in catalog.rows or len(catalog) == 1:
        catalog = catalog_of(workspace, workspace.sessions.header(mark.session))
    header = new_header(catalog, Options(strategy="mlt", user=user), "profile")
    background = Background(Crowd(catalog), set_aside={mark.item: mark.answer})
    with workspace.database.writing():
        session = Session(catalog, header, background, save=saving(workspace, catalog))
        session.answer(Restore(mark.item))
