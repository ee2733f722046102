"""The crowd that a session may learn from, as it was when the session began."""

from collections.abc import Callable

from catalog.model import Catalog
from engine.crowd.opinions import Crowd, Opinions
from engine.sessions.log import Header, now
from engine.store.database import Database
from engine.store.ratings import ImportedRatings
from engine.strategies import crowd_fits
from engine.workspace.stored_crowd import Loaded, StoredCrowd


class Crowds:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._ratings = ImportedRatings(database)
        self._loaded: Loaded = {}

    def at_start(self, catalog: Catalog, header: Header) -> Crowd:
        scope, started = header.options.crowd, header.started
        if scope == "none":
            return Crowd(catalog)
        files = self._ratings.files(catalog.name, started)
        until = started if scope == "all" else ""
        return StoredCrowd(self._database, catalog, files, until, self._loaded)

    def opinions(self, catalog: Catalog) -> Opinions:
        """The whole crowd as it stands now."""
        files = self._ratings.files(catalog.name)
        return StoredCrowd(self._database, catalog, files, now(), {}).opinions

    def train(self, catalog: Catalog, report: Callable[[int, int], None] | None = None) -> None:
        """Fit whatever a session that starts now would have to wait for."""
        files, fits = self._ratings.files(catalog.name), crowd_fits()
        for stage, until in enumerate(("", now())):
            crowd = StoredCrowd(self._database, catalog, files, until, {})
            for done, fit in enumerate(fits, stage * len(fits)):
                if report:
                    report(done, 2 * len(fits))
                crowd.prepare(fit)
