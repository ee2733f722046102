"""Format versions. Each is a numbered folder of SQL under schema/, never edited once released."""

import sqlite3
from functools import partial
from pathlib import Path

from sqlite_utils import Database, Migrations

from engine.store.errors import StoreError, damaged

APPLICATION_ID = int.from_bytes(b"Pkws")
_SCHEMA = Path(__file__).with_name("schema")
FORMAT = max(int(folder.name) for folder in _SCHEMA.glob("[0-9]*"))
_OLDEST_SQLITE = (3, 35)  # for RETURNING, and upserts that name no column
_CHECKED_WHOLE = 4_000_000  # bytes; damage to a larger file shows when the page is read


def checked_format(db: Database, path: Path, thoroughly: bool = False) -> int:
    """A file's format version, 0 if empty. Only reads, and refuses what is not ours to change."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(
            f"Pickwise needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}."
            " Install Pickwise under a newer Python."
        )
    owner, version, tables = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or version or tables):
        raise StoreError(f"{path} is not a Pickwise database. Name another file.")
    if version > FORMAT:
        raise StoreError(f"{path} is from a newer Pickwise. Upgrade Pickwise to open it.")
    size = path.stat().st_size if path.exists() else 0
    if size == 1:  # SQLite takes such a file for an empty one
        raise damaged(path)
    check = "PRAGMA integrity_check(1)" if thoroughly else "PRAGMA quick_check(1)"
    if (thoroughly or size <= _CHECKED_WHOLE) and db.execute(check).fetchall() != [("ok",)]:
        raise damaged(path)
    return int(version)


def migrate(db: Database) -> None:
    """Bring a database up to the present format, inside the caller's transaction."""
    migrations = Migrations("pickwise")
    for version in range(1, FORMAT + 1):
        migrations(name=f"format_{version}")(partial(_upgrade, version))  # type: ignore[type-var]
    migrations.apply(db)


def _upgrade(version: int, db: Database) -> None:
    for script in sorted((_SCHEMA / str(version)).glob("*.sql")):
        db.executescript(script.read_text(encoding="utf-8"))
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {version}")
