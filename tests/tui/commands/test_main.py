import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.evidence import Traits


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        (["fnid"], "--help"),
        (["find", "--colour"], "pickwise find --help"),
        (["find", "--only", "price<=cheap"], "moderate (€35–70)"),
        (["find", "--want", "smoke"], "NAME=VALUE"),
        (["catalog", "show", "x\x1b[2J\ny"], "whisky"),
    ],
)
def test_a_mistake_is_one_line_that_names_the_mend(pickwise, arguments, mend):
    status, out, err = pickwise(*arguments)
    assert status
    assert (out, err.count("\n"), err.count("\x1b")) == ("", 1, 0)
    assert mend in err


def test_a_terminal_without_unicode_gets_no_traceback():
    command = [sys.executable, "-m", "tui", "catalog", "show", "south-tyrol"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_help_loads_no_heavy_library():
    script = "import sys; from tui.commands.main import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "forget" in loaded
    assert not {"numpy", "textual", "sqlite_utils"} & set(loaded.split())


def test_json_is_utf_8_whatever_the_pipe(workspace):
    workspace.profiles.save("Zoë Łęcka 茶", Traits())
    command = [sys.executable, "-m", "tui", "profile", "--json"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert json.loads(done.stdout.decode("utf-8"))[0]["name"] == "Zoë Łęcka 茶"


@pytest.mark.parametrize(
    "line",
    [
        *("history", "bookmarks", "profile", "results", "resume", "export out", "forget ann"),
        *("catalog list", "catalog show whisky", "catalog export whisky", "catalog remove x"),
        *(
            "catalog add teas.csv --dry-run",
            "ratings list",
            "ratings remove --all --catalog whisky",
        ),
        *("study check lab.toml", "study status lab.toml", "study report lab.toml"),
        *("evaluate people whisky",),
    ],
)
def test_a_command_that_stores_nothing_makes_no_database(pickwise, line, db_path, monkeypatch):
    monkeypatch.chdir(db_path.parent)
    Path("teas.csv").write_text("name,price\nAssam,3\nSencha,5\nOolong,8\n")
    pickwise("study", "init", "lab.toml")
    assert pickwise(*line.split()).status != 2
    assert not db_path.exists()
