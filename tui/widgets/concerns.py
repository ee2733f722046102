"""Which features get a row on a card, and which way is better for the person who reads it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from catalog.directions import directions, roles
from catalog.dominance import beats
from catalog.kinds.column import Column
from catalog.limits import limited
from catalog.model import Catalog
from catalog.situations import suitability
from tui.phrases.captions import qualities, rise
from tui.phrases.items import full_name, is_in_name, value

MOST_TELLING = 16
_MOST_PRICES = 2
_LINKS = ("http://", "https://", "www.")  # these are left to the details
_SEQUEL = re.compile(r"[^\W\d][ _]?[2-9]$")  # Star 3 says less than Star 1


@dataclass(frozen=True)
class Concerns:
    features: Sequence[str]  # these always have a row: the price, then the person's own
    better: Mapping[str, int]  # 1 if more is better, -1 if less is

    @classmethod
    def of(
        cls, catalog: Catalog, features: Iterable[str] = (), ends: Mapping[str, int] | None = None
    ) -> "Concerns":
        """`ends` are the directions that a person wished for, which overrule the usual ones."""
        prices = [name for name, (role, _) in catalog.derived(roles).items() if role == "price"]
        prices.sort(key=lambda name: "price" not in name.lower())
        better = {**directions(catalog), **(ends or {})}
        return cls(list(dict.fromkeys([*prices[:_MOST_PRICES], *features])), better)

    def verdict(self, column: Column, row: int, other: int) -> int:
        """1 if `row` is better than `other` in this feature, -1 if it is worse, and else 0."""
        return self.better.get(column.name, 0) * rise(column, row, other)

    def winners(self, catalog: Catalog, rows: Sequence[int], rivals: Sequence[int]) -> set[int]:
        """The rows that beat a rival outright, by the usual directions and by this person's."""
        return {
            row
            for row, rival in product(rows, rivals)
            if min((self.verdict(c, row, rival) for c in catalog.compared), default=0) >= 0
            and beats(catalog, np.array([row]), np.array([rival]))[0, 0]
        }

    def required(self, catalog: Catalog, rows: Sequence[int]) -> list[Column]:
        """What the person cares about, and any warning, such as that a bottle is discontinued."""
        columns = [catalog.columns[name] for name in self.features]
        columns += warnings(catalog, rows)
        return [
            column
            for column in dict.fromkeys(columns)
            if column.kind != "place" and any(column.cells[row] is not None for row in rows)
        ]


def shown_columns(catalog: Catalog) -> list[Column]:
    """Every feature but the blurb, which has a place of its own, and the item's fame."""
    spec = catalog.spec
    return [c for c in catalog.columns.values() if c.name not in (spec.blurb, spec.prominence)]


def ready_to_draw(catalog: Catalog) -> Catalog:
    """Works out, once, what drawing needs of whole columns. Slow on a large catalog."""
    for column in catalog.columns.values():
        _ = column.measures, column.known, column.varies
    _ = catalog.prominence, catalog.rows, qualities(catalog, 0), full_name(catalog, 0)
    Concerns.of(catalog).required(catalog, [0])
    return catalog


def telling(catalog: Catalog, rows: Sequence[int]) -> list[Column]:
    """The features that best tell these items apart, best first. Those that are alike come last."""
    candidates = [
        column
        for column in shown_columns(catalog)
        if column.name not in catalog.spec.subtitle
        and column.kind != "place"
        and (column.varies or column.kind == "text" or not column.is_complete or len(rows) == 1)
        and not any(str(column.cells[row]).startswith(_LINKS) for row in rows)
        and any(column.cells[row] is not None for row in rows)
        # A maker whose name is in most items' own names adds little.
        and 2 * sum(is_in_name(catalog, column, row) for row in rows) <= len(rows)
    ]
    directed = directions(catalog)
    candidates.sort(key=lambda column: -_interest(column, rows, column.name in directed))
    return candidates[:MOST_TELLING]


def is_alike(column: Column, rows: Sequence[int]) -> bool:
    return len(rows) > 1 and all(column.cells[row] == column.cells[rows[0]] for row in rows)


def warnings(catalog: Catalog, rows: Sequence[int]) -> list[Column]:
    """The features by which any of these items suits most people poorly, such as availability."""
    usually = catalog.spec.usually
    if usually is None or catalog.derived(_suits_most)[list(rows)].all():
        return []
    columns = (limited(catalog, limit) for limit in (*usually.good, *usually.poor))
    return list(dict.fromkeys(filter(None, columns)))


def _suits_most(catalog: Catalog) -> np.ndarray:
    fit = suitability(catalog, {})
    return np.asarray(fit == fit.max())


def _interest(column: Column, rows: Sequence[int], directed: bool) -> float:
    known = np.array([row for row in rows if column.cells[row] is not None])
    if is_alike(column, rows):
        return -1.0
    if not column.measures:
        return 0.0
    if len(rows) == 1:  # with nothing to compare it to, what stands out
        score = column.positions if column.feature.range else None
        spread = 1 if score is None else float(score[rows[0]])
    else:
        spread = 1 - float(column.measures[0](known, known).min())
    if directed:  # any difference in these is a gain or a loss
        spread += 0.5
    elif column.positions is None:
        # Two names nearly always differ, which says less than two amounts that do.
        longest = max(len(value(column, row)) for row in rows)
        spread *= 0.1 if _SEQUEL.search(column.label) else 0.6 - min(longest, 40) / 200
    return (spread + 0.02) * (column.feature.weight + 0.01) * len(known) / len(rows)
