"""What stays of erased things, so that they can be kept from coming back: a digest and a time."""

import hashlib
from collections.abc import Iterable

from engine.sessions.log import now
from engine.store.database import Connection


class Tombstones:
    """The erased things' keys, as they stand when this is made."""

    def __init__(self, database: Connection) -> None:
        self._times: dict[str, str | None] = dict(database.rows("SELECT digest, at FROM erased"))

    def __contains__(self, key: object) -> bool:
        return bool(self._times) and _digest(str(key)) in self._times

    def time_of(self, key: str) -> str | None:
        """None if it was never erased, or was erased in format 1."""
        return self._times.get(_digest(key))


def mark_erased(database: Connection, keys: Iterable[str]) -> None:
    for key in keys:
        database.insert(
            "erased", {"digest": _digest(key), "at": now()}, "UPDATE SET at = excluded.at"
        )


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]
