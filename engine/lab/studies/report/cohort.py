"""Who a report is about, and their figures."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from catalog.errors import UserError
from catalog.text import match_name
from engine.lab.studies.design import Study
from engine.lab.studies.questionnaires import Questionnaire
from engine.lab.studies.report.findings import NO_ARM, Points, Replies, Version
from engine.lab.studies.report.statistics import Span
from engine.lab.studies.steps.step import Given, StepMeasure, StudyStep
from engine.lab.studies.steps.survey import Survey
from engine.lab.studies.versions import design_of, differences
from engine.store.studies import Participant
from engine.workspace.workspace import Workspace

EVERY_VERSION = "all"
_HIGHEST = {"score": 100, "reciprocal_rank": 1, "accepted": 1}  # counts and times have no top


@dataclass
class Series:
    """One figure, for everyone who has it."""

    step: str
    key: str
    name: str
    phase: str
    span: Span = (None, None)
    outcome: bool = True
    yes_no: bool = False
    questionnaire: Questionnaire | None = None
    by_arm: defaultdict[str, Points] = field(default_factory=lambda: defaultdict(dict))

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
        stored = [workspace.studies.version(version) for version in counts]
        designs = {each.version: design_of(each) for each in stored}
        chosen = _chosen(designs, study, asked)
        changes = {new.version: differences(old, new) for old, new in pairwise(stored)}
        self.versions = [Version(v, n, v in chosen, changes.get(v, [])) for v, n in counts.items()]
        self.designs = {version: designs[version] for version in chosen} or {"": study}
        self.within, *others = {design.within for design in self.designs.values()}
        if others:
            raise UserError("A crossover can't be pooled with other designs. Give one --version.")
        self.arms = list(dict.fromkeys(a.name for d in self.designs.values() for a in d.arms))
        self.steps = list(dict.fromkeys(s.id for d in self.designs.values() for s in d.steps))

        self.people: list[Participant] = []
        self.left_out: list[tuple[Participant, str]] = []
        for version in chosen:
            for person in workspace.studies.participants(version, simulated):
                # The file's rules apply, so that one can be added afterwards.
                if (reason := designs[version].exclusion(person, study.exclude)) is None:
                    self.people.append(person)
                else:
                    self.left_out.append((person, reason))
        self.traits = [self.designs[p.version].traits(p.responses) for p in self.people]

        # Each person's answers to a questionnaire, by step and by arm.
        self.forms: dict[tuple[str, Questionnaire], dict[str, list[list[int]]]] = {}
        self.replies: dict[tuple[str, str], Replies] = {}
        self._measures: dict[tuple[str, str], Series] = {}
        self._statements: dict[tuple[str, str, int], Series] = {}
        for who, person in enumerate(self.people):
            self._take(who, person)
        self.measures = self._in_order(self._measures.values())
        self.statements = self._in_order(self._statements.values())

    def arms_of(self, series: Series) -> list[str]:
        """A crossover's steps before and after the arms belong to none."""
        return [NO_ARM] if series.by_arm.keys() == {NO_ARM} else self.arms

    def _take(self, who: int, person: Participant) -> None:
        study = self.designs[person.version]
        for step, response, arm, _ in study.trail(person):
            if response.answered is None:
                continue
            for given in step.replies(response.answer):
                self._take_reply(step, given, arm or NO_ARM)
            if arm is None and not study.within:
                continue  # they left before the draw
            asked = study.questionnaires[step.questionnaire] if isinstance(step, Survey) else None
            for measure in step.measures(study, response.answer):
                self._series(step, measure, asked).by_arm[arm or NO_ARM][who] = measure.value
            if asked:
                self._take_form(step, asked, response.answer, arm or NO_ARM, who)

    def _series(self, step: StudyStep, measure: StepMeasure, asked: Questionnaire | None) -> Series:
        key, name, _, outcome, yes_no = measure
        if (step.id, key) not in self._measures:
            span = 0, _HIGHEST.get(key)
            series = Series(step.id, key, name, step.phase, span, outcome, yes_no, asked)
            self._measures[step.id, key] = series
        return self._measures[step.id, key]

    def _take_form(
        self, step: StudyStep, asked: Questionnaire, answers: list[int], arm: str, who: int
    ) -> None:
        self.forms.setdefault((step.id, asked), {}).setdefault(arm, []).append(answers)
        if asked.is_inventory:
            return
        top = len(asked.scale)
        for number, (statement, value) in enumerate(zip(asked.statements, answers, strict=True), 1):
            if statement.expect is None:
                if (key := (step.id, str(number), top)) not in self._statements:
                    self._statements[key] = Series(
                        *key[:2], asked.label, step.phase, (1, top), questionnaire=asked
                    )
                self._statements[key].by_arm[arm][who] = value

    def _take_reply(self, step: StudyStep, given: Given, arm: str) -> None:
        if given.kind in ("check", "screening") or not given.values:
            return
        fresh = Replies(step.id, given.id, given.text, given.kind)
        replies = self.replies.setdefault((step.id, given.id), fresh)
        replies.answered[arm] = replies.answered.get(arm, 0) + 1
        if given.kind == "text":
            replies.written.setdefault(arm, []).extend(given.values)
        for option in given.options:
            counts = replies.chosen.setdefault(arm, {})
            counts[option] = counts.get(option, 0) + (option in given.values)

    def _in_order(self, found: Iterable[Series]) -> list[Series]:
        """In the study's order. Steps whose figures would read the same are told apart by id."""
        ordered = sorted(found, key=lambda series: self.steps.index(series.step))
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
