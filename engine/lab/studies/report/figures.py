"""A report's figures, which the web page and the PDF and SVG files both show."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from catalog.text import plain
from engine.lab.charts import COLOURS, Bars, Drawable
from engine.lab.intervals import Estimate
from engine.lab.studies.report.findings import NO_ARM, Compared, Points, StudyReport
from engine.lab.studies.report.statistics import Descriptives, Interval, Span
from engine.lab.studies.report.tables import arm_name, trait_name

_INK = "#1c2126"
_MOST_LINES = 300  # more would hide the points
_SWARM_WIDTH = 0.5
_SWARM_ROWS = 40


class Swarm(NamedTuple):
    label: str
    colour: str
    points: Points
    summary: Descriptives


@dataclass(frozen=True)
class Swarms:
    """Each participant as a point, beside the mean. A line joins one person's points."""

    title: str
    swarms: Sequence[Swarm]
    span: Span
    benchmark: float | None = None

    @property
    def size(self) -> tuple[float, float]:
        return max(4.2, 1.2 * len(self.swarms) + 0.8), 3.4

    def draw(self, axes: Axes) -> None:
        values = [value for swarm in self.swarms for value in swarm.points.values()]
        bottom, top = self.span[0] or 0, self.span[1] or max([*values, 1])
        before: dict[int, tuple[float, float]] = {}
        for at, (_, colour, points, found) in enumerate(self.swarms):
            spots = _side_by_side(points, at, (top - bottom) / _SWARM_ROWS)
            lines = [(before[who], spot) for who, spot in spots.items() if who in before]
            if 0 < len(lines) <= _MOST_LINES:
                axes.add_collection(LineCollection(lines, colors="0.8", linewidths=0.6, zorder=1))
            across, up = np.reshape(list(spots.values()), (-1, 2)).T
            axes.plot(across, up, "o", color=colour, markersize=4, alpha=0.75, markeredgewidth=0)
            if found.mean is not None:
                axes.plot(at + 0.36, found.mean, "D", color=_INK, markersize=4)
            if found.low is not None and found.high is not None:
                axes.plot([at + 0.36] * 2, [found.low, found.high], color=_INK, linewidth=1.2)
            before = spots
        if self.benchmark is not None:
            mark = f"Benchmark: {self.benchmark:g}"
            axes.axhline(self.benchmark, color=_INK, linestyle="--", linewidth=0.8, label=mark)
        labels = [f"{swarm.label}\nn = {len(swarm.points)}" for swarm in self.swarms]
        axes.set_xticks(range(len(labels)), labels, fontsize=9)
        axes.set_xlim(-0.5, len(labels) - 0.4)
        axes.update_datalim([(0, bottom), (0, top)])
        axes.autoscale(axis="y")
        axes.set_ylabel("Points, mean and 95% interval", fontsize=8)
        axes.grid(axis="y", alpha=0.3)


@dataclass(frozen=True)
class Likert:
    """For each statement and arm, the share at each point of the scale, around its middle."""

    title: str
    statements: Sequence[Compared]  # on one scale

    @property
    def size(self) -> tuple[float, float]:
        return 8.5, 1.7 + len(self.statements) * self._pitch * 0.19

    @property
    def _pitch(self) -> float:
        """How many bars' heights a statement takes, with room for two lines of text."""
        return max(len(self.statements[0].arms), 2) + 0.6

    def draw(self, axes: Axes) -> None:
        scale, arms = self.statements[0].scale, list(self.statements[0].arms)
        middles = np.arange(len(self.statements)) * self._pitch
        places = (middles[:, None] + np.arange(len(arms)) - (len(arms) - 1) / 2).ravel()
        given = [Counter(row.points[arm].values()) for row in self.statements for arm in arms]
        counts = np.array([[each[point] for each in given] for point in range(1, len(scale) + 1)])
        shares = 100 * counts / np.maximum(counts.sum(axis=0), 1)
        middle = shares[: len(scale) // 2].sum(axis=0) + shares[: -(len(scale) // 2)].sum(axis=0)
        starts = shares.cumsum(axis=0) - shares - middle / 2
        for at, position in enumerate(np.linspace(0.1, 0.9, len(scale))):
            colour = "0.85" if 2 * at + 1 == len(scale) else colormaps["RdBu"](position)
            label = _fitted(f"{at + 1} {scale[at]}", 12, 3)
            axes.barh(places, shares[at], 0.85, starts[at], color=colour, label=label)
        texts = [_fitted(f"{row.measure}. {row.statement}", 46, 2) for row in self.statements]
        axes.set_yticks(middles, texts, fontsize=9)
        axes.tick_params(axis="y", length=0)
        if len(arms) > 1:
            names = [_fitted(arm, 20, 1) for arm in arms] * len(self.statements)
            right = axes.secondary_yaxis("right")
            right.set_yticks(places, names, fontsize=8)
            right.tick_params(length=0)
            right.spines[:].set_visible(False)
        axes.set(xlim=(-100, 100), ylim=(places[-1] + 1, places[0] - 1))
        axes.set_xticks(range(-100, 101, 50), ["100%", "50%", "0", "50%", "100%"])
        axes.spines["left"].set_visible(False)
        axes.axvline(0, color=_INK, linewidth=0.6)


_Figure = Bars | Swarms | Likert


def figures(report: StudyReport) -> dict[str, list[Drawable]]:
    """By the part of the report whose tables they go with."""
    found: defaultdict[str, list[Drawable]] = defaultdict(list)
    for kind in (_measures, _changes, _correlations, _statements):
        for part, figure in kind(report):
            found[part].append(replace(figure, title=report.titled(figure.title)))
    return found


def _measures(report: StudyReport) -> Iterator[tuple[str, _Figure]]:
    marks = {row.step: row.benchmark for row in report.benchmarks}
    for row in report.measures:
        if row.tests or len(row.arms) == 1:
            swarms = [
                Swarm(_fitted(arm_name(arm), 14, 3), _colour(report, arm), row.points[arm], found)
                for arm, found in row.arms.items()
            ]
            yield "measures", Swarms(row.label, swarms, row.span, marks.get(row.step))


def _changes(report: StudyReport) -> Iterator[tuple[str, _Figure]]:
    for (label, first, second, span), rows in groupby(
        report.changes, lambda row: (row.label, row.first, row.second, row.span)
    ):
        swarms = [
            Swarm(
                f"{_fitted(arm_name(row.arm), 14, 2)}\n{_fitted(phase, 14, 2)}",
                _colour(report, row.arm),
                # Lines join phases, never arms, so each arm's people get numbers of their own.
                {who + at * report.participants: value for who, value in points.items()},
                found,
            )
            for at, row in enumerate(rows)
            for phase, points, found in zip(
                (first, second), row.points, (row.before, row.after), strict=True
            )
        ]
        yield "changes", Swarms(f"{label}, from {first} to {second}", swarms, span)


def _correlations(report: StudyReport) -> Iterator[tuple[str, _Figure]]:
    for label, group in groupby(report.personality, lambda row: row.label):
        rho = {(row.arm, row.trait): row.correlation.effect for row in group}
        arms, traits = (list(dict.fromkeys(names)) for names in zip(*rho, strict=True))
        series = {
            _fitted(arm_name(arm), 20, 2): [_estimate(rho.get((arm, trait))) for trait in traits]
            for arm in arms
        }
        if any(rho.values()):
            title, names = f"{label}: Spearman's ρ with personality", [*map(trait_name, traits)]
            yield "correlations", Bars(title, names, series, size=(8.5, 3.2))


def _statements(report: StudyReport) -> Iterator[tuple[str, _Figure]]:
    for (label, *_), rows in groupby(
        report.statements, lambda row: (row.label, row.scale, [*row.arms])
    ):
        yield f"statements {label}", Likert(f"{label}, by statement", list(rows))


def _colour(report: StudyReport, arm: str) -> str:
    return "0.4" if arm == NO_ARM else COLOURS[report.arms.index(arm) % len(COLOURS)]


def _estimate(found: Interval | None) -> Estimate | float:
    if found is None or found.low is None or found.high is None:
        return found.value if found else math.nan
    return Estimate(found.value, found.low, found.high)


def _side_by_side(points: Points, centre: float, height: float) -> dict[int, tuple[float, float]]:
    """Where each point goes: those that would cover one another share a row."""
    rows = defaultdict(list)
    for who, value in points.items():
        rows[round(value / height)].append(who)
    gap = min(0.06, _SWARM_WIDTH / max(map(len, rows.values()), default=1))
    return {
        who: (centre + gap * (at - (len(row) - 1) / 2), points[who])
        for row in rows.values()
        for at, who in enumerate(row)
    }


def _fitted(text: str, width: int, lines: int) -> str:
    wrapped = textwrap.wrap(plain(text), width)
    return "\n".join(wrapped[:lines]) + ("…" if len(wrapped) > lines else "")
