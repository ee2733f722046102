"""What a catalog says suits each situation, such as a museum in the rain."""

from collections.abc import Collection, Mapping

import numpy as np

from catalog.arrays import Floats
from catalog.limits import allowed
from catalog.model import Catalog


def suitability(
    catalog: Catalog, context: Mapping[str, str], wished: Collection[str] = ()
) -> Floats:
    """For each item, how many of the conditions it suits, less how many it does not.

    What `usually` suits counts for half, and not at all on a feature that has a wish.
    """
    total = np.zeros(len(catalog), dtype=np.float32)
    rules = [(1.0, catalog.spec.suits.get(f, {}).get(c)) for f, c in context.items()]
    if (usually := catalog.spec.usually) and not any(
        limit.startswith(tuple(wished)) for limit in (*usually.good, *usually.poor)
    ):
        rules.append((0.5, usually))
    for weight, rule in rules:
        for sign, limits in ((1, rule.good), (-1, rule.poor)) if rule else ():
            total += weight * sign * np.any([allowed(catalog, [one]) for one in limits], axis=0)
    return total
