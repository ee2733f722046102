"""A private copy of another database, so that merging only ever reads the original."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import sqlite_utils

from catalog.errors import UserError
from engine.store.migrations import APPLICATION_ID, FORMAT, migrate

_LAYOUT = (
    "SELECT tables.name, columns.name FROM sqlite_master AS tables,"
    " pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"
    " AND tables.name NOT LIKE 'sqlite%' ORDER BY 1, columns.cid"
)


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """Checked whole, and brought up to the present format. It is gone when the block ends."""
    if not path.is_file():
        raise UserError(f"There is no database {path}. Check the path.")
    with closing(sqlite3.connect("", isolation_level=None)) as copy:
        try:
            _fill(copy, path.resolve())
            _check(copy, path)
        except sqlite3.DatabaseError as error:
            raise _unreadable(path, str(error)) from error
        copy.execute("PRAGMA foreign_keys = ON")
        yield copy


def _fill(copy: sqlite3.Connection, path: Path) -> None:
    # With no log beside it, nobody has the file open. Read as immutable, it gets no -wal and
    # -shm files, and may sit on a read-only disk.
    at_rest = not any(Path(f"{path}-{log}").exists() for log in ("wal", "journal"))
    changed = path.stat().st_mtime_ns
    address = f"{path.as_uri()}?mode=ro&immutable={at_rest:d}"
    with closing(sqlite3.connect(address, uri=True)) as source:
        source.backup(copy)
    if at_rest and path.stat().st_mtime_ns != changed:
        raise UserError(f"{path} changed while it was being read. Run the merge again.")


def _check(copy: sqlite3.Connection, path: Path) -> None:
    [(owner, version)] = copy.execute("SELECT * FROM pragma_application_id, pragma_user_version")
    if owner != APPLICATION_ID:
        raise UserError(f"{path} is not a Pickwise database. Leave it out.")
    if version > FORMAT:
        raise UserError(f"{path} is from a newer Pickwise. Upgrade Pickwise to merge it.")
    if copy.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise _unreadable(path, "it is damaged")
    if version < FORMAT:
        migrate(sqlite_utils.Database(copy, execute_plugins=False))
    expected = _layout()
    if [row for row in copy.execute(_LAYOUT) if row[0] in dict(expected)] != expected:
        raise _unreadable(path, "its tables have been altered")
    if copy.execute("PRAGMA foreign_key_check").fetchone():
        raise _unreadable(path, "some of its rows have lost the rows that they belong to")


@cache
def _layout() -> list[tuple[str, str]]:
    with closing(sqlite_utils.Database(memory=True, execute_plugins=False)) as blank:
        migrate(blank)
        return blank.execute(_LAYOUT).fetchall()


def _unreadable(path: Path, cause: str) -> UserError:
    return UserError(f"Can't read {path}: {cause}. Copy it afresh, or leave it out.")
