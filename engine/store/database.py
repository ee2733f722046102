"""Opening the file safely, and reading and writing it under contention."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import msgspec
import sqlite_utils

from engine.crowd.opinions import name_key
from engine.store.errors import StoreError, error_code, reporting
from engine.store.migrations import FORMAT, checked_format, migrate

Values = Sequence[Any] | dict[str, Any]

_BUSY_TIMEOUT = 60.0  # seconds to wait for other writers
_LOG_LIMIT = 4_000_000  # bytes


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Connection:
    """One connection, which threads may share. Messages call it by `path`."""

    def __init__(self, path: Path, name: Path | str) -> None:
        self.path = path
        self._lock = threading.RLock()
        with reporting(path):
            connection = _connect(name, _BUSY_TIMEOUT)
        connection.create_function("name_key", 1, name_key, deterministic=True)
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "wal_autocheckpoint = 0"):
            connection.execute(f"PRAGMA {pragma}")
        self.db = sqlite_utils.Database(connection, execute_plugins=False)

    def close(self) -> None:
        with self._lock:
            self.db.close()

    def rows(self, sql: str, values: Values = ()) -> list[tuple[Any, ...]]:
        with self._lock, reporting(self.path):
            return self.db.execute(sql, values).fetchall()

    def records(self, sql: str, values: Values = ()) -> list[dict[str, Any]]:
        """Rows whose cells go by their columns' names."""
        with self._lock, reporting(self.path):
            cursor = self.db.execute(sql, values)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def column(self, sql: str, values: Values = ()) -> list[Any]:
        """The first cell of each row."""
        return [row[0] for row in self.rows(sql, values)]

    def value(self, sql: str, values: Values = ()) -> Any:
        """The first cell of the first row, or None."""
        return next(iter(self.column(sql, values)), None)

    def insert(self, table: str, row: Mapping[str, Any], on_conflict: str = "") -> sqlite3.Cursor:
        """Add a row, by its columns' names. `on_conflict` is NOTHING, or UPDATE SET and so on."""
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        with self.writing() as db:
            upsert = f" ON CONFLICT DO {on_conflict}" if on_conflict else ""
            return db.execute(sql + upsert, list(row.values()))

    @contextmanager
    def writing(self) -> Iterator[sqlite_utils.Database]:
        """All or nothing. A block inside another is part of it."""
        with (
            self._lock,
            reporting(self.path),
            nullcontext() if self.db.conn.in_transaction else self._transaction(),
        ):
            yield self.db

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.db.execute("BEGIN IMMEDIATE")  # so that a second writer waits its turn
        try:
            yield
            self.db.commit()
        finally:
            self.db.rollback()


class Database(Connection):
    """The file. Without `create`, a missing one reads as empty and refuses every change."""

    def __init__(self, path: Path, create: bool = True) -> None:
        if create:
            _create(path)
        self.exists = path.exists()
        self._inodes: dict[Path, int | None] = {}  # of the file and its logs, when we opened them
        name = path.absolute() if self.exists else ":memory:"
        super().__init__(path, name)
        self._guard = _connect(name, timeout=0)
        try:
            with reporting(path):
                self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._guard.close()
            if self._displaced():
                self._abandon_log()
            self._inodes = {}
            super().close()

    def must_exist(self) -> None:
        if not self.exists:
            raise StoreError(f"There is no database {self.path}. Check --db and PICKWISE_DB.")

    def rewrite(self) -> bool:
        """Rewrite every page and empty the log. False if another program kept reading."""
        self.rows("VACUUM")
        deadline = time.monotonic() + self.value("PRAGMA busy_timeout") / 1000
        # The pragma waits for readers and writers, but not for another checkpoint.
        while (is_busy := self.value("PRAGMA wal_checkpoint(TRUNCATE)")) and (
            time.monotonic() < deadline
        ):
            time.sleep(0.01)
        return not is_busy

    def _prepare(self) -> None:
        version = checked_format(self.db, self.path)
        if not self.exists:
            migrate(self.db)
            return
        self.db.execute("PRAGMA synchronous = FULL")
        self.value(f"PRAGMA journal_size_limit = {_LOG_LIMIT // 2}")
        self._use_write_ahead_log()
        if version < FORMAT:
            with self.writing() as db:
                migrate(db)
        self.value("PRAGMA user_version")  # a read opens the log
        self._inodes = {file: _inode(file) for file in (self.path.absolute(), *_logs(self.path))}

    def _use_write_ahead_log(self) -> None:
        # This one statement does not wait for a process that is making the same switch.
        deadline = time.monotonic() + _BUSY_TIMEOUT
        while True:
            try:
                self.db.execute("PRAGMA journal_mode = WAL").fetchall()
                return
            except sqlite3.OperationalError as error:
                if error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.must_exist()
        self.db.execute("PRAGMA shrink_memory")  # cached pages would hide an overwritten file
        self._must_be_in_place()
        with super()._transaction():
            yield
            self._must_be_in_place()
        with suppress(sqlite3.OperationalError):  # it is saved, and the next writer tries again
            self._checkpoint()

    def _checkpoint(self) -> None:
        """Copy the log into the file, so that the file alone holds all that was acknowledged.

        A second connection holds the write lock meanwhile: up to SQLite 3.51.2, a write during a
        checkpoint can corrupt the file (https://sqlite.org/wal.html#walresetbug).
        """
        skips_syncs = self.db.execute("PRAGMA synchronous").fetchone() < (2,)  # below FULL
        if skips_syncs and _logs(self.path)[0].stat().st_size < _LOG_LIMIT:
            return
        self._guard.execute("BEGIN IMMEDIATE")
        try:
            self.db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        finally:
            self._guard.rollback()

    def _must_be_in_place(self) -> None:
        if displaced := self._displaced():
            raise StoreError(
                f"{displaced} was deleted, moved or replaced, so this is not saved."
                " Put it back, or start Pickwise again."
            )

    def _displaced(self) -> Path | None:
        """The first of our files that its name no longer leads to."""
        return next((file for file, inode in self._inodes.items() if _inode(file) != inode), None)

    def _abandon_log(self) -> None:
        """SQLite would leave it behind, and later replay it into whatever file has our name."""
        with suppress(sqlite3.DatabaseError):
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def _connect(name: Path | str, timeout: float) -> sqlite3.Connection:
    return sqlite3.connect(name, timeout, isolation_level=None, check_same_thread=False)


def _create(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A process may still use the logs of a file that is gone. Sharing them would corrupt both.
        if (stale := [log for log in _logs(path) if log.exists()]) and not path.exists():
            for log in stale:
                log.unlink(missing_ok=True)
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise StoreError(f"Can't make {path}: {error.strerror}. Name another --db.") from error


def _logs(path: Path) -> list[Path]:
    return [Path(f"{path.resolve()}-{suffix}") for suffix in ("wal", "shm")]


def _inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None
