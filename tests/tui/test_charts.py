import math

from engine.lab.charts import Bars
from engine.lab.intervals import Estimate
from tui.charts import print_bars


def test_bars_are_in_proportion_and_skip_what_is_unknown(capsys):
    print_bars(Bars("Cycles", ["a", "b"], {"x": [Estimate(2, 1, 3), math.nan], "y": [4, 1]}))
    title, *rows = capsys.readouterr().out.strip().splitlines()
    assert title == "Cycles"
    assert [row[:7] for row in rows] == ["a x 2.0", "  y 4.0", "b y 1.0"]
    assert [row.count("█") for row in rows] == [36, 72, 18]


def test_labels_stay_plain(capsys):
    name = "[/b]\x1b[31m宽"
    print_bars(Bars(name, [name], {name: [0.0]}))
    out = capsys.readouterr().out
    assert out.count("[/b]宽") == 3
    assert "\x1b" not in out
