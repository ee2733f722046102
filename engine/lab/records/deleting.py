"""Which rows belong to a session, a visit, a person or a catalog, and deleting them.

Erasing runs these on our database. Merging runs them on its copy of the other, so that what was
erased here stays out. `before` spares what began at that time or later.
"""

from collections.abc import Iterable, Sequence

from engine.ratings.raters import UNNAMED_FILE, is_named_after
from engine.store.catalogs import DROP_UNUSED_VERSIONS
from engine.store.database import Connection, as_json

EVER = "~"  # sorts after every time
_GIVEN = "(SELECT value FROM json_each(?1))"
_STUDIES_OF_CATALOG = (
    "SELECT version FROM study_versions, json_each(sources)"
    " WHERE json_extract(value, '$.catalog') = ?1 COLLATE NOCASE"
)


def rater_names(database: Connection) -> list[str]:
    return database.column("SELECT DISTINCT user FROM opinions UNION SELECT user FROM raters")


def visits(database: Connection) -> dict[str, list[str]]:
    """Each participant's sessions, whether begun or only reserved."""
    sessions: dict[str, list[str]] = {}
    for code, session in database.rows(
        "SELECT participant, session FROM participants"
        " UNION SELECT participant, session FROM periods"
    ):
        sessions.setdefault(code, []).append(session)
    return sessions


def catalog_names(database: Connection) -> list[str]:
    """Every name or path under which something is stored."""
    return database.column(
        "SELECT name FROM catalogs UNION SELECT catalog FROM sessions"
        " UNION SELECT catalog FROM rating_files UNION SELECT path FROM catalog_files"
        " UNION SELECT path FROM catalog_edits"
    )


def participants_on(database: Connection, catalog: str, simulated: bool) -> list[str]:
    sql = f"SELECT participant FROM participants WHERE version IN ({_STUDIES_OF_CATALOG})"
    return database.column(f"{sql} AND simulated = ?2", (catalog, simulated))


class Deletion:
    """Counts what it deletes. Use it inside `database.writing()`, and end with `finish`."""

    def __init__(self, database: Connection) -> None:
        self._database = database
        self.profiles = self.visits = self.opinions = 0
        self.sessions: list[str] = []
        self.digests: list[str] = []  # of a catalog's ratings files
        self.catalogs: set[str] = set()  # that lost a session or an opinion

    @property
    def summary(self) -> str:
        counts = {
            "profiles": self.profiles,
            "study visits": self.visits,
            "sessions": len(self.sessions),
            "imported opinions": self.opinions,
        }
        return ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count)

    def delete_sessions(self, sessions: Iterable[str]) -> None:
        sql = f"DELETE FROM sessions WHERE session IN {_GIVEN} RETURNING session, catalog"
        for session, catalog in self._database.rows(sql, [as_json(list(sessions))]):
            self.sessions.append(session)
            self.catalogs.add(catalog)

    def delete_visits(self, codes: Sequence[str]) -> None:
        given = [as_json(codes)]
        sql = f"SELECT session FROM periods WHERE participant IN {_GIVEN}"
        self.delete_sessions(self._database.column(sql, given))
        self.visits += self._run(f"DELETE FROM participants WHERE participant IN {_GIVEN}", *given)

    def delete_profile(self, name: str, before: str = EVER) -> None:
        """If they played again later, those sessions stay, without the old profile's traits."""
        sql = "SELECT user FROM profiles WHERE person = name_key(?) AND created < ?"
        if not (user := self._database.value(sql, (name, before))):
            return
        sql = "SELECT session FROM sessions WHERE user = ? AND started < ?"
        self.delete_sessions(self._database.column(sql, (user, before)))
        sql = "UPDATE sessions SET options = json_remove(options, '$.traits') WHERE user = ?"
        if self._run(sql, user):
            self._run("UPDATE profiles SET traits = '{}', created = ? WHERE user = ?", before, user)
        else:
            self.profiles += self._run("DELETE FROM profiles WHERE user = ?", user)

    def delete_raters(self, users: Sequence[str]) -> None:
        """A file that held them alone goes, and one that is named after them is renamed."""
        given = as_json(users)
        theirs = self._database.rows(
            f"SELECT file, catalog FROM rating_files WHERE file IN (SELECT file FROM opinions"
            f" WHERE user IN {_GIVEN} UNION SELECT file FROM raters WHERE user IN {_GIVEN})",
            [given],
        )
        self.catalogs.update(catalog for _, catalog in theirs)
        self.opinions += self._run(f"DELETE FROM opinions WHERE user IN {_GIVEN}", given)
        self._run(f"DELETE FROM raters WHERE user IN {_GIVEN}", given)
        self._run(
            f"DELETE FROM rating_files WHERE file IN {_GIVEN}"
            " AND NOT EXISTS (SELECT 1 FROM opinions WHERE file = rating_files.file)"
            " AND NOT EXISTS (SELECT 1 FROM raters WHERE file = rating_files.file)",
            as_json([file for file, _ in theirs]),
        )
        for file, name in self._database.rows("SELECT file, name FROM rating_files"):
            if any(is_named_after(name, user) for user in users):
                self._run("UPDATE rating_files SET name = ? WHERE file = ?", UNNAMED_FILE, file)

    def delete_catalog(self, name: str, before: str = EVER) -> None:
        """With its sessions, pilots and ratings. Real participants' visits stay."""
        self.delete_visits(participants_on(self._database, name, simulated=True))
        sql = "SELECT session FROM sessions WHERE catalog = ? COLLATE NOCASE AND started < ?"
        self.delete_sessions(self._database.column(f"{sql} AND origin != 'study'", (name, before)))
        files = "FROM rating_files WHERE catalog = ? AND added < ?"
        self.opinions += self._run(
            f"DELETE FROM opinions WHERE file IN (SELECT file {files})", name, before
        )
        self.digests += self._database.column(f"DELETE {files} RETURNING digest", (name, before))
        self._run("DELETE FROM catalogs WHERE name = ? AND added < ?", name, before)
        self.catalogs.add(name)

    def finish(self) -> None:
        """Delete what was there only for the deleted rows' sake."""
        names = as_json(sorted(self.catalogs))
        self._run(f"DELETE FROM crowd_models WHERE catalog IN {_GIVEN}", names)
        for table in ("catalog_files", "catalog_edits"):
            self._run(
                f"DELETE FROM {table} WHERE path IN (SELECT value FROM json_each(?)"
                " EXCEPT SELECT catalog FROM sessions EXCEPT SELECT catalog FROM rating_files)",
                names,
            )
        self._run(
            "DELETE FROM study_versions WHERE version NOT IN (SELECT version FROM participants)"
        )
        self._run(DROP_UNUSED_VERSIONS)

    def _run(self, sql: str, *values: object) -> int:
        with self._database.writing() as db:
            return db.execute(sql, values).rowcount
