"""Tests, effect sizes and 95% intervals. What the data can't tell is None with a note, not NaN."""

import math
import warnings
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct
from scipy import stats

from catalog.arrays import Floats
from engine.lab.intervals import mean_interval, share_interval

FEWEST = 3
RESAMPLES = 9_999  # SciPy's default
LARGE = 100  # with this many in each group, and off the commonest value, ranks are nearly normal
_Z = float(stats.norm.ppf(0.975))
_TOO_FEW = "too few participants"
_NO_SPREAD = "no variation"
_DIGITS = 9  # scores that differ only by rounding error must tie
_CELLS_AT_ONCE = 2_000_000

Sample = Sequence[float]
Span = tuple[float | None, float | None]  # the ends of a scale, where it has any
Basis = Literal["", "exact", "permutation", "normal"]
_Shuffle = Literal["independent", "samples", "pairings"]  # of groups, of signs, of partners


class Interval(Struct):
    value: float
    low: float | None = None
    high: float | None = None


class Descriptives(Struct):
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
    n: int = 0  # how many people it is about
    basis: Basis = ""  # how a test of ranks or counts got its p
    df: tuple[int, ...] = ()


def summary(sample: Sample, span: Span = (None, None)) -> Descriptives:
    """Student's interval, cut off at the ends of the scale. Equal values give none."""
    if len(sample) < 2:
        return Descriptives(1, sample[0], median=sample[0]) if sample else Descriptives(0)
    mean = mean_interval(sample)
    spread, median = float(np.std(sample, ddof=1)), float(np.median(sample))
    found = Descriptives(len(sample), mean.mean, sd=spread, median=median)
    if round(spread, _DIGITS):
        found.low, found.high = map(float, np.clip([mean.low, mean.high], *span))
    return found


def share(sample: Sample) -> Descriptives:
    """Of 0 for no and 1 for yes, with Wilson's interval."""
    found = summary(sample)
    if found.mean is not None:
        wilson = share_interval(found.mean, found.n)
        found.low, found.high = wilson.low, wilson.high
    return found


def mann_whitney(sample: Sample, baseline: Sample) -> Test:
    """The effect is Cliff's delta, and the difference has Welch's interval."""
    ours, theirs = _tidy(sample), _tidy(baseline)
    pooled, smaller = np.concatenate([ours, theirs]), min(len(ours), len(theirs))
    test = Test("Mann-Whitney U", note=_obstacle(smaller, pooled), n=len(pooled))
    if test.note:
        return test
    test.basis = _basis(smaller, pooled)
    is_exact = test.basis == "exact"
    result = stats.mannwhitneyu(ours, theirs, method="exact" if is_exact else "asymptotic")
    test.statistic, test.p = float(result.statistic), float(result.pvalue)
    if test.basis == "permutation":
        is_ours = np.repeat([1.0, 0.0], [len(ours), len(theirs)])
        _permute(test, stats.rankdata(pooled), is_ours, "independent")
    test.difference = _welch(ours, theirs)
    wins, losses = _dominance(ours, theirs), _dominance(theirs, ours)
    delta = float(wins.mean())
    error = math.sqrt(wins.var(ddof=1) / len(wins) + losses.var(ddof=1) / len(losses))  # DeLong
    test.effect = _bounded(delta, error / (1 - delta**2)) if error else Interval(delta)
    return test


def t_test(differences: Sample, method: str = "paired t") -> Test:
    """Whether paired differences, or distances from a benchmark, average 0. The effect is d."""
    values = _tidy(differences)
    test = Test(method, note=_obstacle(len(values), values), n=len(values))
    if test.note:
        return test
    result = stats.ttest_1samp(values, 0)
    test.statistic, test.p, test.df = float(result.statistic), float(result.pvalue), (test.n - 1,)
    test.difference = Interval(float(values.mean()), *map(float, result.confidence_interval()))
    d = test.statistic / math.sqrt(test.n)
    margin = _Z * math.sqrt((1 + d**2 / 2) / test.n)
    test.effect = Interval(d, d - margin, d + margin)
    return test


def wilcoxon(differences: Sample) -> Test:
    """Differences of 0 are not ranked. The difference and the effect are the t-test's."""
    values, parametric = _tidy(differences), t_test(differences)
    test = Test("Wilcoxon signed-rank", note=_obstacle(len(values), np.append(values, 0)))
    test.n = len(values)
    if test.note:
        return test
    changed = values[values != 0]
    test.basis = _basis(len(changed), abs(changed))
    result = stats.wilcoxon(changed, method="exact" if test.basis == "exact" else "approx")
    test.statistic, test.p = float(result.statistic), float(result.pvalue)
    if test.basis == "permutation":
        signed = np.sign(changed) * stats.rankdata(abs(changed))
        _permute(test, signed, np.ones(len(signed)), "samples")
    test.difference = parametric.difference or Interval(float(values[0]))
    test.effect = parametric.effect
    return test


def spearman(xs: Sample, ys: Sample) -> Test:
    """The effect is rho, with Fieller's interval."""
    test = Test("Spearman", note=_obstacle(len(xs) - 1, _tidy(xs), _tidy(ys)), n=len(xs))
    if test.note:
        return test
    across, up = stats.rankdata(np.round(sorted(zip(xs, ys, strict=True)), _DIGITS), axis=0).T
    result = stats.spearmanr(across, up)
    rho = test.statistic = round(float(result.statistic), 12)
    test.p, test.basis = float(result.pvalue), "normal"
    if _basis(test.n, across) != "normal" or _basis(test.n, up) != "normal":
        _permute(test, across, up, "pairings")
    test.effect = _bounded(rho, math.sqrt(1.06 / (test.n - 3))) if abs(rho) < 1 else Interval(rho)
    return test


def fisher(sample: Sample, baseline: Sample) -> Test:
    """Of yeses and noes in two groups. The difference of shares has Newcombe's interval."""
    test = Test("Fisher's exact", n=len(sample) + len(baseline))
    if min(len(sample), len(baseline)) < FEWEST:
        test.note = _TOO_FEW
        return test
    table = [(round(sum(group)), len(group) - round(sum(group))) for group in (sample, baseline)]
    test.p, test.basis = float(stats.fisher_exact(np.array(table)).pvalue), "exact"
    ours, theirs = (share_interval(yes / (yes + no), yes + no) for yes, no in table)
    gap = ours.mean - theirs.mean
    below = math.hypot(ours.mean - ours.low, theirs.high - theirs.mean)
    above = math.hypot(ours.high - ours.mean, theirs.mean - theirs.low)
    test.difference = Interval(gap, gap - below, gap + above)
    return test


def mcnemar(differences: Sample) -> Test:
    """Of each person's change in a yes or no: 1, 0 or -1. The interval is Bonett and Price's."""
    values = _tidy(differences)
    test = Test("McNemar's exact", note=_obstacle(len(values), np.append(values, 0)))
    test.n = len(values)
    if test.note:
        return test
    gained, lost = int((values > 0).sum()), int((values < 0).sum())
    test.p, test.basis = float(stats.binomtest(gained, gained + lost).pvalue), "exact"
    middle, changed = (gained - lost) / (test.n + 2), (gained + lost + 2) / (test.n + 2)
    margin = _Z * math.sqrt((changed - middle**2) / (test.n + 2))
    gap = (gained - lost) / test.n
    test.difference = Interval(gap, max(middle - margin, -1), min(middle + margin, 1))
    return test


def anova(groups: Sequence[Sample]) -> Test:
    """One-way. On gains, it is a mixed ANOVA's interaction, and the effect is its partial eta²."""
    tidy, sizes = list(map(_tidy, groups)), list(map(len, groups))
    scatter = np.concatenate([group - group[:1] for group in tidy])
    test = Test("ANOVA", note=_obstacle(min(sizes), scatter), n=sum(sizes))
    if test.note:
        return test
    result = stats.f_oneway(*tidy)
    between, within = test.df = len(groups) - 1, test.n - len(groups)
    test.statistic = max(float(result.statistic), 0)  # equal means can round to just below 0
    test.p = float(stats.f.sf(test.statistic, between, within))
    test.effect = Interval(test.statistic * between / (test.statistic * between + within))
    return test


def cronbach(points: Sequence[Sample]) -> Interval | None:
    """Alpha of people × statements, with Feldt's interval."""
    table = np.array(points, dtype=float)
    people, statements = table.shape
    if _obstacle(people, totals := table.sum(axis=1)):
        return None
    alpha = float((1 - table.var(axis=0).sum() / totals.var()) * statements / (statements - 1))
    ratio = stats.f(people - 1, (people - 1) * (statements - 1))
    return Interval(alpha, *(float(1 - (1 - alpha) * ratio.ppf(q)) for q in (0.975, 0.025)))


def correct(family: Iterable[Test]) -> None:
    """Fill in `p_holm`, by Holm's step-down rule over the tests that could be run."""
    ran = sorted(((test.p, test) for test in family if test.p is not None), key=lambda t: t[0])
    floor = 0.0
    for rank, (p, test) in enumerate(ran):
        test.p_holm = floor = min(max(floor, p * (len(ran) - rank)), 1.0)


def _tidy(sample: Sample) -> Floats:
    """Sorted, so that a seeded p does not depend on who came first."""
    return np.sort(np.round(np.asarray(sample, dtype=float), _DIGITS))


def _obstacle(size: int, *samples: Floats) -> str:
    if size < FEWEST:
        return _TOO_FEW
    return "" if all(np.ptp(sample) for sample in samples) else _NO_SPREAD


def _basis(size: int, ranked: Floats) -> Basis:
    """SciPy's exact tables hold only without ties, and the normal curve only for large samples."""
    commonest = np.unique(ranked, return_counts=True)[1].max()
    if min(size, len(ranked) - commonest) >= LARGE:
        return "normal"
    return "exact" if commonest == 1 else "permutation"


def _permute(test: Test, ranks: Floats, weights: Floats, kind: _Shuffle) -> None:
    """Fill in the p of `ranks @ weights`: over every arrangement, or a seeded draw of them."""
    chance, ours = np.random.default_rng(0), np.count_nonzero(weights)
    arrangements = {
        "independent": math.comb(len(ranks), ours),
        "samples": 2 ** len(ranks),
        "pairings": math.factorial(min(len(ranks), LARGE)),
    }

    def weighted(*groups: Floats, axis: int) -> Floats:
        return np.concatenate(groups, axis) @ weights

    def shuffled(size: tuple[int, ...]) -> Floats:
        if kind == "samples":
            return np.where(chance.random(size) < 0.5, ranks, -ranks)
        return chance.permuted(np.broadcast_to(ranks, size), axis=-1)

    if arrangements[kind] <= RESAMPLES:
        groups = np.split(ranks, [ours]) if kind == "independent" else [ranks]
        every = stats.permutation_test(groups, weighted, permutation_type=kind)
        test.p, test.basis = float(every.pvalue), "exact"
    else:  # three times as fast as permutation_test's own draws
        batch = 1 + _CELLS_AT_ONCE // len(ranks)
        drawn = stats.monte_carlo_test(ranks, shuffled, weighted, batch=batch)
        test.p, test.basis = float(drawn.pvalue), "permutation"


def _welch(ours: Floats, theirs: Floats) -> Interval:
    gap = float(ours.mean() - theirs.mean())
    if not (np.ptp(ours) or np.ptp(theirs)):
        return Interval(gap)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a group may be flat
        result = stats.ttest_ind(ours, theirs, equal_var=False)
    return Interval(gap, *map(float, result.confidence_interval()))


def _dominance(ours: Floats, theirs: Floats) -> Floats:
    """For each of ours, the share of theirs (sorted) below it less the share above it."""
    below, up_to = np.searchsorted(theirs, ours), np.searchsorted(theirs, ours, "right")
    return np.asarray((below + up_to) / len(theirs) - 1)


def _bounded(value: float, error: float) -> Interval:
    """An interval within -1 and 1, from a standard error on Fisher's z scale."""
    z = math.atanh(value)
    return Interval(value, math.tanh(z - _Z * error), math.tanh(z + _Z * error))
