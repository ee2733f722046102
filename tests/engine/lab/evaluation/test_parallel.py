from functools import partial

import pytest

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
