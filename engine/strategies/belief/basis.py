"""What a taste is made of: axes with a slope each, and groupings with a worth for each value."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from catalog.arrays import Floats, Ints, spread_over
from catalog.directions import directions
from catalog.kinds.category import Category
from catalog.kinds.column import Column
from catalog.kinds.flag import Flag
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog
from engine.strategies.belief.axes import name_families

# level: 1 for every item, for how generous a person's stars are. slope: more or less of a feature.
# peak: a liking for its middle. word: one that several values of a category share.
Shape = Literal["level", "slope", "peak", "tag", "word"]

_MOST_AXES = 240
_MOST_CELLS = 5_000_000  # in a huge catalog, the lightest features make way
_MOST_GROUPINGS = 14
_MOST_WORDS = 10
_FEWEST_VALUES_FOR_WORDS = 8
_SAMPLE = 2000
_UNKNOWN = 0.5  # an unknown price or score is taken to be this much worse than the mean


@dataclass(frozen=True)
class Basis:
    """A feature is given by its position in `catalog.compared`, and none by -1."""

    axes: Floats  # items × axes, in standard deviations from the mean
    shapes: np.ndarray
    axis_features: Ints
    groupings: Ints  # groupings × items: each category, then the name family and the item itself
    grouping_features: Ints  # for the categories

    def slope_of(self, feature: int) -> Ints:
        """The one axis along which a feature rises, or none."""
        return np.flatnonzero((self.axis_features == feature) & (self.shapes == "slope"))


def basis_of(catalog: Catalog) -> Basis:
    signs, columns = directions(catalog), catalog.compared
    order = sorted(
        range(len(columns)),
        key=lambda at: (columns[at].name not in signs, -columns[at].feature.weight),
    )
    room = min(_MOST_AXES, _MOST_CELLS // len(catalog))
    axes = np.empty((len(catalog), room), dtype=np.float32, order="F")
    axes[:, 0] = 1
    shapes: list[Shape] = ["level"]
    features = [-1]
    for place, at in enumerate(order):
        # Each feature that is still to come keeps room for one axis.
        last = max(room - (len(order) - place - 1), min(len(shapes) + 1, room))
        for _, (shape, axis) in zip(range(len(shapes), last), _axes(columns[at]), strict=False):
            if shape == "slope":
                axis[~columns[at].known] = -_UNKNOWN * signs.get(columns[at].name, 0)
            axes[:, len(shapes)] = axis
            shapes.append(shape)
            features.append(at)
    grouped = [at for at in order if type(columns[at]) is Category][:_MOST_GROUPINGS]
    codes = [_codes(columns[at]) for at in grouped]
    return Basis(
        np.ascontiguousarray(axes[:, : len(shapes)]),
        np.array(shapes, dtype=str),
        np.array(features, dtype=int),
        np.array([*codes, catalog.derived(name_families), np.arange(len(catalog))]),
        np.array(grouped, dtype=int),
    )


def _axes(column: Column) -> Iterator[tuple[Shape, Floats]]:
    if isinstance(column, Ordered):
        by_value, by_rank = (
            _standard(column.positions, column),
            _standard(column.percentiles, column),
        )
        yield "slope", (slope := (by_value + by_rank) / 2)
        yield "peak", _standard(-np.sqrt(slope**2 + 0.25), column)
    elif isinstance(column, Flag):
        yield "slope", _standard(column.coordinates()[:, 0], column) * 0.8
    elif isinstance(column, Category):
        yield from (("word", axis) for axis in _standard(_words(column), column).T)
    else:
        yield from (("tag", axis) for axis in _standard(column.coordinates(), column).T)


def _standard(values: Floats, column: Column) -> Floats:
    """Centred, with a whole variance of 1 unless they hardly vary."""
    seen = values[spread_over(np.flatnonzero(column.known), _SAMPLE)]
    scaled = (values - seen.mean(axis=0)) / np.sqrt(max(float(seen.var(axis=0).sum()), 0.02))
    scaled[~column.known] = 0
    return np.asarray(scaled, dtype=np.float32)


def _codes(column: Column) -> Ints:
    assert isinstance(column, Category)
    return np.nan_to_num(column.codes, nan=len(column.values)).astype(int)


def _words(column: Category) -> Floats:
    """Items × the most telling words that values share, such as SSD in "256GB SSD"."""
    if len(column.values) < _FEWEST_VALUES_FOR_WORDS:
        return np.zeros((len(column.cells), 0))
    codes = _codes(column)
    worded = [set(re.findall(r"\w{2,}", str(value).lower())) for value in column.values]
    values = Counter(word for words in worded for word in words)
    shares: Counter[str] = Counter()
    for words, count in zip(worded, np.bincount(codes).tolist(), strict=False):
        shares.update({word: count for word in words if values[word] > 1})
    telling = sorted(
        (word for word, count in shares.items() if 0.03 < count / len(codes) < 0.97),
        key=lambda word: (abs(shares[word] / len(codes) - 0.5), word),
    )[:_MOST_WORDS]
    table = [[word in words for word in telling] for words in [*worded, set()]]
    return np.array(table, dtype=np.float32)[codes]
