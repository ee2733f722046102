"""The answers in the log that other sessions may learn from."""

from collections.abc import Iterator
from functools import cache

import msgspec

from engine.evidence import Traits
from engine.sessions.reading import Trial
from engine.store.database import Database
from engine.store.sessions import stored_answer

# Spelt as in the index sessions_in_crowd, so that SQLite uses it.
_IN_CROWD = "catalog = :catalog AND learn AND origin != 'simulated'"


class Answers:
    def __init__(self, database: Database, catalog: str) -> None:
        self._database = database
        self._catalog = catalog

    def count(self, since: str, until: str, limit: int) -> int:
        """How many steps were taken in a stretch of time, counting no further than `limit`."""
        return int(
            self._database.value(
                "SELECT count(*) FROM (SELECT 1 FROM sessions CROSS JOIN steps USING (session)"
                f" WHERE {_IN_CROWD} AND updated >= :since AND started < :until"
                " AND step > 0 AND at >= :since AND at < :until LIMIT :limit)",
                {"catalog": self._catalog, "since": since, "until": until, "limit": limit},
            )
        )

    def trials(self, until: str) -> Iterator[tuple[str, Traits | None, Trial]]:
        """What stood at that time, oldest first, with who said it and what is known of them."""
        rows = self._database.rows(
            "SELECT coalesce(user, 'session ' || session), json_extract(options, '$.traits'),"
            " mode, shown, context, action, item, other, stars, detail"
            f" FROM sessions CROSS JOIN trials USING (session) WHERE {_IN_CROWD} AND at < :until"
            " AND NOT EXISTS (SELECT 1 FROM steps AS undo WHERE undo.session = trials.session"
            " AND undo.undoes = trials.step AND undo.at < :until) ORDER BY at, session, step",
            {"catalog": self._catalog, "until": until},
        )
        read = msgspec.json.decode
        read_traits, read_context = cache(msgspec.json.Decoder(Traits).decode), cache(read)
        for user, traits, mode, shown, context, action, item, other, stars, detail in rows:
            answer = stored_answer(action, item, other, stars, detail)
            trial = Trial(mode, read(shown), answer, read_context(context))
            yield user, traits and read_traits(traits), trial
