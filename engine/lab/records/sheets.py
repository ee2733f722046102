"""The rows of each exported file, with cells named as in codebook.toml."""

from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec.structs import asdict

from engine.lab.studies.design import Met, Study
from engine.lab.studies.steps.survey import Survey
from engine.lab.studies.versions import design_of
from engine.sessions.log import MOST_CARDS, Options
from engine.store.database import as_json
from engine.store.studies import Participant
from engine.workspace.workspace import Workspace

Row = dict[str, Any]  # it may have cells that its file has no column for
_WANTED = "(origin != 'simulated' OR ?)"
_CARDS = [f"shown_{place}" for place in range(1, MOST_CARDS + 1)]


class Sheets:
    """A method for each file, under the file's name."""

    def __init__(self, workspace: Workspace, simulated: bool) -> None:
        self._workspace = workspace
        self._database = workspace.database
        self._simulated = simulated

    def sessions(self) -> Iterator[Row]:
        for row in self._database.records(
            "SELECT session, participant, arm, period, user, origin, started, updated, catalog,"
            " version AS catalog_version, learn, options FROM sessions"
            f" LEFT JOIN periods USING (session) WHERE {_WANTED} ORDER BY started",
            [self._simulated],
        ):
            options = msgspec.json.decode(row["options"], type=Options)
            yield asdict(options) | asdict(options.traits) | row

    def trials(self) -> Iterator[Row]:
        openings = {
            (where["participant"], met.period, met.response.shown["first_trial"]): met.step.id
            for where, _, met in self._steps()
            if "first_trial" in (met.response.shown or {})
        }
        for session in self.sessions():
            where = {key: session[key] for key in ("session", "participant", "arm", "period")}
            step = None
            for row in self._database.records(
                "SELECT step AS trial, at, seconds, mode, cycle, phase AS selection, shown,"
                " carried, action, item, other, stars, detail, context, undone FROM trials"
                " WHERE session = ? ORDER BY step",
                [session["session"]],
            ):
                opening = where["participant"], where["period"], row["trial"]
                step = openings.get(opening, None if row["action"] == "focus" else step)
                shown = msgspec.json.decode(row["shown"])
                position = shown.index(row["item"]) + 1 if row["item"] in shown else None
                yield row | where | dict(zip_longest(_CARDS, shown), step=step, position=position)

    def bookmarks(self) -> Iterator[Row]:
        yield from self._database.records(
            "SELECT session, item, at FROM bookmarks JOIN sessions USING (session)"
            f" WHERE {_WANTED} ORDER BY at",
            [self._simulated],
        )

    def items(self) -> Iterator[Row]:
        sql = f"SELECT version, min(catalog) FROM sessions WHERE {_WANTED} GROUP BY version"
        for version, catalog_name in self._database.rows(sql, [self._simulated]):
            catalog = self._workspace.catalogs.version(catalog_name, version)
            for item, name in zip(catalog.ids, catalog.names, strict=True):
                yield {"catalog_version": version, "item": item, "name": name}

    def participants(self) -> Iterator[Row]:
        begun = "SELECT session FROM sessions WHERE session = ?"
        for study, person in self._people:
            yield {
                "participant": person.code,
                "arm": person.arm,
                "study": study.name,
                "study_version": person.version,
                "simulated": int(person.simulated),
                "session": self._database.value(begun, [person.session]),
                "started": person.started,
                "finished": int(study.finished(person)),
                "stopped_at": study.stopped_at(person),
                "lab_id": person.lab_id,
                "arms": as_json(person.arms),
                "failed_checks": study.failed_checks(person),
                "excluded": study.exclusion(person),
                **asdict(study.traits(person.responses)),
            }

    def study_steps(self) -> Iterator[Row]:
        for where, _, (step, response, *_) in self._steps():
            answer = None if response.answer is None else as_json(response.answer)
            yield vars(response) | where | {"kind": step.__struct_config__.tag, "answer": answer}

    def questionnaires(self) -> Iterator[Row]:
        for where, study, (step, response, *_) in self._steps():
            if isinstance(step, Survey) and response.answered:
                asked = study.questionnaires[step.questionnaire]
                pairs = zip(asked.statements, response.answer, strict=True)
                for number, (statement, point) in enumerate(pairs, 1):
                    yield where | {
                        "questionnaire": step.questionnaire,
                        "statement": number,
                        "wording": statement.text,
                        "trait": statement.trait,
                        "reversed": int(statement.reverse),
                        "points": len(asked.scale),
                        "answer": point,
                        "answer_label": asked.scale[point - 1],
                        "expected": statement.expect,
                    }

    def questions(self) -> Iterator[Row]:
        for where, _, (step, response, *_) in self._steps():
            for given in step.replies(response.answer) if response.answered else ():
                asked = {"question": given.id, "wording": given.text, "kind": given.kind}
                for value in given.values or [None]:
                    yield where | asked | {"answer": value}

    def recommendations(self) -> Iterator[Row]:
        for where, _, (_, response, *_) in self._steps():
            for rank, item in enumerate((response.shown or {}).get("items", ()), 1):
                is_chosen = item == (response.answer or {}).get("item")
                yield where | {"rank": rank, "item": item, "bookmarked": int(is_chosen)}

    def measures(self) -> Iterator[Row]:
        for where, study, (step, response, *_) in self._steps():
            for found in step.measures(study, response.answer) if response.answered else ():
                yield where | {"measure": found.key, "label": found.label, "value": found.value}

    @cached_property
    def _people(self) -> list[tuple[Study, Participant]]:
        studies = self._workspace.studies
        people: list[tuple[Study, Participant]] = []
        sql = "SELECT version FROM study_versions ORDER BY first_used"
        for version in self._database.column(sql):
            study = design_of(studies.version(version))
            for simulated in (False, True) if self._simulated else (False,):
                people += ((study, person) for person in studies.participants(version, simulated))
        return people

    def _steps(self) -> Iterator[tuple[Row, Study, Met]]:
        """Each step that a participant reached, after the cells that say which it is."""
        for study, person in self._people:
            for met in study.trail(person):
                where = {"participant": person.code, "arm": met.arm, "period": met.period}
                yield where | {"step": met.step.id, "phase": met.step.phase}, study, met
