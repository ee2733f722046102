"""What numbers and ordinals share: a position on a line."""

import operator as op
from abc import abstractmethod
from functools import cached_property

import numpy as np

from catalog.arrays import ALL, Floats, Mask
from catalog.kinds.column import Cell, Column
from catalog.measures import Closeness, Measure

_ORDERINGS = {"<": op.lt, "<=": op.le, ">": op.gt, ">=": op.ge}


class Ordered(Column):
    @property
    @abstractmethod
    def amounts(self) -> Floats:
        """Each item's value as a number, NaN where missing."""

    @abstractmethod
    def amount(self, cell: Cell) -> float: ...

    @abstractmethod
    def scale(self, amounts: Floats) -> Floats:
        """Positions from 0 to 1."""

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.amounts)

    @cached_property
    def positions(self) -> Floats:
        return self.scale(self.amounts).astype(np.float32)

    @cached_property
    def percentiles(self) -> Floats:
        """The share of items below each one, counting equals as half."""
        _, which, counts = np.unique(
            self.amounts[self.known], return_inverse=True, return_counts=True
        )
        shares = np.full(len(self.cells), np.nan, dtype=np.float32)
        shares[self.known] = ((np.cumsum(counts) - counts / 2) / max(len(which), 1))[which]
        return shares

    @cached_property
    def measure(self) -> Measure:
        return Closeness(self.positions)

    @cached_property
    def varies(self) -> bool:
        known = self.amounts[self.known]
        return bool(len(known) and known.min() < known.max())

    def likeness(self, cell: Cell) -> Floats:
        position = self.scale(np.array([self.amount(cell)])).astype(np.float32)
        return Closeness(self.positions).to(position, ALL)

    def having(self, value: str) -> Mask:
        return np.asarray(self.amounts == self.amount(self.understand(value)))

    def where(self, operator: str, value: str) -> Mask:
        if operator not in _ORDERINGS:
            return super().where(operator, value)
        return np.asarray(_ORDERINGS[operator](self.amounts, self.amount(self.understand(value))))

    def coordinates(self) -> Floats:
        return self.positions[:, None]
