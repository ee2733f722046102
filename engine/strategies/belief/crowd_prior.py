"""What the crowd says about a newcomer's taste: which items are good, and where people differ.

Utilities are in standard deviations of how one person departs from the crowd.
"""

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.model import Catalog
from engine.crowd.opinions import Model, Opinions, conditions_in
from engine.evidence import PERSONALITY, Context, Traits
from engine.strategies.belief.axes import feature_axes, name_families
from engine.strategies.belief.choosers import fit_choosers
from engine.strategies.belief.factors import shared_tastes
from engine.strategies.belief.votes import ComparisonVotes, RatingVotes, Votes

# The shares of a personal taste that features and name families explain, until a crowd says.
USUAL_SHARES = (0.25, 0.2)

_ROUNDS = 12
_FOLDS = 4
_FEW_PEOPLE = 5.0  # a crowd of this many counts for half
_LEAST_FORESIGHT = 0.1  # enough to break ties
_FEATURE_VARIANCE = 1.0  # of the part of quality that features explain
_ITEM_BY_CONDITION = 0.08
_FEATURE_BY_CONDITION = 0.1
_MOST_CONDITIONS = 96
_FEWEST_VOTES = 3
_PAIRS_PER_VOTE = 12
_SHARE_DOUBT = 60.0  # pairs of opinions that the usual shares are worth
_MOST_PAIRED_VOTES = 40_000


def conditions(context: Context, traits: Traits) -> list[str]:
    """The occasion and the kind of person, as names."""
    named = conditions_in(context)
    named += [f"is {value}" for value in (traits.age_band, traits.gender) if value]
    scores = ((trait, getattr(traits, trait)) for trait in PERSONALITY)
    return named + [f"is {'high' if s > 4 else 'low'} {t}" for t, s in scores if s and s != 4]


def fit_crowd_prior(catalog: Catalog, opinions: Opinions) -> Model:
    if not len(opinions):
        return {}
    size, axes = len(catalog), catalog.derived(feature_axes)
    choosers = fit_choosers(opinions.comparisons, axes, len(opinions.traits))
    ratings, games = RatingVotes(opinions), ComparisonVotes(opinions, size, choosers.care)
    # People rate what they expected to like, so being often rated says something too.
    raters = np.log1p(np.bincount(opinions.ratings.item, minlength=size))
    renown = 0.3 * (raters - raters.mean()) / (raters.std() or 1)
    predictors = np.column_stack([axes, renown.astype(axes.dtype)])
    quality, variance = np.zeros(size), 0.5
    for _ in range(_ROUNDS):
        votes = ratings.votes(quality).beside(games.votes(quality))
        fitted, doubt, variance = _item_effects(votes, predictors, variance, _FEATURE_VARIANCE)
        # Both sides of a comparison move at once, so a whole step would overshoot.
        quality = quality + (0.6 if len(games.person) else 1.0) * (fitted - quality)
    people = float(np.minimum(np.bincount(votes.person, votes.weight), 1).sum())
    heard = people / (people + _FEW_PEOPLE)
    foresight = max(
        _foresight(opinions, votes, predictors, variance, choosers.care), _LEAST_FORESIGHT
    )
    votes = votes._replace(utility=votes.utility - quality[votes.item])
    names, shifts = _condition_effects(votes, opinions, axes)
    factors = shared_tastes(votes.person, votes.item, votes.utility, votes.weight, axes)
    patterned = float(factors.var(axis=0).sum() + shifts.var(axis=1).max(initial=0))
    # Choosers are believed before raters as far as the features explain their choices.
    explained = float(choosers.expected.var() + choosers.factors.var(axis=0).sum())
    choosing = choosers.careful / (people + _FEW_PEOPLE) * explained / (explained + 1)
    arrays = {
        "quality": foresight * quality,
        "doubt": doubt[votes.item].mean(),
        "factors": factors,
        "shifts": heard * shifts,
        "shares": _explained_shares(votes, axes, catalog.derived(name_families), factors),
        "trust": heard * min(1.0, max(foresight, patterned)),
        "choosing": min(choosing, 0.95),
    }
    if choosing:
        arrays |= {"expected": choosers.expected, "departures": choosers.factors}
    model: Model = {name: np.asarray(array, dtype=np.float32) for name, array in arrays.items()}
    return model | {"conditions": np.array(names, dtype=str)}


def _foresight(
    opinions: Opinions, votes: Votes, predictors: Floats, variance: float, care: Floats
) -> float:
    """From 0 to 1: how surely the others foresee which of two items a person prefers."""
    rated, compared = opinions.ratings, opinions.comparisons
    order = np.lexsort((np.random.default_rng(0).random(len(rated.item)), rated.person))
    one, other = order[1:], order[:-1]
    verdicts = np.sign(rated.stars[one] - rated.stars[other]) * (
        rated.person[one] == rated.person[other]
    )
    verdicts = np.r_[verdicts, ~compared.tie]
    person = np.r_[rated.person[one], compared.person]
    first, second = (
        np.r_[rated.item[one], compared.winner],
        np.r_[rated.item[other], compared.loser],
    )
    leads = np.zeros(len(person))
    for fold in range(_FOLDS):
        others = votes.only(votes.person % _FOLDS != fold)
        quality = _item_effects(others, predictors, variance, _FEATURE_VARIANCE)[0]
        held = person % _FOLDS == fold
        leads[held] = quality[first[held]] - quality[second[held]]
    counts = np.bincount(person, np.abs(verdicts), len(care))
    agreement = np.bincount(person, np.sign(leads) * verdicts, len(care)) / np.maximum(counts, 1)
    weight = care * counts / (counts + 2)
    if (mean := weight @ agreement / max(weight.sum(), 1e-9)) <= 0:
        return 0.0
    # The share of the agreement's square that lies beyond two standard errors.
    error = (weight**2 @ (agreement - mean) ** 2 + 0.5) / weight.sum() ** 2
    return float(max(1 - 4 * error / mean**2, 0))


def _item_effects(
    votes: Votes, predictors: Floats, variance: float, explained: float
) -> tuple[Floats, Floats, float]:
    """Item means shrunk towards a regression on features; their variances; a better `variance`."""
    weight = np.bincount(votes.item, votes.weight, len(predictors))
    total = np.bincount(votes.item, votes.weight * votes.utility, len(predictors))
    trust = 1 / (1 + variance * weight)
    seen = weight > 0
    known = predictors[seen]
    gram = (known.T * (weight * trust)[seen]) @ known + np.eye(known.shape[1]) / explained
    slopes = np.linalg.solve(gram, known.T @ (total * trust)[seen])
    guess = predictors @ slopes.astype(predictors.dtype)  # or every row would be copied to widen it
    doubt = variance * trust
    own = doubt * (total - weight * guess)
    return guess + own, doubt, float(((own**2).sum() + 2.5) / ((1 - trust).sum() + 5))


def _explained_shares(votes: Votes, axes: Floats, families: Ints, factors: Floats) -> Floats:
    """Regress the product of one person's two opinions on how alike the items are."""
    shuffled = np.random.default_rng(0).permutation(len(votes.item))
    order = shuffled[np.argsort(votes.person[shuffled], kind="stable")][:_MOST_PAIRED_VOTES]
    person, item, _, utility, weight = votes.only(order)
    loadings = axes[item], factors[item]
    stiffness = np.array([1.0, _SHARE_DOUBT, _SHARE_DOUBT])
    gram, moments = np.diag(stiffness), stiffness * (0, *USUAL_SHARES)
    for gap in range(1, _PAIRS_PER_VOTE + 1):
        one, other = slice(gap, None), slice(None, -gap)
        trust = weight[one] * weight[other] * (person[one] == person[other])
        trust *= item[one] != item[other]
        by_axes, by_factors = (np.einsum("ij,ij->i", x[one], x[other]) for x in loadings)
        alike = np.array(
            [np.ones(len(trust)), by_axes, families[item[one]] == families[item[other]]]
        )
        gram += (alike * trust) @ alike.T
        moments += (alike * trust) @ (utility[one] * utility[other] - by_factors)
    shares = np.linalg.solve(gram, moments)[1:].clip(0.02)
    return np.asarray(shares / max(1, shares.sum() / 0.85))


def _condition_effects(votes: Votes, opinions: Opinions, axes: Floats) -> tuple[list[str], Floats]:
    """How each common condition shifts each item. Takes what it explains out of the votes."""
    holders: dict[str, tuple[list[int], list[int]]] = {}
    for at, context in enumerate(opinions.contexts):
        for name in conditions_in(context):
            holders.setdefault(name, ([], []))[0].append(at)
    for at, traits in enumerate(opinions.traits):
        for name in conditions({}, traits):
            holders.setdefault(name, ([], []))[1].append(at)
    by_context = np.bincount(votes.context, minlength=len(opinions.contexts))
    by_person = np.bincount(votes.person, minlength=len(opinions.traits))
    sizes = {n: by_context[c].sum() + by_person[p].sum() for n, (c, p) in holders.items()}
    names = sorted(sizes, key=lambda name: (name.startswith("is "), -sizes[name], name))
    names = [name for name in names if sizes[name] >= _FEWEST_VOTES][:_MOST_CONDITIONS]
    shifts = np.zeros((len(names), len(axes)), dtype=np.float32)
    for at, name in enumerate(names):
        contexts, people = holders[name]
        held = np.isin(votes.context, contexts) | np.isin(votes.person, people)
        share = 0.25 if people else 1.0  # traits overlap, and say less than the occasion
        shifts[at] = _item_effects(
            votes.only(held),
            axes,
            share * _ITEM_BY_CONDITION,
            share * _FEATURE_BY_CONDITION,
        )[0]
        votes.utility[held] -= shifts[at, votes.item[held]]
    return names, shifts
