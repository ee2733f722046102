import math

import pytest
from rich.cells import cell_len

from engine.lab.evaluation.intervals import Estimate
from tui.charts import Bars, Lines


def lines_of(chart, width):
    return chart.draw(width).plain.splitlines()


def test_bars_are_in_proportion_and_skip_what_is_unknown():
    chart = Bars("Cycles", ["a", "b"], {"x": [Estimate(2, 1, 3), math.nan], "y": [4, 1]})
    assert lines_of(chart, 17) == ["Cycles", "a x ████ 2.0", "  y ████████ 4.0", "b y ██ 1.0"]


def test_lines_have_their_own_marks_from_corner_to_corner():
    drawn = lines_of(Lines("T", "Cycle", [1, 2, 3], {"up": [0, 5, 10], "short": [10]}, ".0f"), 25)
    assert drawn[1] == "10 ┤○" + " " * 18 + "·●"
    assert drawn[11] == " 0 ┤●·"
    assert drawn[-2].split() == ["1", "Cycle", "3"]
    assert drawn[-1].split() == ["●", "up", "○", "short"]


@pytest.mark.parametrize("values", [[0.0], [math.nan], [-1.0], [1e6]])
def test_odd_values_and_labels_stay_plain_and_within_the_width(values):
    name = "[/b]\x1b[31m宽"
    for chart in (Bars(name, [name * 9], {name: values}), Lines(name, name, [1], {name: values})):
        drawn = lines_of(chart, 40)
        assert drawn[0] == "[/b]宽"
        assert all("\x1b" not in line and cell_len(line) <= 40 for line in drawn)
