"""A position on Earth, kept as [latitude, longitude]."""

from functools import cached_property

import numpy as np

from catalog.arrays import ALL, Floats
from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.measures import Measure, Nearness

_EARTH_KM = 6371.0
_LEAST_REACH_KM = 0.05


class Place(Column):
    kind = "place"

    @property
    def headers(self) -> tuple[str, ...]:
        return self.feature.columns or (self.name,)

    @classmethod
    def read(cls, text: str) -> list[float]:
        latitude, longitude = map(float, text.strip("[]() ").split(","))
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise ValueError(text)
        return [latitude, longitude]

    def write(self, cell: Cell) -> tuple[str, ...]:
        pieces = tuple(map(repr, cell))
        return pieces if len(self.headers) == 2 else (", ".join(pieces),)

    def show(self, cell: Cell) -> str:
        latitude, longitude = cell
        north, east = "NS"[latitude < 0], "EW"[longitude < 0]
        return f"{abs(latitude):.3f}°{north} {abs(longitude):.3f}°{east}"

    def understand(self, value: object) -> list[float]:
        try:
            return self.read(str(value))
        except ValueError:
            raise UserError(
                f"{self.name} takes a latitude and a longitude, such as 46.67,11.16."
            ) from None

    @cached_property
    def degrees(self) -> Floats:
        """Items × (latitude, longitude), NaN where missing."""
        return np.array([cell or (np.nan, np.nan) for cell in self.cells], dtype=float)

    @cached_property
    def nearness(self) -> Nearness:
        points = _in_space(self.degrees)
        known = points[:, self.known]
        reach = _LEAST_REACH_KM
        if known.size:
            from_middle = np.linalg.norm(known - np.median(known, axis=1, keepdims=True), axis=0)
            reach = max(reach, 2 * float(np.median(from_middle)))
        return Nearness(points, reach)

    @property
    def measure(self) -> Measure:
        return self.nearness

    @cached_property
    def varies(self) -> bool:
        known = self.degrees[self.known]
        return bool(len(known) and np.ptp(known, axis=0).any())

    def kilometres_from(self, cell: Cell) -> Floats:
        """Each item's straight-line distance from a position."""
        return self.nearness.distance(_in_space(np.array([cell])), ALL)

    def likeness(self, cell: Cell) -> Floats:
        return self.nearness.to(_in_space(np.array([cell])), ALL)

    def coordinates(self) -> Floats:
        points = self.nearness.points
        middle = np.median(points[:, self.known], axis=1, keepdims=True)
        return np.tanh((points - middle).T / self.nearness.reach)


def _in_space(degrees: Floats) -> Floats:
    latitude, longitude = np.radians(degrees).T
    ring = np.cos(latitude)
    directions = [ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)]
    return np.asarray(_EARTH_KM * np.array(directions), dtype=np.float32)
