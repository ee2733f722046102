"""Named people, and the items that people bookmarked."""

from dataclasses import dataclass

import msgspec

from catalog.text import match_name
from engine.crowd.opinions import name_key
from engine.evidence import AGE_BANDS, GENDERS, Traits
from engine.sessions.log import Header, now
from engine.sessions.scope import tidy_name
from engine.store.database import Database, as_json
from engine.store.errors import erased_session

# For a session: whether it belongs to the profile :user, however that is spelt.
IS_THEIRS = "user = (SELECT user FROM profiles WHERE person = name_key(coalesce(:user, '')))"


class Profiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self, limit: int = 1000) -> list[str]:
        return self._database.column("SELECT user FROM profiles ORDER BY user LIMIT ?", [limit])

    def spelling(self, user: str) -> str:
        """The name as its profile spells it, since Émile and émile are one person."""
        sql = "SELECT user FROM profiles WHERE person = name_key(?)"
        return str(self._database.value(sql, [user]) or user)

    def traits(self, user: str) -> Traits:
        sql = "SELECT traits FROM profiles WHERE person = name_key(?)"
        return msgspec.json.decode(self._database.value(sql, [user]) or "{}", type=Traits)

    def ensure(self, user: str, traits: Traits, at: str) -> str:
        """Make the profile unless it is there, and give its spelling."""
        row = {"user": user, "person": name_key(user), "traits": as_json(traits)}
        self._database.insert("profiles", row | {"created": at, "updated": at}, "NOTHING")
        return self.spelling(user)

    def save(self, user: str, traits: Traits) -> None:
        traits = msgspec.structs.replace(
            traits,
            age_band=traits.age_band and match_name("age band", traits.age_band, AGE_BANDS),
            gender=traits.gender and match_name("gender", traits.gender, GENDERS),
        )
        with self._database.writing() as db:
            user = self.ensure(tidy_name("A profile's name", user), traits, now())
            sql = "UPDATE profiles SET traits = ?, updated = ? WHERE user = ?"
            db.execute(sql, (as_json(traits), now(), user))


@dataclass(frozen=True)
class Bookmark:
    catalog: str
    item: str
    name: str
    user: str | None
    session: str
    at: str


class Bookmarks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def toggle(self, header: Header, item: str, name: str) -> bool:
        """Add or remove a bookmark, and say whether it is there now."""
        with self._database.writing() as db:
            if not self._database.value("SELECT 1 FROM sessions WHERE session = ?", [header.id]):
                raise erased_session()
            mine = [session for session, marked in self._visible(header) if marked == item]
            for session in mine:
                db.execute("DELETE FROM bookmarks WHERE session = ? AND item = ?", (session, item))
                row = {"session": session, "item": item, "at": now()}
                self._database.insert("removed_bookmarks", row, "UPDATE SET at = excluded.at")
            if not mine:
                row = {"session": header.id, "item": item, "name": name, "at": now()}
                self._database.insert("bookmarks", row)
        return not mine

    def items(self, header: Header) -> set[str]:
        """The ids that this session, or its profile on this catalog, has bookmarked."""
        return {item for _, item in self._visible(header)}

    def recent(self, user: str | None = None, limit: int = 200) -> list[Bookmark]:
        """People's own bookmarks, latest first."""
        rows = self._database.rows(
            "SELECT catalog, item, name, user, session, at FROM bookmarks CROSS JOIN sessions"
            f" USING (session) WHERE origin = 'person' AND (:user IS NULL OR {IS_THEIRS})"
            " ORDER BY at DESC LIMIT :limit",
            {"user": user, "limit": limit},
        )
        return [Bookmark(*row) for row in rows]

    def _visible(self, header: Header) -> list[tuple[str, str]]:
        return self._database.rows(
            "SELECT session, item FROM sessions JOIN bookmarks USING (session)"
            f" WHERE session = :session OR ({IS_THEIRS} AND catalog = :catalog)",
            {"session": header.id, "user": header.options.user, "catalog": header.catalog},
        )
