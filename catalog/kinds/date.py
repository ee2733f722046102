"""Dates, kept as ISO text that is as exact as the source: 2024, 2024-03 or 2024-03-05."""

from datetime import date
from functools import cached_property

import numpy as np

from catalog.arrays import Floats, Mask
from catalog.dates import readings
from catalog.errors import UserError
from catalog.kinds.column import Cell
from catalog.kinds.number import Number
from catalog.kinds.ordered import Ordered
from catalog.spec import Feature
from catalog.words import is_english

_SHOWN = {4: "{0.year}", 7: "{0:%b} {0.year}", 10: "{0.day} {0:%b} {0.year}"}


class Date(Ordered):
    """Its amounts are days since 1970. A year or a month stands at its middle."""

    kind = "date"

    @classmethod
    def read(cls, text: str) -> str:
        (only,) = set(readings(text).values())
        return only

    def show(self, cell: Cell) -> str:
        if not is_english():
            return str(cell)
        return _SHOWN[len(cell)].format(np.datetime64(cell, "D").item())

    def understand(self, value: object) -> str:
        text = str(value).strip()
        try:
            return date.today().isoformat() if text.lower() in ("today", "now") else self.read(text)
        except ValueError:
            raise UserError(
                f"{self.name} takes a date such as 2024, 2024-03 or 2024-03-05, not {text[:40]!r}."
            ) from None

    def having(self, value: str) -> Mask:
        return self.where(">=", value) & self.where("<=", value)

    def where(self, operator: str, value: str) -> Mask:
        """A year or a month counts whole: <=2020 keeps all of 2020, and <2020 none of it."""
        if operator[0] in "<>":
            first, last = _days(self.understand(value))
            value = str(np.datetime64(first if operator in ("<", ">=") else last, "D"))
        return super().where(operator, value)

    @cached_property
    def amounts(self) -> Floats:
        days = {cell: self.amount(cell) for cell in set(self.cells) - {None}}
        return np.array(list(map(days.get, self.cells)), dtype=float)

    def amount(self, cell: Cell) -> float:
        return sum(_days(cell)) // 2

    def scale(self, amounts: Floats) -> Floats:
        return self._as_number.scale(amounts)

    @cached_property
    def _as_number(self) -> Number:
        return Number(self.name, Feature("number"), self.amounts.tolist())


def _days(cell: str) -> tuple[int, int]:
    """The first and last day of a period."""
    period = np.datetime64(cell)
    first, after = np.array([period, period + 1], dtype="datetime64[D]").astype(int).tolist()
    return first, after - 1
