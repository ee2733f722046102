"""Checking what a session asks of its catalog: options, goal, context and limits."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from catalog.arrays import Mask
from catalog.errors import UserError
from catalog.limits import allowed
from catalog.model import Catalog
from catalog.search import find_item
from catalog.text import by_code, match_name, plain
from engine.sessions.answers import Focus
from engine.sessions.log import FEWEST_CARDS, MOST_CARDS, Options, well_typed
from engine.sessions.wishes import checked_query
from engine.strategies import DEFAULT, load_strategy, strategy_for

_LONGEST_NAME = 200


def options_from(strategy: str | type = DEFAULT, **fields: Any) -> Options:
    """Options as Python code gives them. Raises UserError."""
    return well_typed({"strategy": load_strategy(strategy), **fields}, Options)


def checked(catalog: Catalog, options: Options, free_factors: Collection[str] = ()) -> Options:
    """The options with names resolved and a seed drawn. Raises UserError.

    `free_factors` are context factors that only imported ratings know, which take any condition.
    """
    if not FEWEST_CARDS <= options.k <= MOST_CARDS:
        raise UserError(f"k is {options.k}. Choose from {FEWEST_CARDS} to {MOST_CARDS} cards.")
    goal, context = checked_focus(catalog, options.goal, options.context, free_factors)
    return replace(
        options,
        strategy=strategy_for(options.mode, options.strategy),
        seed=secrets.randbits(31) if options.seed is None else options.seed,
        user=None if options.user is None else tidy_name("A profile's name", options.user),
        like=None if options.like is None else catalog.ids[find_item(catalog, options.like)],
        query=checked_query(catalog, options.query),
        goal=goal,
        context=context,
    )


def checked_focus(
    catalog: Catalog,
    goal: str | None,
    context: Mapping[str, str],
    free_factors: Collection[str] = (),
) -> tuple[str | None, dict[str, str]]:
    """A goal's name and the whole context, spelt as the catalog spells them."""
    spec = catalog.spec
    goal = None if goal is None else match_name("goal", goal, spec.goals)
    conditions = dict(spec.goals[goal].context) if goal else {}
    for typed, condition in context.items():
        if spec.context and (typed in spec.context or typed.casefold() not in free_factors):
            factor = match_name("context factor", typed, spec.context)
            named = by_code(spec.context[factor]).get(condition, condition)
            conditions[factor] = match_name(factor, named, spec.context[factor])
        else:  # a catalog that declares no factors takes any
            conditions[tidy_name("A factor", typed)] = tidy_name("A condition", condition)
    return goal, conditions


def focused(options: Options, focus: Focus) -> Options:
    """The options on another occasion, whose limits come on top."""
    only = (*options.only, *focus.only)
    return replace(options, goal=focus.goal, context=focus.context, only=only)


def eligible_items(catalog: Catalog, options: Options, focus: Focus | None = None) -> Mask:
    """The items within the hard limits and the goal. Raises UserError if there are none."""
    if focus:
        options = focused(options, focus)
    limits = [*options.only, *(catalog.spec.goals[options.goal].only if options.goal else ())]
    mask = allowed(catalog, limits)
    if options.among is not None:
        among = np.zeros(len(catalog), dtype=bool)
        among[[catalog.row(item) for item in options.among]] = True
        mask &= among
    mask[[catalog.row(item) for item in options.exclude]] = False
    if options.like is not None:
        mask[catalog.row(options.like)] = False
    if not mask.any():
        named = f" ({', '.join(limits)})" if limits else ""
        raise UserError(f"Nothing in {catalog.title} is within the limits{named}. Loosen them.")
    return mask


def without(catalog: Catalog, eligible: Mask, set_aside: Iterable[str]) -> Mask:
    """Raises UserError if that leaves nothing."""
    left = eligible.copy()
    left[[catalog.rows[item] for item in set_aside if item in catalog.rows]] = False
    if not left.any():
        raise UserError(
            "Everything within the limits would be set aside. Loosen them, or restore an item."
        )
    return left


def tidy_name(what: str, typed: str) -> str:
    if not 0 < len(name := plain(typed)) <= _LONGEST_NAME:
        raise UserError(f"{what} needs 1 to {_LONGEST_NAME} characters.")
    return name
