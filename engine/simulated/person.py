"""The plainest simulated person, and how any of them answers a display."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Mask
from catalog.kinds.column import Cell, Column
from catalog.measures import Measure
from catalog.model import Catalog
from catalog.similarity import filled
from engine.evidence import Direction
from engine.sessions.answers import Accept, AnyAnswer, CallEqual, Pick, Tweak
from engine.sessions.log import Display

_IMPERCEPTIBLE = 1e-6


class Person:
    """Always picks the item most similar to their target, by the catalog's own similarity."""

    noise = 0.0  # each judgement is off by up to this share of itself
    enough = 1.0  # the share of their target's appeal that satisfies them
    limits: tuple[str, ...] = ()  # what they say unasked, with `wishes`
    wishes: Mapping[str, Cell] = MappingProxyType({})

    def __init__(
        self, catalog: Catalog, target: int, rng: np.random.Generator, eligible: Mask | None = None
    ) -> None:
        self.catalog = catalog
        self.rng = rng
        self.eligible = np.ones(len(catalog), dtype=bool) if eligible is None else eligible
        self.aim_at(target)

    def aim_at(self, target: int) -> None:
        """Work out every item's appeal, from 0 to 1, so that each answer is a look-up."""
        self.target = target
        columns = self.catalog.compared
        weights = self.weights(np.array([c.feature.weight * c.known[target] for c in columns]))
        self.parts = np.zeros((len(columns), len(self.catalog)))  # each feature's share of appeal
        for at in np.flatnonzero(weights):
            alike = filled(self.measure(columns[at])(np.array([target]), ALL)[0], columns[at])
            self.parts[at] = weights[at] / weights.sum() * alike
        self.appeal: Floats = self.parts.sum(axis=0)

    def weights(self, usual: Floats) -> Floats:
        return usual

    def measure(self, column: Column) -> Measure:
        return column.measure

    def hint(self, suggested: Mapping[str, Cell]) -> dict[str, Cell]:
        """The wishes that they open with, given those that an experiment drew for their target."""
        return dict(suggested)

    def answer(self, display: Display, critiquing: bool = False) -> AnyAnswer:
        """Find: accept an item that satisfies, else pick. Compare: pick, or call it a tie."""
        rows = self.look_at(display)
        if display.mode == "find" and (found := self.found(rows)) is not None:
            return Accept(self.catalog.ids[found])
        if display.mode == "compare" and np.ptp(self.appeal[rows]) < _IMPERCEPTIBLE:
            return CallEqual()
        row = self.choose(rows)
        return self.critique(row) if critiquing else Pick(self.catalog.ids[row])

    def look_at(self, display: Display) -> Ints:
        """The rows on a display. Call it once for each display, before choosing."""
        return np.array([self.catalog.rows[item] for item in display.shown])

    def choose(self, rows: Ints) -> int:
        return int(rows[np.argmax(self.judge(rows))])

    def judge(self, rows: Ints) -> Floats:
        return self.appeal[rows] * (1 + self.rng.uniform(-self.noise, self.noise, len(rows)))

    def is_content_with(self, row: int) -> bool:
        """An item that they can't tell from their target counts as their target."""
        return bool(self.appeal[row] >= self.enough * self.appeal[self.target] - _IMPERCEPTIBLE)

    def regret(self, row: int) -> float:
        """How much worse an item is than their best: 0 for the best, 1 for a blind choice."""
        among = self.appeal[self.eligible]
        blind = among.max() - among.mean()
        return float((among.max() - self.appeal[row]) / blind) if blind > _IMPERCEPTIBLE else 0.0

    def found(self, rows: Ints) -> int | None:
        best = int(rows[np.argmax(self.appeal[rows])])
        return best if self.is_content_with(best) else None

    def stars(self, item: str) -> int:
        """1 to 5, by the fifth of the eligible items in which this one falls."""
        judged = self.judge(np.array([self.catalog.row(item)]))[0]
        return 5 - min(int(5 * np.mean(self.appeal[self.eligible] > judged)), 4)

    def critique(self, row: int) -> Pick | Tweak:
        """A pick with a true complaint, drawn from the features where it falls short."""
        short = self.parts[:, self.target] - self.parts[:, row] > _IMPERCEPTIBLE
        faults = [
            column
            for column, falls_short in zip(self.catalog.compared, short, strict=True)
            if falls_short and column.known[row] and column.known[self.target]
        ]
        if not faults:
            return Pick(self.catalog.ids[row])
        column = faults[self.rng.integers(len(faults))]
        direction: Direction = "other"
        if column.positions is not None:
            direction = "more" if column.positions[self.target] > column.positions[row] else "less"
        return Tweak(self.catalog.ids[row], column.name, direction)
