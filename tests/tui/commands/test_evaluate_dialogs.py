import json
import sys

import pytest

from engine.lab.evaluation.settings import EXPERIMENTS
from engine.simulated import PEOPLE

QUICK = ("evaluate", "dialogs", "-n", 3, "--cap", 6, "--workers", 1)


def test_json_holds_every_experiment_and_no_database_is_made(pickwise, tmp_path, db_path):
    (path := tmp_path / "line.csv").write_text(
        "name,size\n" + "".join(f"N{n},{n * n}\n" for n in range(12))
    )
    found = json.loads(pickwise(*QUICK, path, "--cap", 2, "--json").out)
    assert list(found) == ["catalog", "items", "plan", *EXPERIMENTS]
    assert list(found["people"]["groups"]) == list(PEOPLE)
    assert list(found["critiquing"]["groups"]["all"])[-2:] == ["critique", "belief+crit"]
    assert list(found["calibration"]) == ["belief"]
    first_sure = found["calibration"]["belief"]["first_sure"]
    assert list(first_sure) == [*PEOPLE, "all"]
    assert not db_path.exists()


def test_tables_charts_and_figures(pickwise, tmp_path):
    folder = tmp_path / "new" / "figures"
    chosen = ("-e", "Efficiency,trace", "-e", "calibration", "-p", "narrow")
    out = pickwise(*QUICK, *chosen, "--figures", folder).out
    for expected in (
        "difficult",
        "Capped",
        "█",
        "the target",
        "70-90%",
        "reaches 80%",
    ):
        assert expected in out
    assert "nan" not in out.split()
    assert len(list(folder.iterdir())) == 6
    assert (folder / "efficiency-benefit.png").exists()
    assert (folder / "trace.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "table", ["name,age\nA,3\nB,7\n", "name,age,kind\nA,1,x\nB,,x\nC,,\nD,4,z\nE,9,z\n"]
)
def test_a_tiny_file_is_a_catalog_too(pickwise, tmp_path, table):
    (path := tmp_path / "tiny.csv").write_text(table)
    outcome = pickwise(*QUICK, path, "--hints", "any", "--cap", 3)
    assert (outcome.status, outcome.err) == (0, "")
    assert "Kinds of people" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-s", "adaptiv"], "Did you mean 'adaptive'?"),
        (["-e", "run"], "Unknown experiment"),
        (["-p", "nosy"], "Did you mean 'noisy'?"),
        (["--baseline", "gamma"], "gamma has no find mode"),
        (["-k", 1], "Choose from 2 to 6"),
        (["--hints", "few"], "a range such as 1-2"),
        (["-n", 2], "--queries"),
        (["whiskey"], "whisky"),
    ],
)
def test_a_mistake_gets_one_line_and_makes_nothing(pickwise, tmp_path, arguments, message):
    outcome = pickwise(*QUICK, *arguments, "--figures", tmp_path / "figures")
    assert outcome.status != 0
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)
    assert message in outcome.err
    assert not (tmp_path / "figures").exists()


def test_figures_name_the_missing_extra_before_any_work(pickwise, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = pickwise(*QUICK, "--figures", tmp_path)
    assert (outcome.status, outcome.out) == (1, "")
    assert "lab extra" in outcome.err


def test_the_help_names_every_person(pickwise):
    out = pickwise("evaluate", "dialogs", "--help").out
    assert [name for name in PEOPLE if name not in out] == []
