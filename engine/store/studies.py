"""Versions of studies, their participants, and what each participant saw and answered."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from catalog.errors import UserError
from catalog.words import tr
from engine.sessions.log import now
from engine.store.database import Database, as_json


@dataclass(frozen=True)
class StoredVersion:
    version: str
    study: str
    design: str  # JSON
    sources: str  # JSON


@dataclass(frozen=True)
class Response:
    step: str
    shown: Any
    reached: str = field(default_factory=now)
    answered: str | None = None
    seconds: float | None = None
    answer: Any = None


@dataclass
class Participant:
    code: str
    version: str
    simulated: bool
    started: str
    session: str  # their first
    lab_id: str | None = None
    excluded: str | None = None  # the reason, if they were left out by their code
    arms: tuple[str, ...] = ()  # in the order met; none until a step needs one
    sessions: tuple[str, ...] = ()  # one for each of `arms`
    responses: list[Response] = field(default_factory=list)

    @property
    def arm(self) -> str | None:
        return self.arms[0] if self.arms else None

    @property
    def seconds(self) -> float:
        """Spent on the steps that they finished."""
        return sum(response.seconds or 0 for response in self.responses)

    @property
    def position(self) -> int:
        """How many steps they have finished."""
        return sum(response.answered is not None for response in self.responses)


class Studies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def enrol(self, version: StoredVersion, person: Participant) -> None:
        """A known version takes the new design, whose rules of exclusion may have changed."""
        with self._database.writing() as db:
            db.execute(
                "INSERT INTO study_versions (version, study, design, sources, first_used)"
                " VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET design = excluded.design",
                (version.version, version.study, version.design, version.sources, person.started),
            )
            db.execute(
                "INSERT INTO participants (participant, version, simulated, started, session)"
                " VALUES (?, ?, ?, ?, ?)",
                (person.code, person.version, person.simulated, person.started, person.session),
            )

    def assign(
        self, person: Participant, draw: Callable[[Mapping[tuple[str, ...], int]], Sequence[str]]
    ) -> None:
        """Give a participant their arms, under the write lock, so that kiosks take turns.

        `draw` is told how many others have each first arm, or each first two.
        """
        with self._database.writing() as db:
            self.confirm(person)
            sql = "SELECT arm, session FROM periods WHERE participant = ? ORDER BY period"
            if not (periods := self._database.rows(sql, [person.code])):
                sizes = db.execute(
                    "SELECT participants.arm, periods.arm, count(*) FROM participants LEFT JOIN"
                    " periods ON periods.participant = participants.participant AND period = 2"
                    " WHERE version = ? AND simulated = ? GROUP BY 1, 2",
                    (person.version, person.simulated),
                )
                first, *later = draw({tuple(filter(None, arms)): n for *arms, n in sizes})
                periods = [(first, person.session), *((arm, secrets.token_hex(6)) for arm in later)]
                db.execute(
                    "UPDATE participants SET arm = ? WHERE participant = ?", (first, person.code)
                )
                db.conn.executemany(
                    "INSERT INTO periods (participant, period, arm, session) VALUES (?, ?, ?, ?)",
                    [(person.code, number, *period) for number, period in enumerate(periods, 1)],
                )
        person.arms, person.sessions = zip(*periods, strict=True)

    def identify(self, person: Participant, lab_id: str) -> None:
        with self._database.writing() as db:
            self.confirm(person)
            sql = "UPDATE participants SET lab_id = ? WHERE participant = ?"
            db.execute(sql, (lab_id, person.code))
        person.lab_id = lab_id

    def exclude(self, person: Participant, reason: str | None) -> None:
        """With no reason, take the participant back in."""
        with self._database.writing() as db:
            db.execute(
                "INSERT OR REPLACE INTO exclusions (participant, reason, at) VALUES (?, ?, ?)",
                (person.code, reason, now()),
            )
        person.excluded = reason

    def record(self, person: Participant, response: Response) -> None:
        """Save the participant's present step, as reached or as answered."""
        with self._database.writing() as db:
            self.confirm(person)
            saved = db.execute(
                "INSERT INTO responses (participant, position, step, reached, shown, answered,"
                " seconds, answer) VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                " answered = excluded.answered, seconds = excluded.seconds,"
                " answer = excluded.answer WHERE shown = excluded.shown",
                (
                    *(person.code, person.position, response.step, response.reached),
                    *(as_json(response.shown), response.answered, response.seconds),
                    response.answered and as_json(response.answer),
                ),
            )
            if not saved.rowcount:
                raise _moved_on()

    def confirm(self, person: Participant) -> None:
        """Raise unless the participant is still stored, and still at the same step."""
        position = self._database.value(
            "SELECT (SELECT count(answered) FROM responses WHERE participant = ?1)"
            " FROM participants WHERE participant = ?1",
            [person.code],
        )
        if position is None:
            raise UserError(tr("This visit has been erased. Start again."))
        if position != person.position:
            raise _moved_on()

    def version(self, version: str) -> StoredVersion:
        [row] = self._database.rows(
            "SELECT version, study, design, sources FROM study_versions WHERE version = ?",
            [version],
        )
        return StoredVersion(*row)

    def imports(self, catalog: str) -> tuple[str, ...]:
        """Each file of ratings for a catalog: its digest, and its rows, which `forget` lowers."""
        rows = self._database.rows(
            "SELECT digest, (SELECT count(*) FROM opinions WHERE file = rating_files.file)"
            " FROM rating_files WHERE catalog = ? ORDER BY file",
            [catalog],
        )
        return tuple(f"{digest}:{count}" for digest, count in rows)

    def head_counts(self, study: str, simulated: bool) -> dict[str, int]:
        """How many took part in each version of a study, oldest version first."""
        return dict(
            self._database.rows(
                "SELECT version, count(*) FROM study_versions JOIN participants USING (version)"
                " WHERE study = ? AND simulated = ? GROUP BY version ORDER BY min(started)",
                (study, simulated),
            )
        )

    def with_lab_id(self, study: str, lab_id: str) -> list[Participant]:
        return self._read(
            "lab_id = ? COLLATE NOCASE"
            " AND version IN (SELECT version FROM study_versions WHERE study = ?)",
            lab_id,
            study,
        )

    def participant(self, code: str) -> Participant | None:
        return next(iter(self._read("participant = ?", code)), None)

    def participants(self, version: str, simulated: bool) -> list[Participant]:
        return self._read("version = ? AND simulated = ?", version, simulated)

    def _read(self, condition: str, *values: object) -> list[Participant]:
        def rows(columns: str, joined: str, order: str) -> list[tuple[Any, ...]]:
            sql = (
                f"SELECT participant, {columns} FROM (SELECT participant, version, simulated,"
                f" started, session AS first, lab_id FROM participants WHERE {condition})"
                f" {joined} USING (participant) ORDER BY {order}"
            )
            return self._database.rows(sql, values)

        people = {
            code: Participant(code, version, bool(simulated), started, first, lab_id, reason)
            for code, version, simulated, started, first, lab_id, reason in rows(
                "version, simulated, started, first, lab_id, reason",
                "LEFT JOIN exclusions",
                "started, participant",
            )
        }
        # Responses come before periods, so that at a busy kiosk no answer is without its arm.
        read = msgspec.json.decode
        for code, step, shown, reached, answered, seconds, answer in rows(
            "step, shown, reached, answered, seconds, answer", "JOIN responses", "1, position"
        ):
            if person := people.get(code):
                person.responses.append(
                    Response(step, read(shown), reached, answered, seconds, read(answer or "null"))
                )
        for code, arm, session in rows("arm, session", "JOIN periods", "1, period"):
            if person := people.get(code):
                person.arms += (arm,)
                person.sessions += (session,)
        return list(people.values())


def _moved_on() -> UserError:
    return UserError(tr("This visit went on at another terminal. Enter your code to catch up."))
