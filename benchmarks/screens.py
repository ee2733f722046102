"""Launch and key-press times in a real pseudo-terminal, beside a one-label Textual app.

python -m benchmarks.screens [--launches 15] [--presses 100] [--items 100000]
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.generated import generated_catalog
from benchmarks.terminal import Terminal
from engine.workspace.workspace import Workspace
from tui.commands.output import print_table

_BASELINE = """
import os; os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as Pickwise has it
import numpy, sqlite_utils
from textual.app import App
from textual.widgets import Label
class Baseline(App):
    def compose(self):
        yield Label("one label")
Baseline().run()
"""
_PICKWISE = (sys.executable, "-m", "tui")
_ROUNDS_A_SESSION = 10
_CARDS = "╰"  # the key bar may be there before them


def launches(database: Path, count: int) -> list[tuple[str, ...]]:
    """The programs take turns, and each launch is set against the baseline's in its turn."""
    pickwise = (*_PICKWISE, "--db", str(database))
    programs = {
        "one-label Textual app": ((sys.executable, "-c", _BASELINE), "one label"),
        "pickwise find": ((*pickwise, "find"), _CARDS),
        "pickwise find south-tyrol": ((*pickwise, "find", "south-tyrol"), _CARDS),
        "pickwise compare": ((*pickwise, "compare"), _CARDS),
        "pickwise": (pickwise, "Similar to"),
        "pickwise --help": ((*_PICKWISE, "--help"), "forget"),
    }
    seconds: dict[str, list[float]] = {name: [] for name in programs}
    for _ in range(count + 1):
        for name, (command, ready) in programs.items():
            with Terminal(command, (80, 40 if "--help" in command else 24)) as terminal:
                seconds[name].append(terminal.wait_for(ready) - terminal.started)
    kept = {name: np.array(times[1:]) for name, times in seconds.items()}
    baseline = kept["one-label Textual app"]
    return [
        (
            name,
            f"{1000 * np.median(times):.0f}",
            f"{np.median(times / baseline):.2f}",
        )
        for name, times in kept.items()
    ]


def presses(
    database: Path,
    arguments: Sequence[str],
    size: tuple[int, int],
    count: int,
    keys: str = "12",
    pause: float = 0.0,
) -> tuple[str, ...]:
    """From a key press to the last byte of the next round."""
    waits = []
    for seed in range(max(count // _ROUNDS_A_SESSION, 1)):
        command = (*_PICKWISE, *arguments, "--db", str(database), "--seed", str(seed))
        with Terminal(command, size) as terminal:
            terminal.wait_for("Round 1 ", _CARDS)
            for answered in range(_ROUNDS_A_SESSION):
                time.sleep(pause)
                sent = terminal.send(keys[answered % len(keys)])
                painted = terminal.wait_for(f"Round {answered + 2} ")
                waits.append((terminal.read(0.005) or painted) - sent)
    name = " ".join(arguments) + (f", one key every {pause} s" if pause else "")
    return _row(name, "{}×{}".format(*size), waits)


def steps(database: Path, count: int) -> list[tuple[str, ...]]:
    """The keys that lead from picks to a decision, each timed to the screen that it brings."""
    script = (
        ("", "1", "Round 2 "),
        ("", "x", "Never show which"),
        ("never", "2", "shown again"),
        ("limits and wishes", "l", "Limits rule"),
        ("", "\r", "Is one of these"),
        ("result", "a", "Your choice"),
        ("shortlist", "s", "runner-up"),
    )
    waits: dict[str, list[float]] = {name: [] for name, _, _ in script if name}
    for seed in range(count):
        with Terminal((*_PICKWISE, "find", "--db", str(database), "--seed", str(seed))) as terminal:
            terminal.wait_for("Round 1 ", _CARDS)
            for name, key, text in script:
                while terminal.read(0.2):
                    pass
                sent = terminal.send(key)
                painted = terminal.wait_for(text)
                if name:
                    waits[name].append(painted - sent)
    return [_row(f"find, {name}", "80×24", times) for name, times in waits.items()]


def _row(name: str, size: str, waits: Sequence[float]) -> tuple[str, ...]:
    median, p95 = 1000 * np.percentile(waits, [50, 95])
    return name, size, f"{median:.0f}", f"{p95:.0f}"


def while_thinking(database: Path, count: int) -> tuple[str, ...]:
    """How soon the screen follows a resize that comes while an answer is being worked out."""
    waits = []
    with Terminal((*_PICKWISE, "find", "large", "--db", str(database)), (90, 24)) as terminal:
        terminal.wait_for("Round 1 ", _CARDS)
        for answered in range(count):
            terminal.send("12"[answered % 2])
            resized = time.perf_counter()
            terminal.child.setwinsize(24, 80 + answered % 2)
            waits.append((terminal.read(10) or np.inf) - resized)
            terminal.wait_for(f"Round {answered + 2} ")
            while terminal.read(0.2):
                pass
    return _row("find large, a resize while it thinks", "80×24", waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launches", type=int, default=15)
    parser.add_argument("--presses", type=int, default=100)
    parser.add_argument("--items", type=int, default=100_000, help="in the large catalog")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "sessions.db"
        # Both sides run from bytecode, as installed programs do; each first launch is left out.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        headers = ("Launch", "Median, ms", "× baseline")
        print_table(headers, launches(database, given.launches))
        small, large, count = (80, 24), (200, 50), given.presses
        rows = [
            presses(database, ("find",), small, count),
            presses(database, ("find", "-k", "6"), large, count),
            presses(database, ("find", "south-tyrol", "-k", "6"), large, count),
            presses(database, ("compare",), small, count),
            presses(database, ("compare", "south-tyrol"), large, count),
            presses(database, ("find",), small, count // 5, keys="1", pause=0.4),
            *steps(database, max(count // 10, 1)),
        ]
        with Workspace(database) as workspace:
            large_catalog = generated_catalog(given.items)
            large_catalog.name = "large"
            workspace.catalogs.add(large_catalog)
        rows += [
            presses(database, ("find", "large"), small, count // 5),
            while_thinking(database, 10),
        ]
        print_table(("Key press to paint", "Size", "Median, ms", "p95, ms"), rows)


if __name__ == "__main__":
    main()
