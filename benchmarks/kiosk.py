"""Visitors in a row through one real kiosk process: the first hundred beside the last.

The first hundred are those of a second, fresh kiosk. They take turns with the last hundred, so
that a busy machine slows both alike.

python -m benchmarks.kiosk [--visitors 1000] [--study]
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.markdown import print_markdown
from benchmarks.terminal import Terminal
from engine.lab.studies.templates import write_template
from engine.workspace.workspace import Workspace
from tui.kiosk.operator_files import operator_file, set_pin

Press = tuple[str, str]  # a key, and the words that show that it has been answered

_DEMO_EVERY = 50  # visitors


@dataclass(frozen=True)
class Cost:
    waits: list[float]  # milliseconds from each key to its screen; the first key begins
    processor: float  # the kiosk's own milliseconds, which a busy machine inflates less
    megabytes: float  # resident afterwards


def walk_up(number: int) -> Iterator[Press]:
    """Four picks and a choice."""
    yield " ", "start over"
    for done, key in enumerate(islice(cycle("123"), number % 3, number % 3 + 4), 2):
        yield key, f"Round {done} "
    yield "a", "Runners-up"
    yield "\r", "any key"


def participant(number: int) -> Iterator[Press]:
    """The whole whisky template."""

    def questionnaire(count: int, then: str) -> Iterator[Press]:
        for left, key in zip(range(count - 1, -1, -1), cycle("24135"), strict=False):
            yield key, f" {left} to go" if left else "Continue →"
        yield "\r", then

    yield from ((" ", "Step 1 "), ("y", "Step 2 "), ("\r", "Step 3 "), ("3", " 2 of 2 "))
    yield "\r", "Step 4 "
    yield from questionnaire(5, "Step 5 ")
    yield "\r", "Round 1 "
    yield from list(walk_up(number))[1:-2]
    yield from (("f", "Step 7 "), ("\r", "Step 8 "))
    yield from questionnaire(10, "Step 9 ")
    yield from questionnaire(5, "Step 10 ")
    yield from questionnaire(6, "All done")
    yield "\r", "I have a code"


def usage(pid: int) -> tuple[float, float]:
    """Processor milliseconds and resident megabytes. Linux only."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    resident = re.search(r"VmRSS:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    assert resident
    return 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(resident[1]) * 1024 / 1e6


def receive(folder: Path, visitors: int, study: bool) -> Iterator[Cost]:
    database = folder / "kiosk.db"
    set_pin(operator_file(database, "pin"), "benchmark")
    command = [sys.executable, "-m", "tui", "kiosk", "--db", str(database)]
    if study:
        write_template(folder / "study.toml", "whisky")
        command.append(str(folder / "study.toml"))
    with Terminal(command) as terminal:
        terminal.wait_for("Begin")
        for number in range(visitors):
            if not study and number % _DEMO_EVERY == 0:
                terminal.wait_for("Our guest")
            before, waits = usage(terminal.child.pid)[0], []
            for key, words in (participant if study else walk_up)(number):
                sent = terminal.send(key)
                waits.append(1000 * (terminal.wait_for(words) - sent))
            after, megabytes = usage(terminal.child.pid)
            yield Cost(waits, after - before, megabytes)
    with Workspace(database) as workspace:
        assert workspace.database.value("SELECT count(*) FROM sessions") == visitors
    assert not operator_file(database, "log").exists(), "the kiosk started afresh on the way"


def figures(costs: Sequence[Cost]) -> dict[str, float]:
    waits = [wait for cost in costs for wait in cost.waits[1:]]
    return {
        "Memory at their end, MB": costs[-1].megabytes,
        "Processor time a visitor, ms": float(np.mean([cost.processor for cost in costs])),
        "First key to its screen, median ms": float(np.median([cost.waits[0] for cost in costs])),
        "Any later key, median ms": float(np.median(waits)),
        "Any later key, p95 ms": float(np.percentile(waits, 95)),
    }


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=1000)
    parser.add_argument("--study", action="store_true", help="the whisky template's participants")
    given = parser.parse_args(arguments)
    size = min(100, given.visitors // 2)
    with tempfile.TemporaryDirectory() as folder:
        worn = receive(Path(folder, "worn"), given.visitors, given.study)
        costs = list(islice(worn, given.visitors - size))
        fresh = receive(Path(folder, "fresh"), size, given.study)
        earliest, latest = zip(*zip(fresh, worn, strict=True), strict=True)
    costs += latest
    first, last = figures(earliest), figures(latest)
    ratios = {name: last[name] / first[name] for name in first}
    print_markdown(
        [f"{given.visitors:,} visitors", f"First {size}", f"Last {size}", "Ratio"],
        [
            [name, f"{first[name]:.0f}", f"{last[name]:.0f}", f"{ratio:.2f}"]
            for name, ratio in ratios.items()
        ],
    )
    memory = (f"{cost.megabytes:.0f}" for cost in costs[size - 1 :: size])
    print(f"Memory after every {size} visitors, MB: {', '.join(memory)}")


if __name__ == "__main__":
    main()
