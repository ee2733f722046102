"""The outlooks that a crowd adds: people who are like it, with departures of their own."""

from dataclasses import replace

import numpy as np

from catalog.arrays import Floats
from engine.strategies.belief.axes import feature_axes
from engine.strategies.belief.basis import Basis
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.crowd_prior import conditions, fit_crowd_prior
from engine.strategies.belief.outlooks import Outlooks
from engine.strategies.belief.taste import PROBIT_TO_LOGIT
from engine.strategies.protocol import Setting

_LEAST_PERSONAL = 0.25
_RATER_NOISES = (0.1, 0.3)
_CHOOSER_NOISES = (0.6, 1.0, 1.7)  # as shares of the crowd's own
_CHOOSER_QUIRK = 0.15
_MOST_AXES = 24


def with_followers(
    setting: Setting, config: BeliefConfig, basis: Basis, outlooks: Outlooks
) -> tuple[Basis, Outlooks]:
    """Some follow the crowd item by item, and some weigh the features as its choosers do."""
    catalog = setting.catalog
    crowd = setting.crowd.model(fit_crowd_prior)
    # In a plain list even a slight crowd breaks the ties.
    if not crowd or (catalog.compared and crowd["trust"] < config.credible_share):
        return basis, outlooks
    present = np.isin(crowd["conditions"], conditions(setting.context, setting.traits))
    shifts = crowd["shifts"][present].sum(axis=0)
    trust = min(float(crowd["trust"]), config.most_followers)
    odds, choosing = trust / (1 - trust), float(crowd["choosing"])

    by_axes, by_family = crowd["shares"].tolist()
    axes = np.hstack(
        [crowd["factors"], catalog.derived(feature_axes)[:, :_MOST_AXES] * by_axes**0.5]
    )
    left = max(1 - by_family - float(np.vdot(axes, axes)) / len(axes), _LEAST_PERSONAL)
    quirks = by_family**0.5, (left + float(crowd["doubt"])) ** 0.5
    noises = np.array(_RATER_NOISES if catalog.compared else [config.sorting_noise])
    basis, outlooks = _extended(
        basis,
        outlooks,
        config,
        odds * (1 - choosing),
        crowd["quality"] + shifts,
        axes,
        quirks,
        noises,
    )
    if not choosing:
        return basis, outlooks
    expected, axes = crowd["expected"], crowd["departures"]
    scale = float(np.sqrt(expected.var() + np.vdot(axes, axes) / len(axes)))
    noises = np.array(_CHOOSER_NOISES) * PROBIT_TO_LOGIT / scale
    return _extended(
        basis,
        outlooks,
        config,
        odds * choosing,
        expected / scale + shifts / 2,
        axes / scale,
        (0, _CHOOSER_QUIRK),
        noises,
    )


def _extended(
    basis: Basis,
    outlooks: Outlooks,
    config: BeliefConfig,
    odds: float,
    expected: Floats,
    departures: Floats,
    quirks: tuple[float, float],
    noises: Floats,
) -> tuple[Basis, Outlooks]:
    """With axes for what is expected and for departures from it, and an outlook for each noise."""
    old, new, count = basis.axes.shape[1], 1 + departures.shape[1], len(noises)
    slopes, spreads = np.zeros((2, count, old + new))
    slopes[:, old], spreads[:, old], spreads[:, old + 1 :] = 1, config.deference_doubt, 1
    spreads[:, :old][:, basis.shapes == "level"] = config.generosity
    worths = np.zeros((count, len(basis.groupings)))
    worths[:, -2:] = quirks
    wider = ((0, 0), (0, new))
    return replace(
        basis,
        axes=np.hstack([basis.axes, expected[:, None], departures], dtype=np.float32),
        shapes=np.append(basis.shapes, ["crowd"] * new),
        axis_features=np.append(basis.axis_features, [-1] * new),
    ), Outlooks(
        np.append(outlooks.odds, np.full(count, odds / count)),
        np.vstack([np.pad(outlooks.slopes, wider), slopes]),
        np.vstack([np.pad(outlooks.slope_spreads, wider), spreads]),
        np.vstack([outlooks.worth_spreads, worths]),
        np.append(outlooks.noise, noises),
    )
