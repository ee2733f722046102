"""A bar chart in the terminal, drawn by Rich."""

from itertools import cycle

import numpy as np
from rich.bar import Bar
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from catalog.text import plain
from engine.lab.charts import Bars, with_errors

_COLOURS = ("cyan", "yellow", "magenta", "green", "blue", "red")


def print_bars(chart: Bars) -> None:
    means = np.array([with_errors(values)[0] for values in chart.series.values()])
    columns = Column(), Column(), Column(justify="right"), Column(ratio=1)
    grid = Table.grid(*columns, padding=(0, 1), expand=True)
    for group, values in zip(chart.groups, means.T, strict=True):
        for name, value, colour in zip(chart.series, values, cycle(_COLOURS)):
            if not np.isnan(value):
                bar = Bar(np.nanmax(means), 0, value, color=colour)
                grid.add_row(Text(plain(group)), Text(plain(name)), f"{value:{chart.form}}", bar)
                group = ""
    Console().print(Text(plain(chart.title), "bold"), grid, "", width=80)
