"""How export, merge, report and forget grow with a study: `python -m benchmarks.records`.

Ten times the participants may cost at most twelve times the time. Times are CPU seconds, the
least of three runs. The participants are copies of one simulated pilot's.
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.lab.records.erasing import forget
from engine.lab.records.exporting import export
from engine.lab.records.merging import merge
from engine.lab.studies.design import Study
from engine.lab.studies.reading import load_study
from engine.lab.studies.report.analysis import analyse
from engine.lab.studies.report.page import web_page
from engine.lab.studies.simulation import simulate
from engine.lab.studies.templates import write_template
from engine.workspace.workspace import Workspace
from tui.commands.output import print_table

PILOT, SIZES, RUNS, MOST = 50, (300, 3000), 3, 12


def fill(workspace: Workspace, file: Path, size: int) -> Study:
    plan = load_study(workspace, file)
    simulate(workspace, plan, PILOT)
    with workspace.database.writing() as db:
        for table in ("sessions", "steps", "participants", "periods", "responses"):
            names = list(db[table].columns_dict)
            cells = [f"{n} || value" if n in ("session", "participant") else n for n in names]
            copies = str(list(range(1, size // PILOT)))
            db.execute(
                f"INSERT INTO {table} ({', '.join(names)})"
                f" SELECT {', '.join(cells)} FROM {table}, json_each(?)",
                [copies],
            )
    return plan.study


def measure(folder: Path, size: int) -> dict[str, float]:
    times: dict[str, float] = {}

    def timed(name: str, work: Callable[..., object], *arguments: object) -> None:
        began = time.process_time()
        work(*arguments)
        took = time.process_time() - began
        times[name] = min(took, times.get(name, took))

    with Workspace(source := folder / f"{size}.db") as workspace:
        study = fill(workspace, folder / "lab.toml", size)
        code = workspace.database.value("SELECT min(participant) FROM participants")
        for run in range(RUNS):
            timed("export", export, workspace, folder / "export", True)
            timed("report", lambda: web_page(analyse(workspace, study, simulated=True)))
            with Workspace(folder / f"hub-{size}-{run}.db") as hub:
                timed("merge", merge, hub, [source])
                timed("merge again", merge, hub, [source])
                timed("forget", forget, hub, code)
    return times


def main() -> None:
    with TemporaryDirectory() as folder:
        write_template(Path(folder, "lab.toml"), "pairwise")
        small, large = (measure(Path(folder), size) for size in SIZES)
    rows = [
        (name, f"{small[name]:.2f}", f"{took:.2f}", f"{took / small[name]:.1f}")
        for name, took in large.items()
    ]
    headers = ["", *(f"{size:,} participants" for size in SIZES), f"Ratio (at most {MOST})"]
    print_table(headers, rows, "Records, in CPU seconds")


if __name__ == "__main__":
    main()
