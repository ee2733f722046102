"""What a big crowd costs: 10,000 items with a million ratings, and a log of 10,000 sessions.

Each figure comes from a real `pickwise drive` process, beside the same work with no crowd or a
small one. The ratings are random numbers with some structure, made for timing only.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from msgspec.structs import replace

from benchmarks.answers import peak_megabytes
from benchmarks.generated import generated_catalog
from benchmarks.markdown import print_markdown
from catalog.bundled import load_bundled
from engine.sessions.log import Options, now
from engine.sessions.session import Session
from engine.workspace.workspace import Workspace

PICKWISE = (sys.executable, "-m", "tui")
_QUESTIONS = 30
_REPEATS = 7


class Drive:
    """Times are the process's CPU time (Linux only), so that a busy machine matters little."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._spent = 0
        self.process = process
        self.shown: list[str] = []

    def send(self, **request: object) -> float:
        """The milliseconds since the last reply, or since the launch."""
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise SystemExit(reply["error"])
        self.shown = reply.get("shown", self.shown)
        before = self._spent
        self._spent = int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0])
        return (self._spent - before) / 1e6

    def answer(self) -> float:
        item = min(self.shown)
        if len(self.shown) == 1:
            return self.send(do="rate", item=item, stars=1 + sum(item.encode()) % 5)
        return self.send(do="pick", item=item)


@contextmanager
def driving(database: Path) -> Iterator[Drive]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PICKWISE, "drive", "--db", database], **pipes) as process:
        yield Drive(process)


def write_ratings(path: Path, items: int, ratings: int) -> None:
    """A hundred ratings a person. The best-known item is rated 200 times as often as the least."""
    rng = np.random.default_rng(0)
    traits, quality = rng.normal(size=(items, 6)), rng.normal(size=items)
    fame = 1 / (np.arange(items) + items / 200)
    with path.open("w") as file:
        print("user,item,rating", file=file)
        for person in range(ratings // 100):
            rated = rng.choice(items, 100, replace=False, p=fame / fame.sum())
            liking = quality[rated] + traits[rated] @ rng.normal(0, 0.3, 6) + rng.normal(size=100)
            stars = np.clip(np.rint(3.3 + 0.7 * liking), 1, 5).astype(int)
            file.writelines(f"u{person},i{i},{s}\n" for i, s in zip(rated, stars, strict=True))


def million_ratings(folder: Path, items: int, ratings: int) -> None:
    catalog, database, file = generated_catalog(items), folder / "ratings.db", folder / "big.csv"
    write_ratings(file, items, ratings)
    with Workspace(database) as workspace:
        workspace.catalogs.add(catalog)
    command = [*PICKWISE, "ratings", "add", file, "--catalog", catalog.name, "--db", database]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{items:,} items, {ratings:,} ratings. `ratings add`, with training:"
        f" {used.ru_utime + used.ru_stime:.0f} s of CPU, {used.ru_maxrss / 1024:.0f} MB.\n"
    )
    cases = (("belief", "find"), ("belief", "compare"), ("camf", "compare"), ("gamma", "compare"))
    rows = (
        timed_dialog(database, catalog.name, strategy=strategy, mode=mode, crowd=crowd)
        for strategy, mode in cases
        for crowd in ("none", "all")
    )
    times = ("Launch and start", "Median answer", "Slowest answer", "Slowest ranking")
    print_markdown(["Strategy, mode, crowd", *(f"{t}, ms" for t in times), "Peak MB"], rows)


def timed_dialog(database: Path, catalog: str, **options: str) -> list[str]:
    with driving(database) as drive:
        start = drive.send(do="start", catalog=catalog, seed=0, **options)
        turns = [(drive.answer(), drive.send(do="ranking", top=10)) for _ in range(_QUESTIONS)]
        answers, rankings = zip(*turns, strict=True)
        peak = peak_megabytes(drive.process.pid)
    figures = (start, median(answers), max(answers), max(rankings), peak)
    return [", ".join(options.values()), *(f"{figure:.0f}" for figure in figures)]


def store_sessions(database: Path, count: int) -> None:
    """Five picks each, played by a quick strategy and written straight into the log."""
    catalog = load_bundled("whisky")
    played = [Session.unsaved(catalog, Options(strategy="adaptive", seed=n)) for n in range(200)]
    for session in played:
        for _ in range(5):
            session.pick(min(session.display.shown))
    with Workspace(database) as workspace:
        with workspace.database.writing():
            workspace.catalogs.keep(catalog)
            for number in range(count):
                session = played[number % len(played)]
                header = replace(session.header, id=f"{number:012x}", started=now())
                workspace.sessions.begin(header)
                for step in session.steps:
                    workspace.sessions.append(header, replace(step, at=now()))
        workspace.crowds.train(catalog)


def long_log(folder: Path, sessions: int) -> None:
    times: dict[int, list[float]] = {10: [], 100: [], sessions: []}
    for count in times:
        store_sessions(folder / f"{count}.db", count)
    for _ in range(_REPEATS):
        for count, taken in times.items():
            with driving(folder / f"{count}.db") as drive:
                taken.append(drive.send(do="start", catalog="whisky") + drive.answer())
    rows = (
        (f"{count:,}", f"{median(taken):.0f}", f"{median(taken) / median(times[10]):.2f}×")
        for count, taken in times.items()
    )
    print_markdown(["Sessions stored", "Launch, start and first answer, ms", "Against 10"], rows)


def one_process(folder: Path, sessions: int) -> None:
    rows = []
    with driving(folder / "served.db") as drive:
        for tenth in range(1, 11):
            taken = [
                drive.send(do="start", catalog="whisky") + sum(drive.answer() for _ in range(5))
                for _ in range(sessions // 10)
            ]
            peak = peak_megabytes(drive.process.pid)
            rows.append((f"{tenth * len(taken):,}", f"{median(taken):.0f}", f"{peak:.0f}"))
    headers = ["Sessions served", "A start and five answers, ms", "Peak MB"]
    print_markdown(headers, [rows[at] for at in (0, 1, 4, 9)])


def main(arguments: Sequence[str] | None = None) -> None:
    parts = {
        "ratings": lambda folder: million_ratings(folder, 10_000, 1_000_000),
        "log": lambda folder: long_log(folder, 10_000),
        "serving": lambda folder: one_process(folder, 1_000),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for part in parser.parse_args(arguments).only:
            parts[part](Path(folder))


if __name__ == "__main__":
    main()
