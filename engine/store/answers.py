"""The answers in the log that other sessions may learn from."""

from collections.abc import Iterator
from functools import cache

import msgspec

from engine.crowd.collecting import Row
from engine.crowd.opinions import name_key
from engine.evidence import Traits
from engine.store.database import Database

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

    def opinions(self, until: str, traits: dict[str, Traits]) -> Iterator[Row]:
        """What stood at that time. Adds what the people said of themselves to `traits`."""
        rows = self._database.rows(
            "SELECT coalesce(user, 'session ' || session), json_extract(options, '$.traits'),"
            " action, shown, item, other, stars, context"
            f" FROM sessions CROSS JOIN trials USING (session) WHERE {_IN_CROWD} AND at < :until"
            " AND action IN ('pick', 'critique', 'accept', 'prefer', 'tie', 'rate', 'had')"
            " AND NOT EXISTS (SELECT 1 FROM steps AS undo WHERE undo.session = trials.session"
            " AND undo.undoes = trials.step AND undo.at < :until) ORDER BY at, session, step",
            {"catalog": self._catalog, "until": until},
        )
        read_traits = cache(msgspec.json.Decoder(Traits).decode)
        latest_ratings: dict[tuple[str, str, str], Row] = {}
        for user, told, action, shown, item, other, stars, context in rows:
            if told is not None:
                traits[name_key(user)] = read_traits(told)
            if stars is not None:
                latest_ratings[user, item, context] = (user, item, None, False, context, stars)
            elif action == "prefer":
                yield user, item, other, False, context, None
            elif action != "had":
                cards = msgspec.json.decode(shown)
                first = cards[0] if action == "tie" and cards else item
                if first in cards:
                    cards.remove(first)
                    yield user, first, tuple(cards), action == "tie", context, None
        yield from latest_ratings.values()
