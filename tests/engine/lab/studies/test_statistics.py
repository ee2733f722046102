import math
import random

import msgspec
import pytest
from pytest import approx
from scipy import stats

from engine.lab.studies.report import statistics


def test_mann_whitney_worked_by_hand():
    test = statistics.mann_whitney([3, 5, 6], [1, 2, 4])
    # 8 of the 9 pairs are won, and 4 of the 20 ways to split six ranks are as uneven.
    assert (test.statistic, test.p, test.effect.value) == approx((8, 0.2, 7 / 9))
    welch = stats.ttest_ind([3, 5, 6], [1, 2, 4], equal_var=False).confidence_interval()
    assert msgspec.structs.astuple(test.difference) == approx((7 / 3, *welch))


def test_paired_tests_worked_by_hand():
    test = statistics.t_test([1, 2, 3], "paired t")  # mean 2, standard deviation 1
    assert (test.statistic, test.effect.value) == approx((2 * math.sqrt(3), 2))
    assert test.p == approx(1 - math.sqrt(12 / 14))
    assert statistics.wilcoxon([1, 2, 3, 4, 5]).p == approx(2 / 32)


def test_spearman_worked_by_hand():
    assert statistics.spearman([1, 2, 3, 4, 5], [2, 1, 4, 3, 5]).effect.value == approx(0.8)
    assert statistics.spearman([1, 2, 3, 4], [2, 4, 6, 9]).p == approx(2 / 24)


def test_holm_steps_down_and_ignores_tests_that_did_not_run():
    family = [statistics.Test("any", p=p) for p in (0.04, None, 0.01, 0.03)]
    statistics.correct(family)
    assert [test.p_holm for test in family] == approx([0.06, None, 0.03, 0.06])


def test_the_interval_of_cliffs_delta_covers_the_truth():
    chance, truth, covered = random.Random(0), 2 * stats.norm.cdf(0.5 / math.sqrt(2)) - 1, 0
    for _ in range(400):
        groups = ([chance.gauss(mean, 1) for _ in range(29)] for mean in (0.5, 0))
        effect = statistics.mann_whitney(*groups).effect
        covered += effect.low < truth < effect.high
    assert 0.92 < covered / 400 < 0.98


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_small_and_flat_samples_give_a_note_and_never_nan():
    chance = random.Random(0)
    for _ in range(150):
        size = chance.randrange(6)
        xs, ys = (chance.choices(chance.sample([0, 0.1, 1, 7], 2), k=size) for _ in range(2))
        for test in (
            statistics.mann_whitney(xs, ys),
            statistics.t_test(xs, "t"),
            statistics.wilcoxon(xs),
            statistics.spearman(xs, ys),
        ):
            assert bool(test.note) == (test.p is None)
            assert not {"nan", "inf"} & set(repr(test).replace("=", " ").replace(",", " ").split())
