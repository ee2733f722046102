"""How well a ranking fits a person. A ranking lists positions in `Rater.items`, best first."""

import math

import numpy as np

from catalog.arrays import Floats, Ints, Mask

NDCG_DEPTH = 10


def reciprocal_rank(ranking: Ints, favourites: Mask) -> float:
    """Of the best-placed favourite, where several items share the top rating."""
    return 1 / (1 + int(np.argmax(favourites[ranking])))


def pair_accuracy(ranking: Ints, verdicts: Floats) -> float:
    """The share of strict preferences that the ranking has the right way round; NaN if none."""
    downwards = np.triu(np.nan_to_num(verdicts[np.ix_(ranking, ranking)]), 1)
    decided = np.count_nonzero(downwards)
    return float((downwards > 0).sum() / decided) if decided else math.nan


def ndcg(ranking: Ints, stars: Floats) -> float:
    """Over the first ten places. An item's gain is its rating less the person's lowest."""
    gains = stars - stars.min()
    discounts = 1 / np.log2(2 + np.arange(min(NDCG_DEPTH, len(gains))))
    found, best = gains[ranking], np.sort(gains)[::-1]
    return float(found[: len(discounts)] @ discounts / (best[: len(discounts)] @ discounts))
