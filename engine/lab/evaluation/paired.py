"""A strategy's figures beside a baseline's, on the same people."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.lab.intervals import Estimate, mean_interval, ratio_interval


@dataclass(frozen=True)
class Paired:
    dialogs: int
    mean: Estimate
    difference: Estimate | None  # less the baseline's; None for the baseline itself
    ratio: Estimate | None  # over the baseline's


def paired(values: ArrayLike, baseline: ArrayLike | None) -> Paired:
    ours = np.asarray(values, dtype=float)
    if baseline is None:
        return Paired(len(ours), mean_interval(ours), None, None)
    difference = mean_interval(ours - np.asarray(baseline))
    return Paired(len(ours), mean_interval(ours), difference, ratio_interval(ours, baseline))
