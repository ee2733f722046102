"""Finding a catalog, whether bundled, added or a file."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from catalog.bundled import bundled_names, load_bundled
from catalog.edits import Edits
from catalog.errors import UserError, unknown
from catalog.model import Catalog
from catalog.sources import fingerprint
from catalog.text import plain
from engine.store.catalogs import Catalogs, Listing
from engine.store.database import Database

if TYPE_CHECKING:  # slow to import, and most commands read no file
    from catalog.importing import Imported, Known
    from catalog.inference.corrections import Corrections

_LONGEST_NAME = 80


class CatalogLibrary(Catalogs):
    """The stored catalogs, joined by the bundled ones and by files."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._files: dict[str, tuple[str, Catalog]] = {}  # by path: its fingerprint, as last read

    def open(self, reference: str) -> Catalog:
        """A bundled or added catalog by name, or else a file by its path. Stores nothing."""
        if reference.lower() in bundled_names():
            return load_bundled(reference.lower())
        if added := self.added(reference):
            return self.version(*added)
        path = Path(os.path.expanduser(reference))  # noqa: PTH111 (it takes "~x" with no such user)
        if os.path.isfile(path):  # noqa: PTH113 (it takes a name too long for a path)
            return self._unchanged(path) or self.read(path).catalog
        if path.suffix or path.name != reference:
            raise UserError(f"There is no file {reference[:200]!r}. Check the path.")
        raise unknown("catalog", reference, (listing.name for listing in self.listings()))

    def read(
        self,
        path: Path,
        name: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        corrections: "Corrections | None" = None,
        edits: Edits | None = None,
    ) -> "Imported":
        """Import a file, by default with its remembered edits. Stores nothing.

        Items keep the ids that they have in the version that this one follows.
        """
        from catalog.importing import import_file

        edits = self.edits(path) if edits is None else edits
        seen = fingerprint(path, edits) if name is None and path.is_file() else ""
        known = self.known(name or str(path.resolve()))
        imported = import_file(
            path, name, corrections=corrections, edits=edits, known=known, progress=progress
        )
        if seen:
            self._files[imported.catalog.name] = seen, imported.catalog
        return imported

    def known(self, name: str) -> "Known":
        """What a new version under this name should agree with."""
        from catalog.importing import Known

        return Known(self.latest(name), self._exporting)

    def latest(self, name: str) -> Catalog | None:
        """Reads no file, since the name may be a path on another machine."""
        return load_bundled(name) if name in bundled_names() else super().latest(name)

    def free_name(self, typed: str) -> str:
        """The name under which a catalog may be added, in the spelling that it already has."""
        name = plain(typed)
        if name.lower() in bundled_names():
            raise UserError(f"{name} is a bundled catalog. Choose another --name.")
        if not 0 < len(name) <= _LONGEST_NAME or name[0] == "-" or set(name) & set("/\\"):
            raise UserError(
                f"A catalog's name has 1 to {_LONGEST_NAME} characters, no slash and no leading "
                "dash. Choose another --name."
            )
        return (self.added(name) or (name,))[0]

    def listings(self) -> list[Listing]:
        bundled = map(load_bundled, bundled_names())
        return [Listing(c.name, len(c), c.spec, True) for c in bundled] + super().listings()

    def remove(self, typed: str) -> tuple[str, int]:
        if typed.lower() in bundled_names():
            raise UserError(f"{typed} is bundled with Pickwise. Only added catalogs can go.")
        return super().remove(typed)

    def keep(self, catalog: Catalog) -> None:
        super().keep(catalog)
        seen, last_read = self._files.get(catalog.name, ("", None))
        if last_read is catalog:
            self.note_file(catalog, seen)

    def version(self, name: str, version: str) -> Catalog:
        if name in bundled_names() and (bundled := load_bundled(name)).version == version:
            return bundled
        return super().version(name, version)

    def _unchanged(self, path: Path) -> Catalog | None:
        """The catalog of a file that was read or played before, and is still the same."""
        name, present = str(path.resolve()), fingerprint(path, self.edits(path))
        seen, catalog = self._files.get(name, ("", None))
        return catalog if seen == present else self.of_file(name, present)

    def _exporting(self, headers: list[str]) -> Iterator[Catalog]:
        from catalog.export import exported_headers

        if headers[:2] == ["id", "name"]:
            for listing in self.listings():
                if exported_headers(listing.spec) == headers:
                    yield self.open(listing.name)
