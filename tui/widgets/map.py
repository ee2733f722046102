"""A small map: places as Braille dots, with a few of them marked and the towns named."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from catalog.arrays import Floats, Ints, Mask, largest
from catalog.kinds.place import Place
from catalog.limits import centre, place_column
from catalog.model import Catalog
from catalog.words import tr
from tui.phrases.items import length_of, value
from tui.widgets.lines import Line, Span, apart, clip

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint8)
_MOST_DOTS = 3000
_NEIGHBOURS = 25  # places around a single one
_CELLS_A_TOWN = 70
_MOST_TOWNS = 6
_LONGEST_TOWN = 20
_KM_A_DEGREE = 111.2
_ASIDE = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (0, 2), (0, -2), (1, 1), (-1, -1))


@dataclass(frozen=True)
class Map:
    """The places that a map must hold, and the point that distances are given from."""

    catalog: Catalog
    places: Place
    rows: Ints
    centre: tuple[str, Sequence[float]] | None = None

    @classmethod
    def of(cls, catalog: Catalog, eligible: Mask, limits: Sequence[str] = ()) -> "Map | None":
        if (places := place_column(catalog)) is None:
            return None
        rows = np.flatnonzero(eligible & places.known)
        near = next(filter(None, (centre(catalog, limit) for limit in reversed(limits))), None)
        return cls(catalog, places, rows[:: len(rows) // _MOST_DOTS + 1], near)

    @classmethod
    def around(cls, catalog: Catalog, row: int) -> "Map | None":
        if (places := place_column(catalog)) is None or not places.known[row]:
            return None
        known = np.flatnonzero(places.known)
        km = places.kilometres_from(places.cells[row])[known]
        return cls(catalog, places, known[largest(-km, min(_NEIGHBOURS, len(known)))])

    def away(self, row: int) -> str:
        """ "3 km from Merano"."""
        if self.centre is None or not self.places.known[row]:
            return ""
        # A town's centre is known no more closely than this.
        km = max(float(self.places.kilometres_from(self.centre[1])[row]), 0.1)
        return tr("{distance} from {place}", distance=length_of(km), place=self.centre[0])

    def draw(self, marks: Mapping[int, Span], width: int, height: int) -> list[Line]:
        """North is up. `marks` gives one character for each marked row."""
        marked = [row for row in marks if self.places.known[row]]
        if not marked or width < 12 or height < 4:
            return []
        height -= 1  # for the scale
        rows = np.r_[marked, self.rows]
        dots, km_a_dot = _projected(self.places.degrees[rows], len(marked), width, height)
        x, y = dots.T
        inside = (x >= 0) & (x < 2 * width) & (y >= 0) & (y < 4 * height)
        bits = np.zeros((height, width), dtype=np.uint8)
        x, y = x[inside], y[inside]
        np.bitwise_or.at(bits, (y // 4, x // 2), _DOT_BITS[y % 4, x % 2])
        cells = np.column_stack([y // 4, x // 2])
        labels = _Labels(width, height)
        for row, (line, cell) in zip(marked, cells.tolist(), strict=False):
            labels.put(marks[row], line, cell)
        for town, (line, cell) in self._towns(rows[inside], cells, width * height // _CELLS_A_TOWN):
            labels.put(Span(town), line, cell - cell_len(town) // 2, margin=2)
        lines = [labels.over(line, y) for y, line in enumerate(bits.tolist())]
        return [*lines, apart(_scale(2 * km_a_dot, width), [Span(tr("N↑"), "muted")], width)]

    def _towns(self, rows: Ints, cells: Ints, count: int) -> list[tuple[str, list[int]]]:
        """The towns with most places in view, each in the middle of its own."""
        if (column := self.catalog.columns.get(self.catalog.spec.locality)) is None:
            return []
        towns: dict[str, list[int]] = {}
        for at, row in enumerate(rows.tolist()):
            towns.setdefault(value(column, row), []).append(at)
        biggest = sorted(filter(None, towns), key=lambda town: -len(towns[town]))[
            : min(max(count, 2), _MOST_TOWNS)
        ]
        return [
            (
                clip(re.split(" - | ?/", town)[0], _LONGEST_TOWN),
                np.median(cells[towns[town]], axis=0).astype(int).tolist(),
            )
            for town in biggest
        ]


class _Labels:
    """Marks and names laid over the dots, never over each other."""

    def __init__(self, width: int, height: int) -> None:
        self._taken = np.zeros((height, width), dtype=bool)
        self._lines: list[dict[int, Span]] = [{} for _ in range(height)]

    def put(self, label: Span, line: int, cell: int, margin: int = 0) -> None:
        """At the nearest free spot, or not at all."""
        (height, width), size = self._taken.shape, cell_len(label.text)
        for down, right in _ASIDE if size <= width else ():
            y, x = min(max(line + down, 0), height - 1), min(max(cell + right, 0), width - size)
            if not self._taken[y, max(x - margin, 0) : x + size + margin].any():
                self._taken[y, x : x + size] = True
                self._lines[y][x] = label
                return

    def over(self, bits: list[int], y: int) -> Line:
        text = "".join(chr(0x2800 + dots) if dots else " " for dots in bits)
        line: Line = []
        done = 0
        for x, label in sorted(self._lines[y].items()):
            line += [Span(text[done:x], "muted"), label]
            done = x + cell_len(label.text)
        return [*line, Span(text[done:], "muted")]


def _projected(degrees: Floats, marked: int, width: int, height: int) -> tuple[Ints, float]:
    """Each position as a Braille dot, with the first `marked` in view, and a dot's size in km."""
    squeeze = math.cos(math.radians(float(np.median(degrees[:, 0]))))
    points = np.column_stack([degrees[:, 1] * squeeze, -degrees[:, 0]]) * _KM_A_DEGREE
    # A stray position must not shrink the rest to a speck.
    bounds = np.vstack([np.quantile(points, [0.01, 0.99], 0, method="nearest"), points[:marked]])
    low, high = bounds.min(axis=0), bounds.max(axis=0)
    dots = np.array([2 * width, 4 * height])
    km_a_dot = max(float(((high - low) / (dots - 2)).max()), 0.002)
    return ((points - (low + high) / 2) / km_a_dot + dots / 2).astype(int), km_a_dot


def _scale(km_a_cell: float, width: int) -> Line:
    most = km_a_cell * width / 3
    power = 10.0 ** math.floor(math.log10(most))
    km = max(step * power for step in (1, 2, 5) if step * power <= most * 1.001)
    return [Span(f"└{'─' * (round(km / km_a_cell) - 2)}┘ {length_of(km)}", "muted")]
