"""Joining the databases of kiosks that ran apart. Logs only grow, so the longer one wins."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from catalog.errors import UserError
from engine.lab.records import deleting
from engine.lab.records.deleting import EVER, Deletion
from engine.lab.records.erasing import catalog_tombstone, profile_tombstone
from engine.lab.records.merging_ratings import merge_ratings
from engine.ratings.raters import rater_tombstone
from engine.store.catalogs import DROP_UNUSED_VERSIONS
from engine.store.database import Connection
from engine.store.erased import Tombstones
from engine.store.errors import reporting
from engine.store.snapshot import snapshot
from engine.workspace.workspace import Workspace

_TRIALS = "SELECT at FROM steps WHERE session = ? ORDER BY step"
_VISIT = (
    "SELECT reached, answered FROM responses WHERE participant = ? ORDER BY position",
    "SELECT arm, session FROM periods WHERE participant = ? ORDER BY period",
)
_LATER = "at = excluded.at WHERE excluded.at > at"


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
    grown: list[str] = field(default_factory=list)  # the catalogs whose crowds may have grown


def merge(workspace: Workspace, sources: Sequence[Path]) -> list[Merged]:
    """Add all of the sources to the database, or none of them."""
    ours, results = workspace.database, []
    with ours.writing():
        for path in sources:
            if path.exists() and path.samefile(ours.path):
                raise UserError(f"{path} is the database being merged into. Leave it out.")
            with snapshot(path) as theirs:
                try:
                    results.append(_Merger(ours, theirs).run())
                except sqlite3.IntegrityError as error:
                    raise UserError(f"{path} has rows that clash: {error}. Leave it out.") from None
    return results


class _Merger:
    """First takes out of their copy what must not come over, and then copies the rest."""

    def __init__(self, ours: Connection, theirs: Connection) -> None:
        self._ours = ours
        self._theirs = theirs
        self._added = Merged(str(theirs.path))

    def run(self) -> Merged:
        added = self._added
        with self._theirs.writing():
            self._drop_erased()
            self._drop_forks()
            self._respell_profiles()
        self._catalogs()
        self._sessions()
        self._studies()
        added.rating_files = merge_ratings(self._ours, self._theirs)
        self._ours.rows(DROP_UNUSED_VERSIONS)
        if added.answers:  # they are older than the models, which would never notice them
            added.grown += self._theirs.column("SELECT DISTINCT catalog FROM sessions")
            for name in added.grown:
                self._ours.rows(
                    "DELETE FROM crowd_models WHERE catalog = ? AND until != ''", [name]
                )
        if added.rating_files:
            added.grown += self._theirs.column("SELECT DISTINCT catalog FROM rating_files")
        return added

    def _drop_erased(self) -> None:
        theirs, erased, deletion = self._theirs, Tombstones(self._ours), Deletion(self._theirs)
        for user, before in self._forgotten_profiles(erased):
            deletion.delete_profile(user, before)
        visits = deleting.visits(theirs).items()
        deletion.delete_visits([code for code, ids in visits if any(s in erased for s in ids)])
        deletion.delete_sessions(
            s for s in theirs.column("SELECT session FROM sessions") if s in erased
        )
        deletion.delete_raters(
            [u for u in deleting.rater_names(theirs) if rater_tombstone(u) in erased]
        )
        for name in deleting.catalog_names(theirs):
            if time := erased.time_of(catalog_tombstone(name)):
                deletion.delete_catalog(name, time)
        for file, digest in theirs.rows("SELECT file, digest FROM rating_files"):
            if digest in erased:
                theirs.rows("DELETE FROM rating_files WHERE file = ?", [file])
        deletion.finish()
        if summary := deletion.summary:
            self._added.notes.append(
                f"It still holds what was erased here ({summary}). That stays out;"
                " erase it there too."
            )

    def _forgotten_profiles(self, erased: Tombstones) -> list[tuple[str, str]]:
        """Each with the time when it was forgotten."""
        # Format 1 kept neither name nor time, only the marks of a profile and its sessions.
        marks = self._theirs.rows(
            "SELECT user, updated FROM profiles UNION SELECT user, session FROM sessions"
        )
        in_format_1 = {user for user, mark in marks if mark in erased and not erased.time_of(mark)}
        since = "SELECT created FROM profiles WHERE person = name_key(?)"
        return [
            (user, time or self._ours.value(since, [user]) or EVER)
            for user in self._theirs.column("SELECT user FROM profiles")
            if (time := erased.time_of(profile_tombstone(user))) or user in in_format_1
        ]

    def _drop_forks(self) -> None:
        visits = deleting.visits(self._theirs)
        lone = self._theirs.column(
            "SELECT session FROM sessions EXCEPT SELECT session FROM periods"
        )
        sessions = [session for session in lone if self._has_forked([(_TRIALS, session)])]
        codes = [
            code
            for code, ids in visits.items()
            if self._has_forked([(sql, code) for sql in _VISIT] + [(_TRIALS, s) for s in ids])
        ]
        deletion = Deletion(self._theirs)
        deletion.delete_sessions(sessions)
        deletion.delete_visits(codes)
        if forks := sessions + [visits[code][0] for code in codes]:
            self._added.notes.append(
                f"Sessions that went on differently in both databases ({len(forks):,}) stay as "
                f"they are here: {', '.join(forks[:10])}."
            )

    def _has_forked(self, logs: list[tuple[str, str]]) -> bool:
        """Whether neither side's logs continue the other's. Each is a query and its key."""
        if not any(ours := _read(self._ours, logs)):
            return False
        pairs = list(zip(ours, _read(self._theirs, logs), strict=True))
        return not (
            all(mine == other[: len(mine)] for mine, other in pairs)
            or all(other == mine[: len(other)] for mine, other in pairs)
        )

    def _respell_profiles(self) -> None:
        self._theirs.rows("PRAGMA defer_foreign_keys = ON")
        spellings = dict(self._ours.rows("SELECT person, user FROM profiles"))
        for person, user in self._theirs.rows("SELECT person, user FROM profiles"):
            if (ours := spellings.get(person, user)) != user:
                self._theirs.rows("UPDATE profiles SET user = ? WHERE user = ?", (ours, user))
                self._theirs.rows(
                    "UPDATE sessions SET user = ?1, options = json_set(options, '$.user', ?1)"
                    " WHERE user = ?2",
                    (ours, user),
                )

    def _catalogs(self) -> None:
        self._copy("catalog_versions")
        self._copy("catalog_columns")
        self._added.catalogs = self._copy("catalogs")
        same = "SELECT 1 FROM catalogs WHERE name = ? AND version = ?"
        for name, version in self._theirs.rows("SELECT name, version FROM catalogs"):
            if not self._ours.rows(same, (name, version)):
                self._added.notes.append(
                    f"Its catalog {name} differs from the one here, which stays the current one."
                )

    def _sessions(self) -> None:
        added = self._added
        added.profiles = self._copy("profiles")
        self._copy("profiles", "UPDATE SET created = min(created, excluded.created)")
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
        for table in ("bookmarks", "removed_bookmarks"):
            self._copy(table, f"UPDATE SET {_LATER}")
        self._ours.rows(
            "DELETE FROM bookmarks WHERE at < (SELECT at FROM removed_bookmarks AS removed"
            " WHERE removed.session = bookmarks.session AND removed.item = bookmarks.item)"
        )

    def _studies(self) -> None:
        self._copy("study_versions")
        self._added.participants = self._copy("participants")
        self._copy(
            "participants",
            "UPDATE SET arm = coalesce(arm, excluded.arm),"
            " lab_id = coalesce(lab_id, excluded.lab_id)",
        )
        self._copy("periods")
        self._copy("exclusions", f"UPDATE SET reason = excluded.reason, {_LATER}")
        self._copy(
            "responses",
            "UPDATE SET answered = excluded.answered, seconds = excluded.seconds,"
            " answer = excluded.answer WHERE answered IS NULL",
        )

    def _copy(self, table: str, on_conflict: str = "NOTHING") -> int:
        columns = list(self._ours.db[table].columns_dict)
        named, places = ", ".join(columns), ", ".join("?" * len(columns))
        with reporting(self._theirs.path):
            rows = self._theirs.db.execute(f"SELECT {named} FROM {table}")
        sql = f"INSERT INTO {table} ({named}) VALUES ({places}) ON CONFLICT DO {on_conflict}"
        return self._ours.db.conn.executemany(sql, rows).rowcount


def _read(database: Connection, logs: list[tuple[str, str]]) -> list[list[Any]]:
    return [
        [cell for row in database.rows(sql, [key]) for cell in row if cell is not None]
        for sql, key in logs
    ]
