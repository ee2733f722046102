"""Importing and opening a large CSV, beside sqlite-utils inserting the same file."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.generated import generated_catalog
from benchmarks.markdown import print_markdown
from catalog.export import write_csv, written_columns
from engine.sessions.log import Options
from engine.workspace.sessions import start_session
from engine.workspace.workspace import Workspace

COLUMNS = 30

_OPEN = """
import sys
import numpy as np
from catalog.similarity import between
from engine.workspace.workspace import Workspace
with Workspace() as workspace:
    between(workspace.catalogs.open(sys.argv[1]), np.array([0]))
"""


def write_table(path: Path, rows: int) -> None:
    """Every kind of feature, then prices with signs, amounts with units and plain numbers."""
    columns = written_columns(generated_catalog(rows))
    rng = np.random.default_rng(1)
    forms = ("${:,.2f}", "{:.1f} kg", "{:.4f}", "{:.0f}")
    for at in range(COLUMNS - len(columns)):
        amounts = rng.lognormal(4, 1.5, rows).tolist()
        columns[f"measure {at}"] = list(map(forms[at % len(forms)].format, amounts))
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, list(columns), zip(*columns.values(), strict=True))


def timed(database: Path, *arguments: object, runs: int = 1) -> tuple[float, float]:
    """The quickest run of a new Python process: seconds on the clock, and of processor time."""
    environment = os.environ | {"PICKWISE_DB": str(database), "OPENBLAS_NUM_THREADS": "1"}
    times = []
    for _ in range(runs):
        started, used = time.perf_counter(), sum(os.times()[2:4])
        command = [sys.executable, *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True, env=environment)
        times.append((time.perf_counter() - started, sum(os.times()[2:4]) - used))
    return min(times)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args(arguments).rows
    with tempfile.TemporaryDirectory() as folder:
        table, ours, theirs = (Path(folder, name) for name in ("big.csv", "ours.db", "theirs.db"))
        write_table(table, rows)
        baseline = timed(theirs, "-m", "sqlite_utils", "insert", theirs, "big", table, "--csv")
        added = timed(ours, "-m", "tui", "catalog", "add", table)
        by_name = timed(ours, "-c", _OPEN, "big", runs=3)
        with Workspace(ours) as workspace:
            start_session(
                workspace, workspace.catalogs.open(str(table)), Options(strategy="adaptive")
            )
        by_path = timed(ours, "-c", _OPEN, table, runs=3)
    results = {
        "`sqlite-utils insert --csv`": baseline,
        "`catalog add`": added,
        "Open by name": by_name,
        "Open an unchanged file again": by_path,
    }
    print_markdown(
        [f"{rows:,} rows × {COLUMNS} columns", "Seconds", "Processor seconds"],
        [(what, f"{clock:.2f}", f"{used:.2f}") for what, (clock, used) in results.items()],
    )


if __name__ == "__main__":
    main()
