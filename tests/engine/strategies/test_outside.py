import json
import subprocess
import sys

import pytest

from catalog.errors import UserError
from engine import strategies
from engine.sessions.log import Options
from engine.sessions.session import Session
from engine.strategies import load_strategy
from engine.workspace.sessions import resume_session, start_session

MINE = """\
import numpy as np
from pickwise import Card, Strategy

open("ran", "w").close()

class Mine(Strategy):
    modes = ("find",)

    def __init__(self, setting):
        self.size = len(setting.catalog)

    def select(self, evidence, turn):
        print("thinking")
        return [Card(row, "likely") for row in np.flatnonzero(turn.available)[: turn.count]]

    def scores(self, evidence):
        return np.arange(self.size)
"""


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(strategies, "_loaded", {})
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text(MINE)
    return tmp_path / "mine.py"


def test_a_strategy_from_a_file_plays(whisky):
    session = Session.start(whisky, "mine.py:Mine")
    assert set(session.display.shown) == set(whisky.ids[:3])
    assert (session.ranking(1), session.insight()) == ([whisky.ids[-1]], None)


def test_a_stored_name_never_runs_a_file_or_becomes_belief(workspace, whisky, pickwise, tmp_path):
    session = start_session(workspace, whisky, Options(strategy=load_strategy("mine.py:Mine")))
    (tmp_path / "mine.py").write_text(MINE + "# changed\n")
    (tmp_path / "ran").unlink()
    strategies._loaded.clear()
    for command in ("resume", "results", "join"):
        status, _, err = pickwise(command, session.id)
        assert (status, err.count("\n")) == (1, 1)
        assert "-s mine.py:Mine" in err
    assert not (tmp_path / "ran").exists()
    (tmp_path / "mine.py").rename(tmp_path / "moved.py")
    assert whisky.names[-1] in pickwise("results", "-s", "moved.py:Mine").out


def test_a_class_named_like_a_strategy_of_ours_is_not_resumed_as_it(workspace, whisky):
    class Adaptive(strategies.STRATEGIES["mlt"]):
        pass

    start_session(workspace, whisky, Options(strategy=load_strategy(Adaptive)))
    strategies._loaded.clear()
    with pytest.raises(UserError, match="'Adaptive' is not loaded"):
        resume_session(workspace)


def test_an_installed_strategy_goes_by_its_entry_point(whisky, tmp_path, monkeypatch):
    (tmp_path / "installed_one.py").write_text(MINE)
    (about := tmp_path / "plugin-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    points = "[pickwise.strategies]\nfirst = installed_one:Mine\nlost = nowhere:Mine\n"
    (about / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(tmp_path)
    assert Session.start(whisky, "First").options.strategy == "first"
    with pytest.raises(UserError, match="lost failed: ModuleNotFoundError"):
        Session.start(whisky, "lost")
    with pytest.raises(UserError, match="Did you mean 'first'"):
        Session.start(whisky, "frist")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("class Mine(Strategy):", "class Mine(Strategy)", r"SyntaxError.*mine.py, line 6"),
        ("import numpy", "import nothing", r"ModuleNotFoundError.*mine.py, line 1"),
        ("class Mine", "class Mien", "Did you mean 'Mien'"),
        ('("find",)', '"find"', "needs modes"),
        ('("find",)', '("compare",)', "has no find mode"),
        ("def select", "def choose", "needs a method select"),
        ('print("thinking")', "1 / 0", r"ZeroDivisionError.*mine.py, line 13"),
        ('print("thinking")', "raise SystemExit(3)", "SystemExit"),
        ('Card(row, "likely")', "row", "list of Card"),
        ("Card(row,", "Card(0,", "row 0 twice"),
        ("Card(row,", "Card(-1,", "row -1"),
        ('"likely"', '"because"', "Unknown reason"),
        ("turn.count]", "4]", "chose 4 cards"),
        ("np.arange(self.size)", "[1]", "scores, one a row"),
        ("np.arange(self.size)", "np.full(self.size, np.nan)", "none NaN"),
    ],
)
def test_a_broken_strategy_gets_one_clear_line(file, whisky, old, new, said):
    file.write_text(MINE.replace(old, new))
    with pytest.raises(UserError, match=said) as caught:
        Session.start(whisky, "mine.py:Mine").ranking()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("given", "said"),
    [("mine.py", "Name the class"), ("no.py:Mine", "no file"), ("mine.py:np", "not a class")],
)
def test_a_wrong_reference_is_named(pickwise, given, said):
    assert said in pickwise("find", "-s", given).err


def test_drive_runs_only_the_files_on_its_command_line(tmp_path):
    def reply(*options):
        request = json.dumps({"do": "start", "catalog": "whisky", "strategy": "mine.py:Mine"})
        command = [sys.executable, "-m", "tui", "drive", *options]
        return json.loads(subprocess.check_output(command, input=request, text=True))

    assert "-s mine.py:Mine" in reply()["error"]
    assert not (tmp_path / "ran").exists()
    assert len(reply("-s", "mine.py:Mine")["shown"]) == 3
