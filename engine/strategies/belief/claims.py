"""How sure the belief is of its favourite, and whether the person can stop."""

from collections.abc import Sequence

import numpy as np

from catalog.arrays import Floats, Mask, spread_over
from engine.evidence import Choice, Evidence, told
from engine.strategies.belief.learned import Learned
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.tasters import Tasters
from engine.strategies.protocol import CLEARLY_BETTER, Insight

_PEOPLE = 400
_LONG_LIST = 600
_SAMPLE = 200
_FEWEST_PICKS = 3  # before features are said to matter much or little
_MOST_HUNTING = 0.6  # the hunt's greatest say in a claim, since a palate can look like a hunter


def insight(
    posterior: Posterior, evidence: Sequence[Evidence], favourite: int, unseen: Mask
) -> Insight:
    setting, config, rng = posterior.setting, posterior.config, np.random.default_rng(0)
    tasters = Tasters(posterior.tastes, _PEOPLE, rng)
    chances, enough = _by_taste(posterior, tasters, favourite, unseen, rng)
    # A wished value may describe a near miss. So the odds that it adds to an item are no ground
    # for naming it, and only half a ground for stopping.
    wished = posterior.fit if posterior.hints.describe_an_item(setting.catalog) else 1.0
    if hunt := posterior.hunt:
        targets, viewpoints = hunt.drawn(_PEOPLE // 4, setting.eligible / np.sqrt(wished), rng)
        regrets = hunt.regrets(favourite, targets, viewpoints)
        hunting = _MOST_HUNTING * posterior.cautious_hunting
        enough += hunting * (np.mean(~unseen[targets] | (regrets <= CLEARLY_BETTER)) - enough)
        chances += hunting * (hunt.chances - chances)
    proven = chances / wished
    confidence = float(np.clip(proven[favourite] / proven.sum(), 1e-6, 1))
    said = told([*setting.past, *evidence])
    learned = Learned(posterior, tasters, rng)
    has_picked = sum(isinstance(piece, Choice) for piece in said) >= _FEWEST_PICKS
    return Insight(
        leanings=tuple(learned.leanings()),
        indifferent=tuple(learned.indifferent()) if has_picked else (),
        fitting=still_fitting(chances) if said else int(setting.eligible.sum()),
        favourite=favourite,
        confidence=confidence,
        settled=confidence >= config.sure,
        good_enough=bool(not unseen[favourite] and enough >= config.likely),
        priorities=tuple(learned.priorities()) if has_picked else (),
    )


def still_fitting(chances: Floats) -> int:
    """The perplexity: as much doubt as among this many equally likely items."""
    chances = chances[chances > 0]
    return max(1, round(float(np.exp(-(chances * np.log(chances)).sum()))))


def _by_taste(
    posterior: Posterior, tasters: Tasters, favourite: int, unseen: Mask, rng: np.random.Generator
) -> tuple[Floats, float]:
    """Each row's chance of being best, and the chance that no unseen one is clearly better."""
    eligible = np.flatnonzero(posterior.setting.eligible)
    rows = tasters.long_list(eligible, _LONG_LIST)
    rows = np.r_[favourite, rows[rows != favourite]]
    utilities = tasters.utilities(rows)
    utilities += tasters.unmet_spreads(rows) * rng.standard_normal(utilities.shape, np.float32)
    blind = utilities.max(axis=0) - tasters.utilities(spread_over(eligible, _SAMPLE)).mean(axis=0)
    lead = utilities[unseen[rows]].max(axis=0, initial=-np.inf) - utilities[0]
    wins = np.bincount(rows[utilities.argmax(axis=0)], minlength=len(unseen))
    # Items that won only once stand for all those that might have (Good-Turing).
    liking = posterior.tastes.liking.astype(float)
    others = np.exp(3 * np.minimum(liking - liking[favourite], 0)) * posterior.setting.eligible
    chances = wins * (wins > 1) + np.sum(wins == 1) * others / others.sum()
    return chances / _PEOPLE, float(np.mean(lead <= CLEARLY_BETTER * blind))
