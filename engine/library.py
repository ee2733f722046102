"""What Python code needs besides a session: catalogs from anywhere, and a database to keep in."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from catalog.bundled import bundled_names, load_bundled
from catalog.errors import UserError
from catalog.model import Catalog
from engine.sessions.scope import options_from
from engine.sessions.session import Session
from engine.strategies import DEFAULT, load_strategy
from engine.workspace.sessions import resume_session, start_session
from engine.workspace.workspace import Workspace


def open_catalog(
    source: object, name: str | None = None, settings: dict[str, Any] | None = None
) -> Catalog:
    """A catalog by its name or path, or made from rows. Stores nothing.

    Rows are dicts, named tuples, dataclasses or plain names, a dict of columns, or a data frame.
    They take `settings`, shaped like a catalog's TOML, and a `name`, under which stored sessions
    share what they learn. Without a name, only the very same rows count as one catalog.
    """
    if isinstance(source, str | PathLike):
        if name or settings:
            raise UserError("Only rows take a name and settings. Put a file's in a TOML beside it.")
        if source in bundled_names():
            return load_bundled(str(source))
        with Workspace(create=False) as workspace:
            return workspace.catalogs.open(str(source))
    from catalog.importing import import_rows  # slow to import

    if name and name.lower() in bundled_names():
        raise UserError(f"{name} is a bundled catalog. Choose another name.")
    catalog = import_rows(source, name or "rows", settings).catalog
    catalog.name = name or f"rows-{catalog.version[:8]}"
    return catalog


class Store:
    """A database, by default the one that the commands use. Each answer is saved as it is given."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self._workspace = Workspace(None if path is None else Path(path))

    def start(
        self, catalog: Catalog | str, strategy: str | type = DEFAULT, **options: Any
    ) -> Session:
        """Like `Session.start`, with the crowd and the profiles of this database."""
        opened = self._workspace.catalogs.open(catalog) if isinstance(catalog, str) else catalog
        return start_session(self._workspace, opened, options_from(strategy, **options))

    def resume(self, session: str | None = None, strategy: str | type | None = None) -> Session:
        """By id, or the latest. One that was played with your own strategy needs it again."""
        if strategy is not None:
            load_strategy(strategy)
        return resume_session(self._workspace, session)

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
