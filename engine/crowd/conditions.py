"""How the occasion and the kind of person shift what a crowd thinks of each item."""

import numpy as np

from catalog.arrays import Floats
from engine.crowd.item_effects import item_effects
from engine.crowd.opinions import Opinions, conditions_in
from engine.crowd.votes import Votes
from engine.evidence import PERSONALITY, Context, Traits

_ITEM_BY_CONDITION = 0.12  # the prior variance of an item's own shift,
_FEATURE_BY_CONDITION = 0.15  # and of the part that its features explain
_MOST_CONDITIONS = 96
_FEWEST_VOTES = 3


def conditions(context: Context, traits: Traits) -> list[str]:
    """The occasion and the kind of person, as names."""
    named = conditions_in(context)
    named += [f"is {value}" for value in (traits.age_band, traits.gender) if value]
    scores = ((trait, getattr(traits, trait)) for trait in PERSONALITY)
    return named + [f"is {'high' if s > 4 else 'low'} {t}" for t, s in scores if s and s != 4]


def condition_effects(
    opinions: Opinions, votes: Votes, weight: Floats, residual: Floats, features: Floats
) -> tuple[list[str], Floats]:
    """The common conditions, and how each shifts each item. Each explains what is still left."""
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
    shifts, residual = np.zeros((len(names), len(features)), dtype=np.float32), residual.copy()
    for at, name in enumerate(names):
        contexts, people = holders[name]
        held = np.isin(votes.context, contexts) | np.isin(votes.person, people)
        share = 0.25 if people else 1.0  # traits overlap, and say less than the occasion
        variances = share * _ITEM_BY_CONDITION, share * _FEATURE_BY_CONDITION
        item = votes.item[held]
        shifts[at] = item_effects(item, weight[held], residual[held], features, *variances).effects
        residual[held] -= shifts[at, item]
    return names, shifts
