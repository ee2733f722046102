"""How likely each answer is, given the utilities u of the items that it is about.

A likelihood takes items × people, and gives one chance for each person. `noise` is the scale s of
the Gumbel error in judging one item, and σ is the logistic function. A share λ of answers are
slips, so that no single answer rules anything out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Protocol, assert_never

import numpy as np

from catalog.arrays import Floats, logistic
from engine.evidence import (
    Accepted,
    Choice,
    Critique,
    Evidence,
    Like,
    NoneOfThese,
    Rating,
    SetAside,
    Tie,
    Wish,
)

Noise = Floats | float

_VAGUENESS = 0.25  # the added noise of judging an item against a standard, not against another
_PLEASING = 1.0  # the utility from which an item can be accepted, and escapes "none of these"
_ABOUT_EQUAL = 0.3
_CLEAR_GAIN = 0.5


class Likelihood(Protocol):
    is_relative: ClassVar[bool]  # whether only the differences between the items count

    def __call__(self, utilities: Floats, noise: Noise) -> Floats: ...


@dataclass(frozen=True)
class Pick:
    """The first of k items is picked: λ/k + (1 − λ) softmax(u / s)₁."""

    lapse: float
    is_relative: ClassVar[bool] = True

    def __call__(self, utilities: Floats, noise: Noise) -> Floats:
        odds = np.exp(np.clip((utilities[1:] - utilities[0]) / noise, -30, 30))
        return np.asarray(self.lapse / len(utilities) + (1 - self.lapse) / (1 + odds.sum(axis=0)))


@dataclass(frozen=True)
class Between:
    """The best of the items is judged to lie between two bounds, with some more noise t.

    λ/2 + (1 − λ) [σ((high − max u) / (s + t)) − σ((low − max u) / (s + t))]
    """

    lapse: float
    low: float = -np.inf
    high: float = np.inf
    noise: float = 0.0
    is_relative: ClassVar[bool] = False

    def __call__(self, utilities: Floats, noise: Noise) -> Floats:
        best, noise = utilities.max(axis=0), noise + self.noise
        inside = logistic((self.high - best) / noise) - logistic((self.low - best) / noise)
        return self.lapse / 2 + (1 - self.lapse) * inside


@dataclass(frozen=True)
class Equal:
    """The items are called equal if their range is judged to be less than a gap δ."""

    lapse: float
    gap: float
    is_relative: ClassVar[bool] = True

    def __call__(self, utilities: Floats, noise: Noise) -> Floats:
        spread = np.ptp(utilities, axis=0, keepdims=True)
        return Between(self.lapse, -self.gap, self.gap)(spread, noise)


def clear_gain(lapse: float) -> Likelihood:
    """For the one contrast that a tweak is about."""
    return Between(lapse, low=_CLEAR_GAIN, noise=_VAGUENESS)


def observations(evidence: Evidence, lapse: float) -> Iterator[tuple[tuple[int, ...], Likelihood]]:
    """What an answer says of the utilities of some rows."""
    match evidence:
        case Choice(winner, over):
            yield (winner, *over), Pick(lapse)
        case Accepted(item, over):
            yield (item, *over), Pick(lapse)
            yield (item,), Between(lapse, low=_PLEASING, noise=_VAGUENESS)
        case NoneOfThese(items):
            yield items, Between(lapse, high=_PLEASING, noise=_VAGUENESS)
        case Tie(items):
            yield items, Equal(lapse, _ABOUT_EQUAL)
        case Rating(item, stars):  # A star is one standard deviation, and three are the mean.
            low = stars - 3.5 if stars > 1 else -np.inf
            high = stars - 2.5 if stars < 5 else np.inf
            yield (item,), Between(lapse, low, high, _VAGUENESS)
        case Critique() | Wish() | Like() | SetAside():
            pass  # `Posterior` and `Hints` take these, which are about features or about nothing.
        case _:
            assert_never(evidence)
