"""Erasing a person, a session or a catalog from the database's bytes, for good."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from catalog.bundled import bundled_names
from catalog.errors import UserError, unknown
from catalog.text import counted, plain
from engine.crowd.opinions import name_key
from engine.lab.records import deleting
from engine.lab.records.deleting import Deletion
from engine.lab.studies.codes import as_code
from engine.ratings.raters import rater_key, rater_tombstone
from engine.store.database import Database
from engine.store.erased import mark_erased
from engine.store.errors import StoreError
from engine.workspace.workspace import Workspace

_UNSCRUBBED = "unscrubbed"  # in `erased` from when rows are deleted until their bytes are gone
_SHORTEST_SESSION = 6  # of an id's characters; a mistyped name must not erase a session


def profile_tombstone(user: str) -> str:
    return f"profile {name_key(user)}"


def catalog_tombstone(name: str) -> str:
    return f"catalog {name_key(name)}"


def forget(workspace: Workspace, who: str, kind: str | None = None) -> Deletion:
    """Erase whoever goes by this name, code or lab id, or the session that has this id."""
    database, who = workspace.database, plain(who)
    with _erasing(database) as deletion:
        found = {k: keys for k, keys in _find(database, who).items() if keys and kind in (None, k)}
        if len(found) > 1:
            choices = " or ".join(f"--as {each}" for each in found)
            raise UserError(f"{who!r} could mean more than one thing here. Add {choices}.")
        if names := found.get("name"):
            deletion.delete_profile(who)
            deletion.delete_raters(names)
            mark_erased(database, [profile_tombstone(who), rater_tombstone(who)])
        elif codes := found.get("code") or found.get("lab-id"):
            _forget_visit(database, deletion, codes)
        elif "session" in found:
            deletion.delete_sessions([_lone_session(workspace, who)])
        elif not _is_unscrubbed(database):
            raise UserError(
                f"Nobody called {who[:80]!r} is in {database.path}. Give the name of a profile or"
                " an imported rater, a participant's code, or a session's id."
            )
    return deletion


def erase_catalog(workspace: Workspace, typed: str) -> Deletion:
    """Erase an added catalog, a removed one or a played file, with its sessions and ratings."""
    database = workspace.database
    if typed.lower() in bundled_names():
        raise UserError(f"{typed} is bundled with Pickwise. Only added catalogs and files can go.")
    with _erasing(database) as deletion:
        stored = deleting.catalog_names(database)
        path = os.path.realpath(os.path.expanduser(typed))  # noqa: PTH111 (it takes any "~x")
        name = next((n for n in stored if n.lower() == typed.lower()), path)
        if people := deleting.participants_on(database, name, simulated=False):
            raise UserError(
                f"{counted(len(people), 'participant')} of a study used {name}, and their records"
                " need it. Erase them first, with `pickwise forget CODE`."
            )
        if name in stored:
            deletion.delete_catalog(name)
            mark_erased(database, [catalog_tombstone(name)])
        elif not _is_unscrubbed(database):
            raise unknown("catalog", typed, (n for n in stored if n not in bundled_names()))
    return deletion


def _find(database: Database, who: str) -> dict[str, list[str]]:
    """What `who` matches, as each kind of thing."""
    raters = [user for user in deleting.rater_names(database) if rater_key(user) == rater_key(who)]
    profiles = database.column("SELECT user FROM profiles WHERE person = name_key(?)", [who])
    visits = "SELECT participant FROM participants WHERE"
    sessions = "SELECT session FROM sessions WHERE session >= ?1 AND session < ?1 || '~'"
    is_long_enough = len(who) >= _SHORTEST_SESSION
    return {
        "name": raters + profiles,
        "code": database.column(f"{visits} participant = ?", [as_code(who)]),
        "lab-id": database.column(f"{visits} lab_id = ? COLLATE NOCASE", [who]),
        "session": database.column(sessions, [who.lower()]) if is_long_enough else [],
    }


def _forget_visit(database: Database, deletion: Deletion, codes: list[str]) -> None:
    if len(codes) > 1:
        raise UserError(f"Several participants have that lab id: {', '.join(codes)}. Give a code.")
    mark_erased(database, deleting.visits(database)[codes[0]])
    deletion.delete_visits(codes)


def _lone_session(workspace: Workspace, typed: str) -> str:
    session = workspace.sessions.header(typed).id
    sql = "SELECT participant FROM periods WHERE session = ?"
    if code := workspace.database.value(sql, [session]):
        raise UserError(f"That session is part of a study visit. `forget {code}` erases it whole.")
    return session


@contextmanager
def _erasing(database: Database) -> Iterator[Deletion]:
    """Deletes all or nothing, and then gets rid of the bytes."""
    deletion = Deletion(database)
    with database.writing():
        yield deletion
        deletion.finish()
        mark_erased(database, [*deletion.sessions, *deletion.digests])
        database.insert("erased", {"digest": _UNSCRUBBED}, "NOTHING")
    _scrub(database)


def _is_unscrubbed(database: Database) -> bool:
    return bool(database.rows("SELECT 1 FROM erased WHERE digest = ?", [_UNSCRUBBED]))


def _scrub(database: Database) -> None:
    """Old copies of a row linger in free space and in the log."""
    again = "The rows are deleted but their bytes remain, so then run the same command again."
    try:
        is_done = database.rewrite()
    except StoreError as error:
        raise StoreError(f"{error} {again}") from error
    if not is_done:
        raise StoreError(f"Another program keeps reading {database.path}. Close it. {again}")
    with database.writing() as db:
        db.execute("DELETE FROM erased WHERE digest = ?", [_UNSCRUBBED])
