"""What a person can ask of a session, as lists to choose from. Each choice is new options."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import islice

import numpy as np
from msgspec.structs import replace

from catalog.directions import directions
from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.kinds.ordered import Ordered
from catalog.limits import allowed
from catalog.model import Catalog
from catalog.search import search
from engine.sessions.log import FEWEST_CARDS, MOST_CARDS, Options
from engine.sessions.wishes import ANY, checked_query, is_indifferent, wished_end
from tui.phrases import requests
from tui.phrases.items import capital, items, stated, subtitle
from tui.screens.chooser import Alternative, Chooser, among
from tui.screens.limit_offers import common_values, limits_matching, with_limit

Alternatives = list[Alternative[Options]]

_MOST_COUNTED = 80
_WELL_KNOWN = 30
_ENDS = {-1: "the lower, the better", 1: "the higher, the better"}


def ask_like(catalog: Catalog, options: Options) -> Chooser[Options]:
    return Chooser("Something like…", partial(likes, catalog, options), "Type part of a name")


def ask_wish(catalog: Catalog, options: Options) -> Chooser[Options]:
    return Chooser("I would like it…", partial(wishes, catalog, options))


def ask_limit(catalog: Catalog, options: Options) -> Chooser[Options]:
    hint = f"Type to narrow: {requests.limit_example(catalog)}"
    return Chooser("Show me only…", partial(limits, catalog, options), hint)


def ask_goal(catalog: Catalog, options: Options) -> Chooser[Options]:
    named = [
        Alternative(g.label, replace(options, goal=name)) for name, g in catalog.spec.goals.items()
    ]
    none = Alternative("No special occasion", replace(options, goal=None))
    return Chooser("I am looking for…", among([*named, none]))


def ask_context(factors: Sequence[str], catalog: Catalog, options: Options) -> Chooser[Options]:
    drops = [
        Alternative(
            f"Drop {factor}: {condition}",
            replace(options, context={f: c for f, c in options.context.items() if f != factor}),
        )
        for factor, condition in options.context.items()
    ]
    offered = [
        Alternative(
            f"{capital(factor)}: {it}", replace(options, context={**options.context, factor: it})
        )
        for factor in factors
        for it in catalog.spec.context[factor]
    ]
    return Chooser("My situation", among([*drops, *offered]))


def ask_count(_: Catalog, options: Options) -> Chooser[Options]:
    counts = range(FEWEST_CARDS, MOST_CARDS + 1)
    choices = [Alternative(f"{k} cards", replace(options, k=k)) for k in counts]
    return Chooser("How many at a time?", among(choices), "Type a number")


def likes(catalog: Catalog, options: Options, typed: str) -> Alternatives:
    known = np.argsort(-catalog.prominence, kind="stable")[:_WELL_KNOWN].tolist()
    found = [
        Alternative(
            catalog.names[row], replace(options, like=catalog.ids[row]), subtitle(catalog, row)
        )
        for row in (search(catalog, typed, _WELL_KNOWN) if typed else known)
    ]
    clear = Alternative("Nothing in particular", replace(options, like=None))
    return [clear, *found] if options.like and not typed else found


def wishes(catalog: Catalog, options: Options, typed: str) -> Alternatives:
    def wishing(column: Column, cell: Cell) -> Alternative[Options]:
        if is_indifferent(column, cell):
            note = f"{capital(column.label)}: any"
        elif end := wished_end(column, cell):
            note = f"{capital(column.label)}: {_ENDS[end]}"
        else:
            if isinstance(tags := options.query.get(column.name), list) and column.kind == "tags":
                cell = list(dict.fromkeys([*tags, *cell]))
            note = stated(column, cell)
        wished = replace(options, query={**options.query, column.name: cell})
        return Alternative(capital(requests.wish(catalog, column.name, cell)), wished, note)

    name, equals, value = typed.partition("=")
    if equals:
        asked = checked_query(catalog, {name: value.strip()})
        return [wishing(catalog.columns[name], cell) for name, cell in asked.items()]
    drops = [
        Alternative(
            f"Drop the wish: {requests.wish(catalog, name, cell)}",
            replace(options, query={n: c for n, c in options.query.items() if n != name}),
        )
        for name, cell in options.query.items()
    ]
    better = directions(catalog)
    columns = sorted(catalog.compared, key=lambda c: (c.name not in better, -c.feature.weight))
    columns = requests.price_first(catalog, columns)
    offered = []
    for column in columns:
        offered += [wishing(column, cell) for cell in _wishable(column, better.get(column.name))]
        if is_indifferent(column, ANY):  # or else the word is taken by a real value
            offered.append(wishing(column, ANY))
    return among([*drops, *offered])(typed)


def limits(catalog: Catalog, options: Options, typed: str) -> Alternatives:
    """Each limit says how many items it would leave; one that leaves none is not offered."""
    drops = [
        Alternative(
            f"Drop the limit: {requests.limit(catalog, text)}",
            replace(options, only=tuple(kept for kept in options.only if kept != text)),
        )
        for text in options.only
    ]
    goal = catalog.spec.goals[options.goal].only if options.goal else ()
    meeting = cache(lambda text: allowed(catalog, [text]))
    found, too_tight = among(drops)(typed), ""
    for text in islice(limits_matching(catalog, typed), _MOST_COUNTED):
        if text in options.only:
            continue
        only = with_limit(catalog, options.only, text)
        if left := int(np.logical_and.reduce([meeting(each) for each in (*goal, *only)]).sum()):
            label = capital(requests.limit(catalog, only[-1]))
            found.append(
                Alternative(label, replace(options, only=only), f"leaves {items(catalog, left)}")
            )
        else:
            too_tight = requests.limit(catalog, text)
    if too_tight and not found:
        raise UserError(f"{capital(too_tight)} would leave no {catalog.spec.plural}. Loosen it.")
    return found


def _wishable(column: Column, better: int | None) -> list[Cell]:
    """A scale's two ends, the better one first, or else the usual values."""
    if not isinstance(column, Ordered):
        return [[value] if column.kind == "tags" else value for value in common_values(column)]
    ends = ["high", "low"]
    if {"high", "low"} & {level.lower() for level in column.feature.levels}:  # the words are taken
        ends = [column.feature.levels[-1], column.feature.levels[0]]
    return ends[:: better or 1]
