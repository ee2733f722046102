import numpy as np
import pytest
from scipy import stats

from engine.lab.studies.report.power import detectable_effect, participants_needed


@pytest.mark.parametrize("within", [False, True])
def test_the_rank_test_finds_the_effect_four_times_in_five(within):
    total, rng = participants_needed(0.6, within=within), np.random.default_rng(0)
    if within:
        found = stats.wilcoxon(rng.normal(0.6, 1, (3000, total)), axis=1, method="asymptotic")
    else:
        groups = (rng.normal(mean, 1, (3000, total // 2)) for mean in (0.6, 0))
        found = stats.mannwhitneyu(*groups, axis=1)
    assert np.mean(found.pvalue < 0.05) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(("arms", "within"), [(2, False), (3, False), (2, True), (4, True)])
def test_the_two_sums_undo_each_other(arms, within):
    needed = participants_needed(0.4, arms, within)
    assert detectable_effect(needed, arms, within) <= 0.4
    assert detectable_effect(needed - 1, arms, within) > 0.4


def test_too_few_for_any_significant_result_detect_nothing():
    assert detectable_effect(7) is None and detectable_effect(5, within=True) is None
    assert participants_needed(100) == 8
