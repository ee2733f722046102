"""One hierarchical model of a crowd, for its ratings and its picks alike.

    u(person, item) = (mean + departure_person) · features(item) + quality(item)
    departure ~ N(0, covariance)        quality ~ N(0, variance)

It is fitted by EM, with a Laplace approximation for each person (Train, Discrete Choice Methods
with Simulation, chapter 14). One person is one draw however much they answered, and one whose picks
look like chance hardly counts. The items that were judged most have a feature each, so that tastes
for them can go together whatever the catalog says of them.
"""

import numpy as np

from catalog.arrays import Floats, largest, logistic, spread_over
from engine.crowd.conditions import condition_effects
from engine.crowd.item_effects import item_effects
from engine.crowd.opinions import Model, Opinions
from engine.crowd.votes import GUMBEL_VARIANCE, Derivatives, Votes

_ROUNDS = 15
_MOST_DIRECTIONS = 28  # of the features
_MOST_ITEMS = 24  # with a feature of their own
_ITEM_SPREAD = 0.3  # of such a feature, beside 1 for all of the catalog's together
_MOST_PEOPLE = 600  # whose own departures are fitted
_MOST_VOTES = 200_000  # of those people
_CHOOSERS_VARIANCE, _RATERS_VARIANCE = 4.0, 0.4  # of a departure, until the crowd shows its own
_IMAGINED_PEOPLE = 8.0  # who depart equally in every direction
_CAREFUL_ODDS = 3.0  # as a logarithm: that a person's picks are more than chance
_FEW_PEOPLE = 5.0  # a crowd of this many is trusted by half
_SURE_ERRORS = 2.0  # the standard errors of agreement at which a crowd of choosers counts by half
_MOST_TRUST = 0.9
_RENOWN = 0.3
_SAMPLE = 3000


def fit_population(table: Floats, spreads: Floats, opinions: Opinions) -> Model:
    """For items × features, whose weights are expected to be in proportion to `spreads`.

    A newcomer's weights are `mean` + `root` · ε. Each item has a `quality` besides, known to within
    a variance of `doubt`, and `loadings` on further standard normals.
    """
    votes, size = Votes(opinions), len(table)
    sample = table[spread_over(votes.item, _SAMPLE)] * spreads
    sample -= sample.mean(axis=0)
    sizes, directions = np.linalg.eigh(sample.T @ sample / len(sample))
    kept = np.flatnonzero(sizes > 1e-6)[::-1][:_MOST_DIRECTIONS]
    directions, width = directions[:, kept], len(kept)
    features = table @ (spreads[:, None] * directions).astype(np.float32)
    judged = np.bincount(votes.item, minlength=size).astype(float)
    common = largest(judged, min(_MOST_ITEMS, int(np.sum(judged > 0))))
    own = np.equal.outer(np.arange(size), common) * np.float32(_ITEM_SPREAD)
    people = _People(votes, np.hstack([features, own]), np.r_[sizes[kept], 0 * common])
    # People rate what they expected to like, so being often rated says something too.
    raters = np.log1p(np.bincount(opinions.ratings.item, minlength=size))
    renown = _RENOWN * (raters - raters.mean()) / (raters.std() or 1)
    predictors = np.column_stack([features, renown.astype(np.float32)])
    _, cell, repeats = np.unique(
        votes.person * size + votes.item, return_inverse=True, return_counts=True
    )
    once = 1 / repeats[cell]  # A person has one vote on an item, however often they judged it.

    quality, variance = np.zeros(size), 0.5
    for _ in range(_ROUNDS):
        _, slope, curvature = people.fit(quality)
        precision = curvature * (1 - curvature / votes.task_sums(curvature)) + 1e-9
        weight, residual = people.care[votes.person] * once * precision, slope / precision
        fitted, slopes, doubts, guess_doubts, variance = item_effects(
            votes.item,
            weight,
            quality[votes.item] + residual,
            predictors,
            variance,
            2 * people.usual,
        )
        # Both sides of a pick move at once, so a whole step would overshoot.
        quality += (1.0 if votes.is_rating.all() else 0.6) * (fitted - quality)
        quality += people.refit(quality)

    breadth = np.bincount(votes.person, once * (votes.task_size > 1))
    heard = float(people.care @ np.minimum(breadth / 3, 1))
    # What each item's quality would be without this vote, so that no vote vouches for itself.
    others = quality[votes.item] - (doubts + guess_doubts)[votes.item] * weight * residual
    telling = people.raters + (1 - people.raters) * _agreement(votes, others)
    trust = telling * heard / (heard + _FEW_PEOPLE)
    names, shifts = condition_effects(opinions, votes, weight, residual, features)
    lower, mean = np.linalg.cholesky(people.covariance), spreads * (directions @ slopes[:width])
    # The directions that were not fitted vary as much as the slighter half of those that were.
    slight = np.sqrt(people.covariance.diagonal()[width // 2 : max(width, 1)].mean())
    root = directions @ (lower[:width, :width] - slight * np.eye(width)) @ directions.T
    arrays = {
        "mean": mean,
        "root": spreads[:, None] * (root + slight * np.eye(len(spreads))),
        "quality": quality - table @ mean.astype(np.float32),
        "doubt": doubts[votes.item].mean(),
        "loadings": own @ lower[width:, width:].astype(np.float32),
        "shifts": trust * shifts,
        "trust": min(trust, _MOST_TRUST),
        "raters": people.raters,
    }
    model: Model = {name: np.asarray(array, dtype=np.float32) for name, array in arrays.items()}
    return model | {"conditions": np.array(names, dtype=str)}


def _agreement(votes: Votes, quality: Floats) -> float:
    """From 0 to 1: how surely people's picks go with each vote's quality, by a score test."""
    surprise = votes.fit(0 * quality, stretch=0).slope
    scores = np.bincount(votes.person, surprise * quality)
    errors = scores.sum(keepdims=True) / (np.linalg.norm(scores) + 1e-9)
    return float(logistic(3 * (errors - _SURE_ERRORS)).item())


class _People:
    """How the keenest people depart from the crowd. `sizes` are the variances of the `axes`."""

    def __init__(self, votes: Votes, axes: Floats, sizes: Floats) -> None:
        self.votes, self.axes, self.sizes = votes, axes, sizes + 1e-9
        counts = np.bincount(votes.person)
        keen = largest(counts.astype(float), _MOST_PEOPLE)
        self.keen = keen[(counts[keen] > 2) & (counts[keen].cumsum() <= _MOST_VOTES)]
        ends = np.cumsum(counts)[self.keen]
        self.spans = list(map(slice, (ends - counts[self.keen]).tolist(), ends.tolist()))
        rating = np.bincount(votes.person, votes.is_rating) / np.maximum(counts, 1)
        self.is_rater, self.raters = rating[self.keen] > 0.5, float(rating[counts > 0].mean())
        self.usual = _CHOOSERS_VARIANCE + self.raters * (_RATERS_VARIANCE - _CHOOSERS_VARIANCE)
        self.covariance = self.usual * np.eye(len(sizes))
        self.departures = np.zeros((len(self.keen), len(sizes)))
        self.care = np.ones(len(counts))  # the chance that a person's answers are more than chance
        self.personal = np.zeros(len(votes.item))  # what the departures add to each vote's utility
        self.stretch = 1.5

    def fit(self, quality: Floats) -> Derivatives:
        return self.votes.fit(quality[self.votes.item] + self.personal, self.stretch)

    def refit(self, quality: Floats) -> Floats:
        """One round of EM. Gives the utility that all departures share, which is quality."""
        votes, fit, precision = self.votes, self.fit(quality), np.linalg.inv(self.covariance)
        gradients, curvatures = self._derivatives(fit)
        doubts, pulls = np.linalg.inv(curvatures + precision), self.departures @ precision
        steps = (doubts @ (gradients - pulls)[..., None])[..., 0]
        evidence = np.vecdot(steps, gradients - pulls) - np.vecdot(pulls, self.departures)
        evidence += np.linalg.slogdet(doubts)[1] + np.linalg.slogdet(precision)[1]
        evidence = evidence / 2 + np.bincount(votes.person, fit.gain)[self.keen]
        self.care[self.keen] = care = np.where(self.is_rater, 1, logistic(evidence + _CAREFUL_ODDS))
        # A whole Newton step can overshoot where a person's picks are nearly certain.
        self.departures += steps / np.maximum(1, np.linalg.norm(steps, axis=1, keepdims=True) / 3)
        shared = care @ self.departures / (care.sum() + 1)
        self.departures -= shared
        for span, departure in zip(self.spans, self.departures, strict=True):
            self.personal[span] = self.axes[votes.item[span]] @ departure

        scatter = (self.departures.T * care) @ self.departures + np.tensordot(care, doubts, 1)
        count = care.sum() + _IMAGINED_PEOPLE
        level = np.average(scatter.diagonal(), weights=self.sizes) + _IMAGINED_PEOPLE * self.usual
        self.covariance = (scatter + _IMAGINED_PEOPLE * level / count * np.eye(len(shared))) / count
        # Ratings are stretched until their errors are as large as the noise of a pick.
        used = np.vdot(doubts[self.is_rater], curvatures[self.is_rater])
        squares = GUMBEL_VARIANCE * np.sum(fit.slope[votes.is_rating] ** 2)
        self.stretch *= np.sqrt((max(votes.freedom - used, 0) + 10) / (squares + 10))
        return np.asarray(self.axes @ shared.astype(np.float32))

    def _derivatives(self, fit: Derivatives) -> tuple[Floats, Floats]:
        """Of each person's log likelihood, in their departure."""
        votes, totals = self.votes, self.votes.task_sums(fit.curvature)
        gradients = np.zeros_like(self.departures)
        curvatures = np.zeros((*gradients.shape, gradients.shape[1]))
        for at, span in enumerate(self.spans):
            design, starts = self.axes[votes.item[span]], np.flatnonzero(votes.opens_task[span])
            weighted = design * fit.curvature[span, None]
            sums = np.add.reduceat(weighted, starts)
            gradients[at] = fit.slope[span] @ design
            curvatures[at] = weighted.T @ design - (sums.T / totals[span][starts]) @ sums
        return gradients, curvatures
