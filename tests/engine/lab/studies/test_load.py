import subprocess
import sys
from pathlib import Path

from engine.workspace.workspace import Workspace


def test_32_kiosks_share_a_new_database_while_some_are_killed(study_file, tmp_path):
    study_file(('strategy = "belief"', 'strategy = "mlt"'), template="whisky")  # the quickest
    lab = [sys.executable, Path(__file__).with_name("crowded_lab.py"), tmp_path]
    ran = subprocess.run(lab, capture_output=True, text=True, timeout=180, check=True)
    assert ran.stderr == ""
    assert ran.stdout.split() == ["-9"] * 8 + ["0"] * 24
    acknowledged = {line for log in tmp_path.glob("*.log") for line in log.read_text().splitlines()}
    with Workspace(tmp_path / "lab.db") as workspace:
        rows = workspace.database.rows
        stored = rows(
            "SELECT 'pick ' || session || ' ' || step || ' ' || item FROM steps UNION ALL"
            " SELECT 'step ' || participant || ' ' || position FROM responses"
            " WHERE answered IS NOT NULL"
        )
        assert len(acknowledged) > 24 * 15 and acknowledged <= {line for (line,) in stored}
        assert rows("PRAGMA integrity_check") == [("ok",)]
        assert rows("PRAGMA foreign_key_check") == []
        (first,), (second,) = rows("SELECT count(*) FROM participants WHERE arm > '' GROUP BY arm")
        assert abs(first - second) <= 1
