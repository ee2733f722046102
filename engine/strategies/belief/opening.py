"""The tastes before any answer: the catalog's, the crowd's, and what hints do to both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from catalog.arrays import Floats
from catalog.model import Catalog
from engine.crowd.conditions import conditions
from engine.crowd.opinions import Model, Opinions
from engine.crowd.population import fit_population
from engine.crowd.votes import GUMBEL_VARIANCE
from engine.strategies.belief.basis import Axis, Basis, basis_of, standardised
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.hints import Hints
from engine.strategies.belief.outlooks import (
    FAMILY_SHARE,
    SORTING_NOISE,
    Outlook,
    explained,
    own_outlooks,
    usual_spreads,
)
from engine.strategies.belief.tastes import Tastes
from engine.strategies.protocol import Setting

_GENEROSITY = 0.5  # how much people differ in the stars that they give
_DOUBT = 0.3  # the spread of the weight on a hint, or on the crowd's verdict, as a share of it
_STEADIER = 0.6  # a crowd's noise includes all that its model misses, so one person's is less


def fit_crowd(catalog: Catalog, opinions: Opinions) -> Model:
    if not len(opinions):
        return {}
    basis = catalog.derived(basis_of)
    spreads = usual_spreads(catalog) * np.where(basis.where("peak"), 0.5, 1)
    return fit_population(basis.table, spreads / (np.linalg.norm(spreads) or 1), opinions)


def opening_tastes(
    setting: Setting, config: BeliefConfig, hints: Hints, met: dict[str, Floats], suited: Floats
) -> Tastes:
    """`met` is the hints' log odds, and `suited` the utility of suiting the situation."""
    catalog, crowd = setting.catalog, setting.crowd.model(fit_crowd)
    basis, outlooks = (
        catalog.derived(basis_of),
        catalog.derived(_outlooks_under(config, bool(hints.ends) and hints.like is None)),
    )
    if crowd:
        present = np.isin(crowd["conditions"], conditions(setting.context, setting.traits))
        verdict = crowd["quality"] + crowd["shifts"][present].sum(axis=0)
        basis = basis.beside([(Axis("crowd"), own) for own in (verdict, *crowd["loadings"].T)])
        odds = sum(outlook.odds for outlook in outlooks) * crowd["trust"] / (1 - crowd["trust"])
        outlooks = [*outlooks, *_followers(crowd, float(odds), basis, catalog, config)]
    tastes = _stacked(basis, outlooks, FAMILY_SHARE * bool(catalog.compared))

    # Each wish is one more axis, whose weight is known to be large. All else shrinks to make room.
    everything = np.ones(len(catalog), dtype=bool)
    added = [(Axis("hint", name), standardised(logs, everything)) for name, logs in met.items()]
    rest = np.sqrt(1 - config.wish_share * bool(added))
    weights = [np.sqrt(config.wish_share / len(added)) for _ in added]
    if np.ptp(suited):
        added, weights = [*added, (Axis("hint"), suited - suited.mean())], [*weights, rest]
    features = [axis.feature for axis in basis.axes]
    tastes = replace(
        tastes,
        basis=basis.beside(added),
        means=tastes.means * rest * ~np.isin(features, hints.named),
        roots=tastes.roots * rest * ~np.isin(features, hints.indifferent)[:, None],
        quirk_spreads=tastes.quirk_spreads * rest,
    )
    return tastes.widened(np.array(weights), _DOUBT * np.array(weights))


@cache
def _outlooks_under(config: BeliefConfig, wants_an_end: bool) -> Callable[[Catalog], list[Outlook]]:
    """The same function each time, so that a catalog works them out once."""
    return partial(own_outlooks, config=config, wants_an_end=wants_an_end)


def _followers(
    crowd: Model, odds: float, basis: Basis, catalog: Catalog, config: BeliefConfig
) -> Iterator[Outlook]:
    """People like the crowd. What it can't foresee is quirk in a rater, and noise in a chooser."""
    size, loadings = len(crowd["mean"]), crowd["loadings"].shape[1]
    mean = np.r_[crowd["mean"], 1, np.zeros(loadings)]
    root = np.diag(np.r_[np.zeros(size), _DOUBT, np.ones(loadings)])
    root[:size, :size] = crowd["root"]
    variance, doubt = explained(basis, mean, root), float(crowd["doubt"])
    raters = float(np.clip(crowd["raters"], 0.1, 0.9)) if catalog.compared else 1.0
    scale = (variance + doubt + GUMBEL_VARIANCE) ** -0.5
    quirk = (doubt + GUMBEL_VARIANCE) * scale**2
    noise = config.fan_noise if catalog.compared else SORTING_NOISE
    yield Outlook(odds * raters, scale * mean, scale * root, quirk, noise)
    if catalog.compared:
        scale = (variance + doubt) ** -0.5
        quirk, noise = doubt * scale**2, _STEADIER * scale
        yield Outlook(odds * (1 - raters), scale * mean, scale * root, quirk, noise)


def _stacked(basis: Basis, outlooks: Sequence[Outlook], family_share: float) -> Tastes:
    size = len(basis.axes)
    means, roots = np.zeros((len(outlooks), size)), np.zeros((len(outlooks), size, size))
    for mean, root, outlook in zip(means, roots, outlooks, strict=True):
        own = slice(len(outlook.mean))
        mean[own], root[own, own], root[0, 0] = outlook.mean, outlook.root, _GENEROSITY
    odds, quirks, noises = np.array([(o.odds, o.quirk, o.noise) for o in outlooks]).T
    spreads = np.sqrt(np.outer(quirks, [family_share, 1 - family_share]))
    return Tastes(basis, odds / odds.sum(), means, roots, spreads, noises)
