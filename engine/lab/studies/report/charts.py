"""The web page's charts, as inline SVG: a bar for each figure, with its 95% interval."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from engine.lab.studies.report.findings import Report
from engine.lab.studies.report.statistics import Interval, Summary
from engine.lab.studies.report.tables import trait_name

_WIDTH, _LEFT, _RIGHT, _ROW = 440, 170, 385, 24
_LONGEST_LABEL = 26
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito
_SPANS = {"score": (0, 100), "reciprocal_rank": (0, 1), "accepted": (0, 1)}


class _Bar(NamedTuple):
    label: str
    arm: str
    size: Interval | None


def charts(report: Report) -> dict[str, list[str]]:
    """Figures, under the key of the tables that they go with."""
    return {
        "attendance": [_finishing(report)],
        "measures": list(_measures(report)),
        "changes": list(_changes(report)),
        "correlations": list(_correlations(report)),
    }


def _finishing(report: Report) -> str:
    bars = [
        _Bar(f"{label}, {row.arm}", row.arm, Interval(count))
        for row in report.attendance
        if row.arm
        for label, count in (("Took part", row.participants), ("Finished", row.finished))
    ]
    return _figure("Participants", bars, report.arms, digits=0)


def _measures(report: Report) -> Iterator[str]:
    marks = {row.step: row.benchmark for row in report.benchmarks}
    for row in report.measures:
        if row.tests or len(report.arms) == 1:
            bars = [_Bar(arm, arm, _mean(summary)) for arm, summary in row.arms.items()]
            yield _figure(
                row.label, bars, report.arms, _SPANS.get(row.measure), marks.get(row.step)
            )


def _changes(report: Report) -> Iterator[str]:
    for label, rows in groupby(report.changes, lambda row: row.label):
        bars = [
            _Bar(f"{phase}, {row.arm}", row.arm, _mean(summary))
            for row in rows
            for phase, summary in ((row.first, row.before), (row.second, row.after))
        ]
        yield _figure(f"{label}, by phase", bars, report.arms)


def _correlations(report: Report) -> Iterator[str]:
    for (label, arm), rows in groupby(report.personality, lambda row: (row.label, row.arm)):
        bars = [_Bar(trait_name(row.trait), arm, row.correlation.effect) for row in rows]
        yield _figure(f"{label}: Spearman's ρ in {arm}", bars, report.arms, (-1, 1))


def _mean(summary: Summary) -> Interval | None:
    return None if summary.mean is None else Interval(summary.mean, summary.low, summary.high)


def _figure(
    title: str,
    bars: Sequence[_Bar],
    arms: Sequence[str],
    span: tuple[float, float] | None = None,
    mark: float | None = None,
    digits: int | None = None,
) -> str:
    sizes = [bar.size for bar in bars if bar.size]
    if not sizes:
        return ""
    start, end = span or (0, _round_up(max(size.high or size.value for size in sizes)))
    digits = (2 if end <= 1 else 1) if digits is None else digits
    bottom = len(bars) * _ROW + 6

    def x(value: float) -> float:
        share = (min(max(value, start), end) - start) / (end - start)
        return round(_LEFT + share * (_RIGHT - _LEFT), 1)

    parts = []
    for tick in (start, (start + end) / 2, end):
        parts.append(f'<path class="grid" d="M{x(tick)} 0V{bottom}"/>')
        parts.append(_text(x(tick), bottom + 14, f"{tick:g}", "middle"))
    for at, (label, arm, size) in enumerate(bars):
        y = at * _ROW + _ROW // 2 + 3
        short = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
        parts.append(_text(_LEFT - 8, y + 4, short, "end"))
        parts.append(_text(_WIDTH - 4, y + 4, f"{size.value:z.{digits}f}" if size else "–", "end"))
        if size:
            colour = _COLOURS[arms.index(arm) % len(_COLOURS)]
            parts.append(f'<path class="bar" stroke="{colour}" d="M{x(0)} {y}H{x(size.value)}"/>')
        if size and size.low is not None and size.high is not None:
            whisker = f"M{x(size.low)} {y - 4}v8m0 -4H{x(size.high)}m0 -4v8"
            parts.append(f'<path class="whisker" d="{whisker}"/>')
    if mark is not None:
        parts.append(f'<path class="mark" d="M{x(mark)} 0V{bottom}"/>')
        title += f" (dashed: the benchmark, {mark:g})"
    return (
        f"<figure><figcaption>{escape(title)}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {bottom + 20}" role="img" aria-label="{escape(title)}">'
        f"{''.join(parts)}</svg></figure>"
    )


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def _round_up(value: float) -> float:
    ends = (digit * 10.0**power for power in range(-1, 9) for digit in (1, 2, 4, 6))
    return next((end for end in ends if end >= value), value)
