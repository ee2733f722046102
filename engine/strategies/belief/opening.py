"""Where the belief starts: from the catalog, the situation, the crowd and the profile's past."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from catalog.arrays import Floats
from catalog.situations import suitability
from engine.evidence import Accepted, Choice, Like, Rating, Wish
from engine.strategies.belief.basis import basis_of
from engine.strategies.belief.config import BeliefConfig, derived
from engine.strategies.belief.followers import with_followers
from engine.strategies.belief.hints import support
from engine.strategies.belief.hunt import Hunt
from engine.strategies.belief.order import unfinished_order
from engine.strategies.belief.outlooks import own_outlooks
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.taste import Taste
from engine.strategies.protocol import Setting

_MOST_PAST = 60  # answers, but for a plain list, where each item needs its own


def opening_posterior(
    setting: Setting, config: BeliefConfig, hints: Sequence[Wish | Like]
) -> Posterior:
    catalog = setting.catalog
    own = derived(catalog, own_outlooks, config)
    basis, outlooks = with_followers(setting, config, catalog.derived(basis_of), own)
    wished = {name for hint in hints if isinstance(hint, Wish) for name in hint.values}
    suited = config.situation_pull * suitability(catalog, setting.context, wished)
    taste = Taste.begin(setting, config, basis, suited, outlooks)
    standing = unfinished_order(setting)
    recent = setting.past[-_MOST_PAST:] if catalog.compared else setting.past
    for evidence in standing or recent:
        taste = taste.after(evidence, 0.0 if standing else config.other_occasion)[0]
    posterior = Posterior(setting, config, taste)
    if catalog.compared:
        odds = _returning_odds(setting) * np.exp(suited)
        hunt = Hunt.begin(catalog, config, setting.eligible, odds)
        posterior = replace(posterior, hunt=hunt, hunting=config.hunt_odds / (1 + config.hunt_odds))
    return reduce(Posterior.after, hints, posterior)


def _returning_odds(setting: Setting) -> Floats:
    """Half of the chance goes to the items that the profile liked before, and those like them."""
    liked = [e.item for e in setting.past if isinstance(e, Accepted)][-3:]
    liked += [e.item for e in setting.past if isinstance(e, Rating) and e.stars >= 4.5][-2:]
    liked += [e.winner for e in setting.past[-1:] if isinstance(e, Choice)]
    odds = np.ones(len(setting.catalog))
    for item in liked:
        near = support(setting.catalog, Like(item))
        near[item] += 0.2 * near.sum()
        odds += near / near.mean() / len(liked)
    return odds
