"""A report as tables, which the terminal, the web page and the CSV and LaTeX files all print."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from catalog.text import counted
from engine.lab.studies.questionnaires import Statement
from engine.lab.studies.report.cells import (
    Cell,
    ReportTable,
    count,
    interval,
    mean,
    number,
    p_value,
    p_values,
    percent_change,
)
from engine.lab.studies.report.findings import NO_ARM, Compared, StudyReport
from engine.lab.studies.report.statistics import Descriptives

_P = ("p", "Holm p")
_STAR = "* marks a corrected p below 0.05."


def heading(report: StudyReport) -> str:
    included = ", ".join(version.version for version in report.versions if version.included)
    people = counted(report.participants, " ".join([*report.caveats, "participant"]))
    version = f", version {included}" if included else ""
    return f"Study {report.study}{version}: {people}"


def tables(report: StudyReport) -> list[ReportTable]:
    if not report.versions:
        return []
    parts = (
        *(_attendance, _measures, _paired_t, _order_effects, _benchmarks, _changes, _interactions),
        *(_personality, _reliability, _statements, _replies, _wording),
    )
    found = [table for part in parts for table in part(report) if table.rows]
    return [replace(table, title=report.titled(table.title)) for table in found]


def trait_name(trait: str) -> str:
    return "Emotional stability" if trait == "stability" else trait.capitalize()


def arm_name(arm: str) -> str:
    return "All" if arm == NO_ARM else arm


def _attendance(report: StudyReport) -> Iterator[ReportTable]:
    groups = report.attendance
    left_out = [Counter(group.left_out) for group in groups]
    counts = [("Took part", [g.participants + sum(g.left_out.values()) for g in groups])]
    if reasons := sum(left_out, Counter()):
        counts += [(f"Left out: {why}", [each[why] for each in left_out]) for why in reasons]
        counts.append(("Analysed", [group.participants for group in groups]))
    counts.append(("Finished", [group.finished for group in groups]))
    for label, found in (
        ("Stopped at", [group.stopped_at for group in groups]),
        ("Age", [group.age_bands for group in groups]),
        ("Gender:", [group.genders for group in groups]),
    ):
        seen = [key for key in found[0] if any(each[key] for each in found)]
        counts += [(f"{label} {key}", [each[key] for each in found]) for key in seen]
    tests = [
        f"Finishing, {group.arm} against {groups[0].arm}: Fisher's exact p {p_value(test.p)}."
        for group in groups
        if (test := group.test) and test.p is not None
    ]
    caption = " ".join(["Those who declined are not stored, so not counted.", *tests])
    headers = ["", *(group.arm or "No arm yet" for group in groups)]
    rows: list[list[Cell]] = [[label, *map(count, values)] for label, values in counts]
    yield ReportTable("attendance", "Participants and dropouts", headers, rows, caption)


def _measures(report: StudyReport) -> Iterator[ReportTable]:
    rows = [
        [row.label, *cells]
        for row in sorted(report.measures, key=lambda row: not row.tests)
        for cells in _described(row, _digits(row))
    ]
    caption = f"Means have 95% intervals, and scores run from 0 to 100. {_methods(report.measures)}"
    headers = ["Measure", "Arm", "n", "Mean", "SD", "Median", *_P]
    yield ReportTable("measures", "Results by arm", headers, rows, caption)
    yield from _tests(report, "tests", "Tests", report.measures, percent=True)


def _described(row: Compared, digits: int) -> Iterator[list[Cell]]:
    for arm, found in row.arms.items():
        spread = number(found.sd, digits), number(found.median, digits)
        tested = p_values(row.tests.get(arm))
        yield [arm_name(arm), count(found.n), mean(found, digits), *spread, *tested]


def _tests(
    report: StudyReport, part: str, title: str, compared: Sequence[Compared], percent: bool = False
) -> Iterator[ReportTable]:
    """Each later arm against the first, with the sizes of the effects."""
    first, *others = report.arms
    for arm in others:
        rows = []
        for row in compared:
            if test := row.tests.get(arm):
                cells: dict[str, Cell] = {"Measure": row.label}
                if report.within:
                    cells["Pairs"] = count(test.n)
                if percent and not report.within:
                    cells["Change %"] = percent_change(row.arms[first], row.arms[arm])
                cells["Difference"] = interval(test.difference, _digits(row))
                cells["Cohen's dz" if report.within else "Cliff's δ"] = interval(test.effect)
                cells["W" if report.within else "U"] = number(test.statistic, 1)
                cells |= zip(_P, p_values(test), strict=True)
                rows.append(cells)
        if rows:
            caption = f"Differences are of means, and intervals are 95%. {_methods(compared)}"
            values = [list(cells.values()) for cells in rows]
            yield ReportTable(part, f"{title}: {arm} against {first}", [*rows[0]], values, caption)


def _paired_t(report: StudyReport) -> Iterator[ReportTable]:
    first, *others = report.arms
    for arm in others:
        rows = [
            [row.label, count(test.n), number(test.statistic), *p_values(test)]
            for row in report.measures
            if (test := row.paired_t.get(arm))
        ]
        title, caption = f"Paired t-tests: {arm} against {first}", "They assume normal differences."
        yield ReportTable("tests", title, ["Measure", "Pairs", "t", *_P], rows, caption)


def _methods(compared: Sequence[Compared]) -> str:
    used = dict.fromkeys(test.method for row in compared for test in row.tests.values())
    if not used:
        return ""
    return f"Two-sided tests against the first arm: {', '.join(used)}. {_STAR}"


def _order_effects(report: StudyReport) -> Iterator[ReportTable]:
    first, *others = report.arms
    for arm in others:
        rows = [
            [row.label, name, interval(test.difference), interval(test.effect), *p_values(test)]
            for row in report.order_effects
            if row.arm == arm
            for name, test in (("Period", row.period), ("Carry-over", row.carry_over))
        ]
        caption = (
            "Period: what coming later adds to a figure, whichever the arm. Carry-over: how much "
            f"higher people's mean of both arms is when {first} comes before {arm}. "
            f"Mann-Whitney tests between the two orders. {_STAR}"
        )
        headers = ["Measure", "Effect", "Difference", "Cliff's δ", *_P]
        yield ReportTable("order", f"Order effects: {arm} and {first}", headers, rows, caption)


def _benchmarks(report: StudyReport) -> Iterator[ReportTable]:
    for (label, mark), group in groupby(report.benchmarks, lambda row: (row.label, row.benchmark)):
        rows = [
            [
                *(arm_name(row.arm), number(row.score.mean, 1), interval(row.test.difference, 1)),
                *(interval(row.test.effect), number(row.test.statistic), *p_values(row.test)),
            ]
            for row in group
        ]
        title = f"{label}, against the benchmark of {mark:g}"
        headers = ["Arm", "Mean", "Difference", "Cohen's d", "t", *_P]
        yield ReportTable("benchmarks", title, headers, rows, "One-sample t-tests.")


def _changes(report: StudyReport) -> Iterator[ReportTable]:
    for (label, first, second), group in groupby(
        report.changes, lambda row: (row.label, row.first, row.second)
    ):
        arms = list(group)
        cells = [
            (
                count(row.before.n),
                *(cell for found in (row.before, row.after) for cell in _middle_and_spread(found)),
                *(percent_change(row.before, row.after), interval(row.wilcoxon.difference)),
                *(interval(row.paired_t.effect), number(row.paired_t.statistic)),
                *(*p_values(row.paired_t), *p_values(row.wilcoxon)),
            )
            for row in arms
        ]
        names = (
            "Answered both",
            *(f"{phase}: {what}" for phase in (first, second) for what in ("mean", "SD", "median")),
            *("Change %", "Difference", "Cohen's dz", "Paired t"),
            *("Paired t: p", "Paired t: Holm p", "Wilcoxon: p", "Wilcoxon: Holm p"),
        )
        rows = list(zip(names, *cells, strict=True))
        headers = ["", *(arm_name(row.arm) for row in arms)]
        yield ReportTable("changes", f"{label}, from {first} to {second}", headers, rows)


def _middle_and_spread(found: Descriptives) -> Iterator[Cell]:
    return map(number, (found.mean, found.sd, found.median))


def _interactions(report: StudyReport) -> Iterator[ReportTable]:
    rows = [
        [
            *(row.gains.label, number(test.statistic), ", ".join(map(str, test.df))),
            *(interval(test.effect, 3), *p_values(test)),
        ]
        for row in report.interactions
        if (test := row.anova)
    ]
    headers = ["Measure", "F", "df", "Partial η²", *_P]
    caption = "The interaction in a mixed ANOVA: whether the arms changed by different amounts."
    yield ReportTable("interactions", "Arm × phase", headers, rows, caption)
    gains = [row.gains for row in report.interactions]
    yield from _tests(report, "interactions", "Arm × phase, on each person's change", gains)


def _personality(report: StudyReport) -> Iterator[ReportTable]:
    for (label, arm), group in groupby(report.personality, lambda row: (row.label, row.arm)):
        rows = [
            [
                *(trait_name(row.trait), number(row.low.mean, 1), count(row.low.n)),
                *(number(row.high.mean, 1), count(row.high.n)),
                *(interval(row.split.effect), *p_values(row.split)),
            ]
            for row in group
        ]
        title = f"{label}, by personality: {arm_name(arm)}"
        headers = ["Trait", "Low", "n low", "High", "n high", "Cliff's δ", *_P]
        caption = "Low is below the arm's median, high is at or above it. Mann-Whitney tests."
        yield ReportTable("personality", title, headers, rows, caption)
    for label, found in groupby(report.personality, lambda row: row.label):
        rows = [
            [
                *(trait_name(row.trait), arm_name(row.arm), interval(row.correlation.effect)),
                *p_values(row.correlation),
            ]
            for row in found
        ]
        headers = ["Trait", "Arm", "Spearman's ρ", *_P]
        yield ReportTable("correlations", f"{label}: correlations with personality", headers, rows)


def _reliability(report: StudyReport) -> Iterator[ReportTable]:
    rows: list[list[Cell]] = [
        [
            f"{row.label}: {trait_name(row.trait)}" if row.trait else row.label,
            *(arm_name(row.arm), count(row.statements), count(row.n), interval(row.alpha)),
        ]
        for row in report.reliability
    ]
    headers = ["Questionnaire", "Arm", "Statements", "n", "Cronbach's α"]
    caption = "After turning reversed statements round, with 95% intervals."
    yield ReportTable("reliability", "Reliability", headers, rows, caption)


def _statements(report: StudyReport) -> Iterator[ReportTable]:
    effect = "Cohen's dz" if report.within else "Cliff's δ"
    for label, group in groupby(report.statements, lambda row: row.label):
        found = list(group)
        rows = [
            [
                *(row.measure, arm_name(arm), *_middle_and_spread(summary)),
                interval(row.tests[arm].effect) if arm in row.tests else "",
                *p_values(row.tests.get(arm)),
            ]
            for row in found
            for arm, summary in row.arms.items()
        ]
        headers = ["No.", "Arm", "Mean", "SD", "Median", effect, *_P]
        caption = f"Agreement as given, not reversed. {_methods(found)}"
        yield ReportTable(f"statements {label}", f"{label}, by statement", headers, rows, caption)


def _replies(report: StudyReport) -> Iterator[ReportTable]:
    for asked in report.replies:
        arms = [arm for arm in (*report.arms, NO_ARM) if arm in asked.answered]
        names = [arm_name(arm) if report.within else arm or "No arm yet" for arm in arms]
        rows: list[list[Cell]] = [
            [name, text]
            for arm, name in zip(arms, names, strict=True)
            for text in sorted(asked.written.get(arm, []))
        ]
        yield ReportTable("texts", asked.text, ["Arm", "Answer"], rows, "As they were typed.")
        options = dict.fromkeys(option for counts in asked.chosen.values() for option in counts)
        rows = [[option] for option in options]
        for row, option in zip(rows, options, strict=True):
            for arm in arms:
                times = asked.chosen.get(arm, {}).get(option, 0)
                row += [count(times), number(100 * times / asked.answered[arm], 0)]
        headers = ["Option", *(header for name in names for header in (name, f"{name} %"))]
        caption = f"Of the {sum(asked.answered.values()):,} answers."
        if asked.kind == "choices":
            caption += " Each could name several options."
        yield ReportTable("choices", asked.text, headers, rows, caption)


def _wording(report: StudyReport) -> Iterator[ReportTable]:
    for wording in report.wording:
        asked = wording.questionnaire
        rows = [[str(at), said.text, _scoring(said)] for at, said in enumerate(asked.statements, 1)]
        versions = f" in {', '.join(wording.versions)}" if "pooled" in report.caveats else ""
        scale = ", ".join(f"{point} {words}" for point, words in enumerate(asked.scale, 1))
        title, headers = f"Wording: {asked.label}{versions}", ["No.", "Statement", "Scoring"]
        yield ReportTable("wording", title, headers, rows, f"Scale: {scale}.")


def _scoring(statement: Statement) -> str:
    if statement.expect is not None:
        return "attention check"
    return f"{statement.trait} reversed".strip() if statement.reverse else statement.trait


def _digits(row: Compared) -> int:
    return 3 if row.span[1] == 1 else 1
