"""From opinions as rows of text to the crowd's arrays, with each opinion counted once."""

from array import array
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations, product

import msgspec
import numpy as np

from catalog.arrays import Floats, Ints
from catalog.model import Catalog
from engine.crowd.opinions import Comparisons, Opinions, Ratings, name_key
from engine.evidence import Traits

Other = str | tuple[str, ...] | None  # the item or items that another beat, or tied with
Row = tuple[str, str, Other, bool, str, float | None]  # user, item, other, tie, context, stars


def collect(catalog: Catalog, opinions: Iterable[Row], traits: Mapping[str, Traits]) -> Opinions:
    """Repeated ratings count as their mean. `traits` is by `name_key`, and is read last."""
    rows, key_of = catalog.rows, cache(name_key)
    people: dict[str, int] = {}
    contexts = {"{}": 0}
    tasks: set[tuple[int, ...]] = set()
    rated, values, compared = array("q"), array("d"), array("q")
    for user, item, other, tie, context, stars in opinions:
        # Items that have left the catalog are passed over.
        others = sorted(rows[each] for each in as_items(other) if each in rows) if other else ()
        if item not in rows or (not others and stars is None):
            continue
        person = people.setdefault(key_of(user), len(people))
        situation = contexts.setdefault(context, len(contexts))
        if stars is not None:
            rated.extend((person, rows[item], situation))
            values.append(stars)
            continue
        items = sorted([rows[item], *others]) if tie else [rows[item], *others]
        if (task := (person, situation, tie, *items)) not in tasks:
            for pair in combinations(items, 2) if tie else product(items[:1], others):
                compared.extend((person, *pair, tie, situation, len(tasks)))
            tasks.add(task)
    person, winner, loser, tied, where, number = np.reshape(compared, (-1, 6)).T
    return Opinions(
        [traits.get(name, Traits()) for name in people],
        [msgspec.json.decode(context) for context in contexts],
        _averaged(np.reshape(rated, (-1, 3)), np.asarray(values)),
        Comparisons(person, winner, loser, tied.astype(bool), where, number),
    )


def as_items(other: Other) -> tuple[str, ...]:
    return (other,) if isinstance(other, str) else other or ()


def _averaged(keys: Ints, stars: Floats) -> Ratings:
    shape = keys.max(axis=0, initial=0) + 1
    cells, means = mean_by(np.ravel_multi_index(tuple(keys.T), shape), stars)
    person, item, context = np.unravel_index(cells, shape)
    return Ratings(person, item, means, context)


def mean_by(keys: Ints, values: Floats) -> tuple[Ints, Floats]:
    """The distinct keys in rising order, and the mean value of each."""
    distinct, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
    # Rounded, so that equal ratings stay equal however many were added up.
    return distinct, np.round(np.bincount(group, values, len(distinct)) / counts, 9)


def overall_ratings(ratings: Ratings) -> Ratings:
    """Each person's mean rating of each item over all contexts, by person and then by item."""
    keys = np.column_stack([ratings.person, ratings.item, np.zeros_like(ratings.item)])
    return _averaged(keys, ratings.stars)
