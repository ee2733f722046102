"""Named steps in an order, such as low, medium and high."""

import re
from functools import cached_property

import numpy as np

from catalog.arrays import Floats, Mask
from catalog.errors import UserError
from catalog.kinds.column import Cell
from catalog.kinds.ordered import Ordered

_LISTED = 20
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


class Ordinal(Ordered):
    kind = "ordinal"

    def understand(self, value: object) -> str:
        try:
            return self._named(str(value), self.feature.levels)
        except UserError:
            words = self.feature.words
            steps = (
                f"{s} ({words[s]})" if s in words else s for s in self.feature.levels[:_LISTED]
            )
            raise UserError(
                f"{self.name} goes by steps, and {str(value)[:40]!r} is none of them. "
                f"Choose from: {', '.join(steps)}."
            ) from None

    def edges(self, upper: bool) -> dict[str, float]:
        """Where steps are bands such as €35–70, each one's upper or lower end, if it has one."""
        levels = self.feature.levels[:-1] if upper else self.feature.levels[:0:-1]
        figures = {step: _FIGURE.findall(self.show(step).replace(",", "")) for step in levels}
        return {step: float(found[-upper]) for step, found in figures.items() if found}

    def in_steps(self, operator: str, value: str) -> tuple[str, str]:
        """A bound in figures, such as <=60, as one on the last band that it reaches into."""
        figure = _FIGURE.fullmatch(re.sub(r"(?<=\d),(?=\d{3})", "", value.strip("$€£¥ ")))
        upper = operator[0] == "<"
        if not figure or operator[0] not in "<>" or value in self.feature.levels:
            return operator, value
        if not (edges := self.edges(upper)):
            return operator, value
        bound = float(figure[0])
        reaching = (s for s, edge in edges.items() if (bound <= edge if upper else bound >= edge))
        return f"{operator[0]}=", next(reaching, self.feature.levels[-1 if upper else 0])

    def where(self, operator: str, value: str) -> Mask:
        return super().where(*self.in_steps(operator, value))

    @cached_property
    def amounts(self) -> Floats:
        steps = {level: step for step, level in enumerate(self.feature.levels)}
        return np.array(list(map(steps.get, self.cells)), dtype=float)

    def amount(self, cell: Cell) -> float:
        return self.feature.levels.index(cell)

    def scale(self, amounts: Floats) -> Floats:
        return amounts / max(len(self.feature.levels) - 1, 1)
