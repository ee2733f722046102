"""The crowd as it stood at one time, and its models.

A small crowd is fitted on the spot, so that the last visitor counts. A big one uses the newest
model that was ready when the session began, and another process fits the next.
"""

import hashlib
import inspect
from datetime import datetime, timedelta
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

from catalog.model import Catalog
from engine.crowd.collecting import collect
from engine.crowd.opinions import Crowd, Fit, Model, Opinions
from engine.sessions.log import now
from engine.store.answers import Answers
from engine.store.database import Database
from engine.store.models import ModelSeries, StoredModel
from engine.store.ratings import ImportedRatings
from engine.strategies import crowd_fits
from engine.workspace.background import start_refit
from engine.workspace.logged_opinions import logged_opinions

SMALL_LOG = 600  # answers
SMALL_IMPORT = 10_000  # rows
_MAX_GROWTH = 0.02  # a model is out of date when the crowd has grown by this share,
_MAX_AGE = timedelta(minutes=5)  # or when it is this old and there is any new answer
_LEAST_INTERVAL = timedelta(seconds=3)  # the least time between two fits

Loaded = dict[tuple[str, Fit], tuple[int, Model]]  # by catalog and fit: a row and its arrays


class StoredCrowd(Crowd):
    """Some rating files, and the answers given before `until` ('' for none)."""

    def __init__(
        self, database: Database, catalog: Catalog, files: list[int], until: str, loaded: Loaded
    ) -> None:
        super().__init__(catalog)
        self._database = database
        self._ratings = ImportedRatings(database)
        self._answers = Answers(database, catalog.name)
        self._files = files
        self._until = until
        self._loaded = loaded

    def prepare(self, fit: Fit) -> None:
        """Store an up-to-date model, unless sessions need none."""
        series = self._series(fit)
        entry = series.latest(self._until)
        if self._is_cached and (not entry or self._answers.count(entry.until, self._until, 1)):
            self.fill(fit, series.claim(self._until), None if self._until else "")

    def fill(self, fit: Fit, number: int, ready: str | None = None) -> Model:
        model = fit(self.catalog, self.opinions)
        self._series(fit).save(number, model, len(self.opinions), ready)
        return model

    @cached_property
    def opinions(self) -> Opinions:
        traits = self._ratings.traits(self._files)
        until = self._until
        answers = logged_opinions(self.catalog, self._answers, until, traits) if until else ()
        return collect(self.catalog, chain(self._ratings.opinions(self._files), answers), traits)

    @cached_property
    def _log_size(self) -> int:
        return self._answers.count("", self._until, SMALL_LOG + 1) if self._until else 0

    @cached_property
    def _is_import_big(self) -> bool:
        return self._ratings.count(self._files, SMALL_IMPORT + 1) > SMALL_IMPORT

    @property
    def _is_cached(self) -> bool:
        if not self._log_size:
            return bool(self._files)
        return self._log_size > SMALL_LOG or self._is_import_big

    def _fitted(self, fit: Fit) -> Model:
        if not self._is_cached:
            return super()._fitted(fit)
        series = self._series(fit)
        entry = series.latest(self._until)
        if entry and (entry.until or not self._log_size or self._is_import_big):
            model = self._arrays(fit, entry)
        else:  # The crowd has just turned big, or the cache was emptied: this once, we wait.
            until = self._until if self._log_size else ""
            model = self.fill(fit, series.claim(until), until)
        self._refresh_if_due(fit)
        return model

    def _arrays(self, fit: Fit, entry: StoredModel) -> Model:
        key = self.catalog.name, fit
        if key not in self._loaded or self._loaded[key][0] != entry.number:
            if (model := self._series(fit).load(entry.number)) is None:
                then = StoredCrowd(self._database, self.catalog, self._files, entry.until, {})
                model = then.fill(fit, entry.number)
            self._loaded[key] = entry.number, model
        return self._loaded[key][1]

    def _refresh_if_due(self, fit: Fit) -> None:
        series, moment = self._series(fit), now()
        entry = series.latest(moment)
        if not self._until or entry is None or fit not in crowd_fits():
            return
        age = datetime.fromisoformat(moment) - datetime.fromisoformat(entry.stored)
        needed = 1 if age > _MAX_AGE else max(int(_MAX_GROWTH * entry.opinions), 1)
        if age < _LEAST_INTERVAL or series.is_being_fitted():
            return
        if self._answers.count(entry.until, moment, needed) == needed:
            with self._database.writing():
                if series.is_being_fitted():
                    return
                claims = [self._series(each).claim(moment) for each in crowd_fits()]
            start_refit(self._database.path, claims)

    def _series(self, fit: Fit) -> ModelSeries:
        name, folder = f"{fit.__module__}.{fit.__qualname__}", Path(inspect.getfile(fit)).parent
        return ModelSeries(self._database, self.catalog, name, _code_version(folder), self._files)


@cache
def _code_version(folder: Path) -> str:
    """A digest of the modules beside a fit, and of those that gather its opinions."""
    digest = hashlib.sha256()
    for package in (folder, Path(inspect.getfile(Opinions)).parent):
        for module in sorted(package.glob("*.py")):
            digest.update(module.read_bytes())
    return digest.hexdigest()[:12]
