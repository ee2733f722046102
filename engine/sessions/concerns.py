"""Which features a person cares about, and which way is better for them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from catalog.arrays import Floats
from catalog.directions import directions, roles
from catalog.kinds.column import Cell, Column
from catalog.kinds.ordered import Ordered
from catalog.limits import limited
from catalog.model import Catalog
from catalog.situations import suitability
from engine.sessions.answers import Tweak
from engine.sessions.session import Session
from engine.sessions.wishes import as_wish
from engine.strategies.protocol import Insight, Leaning

_MOST_PRICES = 2
_MOST_LEARNED = 3  # features of each sort, as many as are put into words
_CLEAR_LEANINGS = 4  # weaker ones are no ground for calling a difference a gain or a loss


@dataclass(frozen=True)
class _Aim:
    """What is better in one feature: to be nearer an end, or else nearer a value."""

    column: Column
    end: int = 0  # 1 if more is better, -1 if less is
    value: Cell = None

    @classmethod
    def shown_by(cls, column: Column, leaning: Leaning) -> "_Aim":
        if leaning.towards != "value":
            return cls(column, 1 if leaning.towards == "high" else -1)
        return cls(column, value=[leaning.value] if column.kind == "tags" else leaning.value)

    def verdict(self, row: int, other: int) -> int:
        if self.end:
            return self.end * rise(self.column, row, other)
        mine, theirs = self._fulfilment[row], self._fulfilment[other]  # NaN if a cell is missing
        return int(mine > theirs) - int(mine < theirs)

    @cached_property
    def _fulfilment(self) -> Floats:
        return self.column.fulfilment(self.value)


@dataclass(frozen=True)
class Concerns:
    """Wishes say which way is better, then the catalog's directions, and last the picks."""

    features: Sequence[str] = ()  # the price, then the person's own
    indifferent: Collection[str] = ()  # the features that they said don't matter
    aims: Mapping[str, _Aim] = field(default_factory=dict)  # wished for, or else usual
    learned: Mapping[str, _Aim] = field(default_factory=dict)  # from their picks

    @classmethod
    def of(
        cls, catalog: Catalog, features: Iterable[str] = (), query: Mapping[str, Cell] | None = None
    ) -> "Concerns":
        """`query` has a person's checked wishes. With none, these are anyone's concerns."""
        columns, wish = catalog.columns, as_wish(catalog, query or {})
        prices = [name for name, (role, _) in catalog.derived(roles).items() if role == "price"]
        prices.sort(key=lambda name: "price" not in name.lower())
        aims = {name: _Aim(columns[name], end) for name, end in directions(catalog).items()}
        for name, value in wish.values.items():
            aims[name] = _Aim(columns[name], wish.ends.get(name, 0), value)
        named = dict.fromkeys([*prices[:_MOST_PRICES], *features])
        return cls([name for name in named if name not in wish.indifferent], wish.indifferent, aims)

    @classmethod
    def shown_in(cls, session: Session, insight: Insight | None) -> "Concerns":
        """By the person's picks, wishes, limits and last critique."""
        catalog, wanted = session.catalog, session.wanted
        priorities, leanings = (insight.priorities, insight.leanings) if insight else ((), ())
        features = [*priorities[:_MOST_LEARNED], *wanted.query]
        features += [column.name for limit in wanted.only if (column := limited(catalog, limit))]
        if isinstance(last := session.standing[-1].answer, Tweak):
            features.append(last.feature)
        features += [leaning.feature for leaning in leanings[:_MOST_LEARNED]]
        learned = {
            leaning.feature: _Aim.shown_by(catalog.columns[leaning.feature], leaning)
            for leaning in reversed(leanings[:_CLEAR_LEANINGS])  # so that the strongest stays
        }
        return replace(cls.of(catalog, features, wanted.query), learned=learned)

    def verdict(self, column: Column, row: int, other: int, by_picks: bool = False) -> int:
        """1 if `row` is better than `other` in this feature, -1 if it is worse, and else 0.

        With `by_picks`, a leaning decides where neither a wish nor the catalog does. So picks that
        happen to be dear never make a higher price a gain.
        """
        name = column.name
        aim = self.aims.get(name) or (self.learned.get(name) if by_picks else None)
        return 0 if aim is None or name in self.indifferent else aim.verdict(row, other)

    def winners(self, catalog: Catalog, rows: Sequence[int], rivals: Sequence[int]) -> set[int]:
        """The rows that beat a rival outright, being better wherever a difference matters."""
        columns = self.heeded(catalog.compared)
        return {
            row
            for row, rival in product(rows, rivals)
            if {self.verdict(c, row, rival) for c in columns if not c.is_same(row, rival)} == {1}
        }

    def required(self, catalog: Catalog, rows: Sequence[int]) -> list[Column]:
        """What the person cares about, and any warning, such as that a bottle is discontinued."""
        columns = [catalog.columns[name] for name in self.features]
        columns += self.warnings(catalog, rows)
        return [
            column
            for column in dict.fromkeys(columns)
            if column.kind != "place" and any(column.cells[row] is not None for row in rows)
        ]

    def warnings(self, catalog: Catalog, rows: Sequence[int]) -> list[Column]:
        """The features by which any of these suits most people poorly, such as availability."""
        usually = catalog.spec.usually
        if usually is None or catalog.derived(_suits_most)[list(rows)].all():
            return []
        columns = (limited(catalog, limit) for limit in (*usually.good, *usually.poor))
        return self.heeded(dict.fromkeys(filter(None, columns)))

    def heeded(self, columns: Iterable[Column]) -> list[Column]:
        """Those of these features that may matter to the person."""
        return [column for column in columns if column.name not in self.indifferent]


def rise(column: Column, row: int, other: int) -> int:
    """1 if `row` has more than `other`, -1 if less, and 0 if the same or there is no telling."""
    mine, theirs = column.cells[row], column.cells[other]
    if mine is None or theirs is None or mine == theirs:
        return 0
    if isinstance(column, Ordered):
        return int(np.sign(column.amounts[row] - column.amounts[other]))
    return mine - theirs if column.kind == "flag" else 0


def _suits_most(catalog: Catalog) -> np.ndarray:
    fit = suitability(catalog, {})
    return np.asarray(fit == fit.max())
