"""The query-revising strategies of McGinty and Smyth's comparison-based recommendation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from catalog.arrays import Floats, Ints, largest
from catalog.kinds.column import Cell
from catalog.similarity import to_query
from engine.evidence import (
    Choice,
    Critique,
    Evidence,
    Like,
    Mode,
    NoneOfThese,
    Wish,
    told,
    with_accepting_as_choice,
)
from engine.strategies.critiquing import satisfying
from engine.strategies.protocol import Card, Setting, Strategy, Turn
from engine.strategies.variety import varied

_TIE_BREAK = 1e-9


@dataclass(frozen=True)
class Query:
    values: dict[str, Cell] = field(default_factory=dict)
    emphasis: dict[str, float] = field(default_factory=dict)


class MoreLikeThis(Strategy):
    """The pick becomes the query, and the k most similar items follow."""

    modes: ClassVar[tuple[Mode, ...]] = ("find",)
    revision: ClassVar[int] = 2

    def __init__(self, setting: Setting) -> None:
        self.catalog = setting.catalog

    def revise(self, query: Query, choice: Choice) -> Query:
        return Query(self.catalog.cells(choice.winner))

    def query(self, evidence: Sequence[Evidence]) -> Query:
        query = Query()
        for piece in with_accepting_as_choice(evidence):
            match piece:
                case Like(item):
                    query = Query(self.catalog.cells(item))
                case Wish(values):
                    query = Query({**query.values, **values})
                case Choice():
                    query = self.revise(query, piece)
        return query

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        query = self.query(evidence)
        return to_query(self.catalog, query.values, query.emphasis)

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        similarity = self.scores(evidence)
        last = next(reversed(told(evidence)), None)
        if not similarity.any() or isinstance(last, NoneOfThese):
            return varied(self.catalog, turn)
        rows = np.flatnonzero(turn.available)
        merit = similarity[rows] + _TIE_BREAK * turn.rng.random(len(rows))
        if isinstance(last, Critique):
            # Items that meet it come first; where they run out, it is relaxed.
            merit += 2 * satisfying(self.catalog, last)[rows]
        return self.choose(rows, merit, turn)

    def choose(self, rows: Ints, merit: Floats, turn: Turn) -> list[Card]:
        return [Card(int(row), "similar") for row in rows[largest(merit, turn.count)]]

    def lacking(self, choice: Choice) -> dict[str, float]:
        """For each of the pick's features, the share of rejected items that lack its value."""
        rejected = [self.catalog.cells(row) for row in choice.over]
        return {
            name: sum(not _same(cell, other.get(name)) for other in rejected) / len(rejected)
            if rejected
            else 1.0
            for name, cell in self.catalog.cells(choice.winner).items()
        }


class PartialMoreLikeThis(MoreLikeThis):
    """Only the pick's features that no rejected item shares move into the query."""

    def revise(self, query: Query, choice: Choice) -> Query:
        cells = self.catalog.cells(choice.winner)
        own = {name: cells[name] for name, share in self.lacking(choice).items() if share == 1}
        return Query(query.values | own)


class WeightedMoreLikeThis(MoreLikeThis):
    """Each feature moves with a weight: the share of rejected items that lack it."""

    def revise(self, query: Query, choice: Choice) -> Query:
        cells = self.catalog.cells(choice.winner)
        return Query(query.values | cells, query.emphasis | self.lacking(choice))


class Critiquing(MoreLikeThis):
    """More like this, where each pick comes with one constraint on one feature."""


def _same(cell: Cell, other: Cell) -> bool:
    if isinstance(cell, list) and isinstance(other, list):
        return sorted(cell) == sorted(other)
    return bool(cell == other)
