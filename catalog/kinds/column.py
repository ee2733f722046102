"""What every feature kind provides."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from catalog.arrays import Floats, Mask
from catalog.errors import UserError
from catalog.measures import Measure
from catalog.spec import Feature
from catalog.text import match_name, spaced

# A plain JSON value whose type depends on the kind. None is a missing cell.
Cell = Any

_SAMPLE = 48


class Column(ABC):
    """One feature's cells for every item of a catalog."""

    kind: ClassVar[str]

    def __init__(self, name: str, feature: Feature, cells: Sequence[Cell]) -> None:
        self.name = name
        self.feature = feature
        self.cells = cells

    @property
    def label(self) -> str:
        return self.feature.label or self.name.replace("_", " ")

    @property
    def headers(self) -> tuple[str, ...]:
        """The columns that this feature takes up in a table."""
        return (self.name,)

    @classmethod
    def read(cls, text: str) -> Cell:
        """The cell that a clean, non-empty text stands for. Raises ValueError."""
        return text

    def write(self, cell: Cell) -> tuple[str, ...]:
        """A known cell as clean text, one piece for each header."""
        return (str(cell),)

    def show(self, cell: Cell) -> str:
        """A known cell as a person reads it."""
        return self.feature.words.get(cell, str(cell))

    @abstractmethod
    def understand(self, value: object) -> Cell:
        """The cell that a user means by a typed or JSON value. Raises UserError."""

    def _named(self, typed: str, values: Iterable[str]) -> str:
        """The stored value that goes by this name, or that is shown in these words."""
        known = {value: value for value in values}
        said = {words: v for v, words in self.feature.words.items() if v in known} | known
        return said[match_name(f"{self.name} value", typed, said)]

    def _containing(self, typed: str, values: Collection[str]) -> list[str]:
        """The value of this name, or else all that contain these words, as 1TB SSD does SSD."""
        try:
            return [self._named(typed, values)]
        except UserError:
            wanted = spaced(typed)
            if found := [value for value in values if f" {wanted} " in f" {spaced(value)} "]:
                return found
            raise

    def is_same(self, row: int, other: int) -> bool:
        return bool(self.cells[row] == self.cells[other])

    def where(self, operator: str, value: str) -> Mask:
        """The items that meet a limit. A missing cell meets none."""
        if operator not in ("=", "!="):
            raise UserError(f"{self.name} has no order, so {operator} can't limit it. Use = or !=.")
        found = np.logical_or.reduce([self.having(option) for option in value.split("|")])
        return np.asarray(found if operator == "=" else self.known & ~found)

    def having(self, value: str) -> Mask:
        return np.asarray(self.likeness(self.understand(value)) == 1)

    @cached_property
    def known(self) -> Mask:
        return np.array([cell is not None for cell in self.cells], dtype=bool)

    @cached_property
    def is_complete(self) -> bool:
        return bool(self.known.all())

    @property
    def positions(self) -> Floats | None:
        """For a kind with an order, where each item stands from 0 to 1 (NaN if missing)."""
        return None

    @property
    @abstractmethod
    def measure(self) -> Measure:
        """How alike items are on this feature."""

    @property
    @abstractmethod
    def varies(self) -> bool:
        """Whether this feature tells any two items apart."""

    @abstractmethod
    def likeness(self, cell: Cell) -> Floats:
        """Each item's similarity to a value, NaN where its cell is missing."""

    def fulfilment(self, cell: Cell) -> Floats:
        """How fully each item grants a wish for a value."""
        return self.likeness(cell)

    @abstractmethod
    def coordinates(self) -> Floats:
        """Items × a few axes, near for alike items, NaN or 0 where missing."""

    @cached_property
    def typical(self) -> float:
        """The mean similarity of two items, which stands in when a cell is missing."""
        rows = np.flatnonzero(self.known)
        if len(rows) < 2:
            return 1.0
        if len(rows) > _SAMPLE:
            rows = np.random.default_rng(0).choice(rows, _SAMPLE, replace=False)
        table = self.measure(rows, rows)
        return float((table.sum() - len(rows)) / (len(rows) * (len(rows) - 1)))
