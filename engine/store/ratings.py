"""Imported ratings, comparisons and choices."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from catalog.errors import unknown
from engine.crowd.collecting import Other, Row
from engine.crowd.opinions import name_key
from engine.evidence import Traits
from engine.sessions.log import now
from engine.store.catalogs import DROP_UNUSED_VERSIONS
from engine.store.database import Database, as_json

_PAGE = 50_000
_AMONG = "(SELECT value FROM json_each(:files))"
_STANDING = f"(replaced_by IS NULL OR replaced_by NOT IN {_AMONG})"
_COLUMNS = "user, item, other, others, tie, context, stars"


@dataclass(frozen=True)
class RatingFile:
    number: int
    catalog: str
    name: str
    added: str
    ratings: int
    comparisons: int  # a choice among several is one
    people: int
    low: float | None  # the ends of its scale
    high: float | None


class StoredOpinion(NamedTuple):
    row: int
    user: str
    item: str
    other: Other
    tie: bool
    context: str
    stars: float | None
    rating: float | None


class EarlierFile(NamedTuple):
    """A file that was added before, and its opinions that still stand."""

    low: float | None
    high: float
    factors: list[str]
    opinions: Iterable[StoredOpinion]


class ImportedRatings:
    """A file adds only what is new or differs, so that the crowd can be read as it once stood."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def files(self, catalog: str, before: str = "~") -> list[int]:
        sql = "SELECT file FROM rating_files WHERE catalog = ? AND added < ? ORDER BY file"
        return self._database.column(sql, (catalog, before))

    def factors(self, catalog: str) -> list[str]:
        """The context factors that the catalog's imported opinions were given under."""
        sql = "SELECT DISTINCT value FROM rating_files, json_each(factors) WHERE catalog = ?"
        return self._database.column(sql, [catalog])

    def count(self, files: Sequence[int], limit: int) -> int:
        sql = f"SELECT count(*) FROM (SELECT 1 FROM opinions WHERE file IN {_AMONG} LIMIT :limit)"
        return int(self._database.value(sql, {"files": as_json(files), "limit": limit}))

    def opinions(self, files: Sequence[int]) -> Iterator[Row]:
        for file in files:
            for _, user, item, other, others, tie, context, stars, _ in self._rows(file, files):
                yield user, item, as_other(other, others), tie, context, stars

    def opinions_of(self, user: str, files: Sequence[int], limit: int) -> list[Row]:
        """A person's latest opinions, oldest first."""
        rows = self._database.rows(
            f"SELECT {_COLUMNS} FROM opinions WHERE user IN (SELECT :key UNION SELECT user FROM"
            " (SELECT DISTINCT user FROM opinions WHERE user GLOB '*[^ -~]*' LIMIT -1)"
            f" WHERE name_key(user) = :key) AND +file IN {_AMONG} AND {_STANDING}"
            " ORDER BY rowid DESC LIMIT :limit",
            {"key": name_key(user), "files": as_json(files), "limit": limit},
        )
        return [
            (user, item, as_other(other, others), tie, context, stars)
            for user, item, other, others, tie, context, stars in reversed(rows)
        ]

    def traits(self, files: Sequence[int]) -> dict[str, Traits]:
        rows = self._database.rows(
            f"SELECT user, traits FROM raters WHERE file IN {_AMONG} ORDER BY file",
            {"files": as_json(files)},
        )
        return {name_key(user): msgspec.json.decode(text, type=Traits) for user, text in rows}

    def earlier(self, catalog: str) -> list[EarlierFile]:
        def standing(file: int) -> Iterator[StoredOpinion]:
            for row, user, item, other, others, *said in self._rows(file, files):
                yield StoredOpinion(row, user, item, as_other(other, others), *said)

        files = self.files(catalog)
        sql = "SELECT file, low, high, factors FROM rating_files WHERE catalog = ? ORDER BY file"
        return [
            EarlierFile(low, high, msgspec.json.decode(factors), standing(file))
            for file, low, high, factors in self._database.rows(sql, [catalog])
        ]

    def listings(self, catalog: str | None = None) -> list[RatingFile]:
        rows = self._database.rows(
            "SELECT rating_files.file, catalog, name, added, count(stars),"
            " count(other) + count(others), count(DISTINCT user), low, high FROM rating_files"
            " LEFT JOIN opinions ON opinions.file = rating_files.file AND replaced_by IS NULL"
            " WHERE :catalog IS NULL OR catalog = :catalog GROUP BY 1 ORDER BY 1",
            {"catalog": catalog},
        )
        return [RatingFile(*row) for row in rows]

    def add(
        self,
        described: Mapping[str, Any],
        opinions: Iterable[tuple[Row, float | None]],
        replaced: Iterable[int],
        traits: Mapping[str, Traits],
    ) -> None:
        """`described` is the file's row. Each opinion comes with its rating as it was given."""
        with self._database.writing() as db:
            file = self._database.insert("rating_files", {**described, "added": now()}).lastrowid
            db.conn.executemany(
                "UPDATE opinions SET replaced_by = ? WHERE rowid = ?",
                ((file, row) for row in replaced),
            )
            db.conn.executemany(
                f"INSERT INTO opinions (file, {_COLUMNS}, rating)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (file, user, item, None, as_json(other), tie, context, stars, rating)
                    if isinstance(other, tuple)
                    else (file, user, item, other, None, tie, context, stars, rating)
                    for (user, item, other, tie, context, stars), rating in opinions
                ),
            )
            db.conn.executemany(
                "INSERT INTO raters (file, user, traits) VALUES (?, ?, ?)",
                ((file, user, as_json(told)) for user, told in traits.items()),
            )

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
            db.execute(DROP_UNUSED_VERSIONS)
        return chosen

    def _rows(self, file: int, files: Sequence[int]) -> Iterator[tuple[Any, ...]]:
        """A file's rows that none of `files` replaces, a page at a time."""
        after = 0
        while page := self._database.rows(
            f"SELECT rowid, {_COLUMNS}, rating FROM opinions WHERE file = :file AND rowid > :after"
            f" AND {_STANDING} ORDER BY rowid LIMIT {_PAGE}",
            {"file": file, "after": after, "files": as_json(files)},
        ):
            yield from page
            after = page[-1][0]


def as_other(other: str | None, others: str | None) -> Other:
    """What the two columns of these names say."""
    return other if others is None else tuple(msgspec.json.decode(others))
