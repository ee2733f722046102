"""Mapping any rating scale onto 1 to 5 stars."""

from typing import Literal, NamedTuple

import numpy as np

from catalog.arrays import Floats, Mask

_USUAL = ((0, 1), (-1, 1), (0, 2), (-2, 2), (1, 5), (0.5, 5), (0, 5), (1, 7), (1, 10), (0, 10))
_SHORT = ((1, 2), (1, 3))  # unless a few low ratings only happen to end there
ENOUGH_FOR_A_SCALE = 30
_SHARE_OUTSIDE = 0.01  # of the ratings may lie just outside a usual scale,
_FEWEST_FOR_ONE_OUTSIDE = 20  # or a single one
_FEWEST_TO_JUDGE = 5
_LOWEST_TOP_WITH_UNRATED = 4  # on a shorter scale, such as 0 to 3 stars, 0 is a mark


class Scale(NamedTuple):
    low: float  # the worst rating; the larger number where 1 is best
    high: float

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    def holds(self, ratings: Floats) -> Mask:
        return (ratings >= min(self)) & (ratings <= max(self))

    def stars(self, ratings: Floats) -> Floats:
        """A rating just outside the scale counts as its nearer end."""
        if self.high == self.low:
            return np.full(len(ratings), 3.0)
        return np.asarray(1 + 4 * np.clip((ratings - self.low) / (self.high - self.low), 0, 1))


def scale_of(ratings: Floats) -> Scale:
    """The narrowest usual scale up to 10 that holds the ratings, else their own range."""
    usual = (Scale(low, high) for low, high in _USUAL)
    whole = Scale(float(ratings.min()), float(ratings.max()))
    if whole in _SHORT and len(ratings) >= ENOUGH_FOR_A_SCALE:
        return whole
    spared = max(_SHARE_OUTSIDE * len(ratings), len(ratings) >= _FEWEST_FOR_ONE_OUTSIDE)
    return next((s for s in usual if (~s.holds(ratings)).sum() <= spared), whole)


def zero_means(ratings: Floats, is_personal: bool) -> Literal["rating", "unrated", "unclear"]:
    """A real 0 is about as common as the marks just above it; a placeholder stands out.

    `is_personal` is for a column such as My Rating, in a list that holds unrated things too.
    """
    rest = ratings[ratings != 0]
    if not (zeros := len(ratings) - len(rest)) or not len(rest):
        return "rating"
    rest = rest[without_strays(rest).holds(rest)]
    marks = np.union1d(rest, [0])
    if marks[0] < 0 or marks[-1] < _LOWEST_TOP_WITH_UNRATED:
        return "rating"
    low = int((rest <= max(np.diff(marks).min(), marks[-1] / 5)).sum())
    if zeros < 2 or zeros <= low + max(low, 2 * low**0.5):
        return "unclear" if is_personal else "rating"
    leans_high = rest.mean() > marks[-1] / 2
    return "unrated" if is_personal or (leans_high and zeros > 5 * low) else "unclear"


def without_strays(ratings: Floats) -> Scale:
    """The range left when values far from all the others, such as a 999, are set aside."""
    ordered = np.sort(ratings)
    edge = max(len(ordered) // 10, int(len(ordered) >= _FEWEST_TO_JUDGE))
    low, high = ordered[edge], ordered[-1 - edge]
    widest_gap = max(2 * (high - low), 0.75 * max(abs(low), abs(high)), 5)
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > widest_gap) + 1)
    bulk = next(run for run in runs if run[-1] >= high)
    if 10 < bulk[-1] <= 100:
        bulk = ordered[
            (ordered >= min(bulk[0], 1)) & (ordered <= bulk[-1])
        ]  # a 10 out of 100 is meant
    if bulk[-1] > 2 and set(bulk[bulk < 0.5]) == {-1}:
        bulk = bulk[bulk > 0]  # -1 for "not rated"
    return Scale(float(bulk[0]), float(bulk[-1]))
