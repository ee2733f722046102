"""Catalogs by name, and every version that a session or a ratings file rests on."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from catalog.collector import collector_paused
from catalog.edits import Edits
from catalog.errors import UserError, unknown
from catalog.kinds.column import Cell
from catalog.model import Catalog
from catalog.spec import Spec
from engine.sessions.log import now
from engine.store.database import Database, as_json

DROP_UNUSED_VERSIONS = (
    "DELETE FROM catalog_versions WHERE version NOT IN (SELECT version FROM catalogs)"
    " AND NOT EXISTS (SELECT 1 FROM sessions WHERE version = catalog_versions.version)"
    " AND NOT EXISTS (SELECT 1 FROM rating_files WHERE version = catalog_versions.version)"
    " AND NOT EXISTS (SELECT 1 FROM study_versions WHERE instr(sources, catalog_versions.version))"
)


@dataclass(frozen=True)
class Listing:
    name: str
    items: int
    spec: Spec
    bundled: bool


class Catalogs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loaded: dict[tuple[str, str], Catalog] = {}

    def listings(self) -> list[Listing]:
        added = self._database.rows(
            "SELECT name, items, spec FROM catalogs JOIN catalog_versions USING (version)"
            " ORDER BY name"
        )
        return [
            Listing(name, items, msgspec.json.decode(spec, type=Spec), False)
            for name, items, spec in added
        ]

    def added(self, name: str) -> tuple[str, str] | None:
        """An added catalog's own spelling of its name, and its current version."""
        found = self._database.rows("SELECT name, version FROM catalogs WHERE name = ?", [name])
        return found[0] if found else None

    def latest(self, name: str) -> Catalog | None:
        """The current version, or else the one that was last played or rated."""
        found = (
            self.added(name)
            or self._database.rows(
                "SELECT catalog, version, max(at) FROM (SELECT catalog, version, started AS at"
                " FROM sessions UNION ALL SELECT catalog, version, added FROM rating_files)"
                " WHERE catalog = ? COLLATE NOCASE AND version IS NOT NULL",
                [name],
            )[0]
        )
        return self.version(found[0], found[1]) if found[1] else None

    def version(self, name: str, version: str) -> Catalog:
        if (name, version) not in self._loaded:
            self._loaded[name, version] = self._load(name, version)
        return self._loaded[name, version]

    def add(self, catalog: Catalog) -> None:
        """Make this the current version under its name."""
        with self._database.writing() as db:
            self.keep(catalog)
            row = {"name": catalog.name, "version": catalog.version, "added": now()}
            self._database.insert("catalogs", row, "UPDATE SET version = excluded.version")
            db.execute(DROP_UNUSED_VERSIONS)

    def remove(self, typed: str) -> tuple[str, int]:
        """Take a catalog off the list. Gives its name, and how many sessions stay on record."""
        if not (added := self.added(typed)):
            names = self._database.column("SELECT name FROM catalogs ORDER BY name")
            raise unknown("added catalog", typed, names)
        with self._database.writing() as db:
            db.execute("DELETE FROM catalogs WHERE name = ?", [typed])
            db.execute(DROP_UNUSED_VERSIONS)
            kept = "SELECT count(*) FROM sessions WHERE catalog = ?"
            return added[0], self._database.value(kept, added[:1])

    def keep(self, catalog: Catalog) -> None:
        """Store this version, unless it is there already."""
        row = {"version": catalog.version, "items": len(catalog), "spec": as_json(catalog.spec)}
        with self._database.writing() as db:
            if self._database.insert("catalog_versions", row, "NOTHING").rowcount:
                columns = [("id", catalog.ids), ("name", catalog.names)]
                columns += [(name, column.cells) for name, column in catalog.columns.items()]
                db.conn.executemany(
                    "INSERT INTO catalog_columns (version, position, name, cells)"
                    " VALUES (?, ?, ?, ?)",
                    ((catalog.version, at, n, as_json(c)) for at, (n, c) in enumerate(columns)),
                )

    def edits(self, path: Path) -> Edits:
        """What was corrected in this file's preview."""
        sql = "SELECT edits FROM catalog_edits WHERE path = ?"
        stored = self._database.value(sql, [str(path.resolve())])
        return msgspec.json.decode(stored or "{}", type=Edits)

    def remember(self, path: Path, edits: Edits) -> None:
        with self._database.writing() as db:
            row = {"path": str(path.resolve()), "edits": as_json(edits)}
            self._database.insert("catalog_edits", row, "UPDATE SET edits = excluded.edits")
            db.execute("DELETE FROM catalog_edits WHERE edits = '{}'")

    def note_file(self, catalog: Catalog, fingerprint: str) -> None:
        self._database.insert(
            "catalog_files",
            {"path": catalog.name, "fingerprint": fingerprint, "version": catalog.version},
            "UPDATE SET fingerprint = excluded.fingerprint, version = excluded.version",
        )

    def of_file(self, path: str, fingerprint: str) -> Catalog | None:
        sql = "SELECT version FROM catalog_files WHERE path = ? AND fingerprint = ?"
        version = self._database.value(sql, (path, fingerprint))
        return self.version(path, version) if version else None

    @collector_paused()
    def _load(self, name: str, version: str) -> Catalog:
        def column(position: int, repeats: bool = False) -> list[Cell]:
            sql = (
                "SELECT CAST(cells AS BLOB) FROM catalog_columns WHERE version = ? AND position = ?"
            )
            cells: list[Cell] = msgspec.json.decode(self._database.value(sql, (version, position)))
            # One string for each distinct value, not one a cell.
            return list(map({}.setdefault, cells, cells)) if repeats else cells

        sql = "SELECT spec FROM catalog_versions WHERE version = ?"
        if (stored := self._database.value(sql, [version])) is None:
            raise UserError(f"{name} has been erased. Choose another catalog.")
        spec = msgspec.json.decode(stored, type=Spec)
        cells = {
            key: column(position, feature.kind in ("category", "ordinal"))
            for position, (key, feature) in enumerate(spec.features.items(), 2)
        }
        return Catalog(name, spec, column(0), column(1), cells, version)
