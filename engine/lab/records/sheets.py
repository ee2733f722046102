"""The rows of each exported file. Their columns are those of codebook.toml, in its order."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import astuple

from engine.lab.studies.design import Study
from engine.lab.studies.steps import AnyStep
from engine.lab.studies.steps.survey import Survey
from engine.lab.studies.versions import design_of
from engine.sessions.log import MOST_CARDS, Options
from engine.store.sessions import as_json
from engine.store.studies import Participant, Response
from engine.workspace.workspace import Workspace

Rows = Iterator[tuple[Any, ...]]
_WANTED = "(origin != 'simulated' OR ?)"


class Sheets:
    """A method for each file, under the file's name."""

    def __init__(self, workspace: Workspace, simulated: bool) -> None:
        self._workspace = workspace
        self._rows = workspace.database.rows
        self._simulated = simulated

    def sessions(self) -> Rows:
        for *start, learn, written in self._rows(
            "SELECT session, participant, arm, user, origin, sessions.started, updated, catalog,"
            " sessions.version, learn, options FROM sessions LEFT JOIN participants USING (session)"
            f" WHERE {_WANTED} ORDER BY sessions.started",
            [self._simulated],
        ):
            given = msgspec.json.decode(written, type=Options)
            how = given.mode, given.strategy, given.k, given.seed, learn, written
            yield *start, *how, *astuple(given.traits)

    def trials(self) -> Rows:
        for session, code, arm, *_ in self.sessions():
            openings = dict(
                self._rows(
                    "SELECT json_extract(shown, '$.first_trial'), step FROM responses"
                    " WHERE participant = ? ORDER BY position",
                    [code],
                )
            )
            step = None
            for trial, written, carried, action, item, *rest in self._trials_of(session):
                step = openings.get(trial, None if action == "focus" else step)
                shown = msgspec.json.decode(written)
                cards = [*shown, *[None] * (MOST_CARDS - len(shown))]
                position = shown.index(item) + 1 if item in shown else None
                when, more = rest[:5], rest[5:]
                answer = action, item, position, *more
                yield session, code, arm, step, trial, *when, *cards, carried, *answer

    def bookmarks(self) -> Rows:
        yield from self._rows(
            "SELECT session, item, at FROM bookmarks JOIN sessions USING (session)"
            f" WHERE {_WANTED} ORDER BY at",
            [self._simulated],
        )

    def items(self) -> Rows:
        sql = f"SELECT version, min(catalog) FROM sessions WHERE {_WANTED} GROUP BY version"
        for version, name in self._rows(sql, [self._simulated]):
            catalog = self._workspace.catalogs.version(name, version)
            yield from ((version, *item) for item in zip(catalog.ids, catalog.names, strict=True))

    def participants(self) -> Rows:
        for study, person in self._people:
            began = self._rows("SELECT 1 FROM sessions WHERE session = ?", [person.session])
            left = study.steps[person.position :]
            yield (
                *(person.code, person.arm, study.name, person.version, int(person.simulated)),
                *(person.session if began else None, person.started),
                *(int(not left), left[0].id if left else None),
                *astuple(study.traits(person.responses)),
            )

    def study_steps(self) -> Rows:
        for where, _, step, response in self._responses():
            answer = None if response.answer is None else as_json(response.answer)
            kind = step.__struct_config__.tag
            yield *where, kind, response.reached, response.answered, response.seconds, answer

    def questionnaires(self) -> Rows:
        for where, study, step, response in self._responses():
            if isinstance(step, Survey) and response.answered:
                asked = study.questionnaires[step.questionnaire]
                pairs = zip(asked.statements, response.answer, strict=True)
                for number, (statement, point) in enumerate(pairs, 1):
                    read = statement.text, statement.trait, int(statement.reverse), len(asked.scale)
                    yield *where, step.questionnaire, number, *read, point, asked.scale[point - 1]

    def recommendations(self) -> Rows:
        for where, _, _, response in self._responses():
            for rank, item in enumerate((response.shown or {}).get("items", ()), 1):
                yield *where, rank, item, int(item == (response.answer or {}).get("item"))

    def measures(self) -> Rows:
        for where, study, step, response in self._responses():
            for measure in step.measures(study, response.answer) if response.answered else ():
                yield *where, measure.key, measure.label, measure.value

    def _trials_of(self, session: str) -> list[tuple[Any, ...]]:
        return self._rows(
            "SELECT step, shown, carried, action, item, at, seconds, mode, cycle, phase, other,"
            " stars, detail, context, undone FROM trials WHERE session = ? ORDER BY step",
            [session],
        )

    @cached_property
    def _people(self) -> list[tuple[Study, Participant]]:
        studies = self._workspace.studies
        people: list[tuple[Study, Participant]] = []
        for (version,) in self._rows("SELECT version FROM study_versions ORDER BY first_used"):
            study = design_of(studies.version(version))
            for simulated in (False, True) if self._simulated else (False,):
                people += ((study, person) for person in studies.participants(version, simulated))
        return people

    def _responses(self) -> Iterator[tuple[tuple[Any, ...], Study, AnyStep, Response]]:
        for study, person in self._people:
            for step, response in zip(study.steps, person.responses, strict=False):
                yield (person.code, person.arm, step.id, step.phase), study, step, response
