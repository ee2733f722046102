"""The shape of a report, which is also its JSON."""

from msgspec import Struct

from engine.lab.studies.questionnaires import Questionnaire
from engine.lab.studies.report.statistics import Descriptives, Interval, Span, Test

NO_ARM = ""  # stands for the arm at a step that belongs to none

Points = dict[int, float]  # by a number that stands for the participant in this report only


class Version(Struct):
    version: str
    participants: int
    included: bool
    changes: list[str]  # since the version before


class Compared(Struct):
    """A figure in each arm, and each later arm's test against the first."""

    step: str
    measure: str  # in `StudyReport.statements`, the statement's number
    label: str
    arms: dict[str, Descriptives]
    tests: dict[str, Test]
    paired_t: dict[str, Test]  # in a crossover
    points: dict[str, Points]
    span: Span
    statement: str = ""
    scale: tuple[str, ...] = ()  # a statement's


class Benchmark(Struct):
    step: str
    label: str
    arm: str
    benchmark: float
    score: Descriptives
    test: Test


class Change(Struct):
    """Among those who have a figure from both steps."""

    label: str
    arm: str
    first: str
    second: str
    before: Descriptives
    after: Descriptives
    paired_t: Test
    wilcoxon: Test
    points: tuple[Points, Points]
    span: Span


class Interaction(Struct):
    """Whether the change from one phase to the next differs between arms."""

    gains: Compared
    anova: Test | None  # none in a crossover, where it would repeat `gains.paired_t`


class OrderEffect(Struct):
    """In a crossover, those who met `arm` after the first arm against those who met it before."""

    step: str
    measure: str
    label: str
    arm: str
    later: Descriptives  # of its lead over the first arm
    earlier: Descriptives
    period: Test  # of those leads, halved: the difference is what coming later adds
    carry_over: Test  # of each person's mean of the two arms


class ByTrait(Struct):
    step: str
    label: str
    trait: str
    arm: str
    median: float
    low: Descriptives  # below the median
    high: Descriptives
    split: Test
    correlation: Test


class Reliability(Struct):
    step: str
    label: str
    trait: str
    arm: str  # only in a crossover, where one person answers more than once
    statements: int
    n: int
    alpha: Interval | None


class Replies(Struct):
    """To a question that has no score. Each dict is by arm."""

    step: str
    question: str
    text: str
    kind: str  # text, choice or choices
    answered: dict[str, int] = {}
    chosen: dict[str, dict[str, int]] = {}  # then by option
    written: dict[str, list[str]] = {}


class Attendance(Struct):
    arm: str | None  # in a crossover, an order of arms; none: they left before the draw
    participants: int  # who are not left out
    finished: int
    stopped_at: dict[str, int]  # by step
    age_bands: dict[str, int]
    genders: dict[str, int]
    left_out: dict[str, int]  # by reason
    test: Test | None = None  # of finishing, against the first arm


class QuestionnaireUsed(Struct):
    versions: list[str]
    questionnaire: Questionnaire


class StudyReport(Struct):
    study: str
    title: str
    simulated: bool
    within: bool
    participants: int  # who are not left out
    notes: list[str]
    versions: list[Version]
    arms: list[str]
    attendance: list[Attendance]
    measures: list[Compared]
    benchmarks: list[Benchmark]
    changes: list[Change]
    interactions: list[Interaction]
    order_effects: list[OrderEffect]
    personality: list[ByTrait]
    reliability: list[Reliability]
    statements: list[Compared]
    replies: list[Replies]
    wording: list[QuestionnaireUsed]

    @property
    def caveats(self) -> list[str]:
        """Words that every table and figure must carry, since each may be seen alone."""
        pooled = sum(version.included for version in self.versions) > 1
        return [
            word for word, holds in (("simulated", self.simulated), ("pooled", pooled)) if holds
        ]

    def titled(self, title: str) -> str:
        return f"{title} ({', '.join(self.caveats)})" if self.caveats else title
