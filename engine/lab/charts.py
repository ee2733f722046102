"""Charts, described once and saved by matplotlib, which loads only when a figure is saved."""

import textwrap
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Protocol

import numpy as np

from catalog.arrays import Floats
from catalog.text import plain
from engine.lab.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Series = Mapping[str, Sequence[Estimate | float]]  # NaN: no value at this place

# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MOST_TICKS = 12
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Drawable(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def size(self) -> tuple[float, float]:
        """Width and height, in inches."""

    def draw(self, axes: "Axes") -> None: ...


@dataclass(frozen=True)
class Bars:
    """For each group, one bar from each series: `Bars("Cycles", ["easy"], {"mlt": [17.5]})`."""

    title: str
    groups: Sequence[str]
    series: Series
    form: str = ".1f"  # how a value is written
    size: tuple[float, float] = (8, 4.5)

    def draw(self, axes: "Axes") -> None:
        width, places = 0.8 / len(self.series), np.arange(len(self.groups))
        for at, (name, values) in enumerate(self.series.items()):
            heights, errors = with_errors(values)
            shifted = places - 0.4 + (at + 0.5) * width
            axes.bar(shifted, heights, width, yerr=errors, label=name, error_kw={"linewidth": 1})
        axes.set_xticks(places, self.groups)
        _value_axis(axes, self.form)


@dataclass(frozen=True)
class Lines:
    """One line for each series, over rising `xs`. A series may stop short."""

    title: str
    x_label: str
    xs: Sequence[float]
    series: Series
    form: str = ".1f"
    x_form: str = "g"
    size: tuple[float, float] = (8, 4.5)

    def draw(self, axes: "Axes") -> None:
        for (name, values), marker in zip(self.series.items(), cycle("os^Dv*x")):
            heights, errors = with_errors(values)
            axes.errorbar(self.xs[: len(values)], heights, errors, marker=marker, ms=4, label=name)
        axes.set_xlabel(self.x_label)
        if len(self.xs) <= _MOST_TICKS:
            axes.set_xticks(self.xs)
        else:
            axes.locator_params("x", integer=True)
        axes.xaxis.set_major_formatter(lambda value, _: format(value, self.x_form))
        _value_axis(axes, self.form)


Chart = Bars | Lines


def save_figure(chart: Drawable, target: Path | BinaryIO, form: str | None = None) -> None:
    """As png, svg or pdf: by default, what the path ends in. Text stays text, never a formula."""
    from matplotlib import rc_context, rcsetup
    from matplotlib.figure import Figure

    if form is None and isinstance(target, Path):
        form = target.suffix[1:].lower()
    style = {
        "axes.axisbelow": True,
        "axes.prop_cycle": rcsetup.cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "pdf.fonttype": 42,  # journals refuse Type 3 fonts
        "svg.fonttype": "none",
        "svg.hashsalt": "pickwise",  # the same chart gives the same file
        "text.parse_math": False,
    }
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=chart.size, dpi=150, layout="constrained")
        axes = figure.subplots()
        chart.draw(axes)
        # matplotlib's own wrapping reads dollar signs as a formula, whatever the setting.
        axes.set_title(textwrap.fill(plain(chart.title), int(9 * chart.size[0])), loc="left")
        if labels := axes.get_legend_handles_labels()[1]:
            figure.legend(loc="outside lower center", ncols=min(len(labels), 5), frameon=False)
        figure.savefig(target, format=form, metadata=_UNDATED.get(form or ""))


def with_errors(values: Sequence[Estimate | float]) -> tuple[Floats, Floats]:
    """The means, and how far their intervals reach below and above."""
    estimates = [value if isinstance(value, Estimate) else Estimate(value) for value in values]
    low, mean, high = np.reshape([(e.low, e.mean, e.high) for e in estimates], (-1, 3)).T
    return mean, np.abs([mean - low, high - mean])


def _value_axis(axes: "Axes", form: str) -> None:
    axes.yaxis.set_major_formatter(lambda value, _: format(value, form))
    axes.grid(axis="y", alpha=0.3)
