"""One value out of several, with no order."""

from functools import cached_property

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Mask, largest
from catalog.kinds.column import Cell, Column
from catalog.measures import Measure, Sameness

_MOST_AXES = 24


class Category(Column):
    kind = "category"

    def understand(self, value: object) -> Cell:
        return self._named(str(value), self.values)

    def having(self, value: str) -> Mask:
        return np.isin(self.codes, [self.values[v] for v in self._containing(value, self.values)])

    @cached_property
    def values(self) -> dict[Cell, int]:
        """Each distinct value and its code."""
        distinct = (cell for cell in dict.fromkeys(self.cells) if cell is not None)
        return {cell: code for code, cell in enumerate(distinct)}

    @cached_property
    def codes(self) -> Floats:
        code_of = {None: np.nan, **self.values}
        return np.fromiter(map(code_of.__getitem__, self.cells), np.float32, len(self.cells))

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.codes)

    @property
    def measure(self) -> Measure:
        return Sameness(self.codes)

    @property
    def varies(self) -> bool:
        return len(self.values) > 1

    def likeness(self, cell: Cell) -> Floats:
        return Sameness(self.codes).to(self.values.get(cell, -1), ALL)

    @cached_property
    def commonest(self) -> Ints:
        """The codes of the values that have a coordinate each."""
        return largest(np.bincount(self.codes[self.known].astype(int)).astype(float), _MOST_AXES)

    def coordinates(self) -> Floats:
        return np.asarray(self.codes[:, None] == self.commonest, dtype=np.float32)
