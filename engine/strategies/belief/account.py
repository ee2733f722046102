"""What the hunt and the taste, the two accounts of a person, have in common."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints


class Draws(NamedTuple):
    """People drawn from an account."""

    favourites: Ints  # each one's best item
    appeal: Callable[[Ints], Floats]  # rows × people; they choose by the softmax of this
    best: Floats  # the appeal of their best item,
    usual: Floats  # and of a blind choice

    def regret(self, appeal: Floats) -> Floats:
        """0 for each one's best item, and 1 for a blind choice."""
        return np.asarray((self.best - appeal) / np.maximum(self.best - self.usual, 1e-6))


def resample(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Positions in proportion to their weights, evenly spaced to keep the noise low."""
    running = np.cumsum(weights, dtype=float)
    marks = (np.arange(count) + 1 - rng.random()) / count
    return np.asarray(np.searchsorted(running, marks * running[-1]))


def entropy(chances: Floats) -> Floats:
    """Each outcome's term of an entropy, in nats."""
    return np.asarray(-chances * np.log(chances + 1e-20))


def logistic(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * values))
