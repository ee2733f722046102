"""How long one saved answer takes through a real `pickwise drive` process, as Markdown."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.generated import generated_catalog
from benchmarks.markdown import print_markdown
from catalog.model import Catalog
from engine.lab.evaluation.dialogs.play import Trial, cast_person
from engine.lab.evaluation.dialogs.queries import draw_queries
from engine.lab.evaluation.settings import DialogSettings
from engine.sessions.log import Display
from engine.workspace.workspace import Workspace

STRATEGIES = ("belief", "adaptive")
PICKS = 102
EARLY, LATE = slice(2, 7), slice(97, 102)  # the five answers around cycles 5 and 100


@dataclass(frozen=True)
class Timing:
    start_ms: float  # from launch to the first display, with loading the catalog
    answers_ms: np.ndarray  # dialogs × picks
    peak_mb: float

    def percentile(self, rank: int, picks: slice = slice(None)) -> float:
        return float(np.percentile(self.answers_ms[:, picks], rank))


def time_answers(catalog: Catalog, database: Path, strategy: str, dialogs: int) -> Timing:
    """A noisy person who never accepts. The clock runs from writing a line to reading the reply."""
    queries = draw_queries(catalog, DialogSettings(queries=dialogs))
    command = [sys.executable, "-m", "tui", "drive", "--db", str(database)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def send(**request: object) -> tuple[Display, float]:
            assert process.stdin and process.stdout
            began = time.perf_counter()
            process.stdin.write(msgspec.json.encode(request) + b"\n")
            process.stdin.flush()
            reply = process.stdout.readline()
            elapsed = 1000 * (time.perf_counter() - began)
            if not reply or reply.startswith(b'{"error"'):
                raise RuntimeError(f"drive answered {reply!r} to {request}")
            return msgspec.json.decode(reply, type=Display), elapsed

        starts, answers = [], np.zeros((dialogs, PICKS))
        for query, times in zip(queries, answers, strict=True):
            options = {"strategy": strategy, "seed": query.session_seed, "query": query.hint}
            display, elapsed = send(do="start", catalog=catalog.name, **options)
            starts.append(elapsed)
            person = cast_person(catalog, Trial(strategy, "noisy"), query)
            for at in range(PICKS):
                item = catalog.ids[person.choose(person.look_at(display))]
                display, times[at] = send(do="pick", item=item)
        return Timing(starts[0], answers, peak_megabytes(process.pid))


def peak_megabytes(pid: int) -> float:
    """Linux only. `getrusage` won't do: a child inherits its parent's peak."""
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    assert peak
    return int(peak[1]) * 1024 / 1e6


def timing_row(size: int, strategy: str, timing: Timing) -> list[str]:
    spans = ((50, slice(None)), (95, slice(None)), (95, slice(10)), (50, EARLY), (50, LATE))
    times = [f"{timing.percentile(*span):.1f}" for span in spans]
    return [f"{size:,}", f"`{strategy}`", *times, f"{timing.start_ms:.0f}", f"{timing.peak_mb:.0f}"]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=(1500, 10_000, 100_000))
    parser.add_argument("--dialogs", type=int, default=8)
    chosen = parser.parse_args(arguments)
    timings: dict[tuple[int, str], Timing] = {}
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "answers.db"
        for size in chosen.sizes:
            catalog = generated_catalog(size)
            with Workspace(database) as workspace:
                workspace.catalogs.add(catalog)
            for strategy in STRATEGIES:
                timings[size, strategy] = time_answers(catalog, database, strategy, chosen.dialogs)
    print(f"Milliseconds for one saved answer, over {chosen.dialogs} dialogs of {PICKS} picks.\n")
    headers = ["Items", "Strategy", "p50", "p95", "p95, cycles 1-10", "Cycle 5", "Cycle 100"]
    rows = (timing_row(*key, timing) for key, timing in timings.items())
    print_markdown([*headers, "Launch", "Peak MB"], rows)


if __name__ == "__main__":
    main()
