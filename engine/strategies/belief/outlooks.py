"""The many ways in which a person might value items, before they have answered anything.

An outlook is a Gaussian prior over utilities, with a variance of about 1 across the catalog, and
a level of noise. A *buyer* trades a few features off against each other, mostly in the usual
directions. A *fan* likes each item for its own sake, though a score column says something.
"""

from dataclasses import dataclass

import numpy as np

from catalog.arrays import Floats, Ints, Mask, spread_over
from catalog.directions import roles
from catalog.model import Catalog
from engine.strategies.belief.basis import basis_of
from engine.strategies.belief.config import BeliefConfig, Span

_SAMPLE = 1000


@dataclass(frozen=True)
class Outlooks:
    """The first axis of every array is the outlook."""

    odds: Floats
    slopes: Floats  # the prior mean along each axis
    slope_spreads: Floats
    worth_spreads: Floats  # of each value, by grouping
    noise: Floats  # of one comparison

    def only(self, kept: Ints) -> "Outlooks":
        return Outlooks(*(array[kept] for array in vars(self).values()))


def own_outlooks(catalog: Catalog, config: BeliefConfig) -> Outlooks:
    """Buyers and fans. A list with no features has one outlook, made for sorting."""
    if not catalog.compared:
        level, noise = np.array([[config.generosity]]), np.array([config.sorting_noise])
        return Outlooks(np.ones(1), 0 * level, level, np.array([[0.0, 1.0]]), noise)
    basis, rng = catalog.derived(basis_of), np.random.default_rng(0)
    found = [catalog.derived(roles).get(column.name, ("", 0)) for column in catalog.compared]
    role, signs = map(np.array, zip(*found, strict=True))
    is_fan = np.arange(config.outlooks) % 4 == 3
    importance = _usual_importance(catalog, role, config) * -np.log(_even(is_fan, len(role), rng))
    is_usual = _even(is_fan, len(role), rng) > config.contrary_share
    is_usual[np.ix_(is_fan, role == "price")] = False
    quirk = _between(is_fan, config.buyer_quirk, config.fan_quirk, rng)

    features, shapes = basis.axis_features, basis.shapes
    leaning = (signs * is_usual)[:, features] * (shapes == "slope")
    slopes = importance[:, features] * leaning
    spreads = importance[:, features] * np.select(
        [leaning != 0, shapes == "peak", shapes == "word"],
        [config.direction_doubt, config.peak, config.shared_words],
        1.0,
    )
    worths = config.category_importance * importance[:, basis.grouping_features]
    # Measured on the items, since dear things tend to be good and the two partly cancel.
    sample = spread_over(basis.axes, _SAMPLE)
    variance = (sample @ slopes.T).var(axis=0) + spreads**2 @ sample.var(axis=0)
    scale = np.sqrt((1 - quirk) / (variance + (worths**2).sum(axis=1) + 1e-9))[:, None]
    slopes *= scale

    for sign_of_quality, slope in (("score", config.fan_score), ("price", -config.fan_price)):
        axes = (shapes == "slope") & (role[features] == sign_of_quality)
        slopes[np.ix_(is_fan, axes)] = slope * signs[features[axes]] / max(axes.sum(), 1)
    fans = config.fan_share_with_directions if signs.any() else config.fan_share
    if "score" in role:
        fans = config.fan_share_with_score
    own = np.sqrt(np.outer(quirk, [config.family_share, 1 - config.family_share]))
    return Outlooks(
        odds=np.where(is_fan, fans / is_fan.sum(), (1 - fans) / (~is_fan).sum()),
        slopes=slopes,
        slope_spreads=np.where(shapes == "level", config.generosity, spreads * scale),
        worth_spreads=np.hstack([worths * scale, own]),
        noise=_between(is_fan, config.buyer_noise, config.fan_noise, rng),
    )


def _usual_importance(catalog: Catalog, role: np.ndarray, config: BeliefConfig) -> Floats:
    weights = np.sqrt([column.feature.weight for column in catalog.compared])
    by_role = np.select(
        [np.isin(role, ["price", "score"]), np.isin(role, ["merit", "burden"])],
        [config.lead_importance, config.directed_importance],
        1.0,
    )
    return np.asarray(weights * by_role)


def _between(is_fan: Mask, buyers: Span, fans: Span, rng: np.random.Generator) -> Floats:
    low, high = np.where(is_fan[:, None], fans, buyers).T
    return np.asarray(low * (high / low) ** _even(is_fan, 1, rng)[:, 0])


def _even(is_fan: Mask, count: int, rng: np.random.Generator) -> Floats:
    """Outlooks × `count` numbers from 0 to 1, evenly spread among buyers and among fans."""
    table = np.empty((len(is_fan), count))
    for kind in (is_fan, ~is_fan):
        steps = (np.arange(kind.sum()) + 0.5) / kind.sum()
        table[kind] = rng.permuted(np.tile(steps, (count, 1)), axis=1).T
    return table
