"""Numbers, scaled so that an outlier does not flatten the rest."""

import math
import re
from functools import cached_property

import numpy as np

from catalog.arrays import Floats
from catalog.errors import UserError
from catalog.kinds.column import Cell
from catalog.kinds.ordered import Ordered

_FENCE = 6.0  # typical deviations from the median; about four standard deviations
_TAIL = 0.25  # the most that all outliers on one side may add to the span
_LARGEST = 1e100  # larger amounts count as this, so that sums of their squares stay finite
_CURRENCIES = {
    spelling: spellings[0]
    for spellings in ("$ usd dollar dollars", "€ eur euro euros", "£ gbp", "¥", "₹ inr")
    for spelling in spellings.split()
}


class Number(Ordered):
    kind = "number"

    @classmethod
    def read(cls, text: str) -> float:
        if not math.isfinite(number := float(text)):
            raise ValueError(text)
        return number

    def write(self, cell: Cell) -> tuple[str, ...]:
        return (repr(float(cell)).removesuffix(".0"),)

    def show(self, cell: Cell) -> str:
        unit = self.feature.unit
        sign = _CURRENCIES.get(unit.lower())
        in_cents = abs(cell) >= (1 if sign else 10_000) or (sign and cell == round(cell, 2))
        digits = f"{cell:,.2f}".removesuffix(".00") if in_cents else f"{cell:.6g}"
        if sign:
            return sign + digits
        return digits + unit if unit in ("", "%") else f"{digits} {unit}"

    def understand(self, value: object) -> float:
        unit = self.feature.unit
        text = str(value).replace(unit, "").replace(_CURRENCIES.get(unit.lower(), ""), "").strip()
        if "." in text or text.count(",") > 1:
            text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
        # 1,500 could be either a thousand and a half or one and a half, so it stays an error.
        text = re.sub(r"^(-?\d+),(\d{1,2})$", r"\1.\2", text)
        try:
            return self.read(text)
        except ValueError:
            raise UserError(
                f"{self.name} takes a plain number such as 12 or 4.5, not {text[:40]!r}."
            ) from None

    @cached_property
    def amounts(self) -> Floats:
        return np.array(self.cells, dtype=float).clip(-_LARGEST, _LARGEST)

    def amount(self, cell: Cell) -> float:
        return min(max(float(cell), -_LARGEST), _LARGEST)

    def scale(self, amounts: Floats) -> Floats:
        """Linear among the ordinary values; outliers keep their order in a short tail."""
        low, high = self.feature.range or self._squeeze(self._extremes)
        if not high > low:
            return np.where(np.isnan(amounts), np.nan, 0.5)
        squeezed = amounts if self.feature.range else self._squeeze(amounts)
        return np.clip((squeezed - low) / (high - low), 0, 1)

    @cached_property
    def _extremes(self) -> Floats:
        known = self.amounts[self.known]
        return np.array([known.min(), known.max()]) if len(known) else np.zeros(2)

    @cached_property
    def _fences(self) -> tuple[float, float]:
        low, high = self._extremes
        if not self.varies:
            return low, high
        known = self.amounts[self.known]
        middle = _lower_median(known)
        reach = _FENCE * _lower_median(np.abs(known[known != middle] - middle))
        return max(low, middle - reach), min(high, middle + reach)

    def _squeeze(self, amounts: Floats) -> Floats:
        low, high = self._fences
        inside = np.clip(amounts, low, high)
        excess, room = amounts - inside, _TAIL * (high - low) or 1.0
        return inside + room * (excess / (room + np.abs(excess)))


def _lower_median(values: Floats) -> float:
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])
