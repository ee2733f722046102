"""People who set limits of their own, and choose within them."""

import numpy as np

from catalog.arrays import Floats
from catalog.directions import directions
from catalog.errors import UserError
from catalog.kinds.category import Category
from catalog.kinds.ordered import Ordered
from catalog.limits import allowed
from catalog.model import Catalog
from engine.simulated.buyers import Buyer, standardised

_NOISE = 0.25  # Gumbel's scale, in standard deviations of utility within their limits
_FEWEST_LEFT = 0.1  # the share of the catalog that must-haves leave


class WithNeeds(Buyer):
    """Has one or two must-haves, and three concerns that they read by percentile.

    They say the must-haves and the first concern.
    """

    def worths(self) -> list[Floats]:
        catalog, signs = self.catalog, directions(self.catalog)
        self._set_limits()
        worths = np.zeros((len(catalog.compared), len(catalog)))
        within = (c for c in _numbers(catalog) if np.ptp(c.percentiles[self.eligible]) != 0)
        concerns = self.by_concern(list(within) or _numbers(catalog))[:3]
        weights = np.sort(self.rng.dirichlet(np.ones(len(concerns))))[::-1]
        for column, weight in zip(concerns, weights, strict=True):
            end = signs.get(column.name) or self.rng.choice([-1, 1])
            worth = np.nan_to_num(end * (column.percentiles - 0.5))
            worths[catalog.compared.index(column)] = weight * worth
            self.wishes = self.wishes or {column.name: "high" if end > 0 else "low"}
        return _in_logits(worths, self)

    def _set_limits(self) -> None:
        """Each must-have is one that some item meets, and they leave enough to choose from."""
        catalog, wanted = self.catalog, self.rng.integers(1, 3)
        columns = [c for c in catalog.compared if isinstance(c, Ordered | Category)]
        for column in self.by_concern(columns):
            cell = column.cells[self.rng.choice(np.flatnonzero(column.known))]
            sign = directions(catalog).get(column.name) or self.rng.choice([-1, 1])
            operator = (">=" if sign > 0 else "<=") if isinstance(column, Ordered) else "="
            limit = f"{column.name}{operator}{column.write(cell)[0]}"
            left = self.eligible & allowed(catalog, [limit])
            if max(_FEWEST_LEFT * len(catalog), 2) <= left.sum() < self.eligible.sum():
                self.limits, self.eligible = (*self.limits, limit), left
            if len(self.limits) == wanted:
                return


class Palate(Buyer):
    """Has an ideal near some item, and unequal weights on the distance from it in each flavour.

    Flavours are what the catalog is chosen by, or else its numbers that have no better end. They
    keep to what usually suits, such as bottles on sale.
    """

    def worths(self) -> list[Floats]:
        catalog, usually = self.catalog, self.catalog.spec.usually
        self.limits = tuple(usually.good[:1]) if usually else ()
        self.eligible = self.eligible & allowed(catalog, self.limits)
        chosen = catalog.spec.chosen_by or catalog.columns.keys() - directions(catalog).keys()
        if not (flavours := [column for column in _numbers(catalog) if column.name in chosen]):
            raise UserError(f"Every number in {catalog.title} has a better end. Use a buyer.")
        worths = np.zeros((len(catalog.compared), len(catalog)))
        near = self.rng.choice(np.flatnonzero(self.eligible))
        weights = self.rng.dirichlet(np.full(len(flavours), 0.6))
        for column, weight in zip(flavours, weights, strict=True):
            scores = standardised(column.coordinates()[:, 0], column)
            ideal = scores[near] + self.rng.normal(0, 0.5)
            worths[catalog.compared.index(column)] = -weight * np.abs(scores - ideal)
        return _in_logits(worths, self)


def _numbers(catalog: Catalog) -> list[Ordered]:
    if numbers := [column for column in catalog.compared if isinstance(column, Ordered)]:
        return numbers
    raise UserError(f"{catalog.title} has no numbers for this person to go by. Use a buyer.")


def _in_logits(worths: Floats, person: Buyer) -> list[Floats]:
    return list(worths / _NOISE / (worths.sum(axis=0)[person.eligible].std() or 1.0))
