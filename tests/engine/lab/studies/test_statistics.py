import math
import random
from itertools import combinations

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


def test_small_and_tied_samples_get_exact_p_values():
    flat = statistics.mann_whitney([5, 5, 5], [4, 4, 4])
    assert (flat.p, flat.basis) == (approx(2 / 20), "exact")
    assert statistics.spearman([1, 2, 3, 4, 5], [1, 2, 3, 5, 4]).p == approx(10 / 120)
    assert statistics.wilcoxon([1, 1, 1, 1, 0, 0]).p == approx(2 / 16)
    assert statistics.wilcoxon([0, 0, 3]).p == 1


def test_a_rare_answer_in_large_groups_is_not_taken_for_normal():
    # The normal curve gives 0.044. The four fall in one group once in eight times.
    test = statistics.mann_whitney([2] * 4 + [1] * 116, [1] * 120)
    assert (test.p, test.basis) == (approx(0.122, abs=0.015), "permutation")


def test_a_seeded_p_does_not_depend_on_who_came_first():
    chance = random.Random(0)
    xs, ys = ([chance.randint(1, 5) for _ in range(20)] for _ in range(2))
    for run in (statistics.mann_whitney, statistics.spearman):
        assert run(xs, ys).p == run(xs[::-1], ys[::-1]).p


def test_large_samples_use_the_normal_curve():
    xs, ys = [1, 2, 3, 4, 5] * 30, [1, 2, 3, 5, 5] * 30
    test = statistics.mann_whitney(xs, ys)
    assert (test.p, test.basis) == (approx(stats.mannwhitneyu(xs, ys).pvalue), "normal")


def test_yes_and_no_worked_by_hand():
    share = statistics.share([1, 1, 1, 0])
    assert (share.low, share.high) == approx((0.3006, 0.9544), abs=1e-4)
    assert statistics.fisher([1] * 4, [0] * 4).p == approx(2 / 70)
    # Newcombe's own example: 56 of 70 against 48 of 80.
    gap = statistics.fisher([1] * 56 + [0] * 14, [1] * 48 + [0] * 32).difference
    assert msgspec.structs.astuple(gap) == approx((0.2, 0.0524, 0.3339), abs=1e-4)
    paired = statistics.mcnemar([1] * 6 + [0] * 2)
    assert (paired.p, paired.difference.value, paired.difference.high) == approx((2 / 64, 0.75, 1))


def test_an_interval_stays_on_its_scale():
    found = statistics.summary([1, 1, 0.5], (0, 1))
    assert found.high == 1 and 0 < found.low < found.mean


def test_anova_and_alpha_worked_by_hand():
    test = statistics.anova([[1, 2, 3], [3, 4, 5]])  # sums of squares: 6 between, 4 within
    assert (test.statistic, test.effect.value, *test.df) == approx((6, 0.6, 1, 4))
    # Each statement has a variance of 1, and the totals 2, 5, 5 have 3.
    assert statistics.cronbach([[1, 1], [2, 3], [3, 2]]).value == approx(2 * (1 - 2 / 3))
    assert statistics.cronbach([[1, 3], [2, 2], [3, 1]]) is None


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
            statistics.anova([xs, ys]),
            statistics.fisher([x > 0 for x in xs], [y > 0 for y in ys]),
            statistics.mcnemar([(x > y) - (x < y) for x, y in zip(xs, ys, strict=True)]),
        ):
            assert bool(test.note) == (test.p is None)
            assert not {"nan", "inf"} & set(repr(test).replace("=", " ").replace(",", " ").split())


def test_small_tied_samples_are_significant_by_chance_at_most_one_time_in_twenty():
    # Every way to deal these answers to two groups of four is as likely as another.
    answers = [1, 1, 1, 1, 2, 2, 2, 3]
    found = [
        statistics.mann_whitney(
            [answers[at] for at in ours], [answers[at] for at in range(8) if at not in ours]
        ).p
        for ours in combinations(range(8), 4)
    ]
    for level in (0.02, 0.05, 0.1, 0.25):
        assert sum(p <= level for p in found) / len(found) <= level
