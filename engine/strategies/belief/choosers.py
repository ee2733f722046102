"""How people who chose between items weigh the features: a hierarchical multinomial logit.

Each person's slopes are a draw from one Gaussian (Rossi, Allenby and McCulloch, 2005), whose mean
and covariance are fitted by EM with a Laplace approximation for each person. So one person is one
draw however much they answered, and one whose answers look like chance hardly counts.
"""

from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from engine.crowd.opinions import Comparisons
from engine.strategies.belief.account import logistic

_MOST_AXES = 24
_MOST_PEOPLE = 1000
_MOST_TASKS = 30
_MOST_LOSERS = 5
_ROUNDS = 25
_USUAL_VARIANCE = 6.0  # of one person's utilities, in logits
_IMAGINED_PEOPLE = 4.0  # who vary by that much
_CAREFUL_ODDS = 3.0  # as a logarithm


class Choosers(NamedTuple):
    expected: Floats  # each item's utility to the mean person, in logits
    factors: Floats  # items × the independent ways in which people depart from that
    care: Floats  # by person: the chance that their answers are more than chance
    careful: float  # how many people, each counted by that chance


def fit_choosers(pairs: Comparisons, axes: Floats, people: int) -> Choosers:
    axes = axes[:, :_MOST_AXES]
    who, gaps, offered = _tasks(pairs, axes)
    identity = np.eye(axes.shape[1])
    mean, covariance = np.zeros(len(identity)), _USUAL_VARIANCE * identity
    slopes, care = np.zeros((len(who), len(mean))), np.ones(people)
    by_chance = -np.log1p(offered.sum(axis=2)).sum(axis=1)
    for _ in range(_ROUNDS if slopes.size else 0):
        precision = np.linalg.inv(covariance)
        fit, gradient, curvature = _logit(slopes, gaps, offered)
        pull = (slopes - mean) @ precision
        doubt = np.linalg.inv(curvature + precision)
        evidence = fit - np.vecdot(pull, slopes - mean) / 2
        evidence += np.linalg.slogdet(doubt @ precision)[1] / 2
        step = (doubt @ (gradient - pull)[..., None])[..., 0]
        evidence += np.vecdot(step, gradient - pull) / 2
        care[who] = weight = logistic(evidence - by_chance + _CAREFUL_ODDS)
        # A whole Newton step can overshoot where a person's choices are nearly certain.
        slopes += step / np.maximum(1, np.linalg.norm(step, axis=1, keepdims=True) / 3)
        mean = weight @ slopes / (weight.sum() + 1)
        scatter = ((slopes - mean).T * weight) @ (slopes - mean) + np.tensordot(weight, doubt, 1)
        scatter += _IMAGINED_PEOPLE * _USUAL_VARIANCE * identity
        covariance = scatter / (weight.sum() + _IMAGINED_PEOPLE)
    root = np.linalg.cholesky(covariance).astype(axes.dtype)
    count = float(care[who].sum()) if slopes.size else 0.0
    return Choosers(axes @ mean.astype(axes.dtype), axes @ root, care, count)


def _tasks(pairs: Comparisons, axes: Floats) -> tuple[Ints, Floats, Mask]:
    """The latest choosers; people × tasks × losers × the loser's lead; and which of those exist."""
    kept = np.flatnonzero(~pairs.tie)[::-1]
    who = np.array(list(dict.fromkeys(pairs.person[kept].tolist()))[:_MOST_PEOPLE], dtype=int)
    who.sort()
    kept = kept[np.isin(pairs.person[kept], who)]
    kept = kept[np.argsort(pairs.person[kept], kind="stable")]
    person = np.searchsorted(who, pairs.person[kept])
    task = np.cumsum(np.diff(pairs.task[kept], prepend=-1) != 0)
    loser = np.arange(len(kept)) - np.searchsorted(task, task)
    task -= task[np.searchsorted(person, person)]
    within = (task < _MOST_TASKS) & (loser < _MOST_LOSERS)
    cells, kept = (person[within], task[within], loser[within]), kept[within]
    offered = np.zeros([index.max(initial=-1) + 1 for index in cells], dtype=bool)
    gaps = np.zeros((*offered.shape, axes.shape[1]))
    offered[cells], gaps[cells] = True, axes[pairs.loser[kept]] - axes[pairs.winner[kept]]
    return who, gaps, offered


def _logit(slopes: Floats, gaps: Floats, offered: Mask) -> tuple[Floats, Floats, Floats]:
    """Each person's log likelihood, its gradient and its curvature."""
    flat = gaps.reshape(len(gaps), -1, gaps.shape[3])
    odds = np.exp(np.minimum(flat @ slopes[..., None], 30)).reshape(offered.shape) * offered
    total = 1 + odds.sum(axis=2)
    weighted = gaps * (odds / total[..., None])[..., None]
    means = weighted.sum(axis=2)
    curvature = weighted.reshape(flat.shape).mT @ flat - means.mT @ means
    return -np.log(total).sum(axis=1), -means.sum(axis=1), curvature
