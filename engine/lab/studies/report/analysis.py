"""Running the tests. Holm's correction is applied within each family named here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from engine.evidence import AGE_BANDS, GENDERS, PERSONALITY
from engine.lab.studies.design import Study
from engine.lab.studies.questionnaires import Questionnaire
from engine.lab.studies.report import statistics
from engine.lab.studies.report.cohort import Cohort, Series
from engine.lab.studies.report.findings import (
    Attendance,
    Benchmark,
    ByTrait,
    Change,
    Compared,
    Report,
    Wording,
)
from engine.lab.studies.report.statistics import FEWEST, correct, mann_whitney, summary, t_test
from engine.lab.studies.steps.survey import Survey
from engine.workspace.workspace import Workspace

SIMULATED = "SIMULATED PILOT: no real person gave these answers, and they are evidence of nothing."


def analyse(
    workspace: Workspace, study: Study, simulated: bool = False, versions: Sequence[str] = ()
) -> Report:
    cohort = Cohort(workspace, study, simulated, versions)
    attendance = _attendance(cohort)
    statements = [
        compared
        for _, of_one_step in groupby(cohort.statements, lambda series: series.step)
        for compared in _between_arms(cohort.arms, of_one_step)
    ]
    notes = list(_notes(cohort, study, attendance))
    if not (simulated or cohort.people) and workspace.studies.head_counts(
        study.name, simulated=True
    ):
        notes.append("A simulated pilot is stored. Add --simulated to see it.")
    return Report(
        study=study.name,
        title=[*cohort.designs.values()][-1].title,
        simulated=simulated,
        participants=len(cohort.people),
        notes=[SIMULATED] * simulated + notes,
        versions=cohort.versions,
        arms=cohort.arms,
        attendance=attendance,
        measures=_between_arms(cohort.arms, cohort.measures),
        benchmarks=_benchmarks(cohort),
        changes=_changes(cohort),
        personality=[row for series in cohort.measures for row in _by_trait(cohort, series)],
        statements=statements,
        wording=_wording(cohort),
    )


def _notes(cohort: Cohort, study: Study, attendance: list[Attendance]) -> Iterator[str]:
    if not cohort.people:
        yield "No participants yet, so there is nothing to report."
        return
    if min(row.finished for row in attendance if row.arm) < FEWEST:
        yield f"Too few participants for some tests: each needs at least {FEWEST} in a group."
    if len(cohort.designs) > 1:
        yield f"POOLED: these figures mix the versions {', '.join(cohort.designs)}."
    if left_out := [f"{v.version} ({v.participants:,})" for v in cohort.versions if not v.included]:
        yield (
            f"Left out are the participants of other versions: {', '.join(left_out)}. "
            "Report on one with --version ID, or pool them with --version all."
        )
    if study.portable not in [design.portable for design in cohort.designs.values()]:
        yield "The file now differs from what these participants saw. This report follows theirs."


def _attendance(cohort: Cohort) -> list[Attendance]:
    rows: list[Attendance] = []
    for arm in (*cohort.arms, None):
        people = [person for person in cohort.people if person.arm == arm]
        stopped = Counter(
            cohort.designs[person.version].steps[person.position].id
            for person in people
            if not cohort.finished(person)
        )
        traits = [cohort.traits[person.code] for person in people]
        row = Attendance(
            arm,
            len(people),
            len(people) - stopped.total(),
            _counted(cohort.steps, stopped.elements()),
            _counted(AGE_BANDS, (told.age_band for told in traits)),
            _counted(GENDERS, (told.gender for told in traits)),
        )
        if arm and rows:
            row.test = statistics.fisher(
                *([at < r.finished for at in range(r.participants)] for r in (row, rows[0]))
            )
        if arm or people:
            rows.append(row)
    correct(row.test for row in rows if row.test)
    return rows


def _counted(order: Sequence[str], values: Iterable[str | None]) -> dict[str, int]:
    counts = Counter(values)
    return {value: counts[value] for value in order}


def _between_arms(arms: Sequence[str], family: Iterable[Series]) -> list[Compared]:
    rows = []
    for series in family:
        summaries = {arm: summary(series.values(arm)) for arm in arms}
        tested = arms[1:] if series.outcome else []
        tests = {arm: mann_whitney(series.values(arm), series.values(arms[0])) for arm in tested}
        rows.append(Compared(series.step, series.key, series.label, summaries, tests))
    correct(test for row in rows for test in row.tests.values())
    return rows


def _benchmarks(cohort: Cohort) -> list[Benchmark]:
    rows = []
    for series in cohort.measures:
        if series.questionnaire and (mark := series.questionnaire.benchmark) is not None:
            for arm in cohort.arms:
                scores = series.values(arm)
                test = t_test([score - mark for score in scores], "one-sample t")
                rows.append(Benchmark(series.step, series.label, arm, mark, summary(scores), test))
    correct(row.test for row in rows)
    return rows


def _changes(cohort: Cohort) -> list[Change]:
    repeats = defaultdict(list)
    for series in cohort.measures:
        if series.outcome:
            repeats[series.questionnaire is None, series.name].append(series)
    rows = [
        _change(first, second, arm)
        for _, repeated in sorted(repeats.items(), key=lambda entry: entry[0][0])
        for first, second in pairwise(repeated)
        for arm in cohort.arms
    ]
    correct(row.paired_t for row in rows)
    correct(row.wilcoxon for row in rows)
    return rows


def _change(first: Series, second: Series, arm: str) -> Change:
    before, after = first.by_arm[arm], second.by_arm[arm]
    both = [code for code in before if code in after]
    gains = [after[code] - before[code] for code in both]
    return Change(
        first.name,
        arm,
        first.phase or first.step,
        second.phase or second.step,
        summary([before[code] for code in both]),
        summary([after[code] for code in both]),
        t_test(gains, "paired t"),
        statistics.wilcoxon(gains),
    )


def _by_trait(cohort: Cohort, series: Series) -> list[ByTrait]:
    if not (series.questionnaire and series.questionnaire.by_personality):
        return []
    rows = []
    for arm in cohort.arms:
        for trait in PERSONALITY:
            pairs = [
                (level, score)
                for code, score in series.by_arm[arm].items()
                if (level := getattr(cohort.traits[code], trait)) is not None
            ]
            if not pairs:
                continue
            levels, scores = zip(*pairs, strict=True)
            middle = median(levels)
            low = [score for level, score in pairs if level < middle]
            high = [score for level, score in pairs if level >= middle]
            groups = summary(low), summary(high)
            tests = mann_whitney(high, low), statistics.spearman(levels, scores)
            rows.append(ByTrait(series.step, series.label, trait, arm, middle, *groups, *tests))
    correct(row.split for row in rows)
    correct(row.correlation for row in rows)
    return rows


def _wording(cohort: Cohort) -> list[Wording]:
    used: dict[Questionnaire, list[str]] = defaultdict(list)
    for version, study in cohort.designs.items():
        names = (step.questionnaire for step in study.steps if isinstance(step, Survey))
        for name in dict.fromkeys(names):
            used[study.questionnaires[name]].append(version)
    return [Wording(versions, asked) for asked, versions in used.items() if cohort.people]
