import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import engine
from engine.lab.evaluation.parallel import parallel_map


@pytest.mark.parametrize("workers", [1, 2])
def test_results_keep_their_order_and_progress_reaches_the_end(workers):
    reports = []
    powers = parallel_map(partial(pow, 2), range(40), lambda *r: reports.append(r), workers)
    assert powers == [2**n for n in range(40)]
    assert reports == [(done, 40) for done in range(1, 41)]


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ValueError, match="seven"):
        parallel_map(int, ["1", "seven"], workers=2)


WAITING = """
import os, signal, time
from engine.lab.evaluation.parallel import parallel_map

def wait(_):
    print(os.getpid(), flush=True)
    time.sleep(600)

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    parallel_map(wait, [1, 2], workers=2)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(tmp_path, ending):
    (script := tmp_path / "waiting.py").write_text(WAITING)
    environment = os.environ | {"PYTHONPATH": str(Path(engine.__file__).parents[1])}
    parent = subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=environment)
    assert len({int(parent.stdout.readline()) for _ in range(2)}) == 2
    parent.send_signal(ending)
    # The pipe closes only when the last process that holds it has ended.
    assert parent.communicate(timeout=60)[0] == b""
