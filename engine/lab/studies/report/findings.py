"""The shape of a report, which is also its JSON."""

from msgspec import Struct

from engine.lab.studies.questionnaires import Questionnaire
from engine.lab.studies.report.cohort import Version
from engine.lab.studies.report.statistics import Summary, Test


class Compared(Struct):
    """A figure in each arm, and each later arm's test against the first."""

    step: str
    measure: str  # in `Report.statements`, the statement's number
    label: str
    arms: dict[str, Summary]
    tests: dict[str, Test]


class Benchmark(Struct):
    step: str
    label: str
    arm: str
    benchmark: float
    score: Summary
    test: Test


class Change(Struct):
    """Among those who have a figure from both steps."""

    label: str
    arm: str
    first: str
    second: str
    before: Summary
    after: Summary
    paired_t: Test
    wilcoxon: Test


class ByTrait(Struct):
    step: str
    label: str
    trait: str
    arm: str
    median: float
    low: Summary  # below the median
    high: Summary
    split: Test
    correlation: Test


class Attendance(Struct):
    arm: str | None  # none: they left before one was drawn
    participants: int
    finished: int
    stopped_at: dict[str, int]  # by step
    age_bands: dict[str, int]
    genders: dict[str, int]
    test: Test | None = None  # of finishing, against the first arm


class Wording(Struct):
    versions: list[str]
    questionnaire: Questionnaire


class Report(Struct):
    study: str
    title: str
    simulated: bool
    participants: int
    notes: list[str]
    versions: list[Version]
    arms: list[str]
    attendance: list[Attendance]
    measures: list[Compared]
    benchmarks: list[Benchmark]
    changes: list[Change]
    personality: list[ByTrait]
    statements: list[Compared]
    wording: list[Wording]
