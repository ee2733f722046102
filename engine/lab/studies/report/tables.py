"""A report as tables of text, which the terminal and the web page both print."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from catalog.text import counted
from engine.lab.studies.report.findings import Compared, Report
from engine.lab.studies.report.statistics import Interval, Summary, Test

_NOTHING = "–"
_P = ("p", "Holm p")
_STAR = "* marks a corrected p below 0.05."


@dataclass(frozen=True)
class Table:
    key: str  # the part of the report that it shows
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""


def heading(report: Report) -> str:
    included = ", ".join(version.version for version in report.versions if version.included)
    people = counted(report.participants, "simulated " * report.simulated + "participant")
    version = f", version {included}" if included else ""
    return f"Study {report.study}{version}: {people}"


def tables(report: Report) -> list[Table]:
    if not report.participants:
        return []
    parts = (_attendance, _measures, _benchmarks, _changes, _personality, _statements, _wording)
    return [table for part in parts for table in part(report) if table.rows]


def trait_name(trait: str) -> str:
    return "Emotional stability" if trait == "stability" else trait.capitalize()


def _attendance(report: Report) -> Iterator[Table]:
    arms = report.attendance
    rows = [
        ["Took part", *(str(arm.participants) for arm in arms)],
        ["Finished", *(str(arm.finished) for arm in arms)],
    ]
    for label, counts in (
        ("Stopped at", [arm.stopped_at for arm in arms]),
        ("Age", [arm.age_bands for arm in arms]),
        ("Gender:", [arm.genders for arm in arms]),
    ):
        for key in counts[0]:
            if any(count[key] for count in counts):
                rows.append([f"{label} {key}", *(str(count[key]) for count in counts)])
    tests = [
        f"Finishing, {arm.arm} against {report.arms[0]}: Fisher's exact p {_p_value(arm.test.p)}."
        for arm in arms
        if arm.test and arm.test.p is not None
    ]
    caption = " ".join(["Those who declined are not stored, so not counted.", *tests])
    headers = ["", *(arm.arm or "No arm yet" for arm in arms)]
    yield Table("attendance", "Participants and dropouts", headers, rows, caption)


def _measures(report: Report) -> Iterator[Table]:
    first, *others = report.arms
    rows = [
        [
            row.label,
            *(_described(row.arms[arm], _digits(row)) for arm in report.arms),
            *(_percent(row.arms[first], row.arms[arm]) if row.tests else "" for arm in others),
        ]
        for row in sorted(report.measures, key=lambda row: not row.tests)
    ]
    headers = ["Measure", *report.arms, *(f"{arm} %" if others[1:] else "Change" for arm in others)]
    caption = "Mean (95% interval), and the number who answered. Scores run from 0 to 100."
    yield Table("measures", "Results by arm", headers, rows, caption)
    for arm in others:
        rows = [
            [
                row.label,
                _interval(test.difference, _digits(row)),
                _effect(test),
                _figure(test.statistic, 1),
                *_p_cells(test),
            ]
            for row in report.measures
            if (test := row.tests.get(arm))
        ]
        headers = ["Measure", "Difference", "Cliff's δ", "U", *_P]
        caption = f"Mann-Whitney tests, two-sided, with 95% intervals. {_STAR}"
        yield Table("tests", f"Tests: {arm} against {first}", headers, rows, caption)


def _benchmarks(report: Report) -> Iterator[Table]:
    for label, group in groupby(report.benchmarks, lambda row: row.label):
        arms = list(group)
        rows = [
            [
                *(row.arm, _figure(row.score.mean, 1), _interval(row.test.difference, 1)),
                *(_interval(row.test.effect), *_p_cells(row.test)),
            ]
            for row in arms
        ]
        title = f"{label}, against the benchmark of {arms[0].benchmark:g}"
        headers = ["Arm", "Mean", "Difference", "Cohen's d", *_P]
        yield Table("benchmarks", title, headers, rows, "One-sample t-tests.")


def _changes(report: Report) -> Iterator[Table]:
    for (label, first, second), group in groupby(
        report.changes, lambda row: (row.label, row.first, row.second)
    ):
        arms = list(group)
        cells = [
            (
                *(str(row.before.n), _figure(row.before.mean), _figure(row.after.mean)),
                *(_percent(row.before, row.after), _interval(row.paired_t.difference)),
                *(_interval(row.paired_t.effect), *_p_cells(row.paired_t), *_p_cells(row.wilcoxon)),
            )
            for row in arms
        ]
        names = (
            *("Answered both", first, second, "Change", "Difference", "Cohen's dz"),
            *("Paired t: p", "Paired t: Holm p", "Wilcoxon: p", "Wilcoxon: Holm p"),
        )
        rows = list(zip(names, *cells, strict=True))
        headers = ["", *(row.arm for row in arms)]
        yield Table("changes", f"{label}, from {first} to {second}", headers, rows)


def _personality(report: Report) -> Iterator[Table]:
    for (label, arm), group in groupby(report.personality, lambda row: (row.label, row.arm)):
        rows = [
            [
                *(trait_name(row.trait), _mean_and_n(row.low), _mean_and_n(row.high)),
                *(_effect(row.split), *_p_cells(row.split)),
            ]
            for row in group
        ]
        headers = ["Trait", "Low (n)", "High (n)", "Cliff's δ", *_P]
        caption = "Low is below the arm's median, high is at or above it. Mann-Whitney tests."
        yield Table("personality", f"{label}, by personality: {arm}", headers, rows, caption)
    for label, found in groupby(report.personality, lambda row: row.label):
        rows = [
            [trait_name(row.trait), row.arm, _effect(row.correlation), *_p_cells(row.correlation)]
            for row in found
        ]
        headers = ["Trait", "Arm", "Spearman's ρ", *_P]
        yield Table("correlations", f"{label}: correlations with personality", headers, rows)


def _statements(report: Report) -> Iterator[Table]:
    first, *others = report.arms
    for label, group in groupby(report.statements, lambda row: row.label):
        found = list(group)
        for arm in others or [first]:
            shown = list(dict.fromkeys((first, arm)))
            rows = []
            for row in found:
                rows.append([row.measure, *(_figure(row.arms[name].mean) for name in shown)])
                if test := row.tests.get(arm):
                    rows[-1] += [_effect(test), *_p_cells(test)]
            headers = ["Statement", *shown, *(["Cliff's δ", *_P] if others else [])]
            caption = "Mean agreement as given, not reversed. Mann-Whitney tests."
            yield Table("statements", f"{label}, by statement", headers, rows, caption)


def _wording(report: Report) -> Iterator[Table]:
    pooled = sum(version.included for version in report.versions) > 1
    for wording in report.wording:
        asked = wording.questionnaire
        rows = [
            [str(number), item.text, f"{item.trait} {'reversed' * item.reverse}".strip()]
            for number, item in enumerate(asked.statements, 1)
        ]
        versions = f" ({', '.join(wording.versions)})" if pooled else ""
        scale = ", ".join(f"{number} {words}" for number, words in enumerate(asked.scale, 1))
        title = f"Wording: {asked.label}{versions}"
        yield Table("wording", title, ["No.", "Statement", "Scoring"], rows, f"Scale: {scale}.")


def _effect(test: Test) -> str:
    """With no zero before the point, as journals print figures that lie within -1 and 1."""
    return _interval(test.effect).replace("0.", ".")


def _digits(row: Compared) -> int:
    return 3 if 0 < max(arm.mean or 0 for arm in row.arms.values()) <= 1 else 1


def _figure(value: float | None, digits: int = 2) -> str:
    return _NOTHING if value is None else f"{value:z.{digits}f}"


def _interval(interval: Interval | None, digits: int = 2) -> str:
    if interval is None or interval.low is None:
        return _figure(interval.value if interval else None, digits)
    value, low, high = (_figure(v, digits) for v in (interval.value, interval.low, interval.high))
    return f"{value} ({low}, {high})"


def _described(summary: Summary, digits: int) -> str:
    if summary.mean is None:
        return _NOTHING
    return f"{_interval(Interval(summary.mean, summary.low, summary.high), digits)} n={summary.n}"


def _mean_and_n(summary: Summary) -> str:
    return f"{_figure(summary.mean, 1)} ({summary.n})"


def _percent(before: Summary, after: Summary) -> str:
    if not before.mean or after.mean is None:
        return _NOTHING
    return f"{after.mean / before.mean - 1:+z.1%}"


def _p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _p_cells(test: Test) -> tuple[str, str]:
    if test.p is None or test.p_holm is None:
        return test.note, _NOTHING
    return _p_value(test.p), _p_value(test.p_holm) + "*" * (test.p_holm < 0.05)
