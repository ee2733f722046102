"""Estimates with 95% confidence intervals. What too few values can't tell is NaN (null in JSON)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

_UPPER = 0.975


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float = math.nan
    high: float = math.nan

    def text(self, form: str = ".1f") -> str:
        """As `5.2 (4.9–5.5)`. The form is a format specification, such as `.0%`."""
        if math.isnan(self.mean):
            return ""
        if math.isnan(self.low):
            return format(self.mean, form)
        between = " to " if self.low < 0 or "+" in form else "–"
        return f"{self.mean:{form}} ({self.low:{form}}{between}{self.high:{form}})"


def mean_interval(values: ArrayLike) -> Estimate:
    """The mean of independent values, with Student's interval."""
    sample = np.asarray(values, dtype=float)
    return ratio_interval(sample, np.ones(len(sample)))


def ratio_interval(above: ArrayLike, below: ArrayLike) -> Estimate:
    """The ratio of two means over paired values, with the delta method's interval."""
    top, bottom = np.asarray(above, dtype=float), np.asarray(below, dtype=float)
    if not bottom.sum():
        return Estimate(math.nan)
    ratio = float(top.sum() / bottom.sum())
    if len(top) < 2:
        return Estimate(ratio)
    error = np.std(top - ratio * bottom, ddof=1) / math.sqrt(len(top)) / abs(bottom.mean())
    margin = float(stdtrit(len(top) - 1, _UPPER) * error)
    return Estimate(ratio, ratio - margin, ratio + margin)


def share_interval(share: float, count: float) -> Estimate:
    """A share of `count` independent trials, with Wilson's interval."""
    if not count:
        return Estimate(math.nan)
    pull = float(ndtri(_UPPER)) ** 2 / count
    middle = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(middle - margin, 0.0), min(middle + margin, 1.0))
