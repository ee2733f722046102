"""Imported ratings and comparisons."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from catalog.errors import unknown
from engine.crowd.collecting import Row
from engine.evidence import Traits
from engine.ratings.scale import Scale
from engine.sessions.log import now
from engine.store.database import Database
from engine.store.sessions import as_json

if TYPE_CHECKING:
    from engine.ratings.changes import Changes
    from engine.ratings.reading import OpinionFile

_PAGE = 50_000
_AMONG = "(SELECT value FROM json_each(:files))"
_STANDING = f"(replaced_by IS NULL OR replaced_by NOT IN {_AMONG})"
_COLUMNS = "user, item, other, tie, context, stars"


@dataclass(frozen=True)
class RatingFile:
    number: int
    catalog: str
    name: str
    added: str
    ratings: int
    comparisons: int
    people: int
    low: float | None  # the ends of its scale
    high: float | None


class ImportedRatings:
    """A file adds only what is new or differs, so that the crowd can be read as it once stood."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def files(self, catalog: str, before: str = "~") -> list[int]:
        sql = "SELECT file FROM rating_files WHERE catalog = ? AND added < ? ORDER BY file"
        return [file for (file,) in self._database.rows(sql, (catalog, before))]

    def factors(self, catalog: str) -> list[str]:
        """The context factors that the catalog's imported opinions were given under."""
        rows = self._database.rows(
            "SELECT DISTINCT value FROM rating_files, json_each(factors) WHERE catalog = ?",
            [catalog],
        )
        return [factor for (factor,) in rows]

    def count(self, files: Sequence[int], limit: int) -> int:
        sql = f"SELECT count(*) FROM (SELECT 1 FROM opinions WHERE file IN {_AMONG} LIMIT :limit)"
        return int(self._database.value(sql, {"files": as_json(files), "limit": limit}))

    def opinions(self, files: Sequence[int]) -> Iterator[Row]:
        return (row[1:] for file in files for row in self._rows(file, files, _COLUMNS))

    def opinions_of(self, user: str, files: Sequence[int], limit: int) -> list[Row]:
        """A person's latest opinions, oldest first."""
        return self._database.rows(
            f"SELECT {_COLUMNS} FROM opinions WHERE user = :user AND +file IN {_AMONG}"
            f" AND {_STANDING} ORDER BY rowid DESC LIMIT :limit",
            {"user": user, "files": as_json(files), "limit": limit},
        )[::-1]

    def traits(self, files: Sequence[int]) -> dict[str, Traits]:
        rows = self._database.rows(
            f"SELECT user, traits FROM raters WHERE file IN {_AMONG} ORDER BY file",
            {"files": as_json(files)},
        )
        return {user.casefold(): msgspec.json.decode(text, type=Traits) for user, text in rows}

    def listings(self, catalog: str | None = None) -> list[RatingFile]:
        rows = self._database.rows(
            "SELECT rating_files.file, catalog, name, added, count(stars), count(other),"
            " count(DISTINCT user), low, high FROM rating_files LEFT JOIN opinions"
            " ON opinions.file = rating_files.file AND replaced_by IS NULL"
            " WHERE :catalog IS NULL OR catalog = :catalog GROUP BY 1 ORDER BY 1",
            {"catalog": catalog},
        )
        return [RatingFile(*row) for row in rows]

    def remove(self, catalog: str, file: str | None = None) -> list[RatingFile]:
        """Take back a file, by its name or number, or all of a catalog's. Gives those removed."""
        with self._database.writing() as db:
            every = self.listings(catalog)
            chosen = [f for f in every if file in (None, f.name, str(f.number))]
            if file is not None and not chosen:
                raise unknown("ratings file", file, dict.fromkeys(f.name for f in every))
            db.conn.executemany(
                "DELETE FROM rating_files WHERE file = ?", [(f.number,) for f in chosen]
            )
            db.execute("DELETE FROM crowd_models WHERE catalog = ?", [catalog])
        return chosen

    def add(self, name: str, read: "OpinionFile") -> "Changes":
        from engine.ratings.changes import Changes, Earlier, Stored

        with self._database.writing() as db:
            files = self.files(read.catalog.name)
            described = f"SELECT file, low, high, factors FROM rating_files WHERE file IN {_AMONG}"
            earlier = [
                Earlier(
                    None if low is None else Scale(low, high),
                    set(msgspec.json.decode(factors)),
                    map(Stored._make, self._rows(file, files, f"{_COLUMNS}, rating")),
                )
                for file, low, high, factors in db.execute(described, {"files": as_json(files)})
            ]
            changes = Changes(read, earlier)
            known = self.traits(files)
            traits = {user: told for user, told in read.traits.items() if told != known.get(user)}
            if changes.fresh or traits:
                file = self._begin(name, read, changes.scale)
                db.conn.executemany(
                    "UPDATE opinions SET replaced_by = ? WHERE rowid = ?",
                    ((file, row) for row in changes.replaced),
                )
                db.conn.executemany(
                    "INSERT INTO opinions VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                    ((file, *g[:5], changes.stars[g.rating], g.rating) for g in changes.fresh),
                )
                db.conn.executemany(
                    "INSERT INTO raters VALUES (?, ?, ?)",
                    ((file, user, as_json(told)) for user, told in traits.items()),
                )
        return changes

    def _begin(self, name: str, read: "OpinionFile", scale: Scale | None) -> int | None:
        hashes = (hashlib.sha256(msgspec.json.encode(given)).digest() for given in read.opinions)
        digest = f"{sum(map(int.from_bytes, hashes)) % 16**20:020x}"  # the same in any order
        factors = as_json(sorted(read.roles.factors))
        with self._database.writing() as db:
            return db.execute(
                "INSERT INTO rating_files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (read.catalog.name, name, now(), digest, *(scale or (None, None)), factors),
            ).lastrowid

    def _rows(self, file: int, files: Sequence[int], columns: str) -> Iterator[tuple[Any, ...]]:
        """A file's rows that none of `files` replaces, each with its rowid first."""
        after = 0
        while page := self._database.rows(
            f"SELECT rowid, {columns} FROM opinions WHERE file = :file AND rowid > :after"
            f" AND {_STANDING} ORDER BY rowid LIMIT {_PAGE}",
            {"file": file, "after": after, "files": as_json(files)},
        ):
            yield from page
            after = page[-1][0]
