"""Which features a person cares about, and which way is better for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from catalog.directions import directions, roles
from catalog.dominance import beats
from catalog.kinds.column import Column
from catalog.kinds.ordered import Ordered
from catalog.limits import limited
from catalog.model import Catalog
from catalog.situations import suitability
from engine.sessions.answers import Tweak
from engine.sessions.session import Session
from engine.sessions.wishes import wished_end
from engine.strategies.protocol import Insight

_MOST_PRICES = 2
_MOST_LEARNED = 3  # features of each sort, as many as are put into words


@dataclass(frozen=True)
class Concerns:
    features: Sequence[str]  # the price, then the person's own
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

    @classmethod
    def shown_in(cls, session: Session, insight: Insight | None) -> "Concerns":
        """By the person's picks, wishes, limits and last critique."""
        catalog, wanted = session.catalog, session.wanted
        features = [*insight.priorities[:_MOST_LEARNED]] if insight else []
        features += wanted.query
        features += [column.name for limit in wanted.only if (column := limited(catalog, limit))]
        if isinstance(last := session.standing[-1].answer, Tweak):
            features.append(last.feature)
        if insight:
            features += [leaning.feature for leaning in insight.leanings[:_MOST_LEARNED]]
        ends = {n: wished_end(catalog.columns[n], wish) for n, wish in wanted.query.items()}
        return cls.of(catalog, features, {name: end for name, end in ends.items() if end})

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


def rise(column: Column, row: int, other: int) -> int:
    """1 if `row` has more than `other`, -1 if less, and 0 if the same or there is no telling."""
    mine, theirs = column.cells[row], column.cells[other]
    if mine is None or theirs is None or mine == theirs:
        return 0
    if isinstance(column, Ordered):
        return 1 if column.amounts[row] > column.amounts[other] else -1
    return mine - theirs if column.kind == "flag" else 0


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
