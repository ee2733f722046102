"""The terminal's charts as image files, with their intervals. Needs the `lab` extra."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from catalog.text import plain
from engine.lab.evaluation.intervals import Estimate
from tui.charts import Bars, Chart, Lines

_MOST_TICKS = 12


def save_figure(chart: Chart, path: Path) -> None:
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(8, 4.5), dpi=150, layout="constrained")
        axes = figure.subplots()
        if isinstance(chart, Bars):
            _draw_bars(axes, chart)
        else:
            _draw_lines(axes, chart)
        axes.set_title(plain(chart.title), loc="left", wrap=True)
        axes.yaxis.set_major_formatter(lambda value, _: format(value, chart.form))
        axes.grid(axis="y", alpha=0.3)
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", ncols=min(len(chart.series), 5), frameon=False)
        figure.savefig(path)


def _draw_bars(axes: Axes, chart: Bars) -> None:
    width, places = 0.8 / len(chart.series), np.arange(len(chart.groups))
    for at, (name, values) in enumerate(chart.series.items()):
        heights, errors = _with_errors(values)
        shifted = places - 0.4 + (at + 0.5) * width
        axes.bar(shifted, heights, width, yerr=errors, label=name, error_kw={"linewidth": 1})
    axes.set_xticks(places, chart.groups)
    axes.set_ylim(bottom=0)


def _draw_lines(axes: Axes, chart: Lines) -> None:
    for (name, values), marker in zip(chart.series.items(), cycle("os^Dv*")):
        heights, errors = _with_errors(values)
        axes.errorbar(chart.xs[: len(values)], heights, errors, marker=marker, ms=4, label=name)
    axes.set_xlabel(chart.x_label)
    if len(chart.xs) <= _MOST_TICKS:
        axes.set_xticks(chart.xs)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.xaxis.set_major_formatter(lambda value, _: format(value, chart.x_form))


def _with_errors(values: Sequence[Estimate | float]) -> tuple[np.ndarray, np.ndarray]:
    estimates = [value if isinstance(value, Estimate) else Estimate(value) for value in values]
    low, mean, high = np.array([(e.low, e.mean, e.high) for e in estimates]).T
    return mean, np.abs([mean - low, high - mean])
