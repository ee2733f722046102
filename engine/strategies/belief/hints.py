"""What a person says before any answer: wishes, an item to be like, and what doesn't matter."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from catalog.arrays import Floats, Mask
from catalog.kinds.column import Cell
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog
from catalog.similarity import to_query
from engine.evidence import Critique, Evidence, Like, Wish
from engine.strategies.critiquing import satisfying

# A hint may be exact, rough or off the mark: (share, width) of each way to be near it.
_NEARNESS = ((0.5, 0.07), (0.42, 0.3))
_OFF_THE_MARK = 0.08
_END_TO_END = 4.0  # the log odds of the wished end of a feature against the other end
AGAINST_TWEAK = 0.03  # how likely a tweak is, if the item in mind does not answer it


@dataclass
class Hints:
    values: dict[str, Cell] = field(default_factory=dict)
    ends: dict[str, int] = field(default_factory=dict)
    indifferent: tuple[str, ...] = ()
    like: int | None = None

    @classmethod
    def among(cls, evidence: Sequence[Evidence]) -> "Hints":
        hints = cls()
        for piece in evidence:
            if isinstance(piece, Like):
                hints.like = piece.item
            elif isinstance(piece, Wish):
                hints.values |= {n: cell for n, cell in piece.values.items() if n not in piece.ends}
                hints.ends |= piece.ends
                hints.indifferent += piece.indifferent
        return hints

    @property
    def named(self) -> list[str]:
        """The features that the person has spoken of."""
        return [*self.values, *self.ends, *self.indifferent]

    def describe_an_item(self, catalog: Catalog) -> bool:
        return self.like is not None or any(c.name in self.values for c in catalog.compared)

    def _beyond(self, catalog: Catalog) -> Mask:
        """For "like X, but more Y": the items with more Y than X. Otherwise all."""
        beyond = np.ones(len(catalog), dtype=bool)
        for name, end in self.ends.items():
            if self.like is not None:
                more = satisfying(catalog, Critique(self.like, name, "more" if end > 0 else "less"))
                beyond &= more if (beyond & more).any() else True
        return beyond

    def log_odds(self, catalog: Catalog) -> dict[str, Floats]:
        """How likely each hint is if an item is the one in mind, up to a constant.

        They are by feature, and under "" for the item to be like.
        """
        logs = {}
        for name, cell in self.values.items():
            column = catalog.columns[name]
            logs[name] = _near(column.likeness(cell) + column.fulfilment(cell))
        if self.like is not None:
            cells = {n: c for n, c in catalog.cells(self.like).items() if n not in self.named}
            alike, beyond = to_query(catalog, cells), self._beyond(catalog)
            beyond[self.like] = False
            return logs | {"": _near(np.where(beyond, alike, np.nan), AGAINST_TWEAK)}
        for name, end in self.ends.items():
            if isinstance(column := catalog.columns[name], Ordered):
                height = column.percentiles
                if column.feature.range:  # On a stated scale, 2 of 5 is not high, however rare.
                    height = (height + column.positions) / 2
                logs[name] = _END_TO_END * np.nan_to_num(end * (height - 0.5), nan=-0.2)
        return logs


def _near(alike: Floats, unknown: float = 4 * _OFF_THE_MARK) -> Floats:
    """Log odds that fall with the shortfall from the nearest item. The odds average 1."""
    known = ~np.isnan(alike)
    odds = np.where(known, 1.0, unknown)
    shortfall = alike[known].max(initial=0) - alike[known]
    if shortfall.any():
        shortfall /= shortfall.mean()
        kernels = ((share, np.exp(-shortfall / width)) for share, width in _NEARNESS)
        odds[known] = _OFF_THE_MARK + sum(share * k / k.mean() for share, k in kernels)
    return np.log(odds)
