"""Every quick command and each way into a screen, on a small input and on a far larger one.

Times are wall-clock medians of real processes, launch included.
"""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks.crowd import PICKWISE, store_sessions, write_ratings
from benchmarks.generated import write_generated
from benchmarks.markdown import print_markdown
from benchmarks.terminal import Terminal

_RUNS = 5
Work = Callable[[Path], float]  # seconds, given the folder of one size


def command(*arguments: str, on_copy: bool = False) -> Work:
    def run(folder: Path) -> float:
        database = shutil.copy(folder / "a.db", folder / "copy.db") if on_copy else "a.db"
        began = time.perf_counter()
        line = [*PICKWISE, "--db", database, *arguments]
        subprocess.run(line, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    return run


def screen(arguments: Sequence[str], ready: str, key: str = "", then: str = "") -> Work:
    """From launch until `ready` is painted, and on through a key press if there is one."""

    def run(folder: Path) -> float:
        line = [*PICKWISE, "--db", str(folder / "a.db"), *arguments]
        with Terminal(line) as terminal:
            painted = terminal.wait_for(ready)
            if key:
                terminal.send(key)
                painted = terminal.wait_for(then)
            return painted - terminal.started

    return run


def compare(unit: str, folders: dict[int, Path], cases: dict[str, Work]) -> None:
    rows = []
    for name, work in cases.items():
        turns = [[work(folder) for folder in folders.values()] for _ in range(_RUNS)]
        small, large = map(median, zip(*turns, strict=True))
        rows.append((name, f"{1000 * small:,.0f}", f"{1000 * large:,.0f}", f"{large / small:.2f}"))
    print_markdown(["", *(f"{size:,} {unit}, ms" for size in folders), "Ratio"], rows)


def by_sessions(folders: dict[int, Path]) -> None:
    for count, folder in folders.items():
        store_sessions(folder / "a.db", count)
    cases = {
        "Home": screen([], "Similar to"),
        "Home, then history": screen([], "Similar to", "h", "narrow the list"),
        "`resume`": screen(["resume"], "Round 6"),
        "`history`": command("history"),
        "`bookmarks`": command("bookmarks"),
        "`profile`": command("profile"),
        "`results`": command("results"),
        "`find` and a first answer": screen(["find"], "q quit", "1", "Round 2"),
        "`export`": command("export", "tidy"),
    }
    compare("sessions", folders, cases)


def by_items(folders: dict[int, Path]) -> None:
    for size, folder in folders.items():
        write_generated(folder / "stock.csv", size, seed=1)
        write_ratings(folder / "ratings.csv", size, size)
        command("catalog", "add", "stock.csv")(folder)
    cases = {
        "`catalog add`": command("catalog", "add", "stock.csv", "--name", "more", on_copy=True),
        "`catalog list`": command("catalog", "list"),
        "`catalog show`": command("catalog", "show", "stock"),
        "`catalog export`": command("catalog", "export", "stock"),
        "`catalog remove`": command("catalog", "remove", "stock", on_copy=True),
        "`ratings add`, one rating an item": command(
            "ratings", "add", "ratings.csv", "--catalog", "stock", on_copy=True
        ),
        "Home": screen([], "Similar to"),
        "`find`": screen(["find", "stock"], "Round 1"),
        "`find --like`": screen(["find", "stock", "--like", "item 77"], "Round 1"),
        "`compare`": screen(["compare", "stock"], "Round 1"),
    }
    compare("items", folders, cases)


def main() -> None:
    for measure, sizes in ((by_sessions, (10, 10_000)), (by_items, (1000, 100_000))):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as top:
            folders = {size: Path(tempfile.mkdtemp(dir=top)) for size in sizes}
            measure(folders)


if __name__ == "__main__":
    main()
