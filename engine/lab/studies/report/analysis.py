"""Running the tests. Holm's correction is applied within each family named here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from catalog.text import counted
from engine.evidence import AGE_BANDS, GENDERS, PERSONALITY
from engine.lab.studies.design import Study
from engine.lab.studies.questionnaires import Questionnaire
from engine.lab.studies.report import statistics
from engine.lab.studies.report.cohort import Cohort, Series
from engine.lab.studies.report.findings import (
    NO_ARM,
    Attendance,
    Benchmark,
    ByTrait,
    Change,
    Compared,
    Interaction,
    OrderEffect,
    Points,
    QuestionnaireUsed,
    Reliability,
    StudyReport,
)
from engine.lab.studies.report.statistics import FEWEST, correct, mann_whitney, summary, t_test
from engine.lab.studies.steps.survey import Survey
from engine.workspace.workspace import Workspace

SIMULATED = "SIMULATED PILOT: no real person gave these answers, and they are evidence of nothing."


def analyse(
    workspace: Workspace, study: Study, simulated: bool = False, versions: Sequence[str] = ()
) -> StudyReport:
    cohort = Cohort(workspace, study, simulated, versions)
    attendance = _attendance(cohort)
    repeats = _repeats(cohort)
    notes = [SIMULATED] if simulated else []
    notes += _notes(cohort, study, attendance)
    if not cohort.versions and workspace.studies.head_counts(study.name, simulated=True):
        notes.append("A simulated pilot is stored. Add --simulated to see it.")
    return StudyReport(
        study=study.name,
        title=[*cohort.designs.values()][-1].title,
        simulated=simulated,
        within=cohort.within,
        participants=len(cohort.people),
        notes=notes,
        versions=cohort.versions,
        arms=cohort.arms,
        attendance=attendance,
        measures=_compare(cohort, cohort.measures),
        benchmarks=_benchmarks(cohort),
        changes=_changes(cohort, repeats),
        interactions=_interactions(cohort, repeats),
        order_effects=_order_effects(cohort),
        personality=[row for series in cohort.measures for row in _by_trait(cohort, series)],
        reliability=list(_reliability(cohort)),
        statements=_statements(cohort),
        replies=sorted(cohort.replies.values(), key=lambda row: cohort.steps.index(row.step)),
        wording=_wording(cohort),
    )


def _notes(cohort: Cohort, study: Study, attendance: list[Attendance]) -> Iterator[str]:
    if not cohort.versions:
        yield "No participants yet, so there is nothing to report."
        return
    finished = [row.finished for row in attendance if row.arm]
    if min(finished) < FEWEST:
        yield f"Too few participants for some tests: each needs at least {FEWEST} in a group."
    if reasons := Counter(reason for _, reason in cohort.left_out):
        why = ", ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common())
        yield f"Left out of every figure: {counted(reasons.total(), 'participant')}: {why}."
    if len(cohort.designs) > 1:
        yield f"POOLED: these figures mix the versions {', '.join(cohort.designs)}."
    if others := [f"{v.version} ({v.participants:,})" for v in cohort.versions if not v.included]:
        yield (
            f"Left out are the participants of other versions: {', '.join(others)}. "
            "Report on one with --version ID, or pool them with --version all."
        )
    for old, new in pairwise(cohort.versions):
        if new.changes:
            yield f"From {old.version} to {new.version}, {' and '.join(new.changes)}."
    if study.portable not in [design.portable for design in cohort.designs.values()]:
        yield "The file now differs from what these participants saw. This report follows theirs."


def _attendance(cohort: Cohort) -> list[Attendance]:
    rows: list[Attendance] = []
    first_finished: list[bool] = []
    orders = dict.fromkeys(order for design in cohort.designs.values() for order in design.orders)
    for order in (*orders, ()):
        here = [who for who, person in enumerate(cohort.people) if person.arms == order]
        people = [cohort.people[who] for who in here]
        stops = [cohort.designs[person.version].stopped_at(person) for person in people]
        finished = [step is None for step in stops]
        row = Attendance(
            " → ".join(order) or None,
            len(people),
            sum(finished),
            _counted(cohort.steps, stops),
            _counted(AGE_BANDS, (cohort.traits[who].age_band for who in here)),
            _counted(GENDERS, (cohort.traits[who].gender for who in here)),
            dict(Counter(reason for person, reason in cohort.left_out if person.arms == order)),
        )
        if not rows:
            first_finished = finished
        elif order:
            row.test = statistics.fisher(finished, first_finished)
        if order or people or row.left_out:
            rows.append(row)
    correct(row.test for row in rows if row.test)
    return rows


def _counted(order: Sequence[str], values: Iterable[str | None]) -> dict[str, int]:
    counts = Counter(values)
    return {value: counts[value] for value in order}


def _compare(cohort: Cohort, family: Iterable[Series]) -> list[Compared]:
    rows = [_compared(cohort, series) for series in family]
    correct(test for row in rows for test in row.tests.values())
    correct(test for row in rows for test in row.paired_t.values())
    return rows


def _compared(cohort: Cohort, series: Series) -> Compared:
    first, *others = arms = cohort.arms_of(series)
    row = Compared(series.step, series.key, series.label, {}, {}, {}, {}, series.span)
    for arm in arms:
        row.points[arm], values = series.by_arm[arm], series.values(arm)
        row.arms[arm] = statistics.share(values) if series.yes_no else summary(values, series.span)
    for arm in others if series.outcome else []:
        if not cohort.within:
            test = statistics.fisher if series.yes_no else mann_whitney
            row.tests[arm] = test(series.values(arm), series.values(first))
            continue
        leads = list(_gains(series.by_arm[first], series.by_arm[arm]).values())
        if series.yes_no:
            row.tests[arm] = statistics.mcnemar(leads)
        else:
            row.tests[arm], row.paired_t[arm] = statistics.wilcoxon(leads), t_test(leads)
    return row


def _gains(before: Points, after: Points) -> Points:
    return {who: after[who] - value for who, value in before.items() if who in after}


def _statements(cohort: Cohort) -> list[Compared]:
    rows = []
    for _, group in groupby(cohort.statements, lambda series: series.step):
        family = list(group)
        for series, row in zip(family, _compare(cohort, family), strict=True):
            assert series.questionnaire
            row.statement = series.questionnaire.statements[int(series.key) - 1].text
            row.scale = series.questionnaire.scale
            rows.append(row)
    return rows


def _benchmarks(cohort: Cohort) -> list[Benchmark]:
    rows = []
    for series in cohort.measures:
        if series.questionnaire and (mark := series.questionnaire.benchmark) is not None:
            for arm in cohort.arms_of(series):
                scores = series.values(arm)
                test = t_test([score - mark for score in scores], "one-sample t")
                found = summary(scores, series.span)
                rows.append(Benchmark(series.step, series.label, arm, mark, found, test))
    correct(row.test for row in rows)
    return rows


def _repeats(cohort: Cohort) -> list[tuple[Series, Series]]:
    """Each outcome that is taken again, with its next taking. Questionnaires come first."""
    repeats = defaultdict(list)
    for series in sorted(cohort.measures, key=lambda series: series.questionnaire is None):
        if series.outcome:
            kind = series.key, series.name, cohort.arms_of(series)[0]
            repeats[kind].append(series)
    return [pair for repeated in repeats.values() for pair in pairwise(repeated)]


def _changes(cohort: Cohort, repeats: Iterable[tuple[Series, Series]]) -> list[Change]:
    rows = [_change(one, two, arm) for one, two in repeats for arm in cohort.arms_of(one)]
    correct(row.paired_t for row in rows)
    correct(row.wilcoxon for row in rows)
    return rows


def _change(first: Series, second: Series, arm: str) -> Change:
    gains = _gains(first.by_arm[arm], second.by_arm[arm])
    before, after = ({who: series.by_arm[arm][who] for who in gains} for series in (first, second))
    return Change(
        first.name,
        arm,
        first.phase or first.step,
        second.phase or second.step,
        summary(list(before.values()), first.span),
        summary(list(after.values()), first.span),
        t_test(list(gains.values())),
        statistics.wilcoxon(list(gains.values())),
        (before, after),
        first.span,
    )


def _interactions(cohort: Cohort, repeats: Iterable[tuple[Series, Series]]) -> list[Interaction]:
    family = []
    for first, second in repeats:
        if len(cohort.arms_of(first)) > 1:
            phases = f"{first.phase or first.step} to {second.phase or second.step}"
            family.append(gains := Series(second.step, first.key, first.name, phases))
            for arm in cohort.arms:
                gains.by_arm[arm] = _gains(first.by_arm[arm], second.by_arm[arm])
    rows = [
        Interaction(row, None if cohort.within else statistics.anova([*map(s.values, cohort.arms)]))
        for s, row in zip(family, _compare(cohort, family), strict=True)
    ]
    correct(row.anova for row in rows if row.anova)
    return rows


def _order_effects(cohort: Cohort) -> list[OrderEffect]:
    rows = [
        _order_effect(cohort, series, arm)
        for series in cohort.measures
        if cohort.within and series.outcome
        for arm in cohort.arms_of(series)[1:]
    ]
    correct(row.period for row in rows)
    correct(row.carry_over for row in rows)
    return rows


def _order_effect(cohort: Cohort, series: Series, arm: str) -> OrderEffect:
    """Hills and Armitage's two tests, on ranks as Koch proposed."""
    first = cohort.arms[0]
    leads: dict[bool, list[float]] = {True: [], False: []}
    means: dict[bool, list[float]] = {True: [], False: []}
    for who, lead in _gains(series.by_arm[first], series.by_arm[arm]).items():
        order = cohort.people[who].arms
        is_later = order.index(arm) > order.index(first)
        leads[is_later].append(lead)
        means[is_later].append(series.by_arm[first][who] + lead / 2)
    return OrderEffect(
        *(series.step, series.key, series.label, arm),
        later=summary(leads[True]),
        earlier=summary(leads[False]),
        period=mann_whitney(*([lead / 2 for lead in group] for group in leads.values())),
        carry_over=mann_whitney(*means.values()),
    )


def _by_trait(cohort: Cohort, series: Series) -> list[ByTrait]:
    if not (series.questionnaire and series.questionnaire.by_personality):
        return []
    rows = []
    for arm in cohort.arms_of(series):
        for trait in PERSONALITY:
            pairs = [
                (level, score)
                for who, score in series.by_arm[arm].items()
                if (level := getattr(cohort.traits[who], trait)) is not None
            ]
            if not pairs:
                continue
            levels, scores = zip(*pairs, strict=True)
            middle = median(levels)
            low = [score for level, score in pairs if level < middle]
            high = [score for level, score in pairs if level >= middle]
            groups = summary(low, series.span), summary(high, series.span)
            tests = mann_whitney(high, low), statistics.spearman(levels, scores)
            rows.append(ByTrait(series.step, series.label, trait, arm, middle, *groups, *tests))
    correct(row.split for row in rows)
    correct(row.correlation for row in rows)
    return rows


def _reliability(cohort: Cohort) -> Iterator[Reliability]:
    labels = {series.step: series.label for series in cohort.measures}
    for (step, asked), by_arm in sorted(
        cohort.forms.items(), key=lambda entry: cohort.steps.index(entry[0][0])
    ):
        if not cohort.within:
            by_arm = {NO_ARM: [answers for forms in by_arm.values() for answers in forms]}
        for trait in dict.fromkeys(statement.trait for statement in asked.scored):
            own = [at for at, statement in enumerate(asked.scored) if statement.trait == trait]
            for arm in (NO_ARM, *cohort.arms):
                if arm in by_arm and len(own) > 1:
                    table = [[row[at] for at in own] for row in map(asked.points, by_arm[arm])]
                    label, alpha = labels.get(step, asked.label), statistics.cronbach(table)
                    yield Reliability(step, label, trait, arm, len(own), len(table), alpha)


def _wording(cohort: Cohort) -> list[QuestionnaireUsed]:
    used: dict[Questionnaire, list[str]] = defaultdict(list)
    for version, study in cohort.designs.items():
        names = (step.questionnaire for step in study.steps if isinstance(step, Survey))
        for name in dict.fromkeys(names):
            used[study.questionnaires[name]].append(version)
    return [QuestionnaireUsed(versions, asked) for asked, versions in used.items() if cohort.people]
