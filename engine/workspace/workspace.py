"""An open database, with the crowds that are learned from it."""

from pathlib import Path

from engine.store.store import Store
from engine.workspace.crowds import Crowds


class Workspace(Store):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        self.crowds = Crowds(self.database)
