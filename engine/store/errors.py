"""SQLite's failures, each as one line with its own cause and mend."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catalog.errors import UserError

_PERMISSIONS = "Check its permissions and those of its folder."
_MENDS = {
    sqlite3.SQLITE_FULL: "Free some space.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space.",
    sqlite3.SQLITE_BUSY: "Close the program that keeps it locked.",
    sqlite3.SQLITE_READONLY: _PERMISSIONS,
    sqlite3.SQLITE_CANTOPEN: _PERMISSIONS,
    sqlite3.SQLITE_PERM: _PERMISSIONS,
}
_OTHERWISE = "If its tables were altered, restore a backup; if not, report this as a bug."


class StoreError(UserError):
    """The database could not be read or written. The change under way is not saved."""


def error_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def erased_session() -> StoreError:
    return StoreError("This session has been erased, or the database was replaced. Start another.")


def damaged(path: Path) -> StoreError:
    return StoreError(
        f"{path} is damaged or is not a database, or it was overwritten while in use."
        " Close every Pickwise and try again, or restore a backup."
    )


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    """Turns failures into StoreError. A broken constraint is left for the caller to explain."""
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        if error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path) from error
        mend = _MENDS.get(error_code(error), _OTHERWISE)
        raise StoreError(f"Can't use {path}: {error}. {mend}") from error
