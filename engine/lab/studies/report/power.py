"""How many participants the report's tests need, two-sided at 0.05, to find an effect 4 times in 5.

Effects are standardised: Cohen's d between subjects, and dz (the mean of each person's difference
over its standard deviation) within them. Sizes are those of a t-test, by Guenther's formula (The
American Statistician, 1981), raised by the 4.7% that rank tests lose on normal scores.
"""

import math
from statistics import NormalDist

ALPHA = 0.05
POWER = 0.8
_RANK_EFFICIENCY = 3 / math.pi
_FEWEST_PER_ARM, _FEWEST_PAIRS = 4, 6  # with fewer, no rank test reaches 0.05


def participants_needed(effect: float, arms: int = 2, within: bool = False) -> int:
    """In all, to tell each later arm from the first. Between subjects, arms are of one size.

    >>> participants_needed(0.5), participants_needed(0.5, within=True)
    (134, 35)
    """
    spread, allowance = _terms(arms, within)
    size = math.ceil((spread / effect**2 + allowance) / _RANK_EFFICIENCY)
    return max(size, _FEWEST_PAIRS) if within else max(size, _FEWEST_PER_ARM) * arms


def detectable_effect(participants: int, arms: int = 2, within: bool = False) -> float | None:
    """The smallest effect that so many in all can find. None: too few to find any.

    >>> round(detectable_effect(58), 2)
    0.77
    """
    size = participants if within else participants // arms
    spread, allowance = _terms(arms, within)
    if size < (_FEWEST_PAIRS if within else _FEWEST_PER_ARM) or arms < 2:
        return None
    return math.sqrt(spread / (size * _RANK_EFFICIENCY - allowance))


def _terms(arms: int, within: bool) -> tuple[float, float]:
    """The a and b of `size = a / effect² + b`. Several comparisons share the 0.05."""
    quantile = NormalDist().inv_cdf
    critical = quantile(1 - ALPHA / 2 / max(arms - 1, 1))
    groups = 1 if within else 2
    return groups * (critical + quantile(POWER)) ** 2, critical**2 / 2 / groups
