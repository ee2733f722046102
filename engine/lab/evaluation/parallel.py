"""Running independent jobs on every core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

Job = TypeVar("Job")
Result = TypeVar("Result")
OnProgress = Callable[[int, int], None]  # jobs done, jobs in all

_LARGEST_BATCH = 16  # small enough that the progress bar moves
_work: Callable[[Any], Any]


def parallel_map(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    report: OnProgress | None = None,
    workers: int | None = None,
) -> list[Result]:
    """`work(job)` for each job, in order. With one worker, it all runs in this process.

    `work` is pickled once for each worker, so bind large shared data to it with `partial`.
    """
    workers = min(workers or cores(), len(jobs))
    if workers <= 1:
        return _collect(map(work, jobs), len(jobs), report)
    batch = min(max(len(jobs) // (8 * workers), 1), _LARGEST_BATCH)
    # Forking is unsafe beside the progress bar's thread.
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with ours, ProcessPoolExecutor(workers, context, _prepare, (work, theirs)) as pool:
        try:
            return _collect(pool.map(_run, jobs, chunksize=batch), len(jobs), report)
        except BaseException:
            ours.close()  # ends the workers in mid-job, as this process's death would
            raise


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _collect(results: Iterable[Result], total: int, report: OnProgress | None) -> list[Result]:
    collected = []
    for result in results:
        collected.append(result)
        if report:
            report(len(collected), total)
    return collected


def _prepare(work: Callable[[Any], Any], lifeline: Connection) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    threadpool_limits(1)
    threading.Thread(target=_end_when_closed, args=(lifeline,), daemon=True).start()


def _end_when_closed(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(1)


def _run(job: Any) -> Any:
    return _work(job)
