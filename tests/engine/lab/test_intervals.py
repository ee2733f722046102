import math

import numpy as np
import pytest
from scipy import stats

from engine.lab.intervals import (
    Estimate,
    mean_interval,
    ratio_interval,
    share_interval,
)


def test_mean_of_three_values():
    # The standard error is 2/√3, and t for two degrees of freedom is 4.303.
    assert mean_interval([8, 10, 12]).text(".2f") == "10.00 (5.03–14.97)"


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_a_share_has_wilsons_interval(hits):
    found, wanted = share_interval(hits / 20, 20), stats.binomtest(hits, 20)
    assert (found.low, found.high) == pytest.approx(wanted.proportion_ci(method="wilson"), abs=1e-6)


def test_a_paired_ratios_interval_covers_the_truth_19_times_in_20():
    rng = np.random.default_rng(0)
    below = rng.exponential(10, (1000, 200))
    above = below * rng.uniform(0, 1, below.shape)
    covered = [e.low <= 0.5 <= e.high for e in map(ratio_interval, above, below)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_too_few_values_claim_no_interval():
    assert mean_interval([4]).text() == "4.0"
    assert math.isnan(mean_interval([]).mean)
    assert share_interval(math.nan, 0).text() == ""


def test_a_negative_bound_stays_readable():
    assert Estimate(-0.1, -0.3, -0.02).text(".0%") == "-10% (-30% to -2%)"
