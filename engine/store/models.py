"""The cache of fitted crowd models: for each fit, a series of models over time."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np

from catalog.model import Catalog
from engine.crowd.opinions import Model
from engine.sessions.log import now
from engine.store.database import Database, as_json

_MODELS_KEPT = 4  # models of one fit that keep their arrays; an older one is fitted again if needed
_FIT_TIMEOUT = timedelta(minutes=10)  # after which a fit under way is taken to have died
_KEY = (
    "catalog = :catalog AND version = :version AND fit = :fit AND code = :code AND files = :files"
)


class StoredModel(NamedTuple):
    number: int
    until: str
    stored: str
    opinions: int


class ModelSeries:
    """The models of one fit, for one version of a catalog and one set of rating files."""

    def __init__(
        self, database: Database, catalog: Catalog, fit: str, code: str, files: Sequence[int]
    ) -> None:
        self._database = database
        self._key = {
            "catalog": catalog.name,
            "version": catalog.version,
            "fit": fit,
            "code": code,
            "files": as_json(files),
        }

    def latest(self, until: str) -> StoredModel | None:
        """The newest model that was ready at that time. With '', that of the files alone."""
        rows = self._database.rows(
            f"SELECT model, until, stored, opinions FROM crowd_models WHERE {_KEY}"
            " AND until <= :until AND ready <= :until ORDER BY until DESC, model LIMIT 1",
            self._key | {"until": until},
        )
        return StoredModel(*rows[0]) if rows else None

    def load(self, number: int) -> Model | None:
        stored = self._database.value("SELECT arrays FROM crowd_models WHERE model = ?", [number])
        if stored is None:
            return None
        with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
            return dict(arrays)

    def is_being_fitted(self) -> bool:
        lately = (datetime.now(UTC) - _FIT_TIMEOUT).isoformat()
        sql = f"SELECT 1 FROM crowd_models WHERE {_KEY} AND until > :lately AND ready IS NULL"
        return bool(self._database.value(sql, self._key | {"lately": lately}))

    def claim(self, until: str) -> int:
        """Reserve a row before reading the opinions. If `forget` drops it, the fit is not saved."""
        with self._database.writing() as db:
            row = db.execute(
                "INSERT INTO crowd_models (catalog, version, fit, code, files, until)"
                " VALUES (:catalog, :version, :fit, :code, :files, :until)",
                self._key | {"until": until},
            )
            return row.lastrowid or 0

    def save(self, number: int, model: Model, size: int, ready: str | None = None) -> None:
        """`ready` is when sessions begin to use it: by default, now."""
        packed = io.BytesIO()
        np.savez(packed, allow_pickle=False, **model)
        with self._database.writing() as db:
            db.execute(
                "UPDATE crowd_models SET arrays = ?, opinions = ?, stored = ?3,"
                " ready = coalesce(ready, ?, ?3) WHERE model = ?",
                (packed.getbuffer(), size, now(), ready, number),
            )
            # The models in use for new sessions stay, then the most lately stored.
            db.execute(
                "UPDATE crowd_models SET arrays = NULL WHERE model IN (SELECT model"
                " FROM crowd_models WHERE catalog = :catalog AND fit = :fit AND arrays IS NOT NULL"
                f" ORDER BY {_KEY} AND until IN ('', (SELECT max(until) FROM crowd_models"
                f" WHERE {_KEY} AND ready IS NOT NULL)) DESC, stored DESC"
                f" LIMIT -1 OFFSET {_MODELS_KEPT})",
                self._key,
            )
