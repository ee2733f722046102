"""How likely each answer is, for someone who judges by similarity to a target.

Each function takes `alike`, items × viewpoints × targets in standard deviations, which it may
overwrite, and gives viewpoints × targets.
"""

import numpy as np

from catalog.arrays import Floats
from engine.strategies.belief.account import logistic
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.viewpoints import Viewpoints


def choosing(config: BeliefConfig, viewpoints: Viewpoints, alike: Floats) -> Floats:
    """The chance of picking the first item: a softmax, but for slips."""
    odds = alike[1:]
    odds -= alike[0]
    odds /= viewpoints.noise[:, None]
    np.exp(np.clip(odds, -30, 30, out=odds), out=odds)
    total = odds.sum(axis=0)
    total += 1
    np.divide(1 - config.lapse, total, out=total)
    total += config.lapse / len(alike)
    return np.asarray(total)


def tying(config: BeliefConfig, viewpoints: Viewpoints, alike: Floats) -> Floats:
    gap = np.ptp(alike, axis=0) / (0.25 + viewpoints.noise[:, None])
    return np.asarray(0.1 + 1 / (1 + gap * gap))


def declining(config: BeliefConfig, viewpoints: Viewpoints, alike: Floats) -> Floats:
    nearest = alike.max(axis=0) - viewpoints.middle[:, None]
    return config.lapse + logistic(2 * (config.pleasing_likeness - nearest))


def rating(stars: float, config: BeliefConfig, viewpoints: Viewpoints, alike: Floats) -> Floats:
    """An ordered logit, with a star for each standard deviation of similarity."""
    lead = alike[0] - viewpoints.middle[:, None] - (stars - 3)
    at_least = logistic(2 * lead + 1) if stars > 1.5 else 1
    above = logistic(2 * lead - 1) if stars < 4.5 else 0
    return np.asarray(config.lapse + at_least - above)
