"""The many ways in which a person might value items, before they have answered anything.

An outlook is a Gaussian prior over utilities, with a variance of about 1 across the catalog, and
a level of noise. A *buyer* trades a few features off against each other, mostly in the usual
directions. A *fan* likes each item for its own sake, though a score column says something.
"""

from dataclasses import dataclass

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.directions import roles
from catalog.model import Catalog
from engine.strategies.belief.basis import basis_of
from engine.strategies.belief.config import BeliefConfig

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

    def between(buyers: tuple[float, float], fans: tuple[float, float]) -> Floats:
        low, high = np.where(is_fan[:, None], fans, buyers).T
        return np.asarray(low * (high / low) ** _even(is_fan, 1, rng)[:, 0])

    importance = (
        _usual_importance(catalog, role, config)
        * (-np.log(_even(is_fan, len(role), rng))) ** config.sharp
    )
    is_score = role == "score"
    # What a fan likes may well be dear.
    usual = (_even(is_fan, len(role), rng) > config.contrary_share) & (
        ~is_fan[:, None] | is_score | (role == "acclaim")
    )
    leaning = (signs * usual)[:, basis.axis_features]
    along, shapes = importance[:, basis.axis_features], basis.shapes
    slopes = along * leaning * (shapes == "slope")
    doubt = np.select(
        [(shapes == "slope") & (leaning != 0), shapes == "peak", shapes == "word"],
        [config.direction_doubt, config.peak, config.shared_words],
        1.0,
    )
    spreads, worths = (
        along * doubt,
        config.category_importance * importance[:, basis.grouping_features],
    )
    sample = basis.axes[:: -(-len(catalog) // _SAMPLE)]
    variance = (sample @ slopes.T).var(axis=0) + spreads**2 @ sample.var(axis=0)
    quirk = between(config.buyer_quirk, config.fan_quirk)
    scale = np.sqrt((1 - quirk) / (variance + (worths**2).sum(axis=1) + 1e-9))[:, None]
    slopes *= scale
    scored = (shapes == "slope") & is_score[basis.axis_features]
    slopes[np.ix_(is_fan, scored)] = (
        signs[basis.axis_features[scored]] * config.fan_score / max(scored.sum(), 1) ** 0.8
    )
    slopes[np.ix_(is_fan, (shapes == "slope") & (role == "price")[basis.axis_features])] = (
        config.fan_price
    )
    own = np.sqrt(np.outer(quirk, [config.family_share, 1 - config.family_share]))
    fans = (
        config.fan_share_for_sale if "price" in role and "score" not in role else config.fan_share
    )
    return Outlooks(
        odds=np.where(is_fan, fans / is_fan.sum(), (1 - fans) / (~is_fan).sum()),
        slopes=slopes,
        slope_spreads=np.where(shapes == "level", config.generosity, spreads * scale),
        worth_spreads=np.hstack([worths * scale, own]),
        noise=between(config.buyer_noise, config.fan_noise),
    )


def _usual_importance(catalog: Catalog, role: np.ndarray, config: BeliefConfig) -> Floats:
    weights = np.sqrt([column.feature.weight for column in catalog.compared])
    by_role = np.select(
        [np.isin(role, ["price", "score"]), np.isin(role, ["merit", "burden"])],
        [config.lead_importance, config.directed_importance],
        1.0,
    )
    return np.asarray(weights * by_role)


def _even(is_fan: np.ndarray, count: int, rng: np.random.Generator) -> Floats:
    """Outlooks × `count` numbers from 0 to 1, evenly spread among buyers and among fans."""
    table = np.empty((len(is_fan), count))
    for kind in (is_fan, ~is_fan):
        steps = (np.arange(kind.sum()) + 0.5) / kind.sum()
        table[kind] = rng.permuted(np.tile(steps, (count, 1)), axis=1).T
    return table
