"""Free text: shown, never compared."""

import numpy as np

from catalog.arrays import Floats, Mask
from catalog.kinds.column import Cell, Column
from catalog.measures import Measure


class Text(Column):
    kind = "text"

    def understand(self, value: object) -> Cell:
        return str(value)

    def having(self, value: str) -> Mask:
        wanted = value.strip().casefold()
        return np.array([wanted in (cell or "").casefold() for cell in self.cells], dtype=bool)

    @property
    def measure(self) -> Measure:
        raise TypeError("Items are never compared on text.")

    @property
    def varies(self) -> bool:
        return False

    def likeness(self, cell: Cell) -> Floats:
        """Items are never compared on text, but a wish may name words that it should hold."""
        return self.having(cell).astype(np.float32)

    def coordinates(self) -> Floats:
        return np.empty((len(self.cells), 0), dtype=np.float32)
