"""What a profile's sessions hold for its later ones."""

from msgspec import Struct, json

from engine.sessions.answers import Action, Dismiss, Had, SettingAside
from engine.sessions.log import Header
from engine.sessions.reading import Trial
from engine.store.database import Database
from engine.store.profiles import IS_THEIRS
from engine.store.sessions import stored_answer

# People and simulated people never share a past. The + keeps SQLite on the index of users.
_THEIRS = f"{IS_THEIRS} AND learn AND (+origin = 'simulated') = :simulated"
_EARLIER = f"{_THEIRS} AND +catalog = :catalog AND started < :started AND +origin != 'profile'"


class Mark(Struct, frozen=True):
    """An item that a profile dismissed or has had."""

    catalog: str
    session: str
    at: str
    action: Action
    item: str
    stars: int | None

    @property
    def answer(self) -> SettingAside:
        return Had(self.item, self.stars) if self.action == "had" else Dismiss(self.item)


class Past:
    """The sessions of one profile on one catalog, as they stood when another began."""

    def __init__(self, database: Database, header: Header) -> None:
        self._database = database
        self._values = {
            "user": header.options.user,
            "simulated": header.origin == "simulated",
            "catalog": header.catalog,
            "started": header.started,
        }

    def trials(self, sessions: int, limit: int) -> list[Trial]:
        """The latest answers that were not undone, oldest first."""
        rows = self._database.rows(
            f"WITH earlier AS (SELECT session, started FROM sessions WHERE {_EARLIER} AND EXISTS"
            " (SELECT 1 FROM steps WHERE session = sessions.session AND step = 1 AND at < :started)"
            " ORDER BY started DESC LIMIT :sessions)"
            " SELECT mode, shown, context, action, item, other, stars, detail"
            " FROM earlier CROSS JOIN trials USING (session) WHERE at < :started"
            " AND action != 'undo'"
            " AND NOT EXISTS (SELECT 1 FROM steps AS undo WHERE undo.session = trials.session"
            " AND undo.undoes = trials.step AND undo.at < :started)"
            " ORDER BY started DESC, step DESC LIMIT :limit",
            self._values | {"sessions": sessions, "limit": limit},
        )
        return [
            Trial(mode, json.decode(shown), stored_answer(*answer), json.decode(context))
            for mode, shown, context, *answer in reversed(rows)
        ]

    def last_shown(self) -> list[str]:
        """Every item that the latest session showed, answered or not."""
        rows = self._database.rows(
            "SELECT DISTINCT value FROM steps, json_each(next_shown) WHERE at < :started AND"
            f" session = (SELECT session FROM sessions WHERE {_EARLIER} ORDER BY started DESC)",
            self._values,
        )
        return [item for (item,) in rows]


def last_sessions(database: Database, user: str) -> dict[str, str]:
    """The id of a profile's latest session on each catalog, latest first."""
    rows = database.rows(
        f"SELECT catalog, session, max(started) FROM sessions WHERE {_THEIRS}"
        " GROUP BY catalog ORDER BY 3 DESC",
        {"user": user, "simulated": False},
    )
    return {catalog: session for catalog, session, _ in rows}


def set_aside(database: Database, user: str, apart_from: Header | None = None) -> list[Mark]:
    """What a profile has set aside and not restored, on every catalog, oldest first."""
    rows = database.rows(
        "SELECT catalog, session, at, action, item, stars FROM sessions CROSS JOIN steps"
        f" USING (session) WHERE {_THEIRS} AND session IS NOT :session"
        " AND action IN ('dismiss', 'had', 'restore') AND NOT EXISTS (SELECT 1 FROM steps AS undo"
        " WHERE undo.session = steps.session AND undo.undoes = steps.step) ORDER BY at, step",
        {
            "user": user,
            "session": apart_from and apart_from.id,
            "simulated": apart_from is not None and apart_from.origin == "simulated",
        },
    )
    latest = {(mark.catalog, mark.item): mark for mark in (Mark(*row) for row in rows)}
    return [mark for mark in latest.values() if mark.action != "restore"]
