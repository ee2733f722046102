"""Tests, effect sizes and 95% intervals. What the data can't tell is None with a note, not NaN."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from scipy import stats

from engine.lab.evaluation.intervals import mean_interval

FEWEST = 3
_Z = float(stats.norm.ppf(0.975))
_TOO_FEW = "too few participants"
_NO_SPREAD = "no variation"
_DIGITS = 9  # scores that differ only by rounding error must tie

Sample = Sequence[float]


class Interval(Struct):
    value: float
    low: float | None = None
    high: float | None = None


class Summary(Struct):
    n: int
    mean: float | None = None
    low: float | None = None
    high: float | None = None
    sd: float | None = None
    median: float | None = None


class Test(Struct):
    """Always two-sided."""

    method: str
    statistic: float | None = None
    p: float | None = None
    p_holm: float | None = None
    difference: Interval | None = None  # of means
    effect: Interval | None = None
    note: str = ""


def summary(sample: Sample) -> Summary:
    if len(sample) < 2:
        return Summary(1, sample[0], median=sample[0]) if sample else Summary(0)
    mean = mean_interval(sample)
    spread, median = float(np.std(sample, ddof=1)), float(np.median(sample))
    return Summary(len(sample), mean.mean, mean.low, mean.high, spread, median)


def mann_whitney(sample: Sample, baseline: Sample) -> Test:
    """The effect is Cliff's delta, and the difference has Welch's interval."""
    test = Test("Mann-Whitney U")
    ours, theirs = np.round(sample, _DIGITS), np.round(baseline, _DIGITS)
    if min(len(ours), len(theirs)) < FEWEST:
        return Test(test.method, note=_TOO_FEW)
    if not np.ptp(np.concatenate([ours, theirs])):
        return Test(test.method, note=_NO_SPREAD)
    result = stats.mannwhitneyu(ours, theirs)
    test.statistic, test.p = float(result.statistic), float(result.pvalue)
    test.difference = _welch(ours, theirs)
    wins, losses = _dominance(ours, theirs), _dominance(theirs, ours)
    delta = float(wins.mean())
    error = math.sqrt(wins.var(ddof=1) / len(wins) + losses.var(ddof=1) / len(losses))  # DeLong
    test.effect = _bounded(delta, error / (1 - delta**2)) if error else Interval(delta)
    return test


def t_test(differences: Sample, method: str) -> Test:
    """Whether paired differences, or distances from a benchmark, average 0. The effect is d."""
    values = np.round(differences, _DIGITS)
    if len(values) < FEWEST or not np.ptp(values):
        return Test(method, note=_TOO_FEW if len(values) < FEWEST else _NO_SPREAD)
    result, mean = stats.ttest_1samp(values, 0), mean_interval(values)
    d = mean.mean / float(values.std(ddof=1))
    margin = _Z * math.sqrt((1 + d**2 / 2) / len(values))
    return Test(
        method,
        float(result.statistic),
        float(result.pvalue),
        difference=Interval(mean.mean, mean.low, mean.high),
        effect=Interval(d, d - margin, d + margin),
    )


def wilcoxon(differences: Sample) -> Test:
    method, values = "Wilcoxon signed-rank", np.round(differences, _DIGITS)
    if len(values) < FEWEST or not values.any():
        return Test(method, note=_TOO_FEW if len(values) < FEWEST else _NO_SPREAD)
    result = stats.wilcoxon(values)
    return Test(method, float(result.statistic), float(result.pvalue))


def spearman(xs: Sample, ys: Sample) -> Test:
    """The effect is rho, with Fieller's interval."""
    method = "Spearman"
    if len(xs) <= FEWEST:
        return Test(method, note=_TOO_FEW)
    if not (np.ptp(xs) and np.ptp(ys)):
        return Test(method, note=_NO_SPREAD)
    result = stats.spearmanr(xs, ys)
    rho = round(float(result.statistic), 12)
    if abs(rho) == 1:  # SciPy's approximation gives 0; two of the n! orders agree this well
        return Test(method, rho, 2 / math.factorial(min(len(xs), 100)), effect=Interval(rho))
    effect = _bounded(rho, math.sqrt(1.06 / (len(xs) - 3)))
    return Test(method, rho, float(result.pvalue), effect=effect)


def fisher(table: Sequence[Sequence[int]]) -> Test:
    method = "Fisher's exact"
    if min(map(sum, table)) < FEWEST:
        return Test(method, note=_TOO_FEW)
    return Test(method, p=float(stats.fisher_exact(np.array(table)).pvalue))


def correct(family: Iterable[Test]) -> None:
    """Fill in `p_holm`, by Holm's step-down rule over the tests that could be run."""
    ran = sorted(((test.p, test) for test in family if test.p is not None), key=lambda t: t[0])
    floor = 0.0
    for rank, (p, test) in enumerate(ran):
        test.p_holm = floor = min(max(floor, p * (len(ran) - rank)), 1.0)


def _welch(ours: np.ndarray, theirs: np.ndarray) -> Interval:
    gap = float(ours.mean() - theirs.mean())
    parts = [(group.var(ddof=1) / len(group), len(group) - 1) for group in (ours, theirs)]
    if not (variance := sum(part for part, _ in parts)):
        return Interval(gap)
    freedom = variance**2 / sum(part**2 / own for part, own in parts)
    margin = float(stats.t.ppf(0.975, freedom)) * math.sqrt(variance)
    return Interval(gap, gap - margin, gap + margin)


def _dominance(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """For each of ours, the share of theirs below it less the share above it."""
    ordered = np.sort(theirs)
    below, up_to = np.searchsorted(ordered, ours), np.searchsorted(ordered, ours, "right")
    return np.asarray((below + up_to) / len(ordered) - 1)


def _bounded(value: float, error: float) -> Interval:
    """An interval within -1 and 1, from a standard error on Fisher's z scale."""
    z = math.atanh(value)
    return Interval(value, math.tanh(z - _Z * error), math.tanh(z + _Z * error))
