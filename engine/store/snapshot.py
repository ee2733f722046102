"""A private copy of another database, so that merging only ever reads the original."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from engine.store.database import Connection
from engine.store.errors import StoreError, damaged, reporting
from engine.store.migrations import checked_format, migrate

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)


@contextmanager
def snapshot(path: Path) -> Iterator[Connection]:
    """Checked whole, and brought up to the present format. It is gone when the block ends."""
    if not path.is_file():
        raise StoreError(f"There is no database {path}. Check the path.")
    with closing(Connection(path, "")) as copy:
        with reporting(path):
            try:
                _fill(copy.db.conn, path.resolve())
                _prepare(copy)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode not in _NO_ROOM:
                    raise
                raise StoreError(
                    f"The temporary folder has no room for a copy of {path}."
                    " Free some space, or set TMPDIR to another folder."
                ) from error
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
        raise StoreError(f"{path} changed while it was being read. Run the merge again.")


def _prepare(copy: Connection) -> None:
    if not checked_format(copy.db, copy.path, thoroughly=True):
        raise StoreError(f"{copy.path} is not a Pickwise database. Name another file.")
    migrate(copy.db)
    if copy.rows("PRAGMA foreign_key_check"):
        raise damaged(copy.path)
