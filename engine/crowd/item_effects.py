"""Each item's mean vote, shrunk towards a regression on its features."""

from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints


class ItemEffects(NamedTuple):
    effects: Floats
    slopes: Floats  # of the regression
    doubts: Floats  # the variance of each effect around its estimate
    guess_doubts: Floats  # and what the slopes' own doubt adds to that, for an item with votes
    variance: float  # a better guess at how far items lie from the regression


def item_effects(
    item: Ints, weight: Floats, vote: Floats, features: Floats, variance: float, explained: float
) -> ItemEffects:
    """A vote's `weight` is its precision, and `explained` is the prior variance of each slope."""
    weights = np.bincount(item, weight, len(features))
    totals = np.bincount(item, weight * vote, len(features))
    shrinkage, seen = 1 / (1 + variance * weights), weights > 0
    known = features[seen]
    gram = (known.T * (weights * shrinkage)[seen]) @ known + np.eye(known.shape[1]) / explained
    slopes = np.linalg.solve(gram, known.T @ (totals * shrinkage)[seen])
    guess = features @ slopes.astype(features.dtype)  # or every row would be copied to widen it
    doubts, guess_doubts = variance * shrinkage, np.zeros(len(features))
    guess_doubts[seen] = shrinkage[seen] ** 2 * np.vecdot(known @ np.linalg.inv(gram), known)
    own = doubts * (totals - weights * guess)
    return ItemEffects(
        guess + own,
        slopes,
        doubts,
        guess_doubts,
        float((own @ own + 1) / (np.sum(1 - shrinkage) + 5)),
    )
