"""Bar and line charts for the terminal. They read without colour; labels are plain text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from catalog.text import plain
from engine.lab.evaluation.intervals import Estimate

Series = Mapping[str, Sequence[Estimate | float]]  # NaN: no value at this place

_COLOURS = ("cyan", "yellow", "magenta", "green", "blue", "red")
_MARKS = "●○×+◆△□*"
_EIGHTHS = " ▏▎▍▌▋▊▉"
_WIDEST = 80
_HEIGHT = 11


@dataclass(frozen=True)
class Bars:
    """For each group, one bar from each series: `Bars("Cycles", ["easy"], {"mlt": [17.5]})`."""

    title: str
    groups: Sequence[str]
    series: Series
    form: str = ".1f"  # how a value is written

    def draw(self, width: int) -> Text:
        groups, names = _aligned(self.groups, width // 4), _aligned(list(self.series), width // 4)
        table = means(self.series)
        top = np.nanmax(table, initial=0) or 1.0
        chart = Text(no_wrap=True).append(plain(self.title), "bold")
        for group, values in zip(groups, table.T, strict=True):
            for name, value, colour in zip(names, values, cycle(_COLOURS)):
                if math.isnan(value):
                    continue
                label = f"{group} {name} "
                room = max(width - cell_len(label) - len(format(top, self.form)) - 2, 1)
                whole, part = divmod(round(8 * room * max(value, 0) / top), 8)
                chart.append(f"\n{label}").append("█" * whole + _EIGHTHS[part].strip(), colour)
                chart.append(f" {value:{self.form}}")
                group = " " * cell_len(group)
        return chart


@dataclass(frozen=True)
class Lines:
    """One line for each series, over rising `xs`. A series may stop short."""

    title: str
    x_label: str
    xs: Sequence[float]
    series: Series
    form: str = ".1f"
    x_form: str = "g"

    def draw(self, width: int) -> Text:
        table = means(self.series)
        chart = Text(no_wrap=True).append(plain(self.title), "bold")
        if np.isnan(table).all():
            return chart
        low, high = np.nanmin(table), np.nanmax(table)
        ticks = [format(tick, self.form) for tick in np.linspace(high, low, _HEIGHT)]
        margin = max(map(len, ticks))
        room = max(width - margin - 2, 2)
        xs = np.asarray(self.xs, dtype=float)
        columns = np.rint((xs - xs[0]) / (np.ptp(xs) or 1) * (room - 1)).astype(int)
        heights = (high - table) / (high - low or 1) * (_HEIGHT - 1)
        looks = list(zip(self.series, cycle(_MARKS), cycle(_COLOURS)))
        for at, row in enumerate(_plot(columns, heights, [look[1:] for look in looks], room)):
            chart.append(f"\n{ticks[at]:>{margin}} ┤" if at % 5 == 0 else f"\n{'':{margin}} │")
            chart.append_tokens(row).rstrip()
        first, last = (format(x, self.x_form) for x in (xs[0], xs[-1]))
        gap = max(room - len(first) - len(last), 0)
        middle = set_cell_size(plain(self.x_label).center(gap), gap)
        chart.append(f"\n{'':{margin}} └{'─' * room}\n{'':{margin}}  {first}{middle}{last}\n")
        for name, mark, colour in looks:
            chart.append(f"  {mark} ", colour).append(plain(name))
        return chart


Chart = Bars | Lines


def print_chart(chart: Chart) -> None:
    console = Console()
    console.print(chart.draw(min(console.width, _WIDEST)))


def means(series: Series) -> np.ndarray:
    """Series × places, NaN where a series has no value."""
    table = np.full((len(series), max(map(len, series.values()), default=0)), np.nan)
    for row, values in zip(table, series.values(), strict=True):
        row[: len(values)] = [v.mean if isinstance(v, Estimate) else v for v in values]
    return table


def _aligned(labels: Sequence[str], widest: int) -> list[str]:
    texts = [plain(label) for label in labels]
    size = min(max(map(cell_len, texts), default=0), widest)
    return [set_cell_size(text, size) for text in texts]


def _plot(
    columns: np.ndarray, heights: np.ndarray, looks: Sequence[tuple[str, str]], width: int
) -> list[list[tuple[str, str]]]:
    """Rows of (character, colour): dots between the points, and the first series on top."""
    grid = [[(" ", "")] * width for _ in range(_HEIGHT)]
    for joining in (True, False):
        for line, (mark, colour) in reversed(list(zip(heights, looks, strict=True))):
            known = np.flatnonzero(~np.isnan(line))
            if not len(known):
                continue
            points = columns[known]
            places = np.arange(points[0], points[-1] + 1) if joining else points
            for column, height in zip(places, np.interp(places, points, line[known]), strict=True):
                grid[round(height)][column] = ("·" if joining else mark, colour)
    return grid
