import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.build import build_wheel

TOP = Path(__file__).parents[1]


def test_the_wheel_runs_outside_the_checkout_with_its_data_and_styles(tmp_path, monkeypatch):
    monkeypatch.chdir(TOP)
    with zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    home = tmp_path / "home"
    variables = {"PYTHONPATH": str(site), "HOME": str(home), "PATH": os.environ["PATH"]}
    study = ("study init lab.toml", "study simulate lab.toml --participants 2", "export tidy")
    for arguments in ("demo gift --frames frames", *study):
        command = [sys.executable, "-m", "tui", *arguments.split()]
        subprocess.run(command, cwd=tmp_path, env=variables, check=True, capture_output=True)
    assert "Pickwise" in (tmp_path / "frames" / "frame-001.svg").read_text("utf-8")
    assert [path.parent.name for path in home.rglob("sessions.db")] == ["pickwise"]
