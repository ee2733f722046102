"""The axes φ(item) along which a taste can rise, and the groups whose items share a quirk."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints, Mask, spread_over
from catalog.directions import directions
from catalog.kinds.category import Category
from catalog.kinds.column import Cell, Column
from catalog.kinds.flag import Flag
from catalog.kinds.ordered import Ordered
from catalog.kinds.tags import Tags
from catalog.model import Catalog
from catalog.twins import first_twins

_MOST_AXES = 240
_MOST_CELLS = 6_000_000  # in a huge catalog, the lightest features lose axes first
_SAMPLE = 2000
_UNKNOWN = 0.5  # a missing price or score is taken to be this much worse than the mean
_COMMON_WORD = 0.15  # a word in more of the names than this names no family


class Axis(NamedTuple):
    """A slope is more of a feature, a peak is nearness to its middle, and a value is having it.

    The first two axes are always the level, which is 1 for every item and lets a person be generous
    with stars, and the blank, which marks the items of which nothing is known.
    """

    shape: Literal["level", "blank", "slope", "peak", "value", "hint", "crowd"]
    feature: str = ""
    value: Cell = None


@dataclass(frozen=True)
class Basis:
    table: Floats  # items × axes, in standard deviations from the mean
    axes: Sequence[Axis]
    groups: Ints  # 2 × items: a code for each item's name family, and one for the item itself

    @property
    def blank(self) -> Mask:
        return self.table[:, 1] > 0

    def where(self, shape: str | None = None, feature: str | None = None) -> Mask:
        """The axes that have this shape and belong to this feature."""
        return np.array(
            [shape in (None, a.shape) and feature in (None, a.feature) for a in self.axes]
        )

    def beside(self, more: Sequence[tuple[Axis, Floats]]) -> "Basis":
        """With more axes, each given with its value for every item."""
        if not more:
            return self
        table = np.hstack([self.table, *(values[:, None] for _, values in more)], dtype=np.float32)
        return Basis(table, [*self.axes, *(axis for axis, _ in more)], self.groups)


def basis_of(catalog: Catalog) -> Basis:
    signs = directions(catalog)
    columns = sorted(catalog.compared, key=lambda c: (c.name not in signs, -c.feature.weight))
    room = min(_MOST_AXES, _MOST_CELLS // len(catalog))
    table = np.empty((len(catalog), room), dtype=np.float32, order="F")
    table[:, 0], table[:, 1] = 1, bool(columns) * ~np.any([c.known for c in columns], axis=0)
    axes = [Axis("level"), Axis("blank")]
    for done, column in enumerate(columns, 1):
        # Each feature that is still to come keeps room for two axes.
        last = min(max(room - 2 * (len(columns) - done), len(axes) + 1), room)
        for at, (axis, values) in zip(range(len(axes), last), _axes(column), strict=False):
            if axis.shape == "slope":
                values[~column.known] = -_UNKNOWN * signs.get(column.name, 0)
            table[:, at] = values
            axes.append(axis)
    groups = np.array([name_families(catalog), len(catalog) + catalog.derived(first_twins)])
    return Basis(np.ascontiguousarray(table[:, : len(axes)]), axes, groups)


def _axes(column: Column) -> Iterator[tuple[Axis, Floats]]:
    name, known = column.name, column.known
    if isinstance(column, Category | Tags) and not isinstance(column, Flag):
        values = list(column.values)
        named = (Axis("value", name, values[code]) for code in column.commonest)
        yield from zip(named, standardised(column.coordinates(), known).T, strict=True)
        return
    slopes = standardised(column.coordinates(), known)
    if isinstance(column, Ordered):  # People judge numbers partly by value and partly by rank.
        slopes = (slopes + standardised(column.percentiles[:, None], known)) / 2
    peak = standardised(-(slopes**2).sum(axis=1), known)
    yield from ((Axis("slope", name), slope) for slope in slopes.T)
    if len(np.unique_values(spread_over(slopes[known, 0], _SAMPLE))) > 2:
        yield Axis("peak", name), peak


def standardised(values: Floats, known: Mask) -> Floats:
    """Centred, with a total variance of 1 unless they hardly vary, and 0 where not known."""
    seen = values[spread_over(np.flatnonzero(known), _SAMPLE)]
    scaled = (values - seen.mean(axis=0)) / np.sqrt(max(float(seen.var(axis=0).sum()), 0.02))
    scaled[~known] = 0
    return np.asarray(scaled, dtype=np.float32)


def name_families(catalog: Catalog) -> Ints:
    """A code for the first telling word of each name, which tends to be a maker or a series."""
    openings = [name.lower().split(None, 3)[:3] for name in catalog.names]
    counts = Counter(word for words in openings for word in words)
    most = _COMMON_WORD * len(catalog)
    telling = {w for w, n in counts.items() if n <= most and len(w) > 3 and w[0].isalpha()}
    codes: dict[str | int, int] = {}
    twins = catalog.derived(first_twins).tolist()
    firsts = (
        next(filter(telling.__contains__, w), row) for row, w in zip(twins, openings, strict=True)
    )
    return np.array([codes.setdefault(word, len(codes)) for word in firsts])
