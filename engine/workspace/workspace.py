"""An open database: its groups of tables, and the crowds that are learned from it."""

from pathlib import Path
from typing import Self

from engine.store.database import Database
from engine.store.location import database_path
from engine.store.profiles import Bookmarks, Profiles
from engine.store.ratings import ImportedRatings
from engine.store.sessions import Sessions
from engine.store.studies import Studies
from engine.workspace.catalogs import CatalogLibrary
from engine.workspace.crowds import Crowds


class Workspace:
    """Without `create`, a missing database reads as an empty one and refuses every change."""

    def __init__(self, path: Path | None = None, create: bool = True) -> None:
        self.database = Database(database_path(path), create)
        self.catalogs = CatalogLibrary(self.database)
        self.sessions = Sessions(self.database)
        self.profiles = Profiles(self.database)
        self.bookmarks = Bookmarks(self.database)
        self.ratings = ImportedRatings(self.database)
        self.studies = Studies(self.database)
        self.crowds = Crowds(self.database)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
