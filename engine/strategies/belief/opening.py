"""Where the belief starts: from the catalog, the situation, the crowd and the profile's past."""

from collections.abc import Collection

import numpy as np

from catalog.arrays import Floats
from catalog.situations import suitability
from engine.evidence import Accepted, Choice, Like, Rating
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

_MOST_PAST = 60  # answers, unless a list is being put in order


def opening_posterior(setting: Setting, config: BeliefConfig, wished: Collection[str]) -> Posterior:
    """`wished` are the features for which the person has a wish of their own."""
    catalog = setting.catalog
    own = derived(catalog, own_outlooks, config)
    basis, outlooks = with_followers(setting, config, catalog.derived(basis_of), own)
    suited = config.situation_pull * suitability(catalog, setting.context, wished)
    taste = Taste.begin(setting, config, basis, suited, outlooks)
    standing = unfinished_order(setting)
    for evidence in standing or setting.past[-_MOST_PAST * (1 if catalog.compared else 10) :]:
        taste = taste.after(evidence, 0.0 if standing else config.other_occasion)[0]
    if not catalog.compared:
        return Posterior(setting, config, taste)
    hunt = Hunt.begin(catalog, config, setting.eligible, _returning_odds(setting) * np.exp(suited))
    return Posterior(setting, config, taste, hunt, config.hunt_odds / (1 + config.hunt_odds))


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
