"""Joining the databases of kiosks that ran apart. Logs only grow, so the longer one wins."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from catalog.errors import UserError
from engine.lab.records.erasing import tombstone
from engine.lab.records.merging_ratings import merge_ratings
from engine.lab.records.retraining import Progress, retrain
from engine.lab.records.snapshot import snapshot
from engine.workspace.workspace import Workspace

_TRIALS = "SELECT at FROM steps WHERE session = ? ORDER BY step"
_STEPS = (
    "SELECT reached, answered FROM responses JOIN participants USING (participant)"
    " WHERE session = ? ORDER BY position"
)
_ARM = "SELECT arm FROM participants WHERE session = ?"


@dataclass
class Merged:
    """What one source added."""

    source: str
    sessions: int = 0
    answers: int = 0
    participants: int = 0
    profiles: int = 0
    catalogs: int = 0
    rating_files: int = 0
    notes: list[str] = field(default_factory=list)


def merge(workspace: Workspace, sources: Sequence[Path], progress: Progress = None) -> list[Merged]:
    """Add all of the sources to the database, or none of them."""
    results = []
    touched: list[str] = []
    with workspace.database.writing() as db:
        for path in sources:
            if path.exists() and path.samefile(workspace.database.path):
                raise UserError(f"{path} is the database being merged into. Leave it out.")
            with snapshot(path) as theirs:
                merger = _Merger(db.conn, theirs, Merged(str(path)))
                try:
                    results.append(merger.run())
                except sqlite3.IntegrityError as error:
                    raise UserError(f"{path} has rows that clash: {error}. Leave it out.") from None
            touched += merger.touched
    retrain(workspace, touched, progress)
    return results


class _Merger:
    def __init__(self, ours: sqlite3.Connection, theirs: sqlite3.Connection, added: Merged) -> None:
        self._ours = ours
        self._theirs = theirs
        self._added = added
        self.touched: list[str] = []  # the catalogs whose crowds may have grown

    def run(self) -> Merged:
        self._drop_erased()
        self._drop_forks()
        self._catalogs()
        self._people()
        self._added.rating_files = merge_ratings(self._ours, self._theirs)
        if self._added.answers:  # they are older than the models, which would never notice them
            self.touched += self._their_catalogs("sessions")
            stale = "DELETE FROM crowd_models WHERE catalog = ? AND until != ''"
            self._ours.executemany(stale, zip(self.touched))
        if self._added.rating_files:
            self.touched += self._their_catalogs("rating_files")
        return self._added

    def _their_catalogs(self, table: str) -> list[str]:
        return [name for (name,) in self._theirs.execute(f"SELECT DISTINCT catalog FROM {table}")]

    def _catalogs(self) -> None:
        self._copy("catalog_versions")
        self._copy("catalog_columns")
        self._added.catalogs = self._copy("catalogs")
        same = "SELECT 1 FROM catalogs WHERE name = ? AND version = ?"
        for name, version in self._theirs.execute("SELECT name, version FROM catalogs"):
            if not self._ours.execute(same, (name, version)).fetchone():
                self._added.notes.append(
                    f"Its catalog {name} differs from the one here, which stays the current one."
                )

    def _people(self) -> None:
        added = self._added
        added.profiles = self._copy("profiles")
        self._copy(
            "profiles",
            "UPDATE SET traits = excluded.traits, updated = excluded.updated"
            " WHERE excluded.traits != '{}' AND (traits = '{}' OR excluded.updated > updated)",
        )
        added.sessions = self._copy("sessions")
        self._copy(
            "sessions", "UPDATE SET updated = excluded.updated WHERE excluded.updated > updated"
        )
        added.answers = self._copy("steps") - added.sessions  # step 0 is no answer
        self._copy("bookmarks")
        self._copy("study_versions")
        added.participants = self._copy("participants")
        self._copy("participants", "UPDATE SET arm = excluded.arm WHERE arm IS NULL")
        self._copy(
            "responses",
            "UPDATE SET answered = excluded.answered, seconds = excluded.seconds,"
            " answer = excluded.answer WHERE answered IS NULL",
        )

    def _copy(self, table: str, on_conflict: str = "NOTHING") -> int:
        rows = self._theirs.execute(f"SELECT * FROM {table}")
        places = ", ".join("?" * len(rows.description))
        sql = f"INSERT INTO {table} VALUES ({places}) ON CONFLICT DO {on_conflict}"
        return self._ours.executemany(sql, rows).rowcount

    def _drop_erased(self) -> None:
        erased = {digest for (digest,) in self._ours.execute("SELECT digest FROM erased")}
        owners = dict(self._theirs.execute("SELECT session, user FROM sessions"))
        gone = [session for session in self._their_sessions() if tombstone(session) in erased]
        self._drop(gone)
        profiles = self._theirs.execute("SELECT user, updated FROM profiles").fetchall()
        names = [user for user, updated in profiles if tombstone(updated) in erased]
        self._theirs.executemany(
            "DELETE FROM profiles WHERE user = ?1"
            " AND NOT EXISTS (SELECT 1 FROM sessions WHERE user = ?1)",
            zip([*names, *map(owners.get, gone)]),
        )
        files = self._theirs.execute("SELECT file, digest FROM rating_files").fetchall()
        self._theirs.executemany(
            "DELETE FROM rating_files WHERE file = ?",
            ((file,) for file, digest in files if tombstone(digest) in erased),
        )
        if gone:
            self._added.notes.append(
                f"It still holds sessions that were erased here ({len(gone):,}). They stay out; "
                "run forget on it too."
            )

    def _drop_forks(self) -> None:
        forks = [session for session in self._their_sessions() if self._has_forked(session)]
        self._drop(forks)
        if forks:
            self._added.notes.append(
                f"Sessions that went on differently in both databases ({len(forks):,}) stay as "
                f"they are here: {', '.join(forks[:10])}."
            )

    def _has_forked(self, session: str) -> bool:
        """Whether neither side's record of a session and its visit continues the other's."""
        if not any(ours := _history(self._ours, session)):
            return False
        pairs = list(zip(ours, _history(self._theirs, session), strict=True))
        return not (
            all(mine == other[: len(mine)] for mine, other in pairs)
            or all(other == mine[: len(other)] for mine, other in pairs)
        )

    def _their_sessions(self) -> list[str]:
        sql = "SELECT session FROM sessions UNION SELECT session FROM participants"
        return [session for (session,) in self._theirs.execute(sql)]

    def _drop(self, sessions: list[str]) -> None:
        for table in ("sessions", "participants"):
            self._theirs.executemany(f"DELETE FROM {table} WHERE session = ?", zip(sessions))


def _history(connection: sqlite3.Connection, session: str) -> list[list[Any]]:
    return [
        [cell for row in connection.execute(sql, [session]) for cell in row if cell is not None]
        for sql in (_TRIALS, _STEPS, _ARM)
    ]
