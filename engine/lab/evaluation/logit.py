"""A Bayesian multinomial logit on a catalog's features, for one person or a population.

An item's utility is its features times the person's weights, and a pick is the item of highest
utility plus Gumbel noise. Weights have a Gaussian prior, and their posterior is Laplace's
approximation. A population's prior is fitted by EM (Train, Discrete Choice Methods with
Simulation, chapter 14).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from catalog.arrays import Floats
from catalog.model import Catalog
from engine.evidence import Choice

UTILITY_SPREAD = 1.5  # the prior's standard deviation of utility across a catalog
_NEWTON_STEPS = 50
_EM_ROUNDS = 25
_PRIOR_PEOPLE = 1  # the plain prior counts as this many members of a population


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


def plain_prior(table: Floats) -> Weights:
    return Weights(np.zeros(table.shape[1]), UTILITY_SPREAD**2 * np.eye(table.shape[1]))


def posteriors(table: Floats, people: Sequence[Sequence[Choice]], prior: Weights) -> Weights:
    shown, absent = _padded(table, people)
    return _laplace(shown, absent, prior, np.tile(prior.mean, (len(people), 1)))


def population(table: Floats, people: Sequence[Sequence[Choice]]) -> Weights:
    """The prior under which these people's choices are likeliest."""
    plain = prior = plain_prior(table)
    shown, absent = _padded(table, people)
    means: Floats = np.zeros((len(people), table.shape[1]))
    count = len(people) + _PRIOR_PEOPLE
    for _ in range(_EM_ROUNDS if people else 0):
        means, covariances = _laplace(shown, absent, prior, means)
        middle = means.sum(axis=0) / count
        scatter = (means - middle).T @ (means - middle) + covariances.sum(axis=0)
        prior = Weights(middle, (scatter + _PRIOR_PEOPLE * plain.covariance) / count)
    return prior


def _padded(table: Floats, people: Sequence[Sequence[Choice]]) -> tuple[Floats, Floats]:
    """People × tasks × cards × axes, less the winner's, and -inf for each card that is padding."""
    cards = 1 + max((len(choice.over) for own in people for choice in own), default=0)
    rows = np.full((len(people), max(map(len, people), default=0), cards), -1)
    rows[:, :, 0] = 0
    for person, own in enumerate(people):
        for task, choice in enumerate(own):
            rows[person, task, : 1 + len(choice.over)] = choice.winner, *choice.over
    return table[rows] - table[rows[:, :, :1]], np.where(rows < 0, -np.inf, 0)


def _laplace(shown: Floats, absent: Floats, prior: Weights, means: Floats) -> Weights:
    precision = np.linalg.inv(prior.covariance)
    people, tasks, cards, axes = shown.shape
    for _ in range(_NEWTON_STEPS):
        chances = softmax(np.einsum("ptca,pa->ptc", shown, means) + absent, axis=2)[..., None]
        expected = (chances * shown).sum(axis=2, keepdims=True)
        spread = (np.sqrt(chances) * (shown - expected)).reshape(people, tasks * cards, axes)
        curvature = precision + spread.mT @ spread
        slope = (prior.mean - means) @ precision - expected.sum(axis=(1, 2))
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        length = np.sqrt(np.abs(step * slope).sum(axis=1, keepdims=True))
        means = means + step / np.maximum(length / 2, 1)  # a long step may overshoot
        if length.max() < 0.01:
            break
    return Weights(means, np.linalg.inv(curvature))
