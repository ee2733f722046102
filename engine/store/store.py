"""One database and its groups of tables."""

from pathlib import Path
from typing import Self

from engine.store.catalogs import Catalogs
from engine.store.database import Database
from engine.store.location import database_path
from engine.store.profiles import Bookmarks, Profiles
from engine.store.ratings import ImportedRatings
from engine.store.sessions import Sessions
from engine.store.studies import Studies


class Store:
    def __init__(self, path: Path | None = None) -> None:
        self.database = Database(database_path(path))
        self.catalogs = Catalogs(self.database)
        self.sessions = Sessions(self.database)
        self.profiles = Profiles(self.database)
        self.bookmarks = Bookmarks(self.database)
        self.ratings = ImportedRatings(self.database)
        self.studies = Studies(self.database)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
