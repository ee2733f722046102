"""Putting a posterior into terms that a person can be told."""

from collections.abc import Sequence

import numpy as np

from catalog.arrays import Floats, Ints, Mask, largest, spread_over
from catalog.kinds.category import Category
from catalog.kinds.column import Column
from catalog.kinds.ordered import Ordered
from catalog.kinds.tags import Tags
from engine.evidence import Choice, Evidence, Wish, told
from engine.strategies.belief.posterior import Posterior
from engine.strategies.protocol import Insight, Leaning

_CONSIDERED = 1500
_RUNNERS_UP = 24
_CLEAR_SHIFT = 0.17  # this many percentiles, or twice as much in a value's share
_SLIGHT_WEIGHT = 0.5  # of a feature's usual share of attention
_FEWEST_PICKS = 3  # before a priority is named
_LEAST_LEAD = 0.4  # the chance that it comes first,
_CLEAR_LEAD = 2.5  # and how many times that is the next feature's
_CLEAR_GAIN = 0.1  # the utility that the answers put on a leaning


def insight(
    posterior: Posterior,
    answered: Posterior,
    evidence: Sequence[Evidence],
    favourite: int,
    unseen: Mask,
) -> Insight:
    """The confidence rests on `answered`, the posterior without the hints."""
    setting = posterior.setting
    said = told([*setting.past, *evidence])
    picks = sum(isinstance(piece, Choice) for piece in said)
    priorities = _priorities(posterior) if picks >= _FEWEST_PICKS else []
    ignored = [name for name in _ignored(posterior) if name not in priorities]
    wished = [name for piece in evidence if isinstance(piece, Wish) for name in piece.values]
    leanings = _leanings(posterior, [*priorities, *wished]) if said else []
    confidence = _confidence(answered, favourite)
    return Insight(
        leanings=tuple(leaning for leaning in leanings if leaning.feature not in ignored),
        indifferent=tuple(ignored),
        fitting=still_fitting(posterior.chances) if said else int(setting.eligible.sum()),
        favourite=favourite,
        confidence=confidence,
        settled=confidence >= posterior.config.sure,
        good_enough=not unseen[favourite] and _is_good_enough(posterior, favourite, unseen),
        priorities=tuple(priorities),
    )


def still_fitting(chances: Floats) -> int:
    """The perplexity: as much doubt as among this many equally likely items."""
    chances = chances[chances > 0]
    return max(1, round(float(np.exp(-(chances * np.log(chances)).sum()))))


def _claimed_hunting(posterior: Posterior) -> float:
    return posterior.config.most_claimed_hunting * posterior.cautious_hunting


def _confidence(posterior: Posterior, favourite: int) -> float:
    """The chance that an item is the one, with even a slight account given its hearing."""
    chance = float(posterior.tasters.chances[favourite])
    if posterior.hunt:
        by_hunt = float(posterior.hunt.chances[favourite])
        chance += _claimed_hunting(posterior) * (by_hunt - chance)
    return min(chance, 1.0)


def _is_good_enough(posterior: Posterior, favourite: int, unseen: Mask) -> bool:
    config, rng = posterior.config, np.random.default_rng(0)
    if not unseen.any():
        return True
    people = posterior.draw(
        config.people, _claimed_hunting(posterior), posterior.setting.eligible, rng
    )
    rows = np.flatnonzero(unseen)
    rows = rows[largest(posterior.chances[rows], _RUNNERS_UP)]
    own, *others = people.regret(people.appeal(np.r_[favourite, rows]))
    # Where a person's best item was seen, the likeliest of the rest stand for all the unseen.
    best_unseen = np.where(unseen[people.favourites], 0, np.min([own, *others], axis=0))
    return bool(np.mean(own - best_unseen <= config.clearly_better) >= config.likely)


def _priorities(posterior: Posterior) -> list[str]:
    """The one or two features that are by far the likeliest to matter most, in that order."""
    columns = posterior.setting.catalog.compared
    if len(columns) < 2 or posterior.cautious_hunting > 0.5:
        return []
    importance, named = posterior.tasters.importance(), []
    for _ in range(min(2, len(columns) - 1)):
        votes = np.bincount(importance.argmax(axis=0), minlength=2) / importance.shape[1]
        if votes.max() < max(_LEAST_LEAD, _CLEAR_LEAD * np.sort(votes)[-2]):
            break
        named.append(columns[votes.argmax()].name)
        importance[votes.argmax()] = -1
    return named


def _ignored(posterior: Posterior) -> list[str]:
    """The features to which a hunter most probably pays little attention."""
    if posterior.hunt is None:
        return []
    columns = posterior.setting.catalog.compared
    chances, attention = posterior.hunt.attention
    usual = np.array([column.feature.weight for column in columns])
    slight = posterior.hunting * chances @ (attention < _SLIGHT_WEIGHT * usual / usual.sum())
    return [columns[at].name for at in largest(slight, 2) if slight[at] > posterior.config.sure]


def _leanings(posterior: Posterior, confirmed: list[str]) -> list[Leaning]:
    """Where the likely favourites differ from the eligible items, most clearly first."""
    catalog, taste = posterior.setting.catalog, posterior.taste
    rows = largest(posterior.chances, _CONSIDERED)
    usual = spread_over(np.flatnonzero(posterior.setting.eligible), _CONSIDERED)
    # Likely rows count for, and usual rows against, so a weighted sum is the shift between them.
    chances = posterior.chances[rows]
    weights = np.concatenate([chances / chances.sum(), np.full(len(usual), -1 / len(usual))])
    rows = np.concatenate([rows, usual])
    # What was assumed of everyone, or only comes with what is wanted, is not this person's own.
    gains = taste.learned_gains(rows, weights)
    following = taste.shares @ taste.outlooks.slopes[:, taste.basis.shapes == "crowd"].any(axis=1)
    has_gains = max(float(following), posterior.hunting) < 0.5
    found = []
    for column, gain in zip(catalog.compared, gains, strict=True):
        if gain >= _CLEAR_GAIN or column.name in confirmed or not has_gains:
            shift, leaning = _leaning(column, rows, weights)
            if shift >= _CLEAR_SHIFT:
                found.append((shift, leaning))
    return [leaning for _, leaning in sorted(found, key=lambda pair: -pair[0])]


def _leaning(column: Column, rows: Ints, weights: Floats) -> tuple[float, Leaning]:
    known = column.known[rows]
    if isinstance(column, Ordered):
        shift = float((column.percentiles[rows[known]] - 0.5) @ weights[known])
        return abs(shift), Leaning(column.name, "high" if shift > 0 else "low")
    if isinstance(column, Category):
        codes, weights = column.codes[rows[known]].astype(int), weights[known]
    elif isinstance(column, Tags):
        codes, sizes = column.overlap.gather(rows)
        weights = np.repeat(weights, sizes)
    else:
        return 0.0, Leaning(column.name, "value")
    shifts = np.bincount(codes, weights, minlength=1)
    value = list(column.values)[int(np.argmax(shifts))]
    return float(shifts.max()) / 2, Leaning(column.name, "value", value)
