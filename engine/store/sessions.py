"""The log of every session."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec

from catalog.errors import UserError
from engine.evidence import Mode
from engine.sessions.answers import KINDS, AnyAnswer
from engine.sessions.log import Display, Header, Options, Step
from engine.store.database import Database, as_json
from engine.store.errors import StoreError, erased_session
from engine.store.profiles import IS_THEIRS, Profiles

_ANSWER_COLUMNS = {"do": "action", "item": "item", "over": "other", "stars": "stars"}  # by field
_LAST_STEP = (
    "JOIN steps AS last ON last.session = sessions.session"
    " AND last.step = (SELECT max(step) FROM steps WHERE session = sessions.session)"
)


@dataclass(frozen=True)
class Summary:
    session: str
    updated: str
    catalog: str
    user: str | None
    mode: Mode
    cycles: int
    done: bool
    choice: str | None  # an id
    choice_name: str | None


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, header: Header) -> None:
        options, user = header.options, header.options.user
        with self._database.writing():
            if user is not None:
                user = Profiles(self._database).ensure(user, options.traits, header.started)
            row = {
                "session": header.id,
                "started": header.started,
                "updated": header.started,
                "catalog": header.catalog,
                "version": header.version,
                "user": user,
                "origin": header.origin,
                "learn": options.learn,
                "options": as_json(msgspec.structs.replace(options, user=user)),
            }
            self._database.insert("sessions", row)

    def append(self, header: Header, step: Step) -> None:
        with self._database.writing() as db:
            touched = db.execute(
                "UPDATE sessions SET updated = ? WHERE session = ?", (step.at, header.id)
            )
            if not touched.rowcount:
                raise erased_session()
            due = "SELECT coalesce(max(step) + 1, 0) FROM steps WHERE session = ?"
            if step.number != self._database.value(due, [header.id]):
                raise StoreError(
                    "This session went on elsewhere, or the database was replaced."
                    " Resume it again to catch up."
                )
            self._database.insert("steps", {"session": header.id, **_row(step)})

    def header(self, typed: str) -> Header:
        """The header of the session whose id is, or starts with, `typed`."""
        start = typed.strip().lower()
        found = self._database.rows(
            "SELECT catalog, version, options, origin, session, started FROM sessions"
            " WHERE session >= ? AND session < ? LIMIT 2",
            (start, start + "~"),
        )
        if len(found) != 1 or not start:
            count = "More than one session starts with" if found else "There is no session"
            raise UserError(f"{count} {typed[:80]!r}. `pickwise history` lists them.")
        catalog, version, options, *rest = found[0]
        return Header(catalog, version, msgspec.json.decode(options, type=Options), *rest)

    def steps(self, session: str) -> list[Step]:
        sql = "SELECT * FROM steps WHERE session = ? ORDER BY step"
        return list(map(_step, self._database.records(sql, [session])))

    def latest(self, user: str | None = None) -> str:
        """The id of the session that was last started or answered."""
        if not (recent := self.history(user, limit=1)):
            raise UserError("There is no session to resume. Start one with `pickwise find`.")
        return recent[0].session

    def history(
        self, user: str | None = None, limit: int = 50, answered: bool = False
    ) -> list[Summary]:
        """People's own sessions, latest first. Those of kiosks and studies are left out."""
        whose = "origin = 'person'" if user is None else f"{IS_THEIRS} AND +origin = 'person'"
        rows = self._database.rows(
            "SELECT sessions.session, updated, catalog, user, next_mode, next_cycle, next_done,"
            f" next_choice, version FROM sessions {_LAST_STEP} WHERE {whose}"
            " AND last.step >= :answered ORDER BY updated DESC LIMIT :limit",
            {"user": user, "limit": limit, "answered": answered},
        )
        names = cache(self._names)
        return [
            Summary(key, at, catalog, who, mode, cycle, bool(done), pick, pick and names(v)[pick])
            for key, at, catalog, who, mode, cycle, done, pick, v in rows
        ]

    def _names(self, version: str) -> dict[str, str]:
        ids, names = self._database.column(
            "SELECT cells FROM catalog_columns WHERE version = ? AND position < 2"
            " ORDER BY position",
            [version],
        )
        return dict(zip(msgspec.json.decode(ids), msgspec.json.decode(names), strict=True))


def stored_answer(
    action: str, item: str | None, other: str | None, stars: int | None, detail: str
) -> AnyAnswer:
    """The answer in these columns of a step. Those that its kind has no use for are ignored."""
    fields = {"do": action, "item": item, "over": other, "stars": stars}
    if detail != "{}":
        fields |= msgspec.json.decode(detail)
    return msgspec.convert(fields, KINDS[action])


def _row(step: Step) -> dict[str, Any]:
    answer, display = step.answer, step.display
    detail = msgspec.to_builtins(answer)
    return {
        "step": step.number,
        "at": step.at,
        "seconds": step.seconds,
        **{column: detail.pop(field, None) for field, column in _ANSWER_COLUMNS.items()},
        "detail": as_json(detail),
        "context": as_json(step.context),
        "undoes": step.undoes,
        "next_mode": display.mode,
        "next_cycle": display.cycle,
        "next_phase": display.phase,
        "next_shown": as_json(display.shown),
        "next_reasons": as_json(display.reasons),
        "next_carried": display.carried,
        "next_done": display.done,
        "next_choice": display.choice,
    }


def _step(row: dict[str, Any]) -> Step:
    read = msgspec.json.decode
    display = Display(
        row["next_mode"],
        row["next_cycle"],
        row["next_phase"],
        tuple(read(row["next_shown"])),
        tuple(read(row["next_reasons"])),
        row["next_carried"],
        bool(row["next_done"]),
        row["next_choice"],
    )
    given = stored_answer(row["action"], row["item"], row["other"], row["stars"], row["detail"])
    return Step(
        row["step"], given, display, read(row["context"]), row["seconds"], row["undoes"], row["at"]
    )
