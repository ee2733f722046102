"""Any number of labels, written a|b|c."""

from functools import cached_property
from itertools import chain

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Mask, largest
from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.measures import Measure, Overlap

_MOST_AXES = 48


class Tags(Column):
    kind = "tags"

    @classmethod
    def read(cls, text: str) -> list[str] | None:
        return [tag for tag in dict.fromkeys(map(str.strip, text.split("|"))) if tag] or None

    def write(self, cell: Cell) -> tuple[str, ...]:
        return ("|".join(cell),)

    def show(self, cell: Cell) -> str:
        return ", ".join(self.feature.words.get(tag, tag) for tag in cell)

    def is_same(self, row: int, other: int) -> bool:
        return set(self.cells[row] or ()) == set(self.cells[other] or ())

    def understand(self, value: object) -> list[str]:
        typed = self.read("|".join(map(str, value)) if isinstance(value, list) else str(value))
        if not typed:
            raise UserError(f"{self.name} needs at least one tag.")
        return list(dict.fromkeys(self._named(tag, self.values) for tag in typed))

    @cached_property
    def values(self) -> dict[str, int]:
        """Each distinct tag and its code."""
        distinct = dict.fromkeys(chain.from_iterable(filter(None, self.cells)))
        return {tag: code for code, tag in enumerate(distinct)}

    @cached_property
    def overlap(self) -> Overlap:
        tags = chain.from_iterable(filter(None, self.cells))
        starts = np.cumsum([0, *(len(cell) if cell else 0 for cell in self.cells)])
        codes = np.fromiter(map(self.values.__getitem__, tags), np.intp, starts[-1])
        return Overlap(codes, starts, len(self.values))

    @property
    def measure(self) -> Measure:
        return self.overlap

    @cached_property
    def varies(self) -> bool:
        return len(self.overlap.codes) < len(self.values) * int(self.known.sum())

    def likeness(self, cell: Cell) -> Floats:
        return np.ravel(self.overlap.to(self._wanted(cell), len(cell), ALL))

    def fulfilment(self, cell: Cell) -> Floats:
        shared, sizes = self.overlap.shared(self._wanted(cell), ALL)
        return np.where(sizes > 0, shared[0] / len(cell), np.nan)

    def having(self, value: str) -> Mask:
        return np.asarray(self.fulfilment(self._containing(value.strip(), self.values)) > 0)

    @cached_property
    def commonest(self) -> Ints:
        """The codes of the tags that have a coordinate each."""
        return largest(np.bincount(self.overlap.codes).astype(float), _MOST_AXES)

    def coordinates(self) -> Floats:
        (codes, sizes), common = self.overlap.gather(ALL), self.commonest
        axis = np.full(len(self.values), len(common))  # rare tags fall on a spare axis
        axis[common] = np.arange(len(common))
        table = np.zeros((len(self.cells), len(common) + 1), dtype=np.float32)
        table[np.repeat(np.arange(len(sizes)), sizes), axis[codes]] = 1
        return table[:, :-1]

    def _wanted(self, cell: Cell) -> Mask:
        wanted = np.zeros((1, len(self.values)), dtype=bool)
        wanted[0, [self.values[tag] for tag in cell if tag in self.values]] = True
        return wanted
