"""People with no item in mind, whose utility is a sum over features."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from catalog.directions import roles
from catalog.kinds.column import Cell, Column
from catalog.model import Catalog
from engine.simulated.person import Person

_Column = TypeVar("_Column", bound=Column)


class Linear(Person):
    """Has no ideal: a random slope on each number, and a random worth for each value or tag.

    Their target is whichever eligible item comes out best, not the one that they were given.
    """

    def aim_at(self, target: int) -> None:
        self.parts = np.reshape(self.worths(), (-1, len(self.catalog)))
        total = self.parts.sum(axis=0)
        self.appeal = (total - total.min()) / (np.ptp(total) or 1.0)
        self._best_first = np.argsort(np.where(self.eligible, -self.appeal, np.inf), kind="stable")
        self.target = int(self._best_first[0])

    def hint(self, suggested: Mapping[str, Cell]) -> dict[str, Cell]:
        """The same features, with the values of their second-best item."""
        cells = self.catalog.cells(int(self._best_first[:2][-1]))
        return {name: cells[name] for name in suggested if name in cells}

    def worths(self) -> list[Floats]:
        """What each feature adds to each item's utility."""
        columns = self.catalog.compared
        return [c.feature.weight * self.random_worth(c) * self.rng.normal() for c in columns]

    def random_worth(self, column: Column) -> Floats:
        axes = column.coordinates()
        return standardised(axes @ self.rng.normal(size=axes.shape[1]), column)


class Buyer(Linear):
    """Trades a few features off against each other, and picks with logit noise.

    They care about two to six features, unequally, and about those with a better end three times
    as often as about others. There they mostly want the usual end. Of any other number they want
    one end or some item's value.
    """

    usual_direction = 0.85
    decisiveness = 3.0  # the standard deviation of utility across the catalog, in logit units

    def worths(self) -> list[Floats]:
        columns = self.catalog.compared
        worths = np.zeros((len(columns), len(self.catalog)))
        for column in self.by_concern(columns)[: self.rng.integers(2, 7)]:
            worths[columns.index(column)] = self.rng.gamma(2) * self._worth(column)
        return list(self.decisiveness * worths / (worths.sum(axis=0).std() or 1.0))

    def by_concern(self, columns: Sequence[_Column]) -> list[_Column]:
        """In a random order, in which those with a better end tend to come first."""
        odds = [3.0 if column.name in self.catalog.derived(roles) else 1.0 for column in columns]
        lots = np.log(odds) + self.rng.gumbel(size=len(odds))
        return [columns[at] for at in np.argsort(-lots)]

    def judge(self, rows: Ints) -> Floats:
        span = np.ptp(self.parts.sum(axis=0)) or 1.0
        return self.appeal[rows] + self.rng.gumbel(size=len(rows)) / span

    def _worth(self, column: Column) -> Floats:
        if role := self.catalog.derived(roles).get(column.name):
            sign = role[1] if self.rng.random() < self.usual_direction else -role[1]
            return sign * standardised(column.coordinates()[:, 0], column)
        if column.positions is not None and self.rng.random() < 0.5:
            ideal = self.rng.choice(column.positions[column.known])
            return standardised(-np.abs(column.positions - ideal), column)
        return self.random_worth(column)


class UsualBuyer(Buyer):
    """Always wants the usual end: cheaper, lighter, better rated."""

    usual_direction = 1.0


class MeasuredBuyer(Buyer):
    """A buyer whose utilities come from a real person's answers. A steady one never errs."""

    def __init__(
        self,
        catalog: Catalog,
        utilities: Floats,
        rng: np.random.Generator,
        eligible: Mask | None = None,
        steady: bool = False,
    ) -> None:
        self._utilities, self._steady = utilities, steady
        super().__init__(catalog, 0, rng, eligible)

    def worths(self) -> list[Floats]:
        return [self._utilities]

    def judge(self, rows: Ints) -> Floats:
        return self.appeal[rows] if self._steady else super().judge(rows)


def standardised(worth: Floats, column: Column) -> Floats:
    """Scaled so that no kind of feature outweighs another. A missing cell counts as average."""
    known = worth[column.known]
    return np.where(column.known, (worth - known.mean()) / (known.std() or 1.0), 0.0)
