"""Merging imported ratings. A file that is new here counts as if it were added now."""

import sqlite3

from engine.sessions.log import now

# The same content can be added again after another file has replaced it, hence the count.
_FILES = (
    "SELECT file, lower(catalog), digest, row_number() OVER (PARTITION BY catalog, digest"
    " ORDER BY file) FROM rating_files ORDER BY file"
)
_QUESTION = (
    "lower(catalog), lower(user), min(item, coalesce(other, item)), max(item, other), context"
)
_OPINIONS = "opinions JOIN rating_files USING (file)"


def merge_ratings(ours: sqlite3.Connection, theirs: sqlite3.Connection) -> int:
    """Gives the number of files that were new."""
    known = {tuple(key): file for file, *key in ours.execute(_FILES)}
    numbers: dict[int, int | None] = {}  # theirs to ours
    new = []
    for file, *key in theirs.execute(_FILES).fetchall():
        if (number := known.get(tuple(key))) is None:
            [row] = theirs.execute(
                "SELECT catalog, name, ?, digest, low, high, factors FROM rating_files"
                " WHERE file = ?",
                (now(), file),
            )
            sql = "INSERT INTO rating_files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
            number = ours.execute(sql, row).lastrowid
            new.append(file)
        numbers[file] = number
    if new:
        _replace_earlier(ours, theirs, {file: numbers[file] for file in new})
    for file in new:
        opinions = theirs.execute("SELECT * FROM opinions WHERE file = ? ORDER BY rowid", [file])
        ours.executemany(
            "INSERT INTO opinions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((numbers[file], *row, numbers.get(replacer)) for _, *row, replacer in opinions),
        )
        ours.executemany(
            "INSERT INTO raters VALUES (?, ?, ?)",
            theirs.execute(
                "SELECT ?, user, traits FROM raters WHERE file = ?", (numbers[file], file)
            ),
        )
    return len(new)


def _replace_earlier(
    ours: sqlite3.Connection, theirs: sqlite3.Connection, new: dict[int, int | None]
) -> None:
    """Retire our answers to the questions that the new files answer, so none counts twice."""
    standing = f"SELECT opinions.rowid, {_QUESTION} FROM {_OPINIONS} WHERE replaced_by IS NULL"
    if not (earlier := ours.execute(standing).fetchall()):
        return
    deciding = theirs.execute(f"SELECT coalesce(replaced_by, file), {_QUESTION} FROM {_OPINIONS}")
    replacers = {row[1:]: new[row[0]] for row in deciding if row[0] in new}
    ours.executemany(
        "UPDATE opinions SET replaced_by = ? WHERE rowid = ?",
        ((replacers[row[1:]], row[0]) for row in earlier if row[1:] in replacers),
    )
