"""Summing up how long dialogs were."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.lab.evaluation.dialogs.play import Played
from engine.lab.intervals import Estimate, mean_interval, ratio_interval


@dataclass(frozen=True)
class Lengths:
    """A capped dialog counts with the cycles that it had, so a mean with any is a lower bound."""

    dialogs: int
    cycles: Estimate
    p95: int
    capped: int
    items: Estimate
    fewer_cycles: Estimate | None  # as a share of the baseline's; None for the baseline itself
    fewer_items: Estimate | None


@dataclass(frozen=True)
class Comparison:
    """One experiment's table."""

    baseline: str
    groups: dict[str, dict[str, Lengths]]  # by group, then by strategy


def summarise(outcomes: Sequence[Played], baseline: Sequence[Played] | None = None) -> Lengths:
    """The baseline's outcomes are for the same queries, in the same order."""
    cycles, items = [o.cycles for o in outcomes], [o.items for o in outcomes]
    return Lengths(
        dialogs=len(outcomes),
        cycles=_mean(cycles),
        p95=int(np.percentile(cycles, 95, method="inverted_cdf")),
        capped=sum(not o.found for o in outcomes),
        items=_mean(items),
        fewer_cycles=_reduction(cycles, [o.cycles for o in baseline]) if baseline else None,
        fewer_items=_reduction(items, [o.items for o in baseline]) if baseline else None,
    )


def _mean(counts: Sequence[int]) -> Estimate:
    estimate = mean_interval(counts)
    return replace(estimate, low=max(estimate.low, 1.0))  # no dialog is shorter


def _reduction(counts: Sequence[int], baseline: Sequence[int]) -> Estimate:
    ratio = ratio_interval(counts, baseline)
    return Estimate(1 - ratio.mean, 1 - ratio.high, 1 - ratio.low)
