"""Who a report is about, and their figures."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from catalog.text import match_name
from engine.evidence import Traits
from engine.lab.studies.design import Study
from engine.lab.studies.questionnaires import Questionnaire
from engine.lab.studies.steps.survey import Survey
from engine.lab.studies.versions import design_of
from engine.store.studies import Participant
from engine.workspace.workspace import Workspace

EVERY_VERSION = "all"


class Version(Struct):
    version: str
    participants: int
    included: bool


@dataclass
class Series:
    """One figure, for everyone who has it."""

    step: str
    key: str
    name: str
    phase: str
    outcome: bool = True
    questionnaire: Questionnaire | None = None
    by_arm: defaultdict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def label(self) -> str:
        return f"{self.name}, {self.phase}" if self.phase else self.name

    def values(self, arm: str) -> list[float]:
        return list(self.by_arm[arm].values())


class Cohort:
    """The participants of one version of a study, or of the versions that were asked for."""

    def __init__(
        self, workspace: Workspace, study: Study, simulated: bool, asked: Sequence[str]
    ) -> None:
        counts = workspace.studies.head_counts(study.name, simulated)
        designs = {version: design_of(workspace.studies.version(version)) for version in counts}
        chosen = _chosen(designs, study, asked)
        self.versions = [Version(key, count, key in chosen) for key, count in counts.items()]
        self.designs = {version: designs[version] for version in chosen} or {"": study}
        self.arms = list(dict.fromkeys(a.name for d in self.designs.values() for a in d.arms))
        self.people = [p for v in chosen for p in workspace.studies.participants(v, simulated)]
        self.traits: dict[str, Traits] = {}
        self._measures: dict[tuple[str, str], Series] = {}
        self._statements: dict[tuple[str, str], Series] = {}
        for person in self.people:
            self.traits[person.code] = self.designs[person.version].traits(person.responses)
            if person.arm is not None:
                self._take(person, person.arm)
        self.steps = list(dict.fromkeys(s.id for d in self.designs.values() for s in d.steps))
        self.measures = self._in_order(self._measures)
        self.statements = self._in_order(self._statements)

    def finished(self, person: Participant) -> bool:
        return person.position == len(self.designs[person.version].steps)

    def _take(self, person: Participant, arm: str) -> None:
        study = self.designs[person.version]
        for step, answer in study.answered(person.responses):
            asked = study.questionnaires[step.questionnaire] if isinstance(step, Survey) else None
            for key, name, value, outcome, _ in step.measures(study, answer):
                if (step.id, key) not in self._measures:
                    series = Series(step.id, key, name, step.phase, outcome, asked)
                    self._measures[step.id, key] = series
                self._measures[step.id, key].by_arm[arm][person.code] = value
            if asked and not asked.is_inventory:
                for key, value in ((str(at), value) for at, value in enumerate(answer, 1)):
                    if (step.id, key) not in self._statements:
                        series = Series(step.id, key, asked.label, step.phase, True, asked)
                        self._statements[step.id, key] = series
                    self._statements[step.id, key].by_arm[arm][person.code] = value

    def _in_order(self, found: dict[tuple[str, str], Series]) -> list[Series]:
        """In the study's order. Steps whose figures would read the same are told apart by id."""
        ordered = sorted(found.values(), key=lambda series: self.steps.index(series.step))
        uses = Counter((series.label, series.key) for series in ordered)
        for series in [series for series in ordered if uses[series.label, series.key] > 1]:
            series.phase = f"{series.phase} {series.step}".strip()
        return ordered


def _chosen(designs: dict[str, Study], study: Study, asked: Sequence[str]) -> list[str]:
    """By default the latest version that the file describes, else the latest of all."""
    if not asked:
        described = [key for key, design in designs.items() if design.portable == study.portable]
        return (described or [*designs])[-1:]
    named = {_version_named(typed, designs) for typed in asked}
    return [key for key in designs if named & {key, EVERY_VERSION}]


def _version_named(typed: str, versions: Collection[str]) -> str:
    """The start of an id is enough, if only one has it."""
    fitting = [version for version in versions if typed and version.startswith(typed.lower())]
    if len(fitting) == 1:
        return fitting[0]
    return match_name("version", typed, [*versions, EVERY_VERSION])
