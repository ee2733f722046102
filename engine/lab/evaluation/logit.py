"""A Bayesian multinomial logit on a catalog's features.

An item's utility is its features times the person's weights, and a pick is the item of highest
utility plus Gumbel noise. Weights have a Gaussian prior, and their posterior is Laplace's
approximation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from catalog.arrays import Floats
from catalog.model import Catalog
from engine.crowd.opinions import Model, Opinions
from engine.crowd.population import fit_population
from engine.evidence import Choice

UTILITY_SPREAD = 1.5  # the prior's standard deviation of utility across a catalog
_NEWTON_STEPS = 50


class Weights(NamedTuple):
    """A Gaussian over the weights; for several people, one along the first axis for each."""

    mean: Floats
    covariance: Floats


def feature_table(catalog: Catalog) -> Floats:
    """Items × axes. Every feature has the same spread, and a missing cell is average."""
    blocks = [np.empty((len(catalog), 0))]
    for column in catalog.compared:
        axes = column.coordinates().astype(float)
        axes = np.where(column.known[:, None], axes - axes[column.known].mean(axis=0), 0)
        blocks.append(axes / (np.sqrt(axes.var(axis=0).sum() * len(catalog.compared)) or 1))
    return np.hstack(blocks)


def fit_prior(catalog: Catalog, opinions: Opinions) -> Model:
    """The fields of `Weights`: the crowd's if it has made choices, or else leaning no way."""
    table = catalog.derived(feature_table)
    mean, root = np.zeros(table.shape[1]), UTILITY_SPREAD * np.eye(table.shape[1])
    if len(opinions.comparisons.winner) and len(mean):
        crowd = fit_population(table, np.ones(len(mean)), opinions)
        mean, root = crowd["mean"].astype(float), crowd["root"].astype(float)
    return Weights(mean, root @ root.T)._asdict()


def posteriors(table: Floats, people: Sequence[Sequence[Choice]], prior: Weights) -> Weights:
    shown, absent = _padded(table, people)
    precision, means = np.linalg.inv(prior.covariance), np.tile(prior.mean, (len(people), 1))
    _, tasks, cards, axes = shown.shape
    for _ in range(_NEWTON_STEPS):
        chances = softmax(np.einsum("ptca,pa->ptc", shown, means) + absent, axis=2)[..., None]
        expected = (chances * shown).sum(axis=2, keepdims=True)
        spread = (np.sqrt(chances) * (shown - expected)).reshape(len(people), tasks * cards, axes)
        curvature = precision + spread.mT @ spread
        slope = (prior.mean - means) @ precision - expected.sum(axis=(1, 2))
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        length = np.sqrt(np.abs(step * slope).sum(axis=1, keepdims=True))
        means = means + step / np.maximum(length / 2, 1)  # a long step may overshoot
        if length.max() < 0.01:
            break
    return Weights(means, np.linalg.inv(curvature))


def _padded(table: Floats, people: Sequence[Sequence[Choice]]) -> tuple[Floats, Floats]:
    """People × tasks × cards × axes, less the winner's, and -inf for each card that is padding."""
    cards = 1 + max((len(choice.over) for own in people for choice in own), default=0)
    rows = np.full((len(people), max(map(len, people), default=0), cards), -1)
    rows[:, :, 0] = 0
    for person, own in enumerate(people):
        for task, choice in enumerate(own):
            rows[person, task, : 1 + len(choice.over)] = choice.winner, *choice.over
    return table[rows] - table[rows[:, :, :1]], np.where(rows < 0, -np.inf, 0)
