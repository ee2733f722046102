"""Merging imported ratings. A file that is new here counts as if it were added now."""

from collections.abc import Iterator

from engine.ratings.changes import QuestionKey, question_key
from engine.sessions.log import now
from engine.store.database import Connection
from engine.store.ratings import as_other

# The same content can be added again after another file has replaced it, hence the count.
_FILES = (
    "SELECT file, lower(catalog), digest, row_number() OVER (PARTITION BY catalog, digest"
    " ORDER BY file) FROM rating_files ORDER BY file"
)
_OPINION = "user, item, other, others, tie, context, stars, rating"


def merge_ratings(ours: Connection, theirs: Connection) -> int:
    """Gives the number of files that were new."""
    known = {tuple(key): file for file, *key in ours.rows(_FILES)}
    numbers = {file: known.get(tuple(key)) for file, *key in theirs.rows(_FILES)}  # theirs to ours
    new = [file for file, number in numbers.items() if number is None]
    for file in new:
        [row] = theirs.records(
            "SELECT catalog, version, name, digest, low, high, factors FROM rating_files"
            " WHERE file = ?",
            [file],
        )
        numbers[file] = ours.insert("rating_files", row | {"added": now()}).lastrowid
    if new:
        _replace_earlier(ours, theirs, {file: numbers[file] for file in new})
    for file in new:
        opinions = theirs.db.execute(
            f"SELECT replaced_by, {_OPINION} FROM opinions WHERE file = ? ORDER BY rowid", [file]
        )
        ours.db.conn.executemany(
            f"INSERT INTO opinions (file, replaced_by, {_OPINION})"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((numbers[file], numbers.get(replacer), *row) for replacer, *row in opinions),
        )
        ours.db.conn.executemany(
            "INSERT INTO raters (file, user, traits) VALUES (?, ?, ?)",
            theirs.rows("SELECT ?, user, traits FROM raters WHERE file = ?", (numbers[file], file)),
        )
    return len(new)


def _replace_earlier(ours: Connection, theirs: Connection, new: dict[int, int | None]) -> None:
    """Retire our answers to the questions that the new files answer, so none counts twice."""
    if not (earlier := list(_questions(ours, "opinions.rowid", "replaced_by IS NULL"))):
        return
    deciding = _questions(theirs, "coalesce(replaced_by, file)", "true")
    replacers = {asked: new[file] for file, asked in deciding if file in new}
    ours.db.conn.executemany(
        "UPDATE opinions SET replaced_by = ? WHERE rowid = ?",
        ((replacers[asked], row) for row, asked in earlier if asked in replacers),
    )


def _questions(database: Connection, key: str, condition: str) -> Iterator[tuple[int, QuestionKey]]:
    for number, catalog, user, item, other, others, context in database.db.execute(
        f"SELECT {key}, lower(catalog), user, item, other, others, context"
        f" FROM opinions JOIN rating_files USING (file) WHERE {condition}"
    ):
        yield number, (catalog, *question_key(user, item, as_other(other, others), context))
