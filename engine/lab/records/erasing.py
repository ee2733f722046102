"""Erasing a person from the database's bytes."""

import hashlib
from dataclasses import dataclass

from catalog.errors import UserError
from catalog.text import plain
from engine.lab.records.retraining import Progress, retrain
from engine.lab.studies.codes import as_code
from engine.store.database import Database, StoreError
from engine.store.sessions import as_json
from engine.workspace.workspace import Workspace

_UNSCRUBBED = "unscrubbed"  # in `erased` from when rows are deleted until their bytes are gone
_NAMED = "user IN (SELECT value FROM json_each(:names))"
_THEIR_SESSIONS = (
    f"({_NAMED} OR session IN (SELECT session FROM participants WHERE participant = :code))"
)
_THEIR_FILES = (
    f"file IN (SELECT file FROM opinions WHERE {_NAMED}"
    f" UNION SELECT file FROM raters WHERE {_NAMED})"
)
_THEIR_CATALOGS = (
    f"SELECT catalog FROM sessions WHERE {_THEIR_SESSIONS}"
    f" UNION SELECT catalog FROM rating_files WHERE {_THEIR_FILES}"
)
_OF_OTHERS = f"WHERE file = rating_files.file AND NOT {_NAMED}"
_THEIRS_ALONE = (
    f"{_THEIR_FILES} AND NOT EXISTS (SELECT 1 FROM opinions {_OF_OTHERS})"
    f" AND NOT EXISTS (SELECT 1 FROM raters {_OF_OTHERS})"
)


@dataclass(frozen=True)
class Erased:
    profiles: int
    study_visits: int
    sessions: int
    imported_opinions: int


def tombstone(key: str) -> str:
    """What stays of a session's id, a ratings file's digest or the time a profile was saved."""
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def forget(workspace: Workspace, who: str, progress: Progress = None) -> Erased:
    """Erase the profile, participant or imported rater that goes by this name or code."""
    database = workspace.database
    with database.writing() as db:
        known = db.execute(
            "SELECT user FROM profiles UNION SELECT user FROM opinions"
            " UNION SELECT user FROM raters"
        )
        names = [name for (name,) in known if name.casefold() == plain(who).casefold()]
        keys = {"names": as_json(names), "code": as_code(plain(who))}
        traces = db.execute(
            f"SELECT session FROM sessions WHERE {_NAMED}"
            " UNION SELECT session FROM participants WHERE participant = :code"
            f" UNION SELECT updated FROM profiles WHERE {_NAMED}"
            f" UNION SELECT digest FROM rating_files WHERE {_THEIRS_ALONE}",
            keys,
        ).fetchall()
        unfinished = database.value("SELECT 1 FROM erased WHERE digest = ?", [_UNSCRUBBED])
        if not (names or traces or unfinished):
            raise UserError(
                f"Nobody called {who[:80]!r} is in {database.path}. "
                "Give a profile's name, a participant's code or an imported rater's name."
            )
        digests = [_UNSCRUBBED, *(tombstone(key) for (key,) in traces)]
        db.conn.executemany("INSERT OR IGNORE INTO erased VALUES (?)", zip(digests))
        catalogs = [name for (name,) in db.execute(_THEIR_CATALOGS, keys)]
        erased = _delete(database, keys)
    _scrub(database)
    retrain(workspace, catalogs, progress)
    return erased


def _delete(database: Database, keys: dict[str, str]) -> Erased:
    def delete(table: str, condition: str) -> int:
        return database.db.execute(f"DELETE FROM {table} WHERE {condition}", keys).rowcount

    delete("crowd_models", f"catalog IN ({_THEIR_CATALOGS})")
    sessions = delete("sessions", _THEIR_SESSIONS)
    visits = delete("participants", "participant = :code")
    profiles = delete("profiles", _NAMED)
    opinions = database.value(f"SELECT count(*) FROM opinions WHERE {_NAMED}", keys)
    delete("rating_files", _THEIRS_ALONE)  # such a file may well be named after them
    delete("opinions", _NAMED)
    delete("raters", _NAMED)
    return Erased(profiles, visits, sessions, opinions)


def _scrub(database: Database) -> None:
    """Rewrite every page, since old copies of a row linger in free space and in the WAL."""
    again = "The rows are deleted but their bytes remain, so then run forget again."
    try:
        database.rows("VACUUM")
        is_busy = database.value("PRAGMA wal_checkpoint(TRUNCATE)")
    except StoreError as error:
        raise StoreError(
            f"Can't rewrite {database.path} ({error.__cause__}). Make room for it. {again}"
        ) from error
    if is_busy:
        raise StoreError(f"Another program keeps reading {database.path}. Close it. {again}")
    with database.writing() as db:
        db.execute("DELETE FROM erased WHERE digest = ?", [_UNSCRUBBED])
