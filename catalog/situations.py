"""What a catalog says suits each situation, such as a museum in the rain."""

from collections.abc import Mapping

import numpy as np

from catalog.arrays import Floats
from catalog.limits import allowed
from catalog.model import Catalog


def suitability(catalog: Catalog, context: Mapping[str, str]) -> Floats:
    """For each item, how many of the conditions it suits, less how many it does not."""
    spec = catalog.spec
    rules = [spec.suits.get(factor, {}).get(condition) for factor, condition in context.items()]
    total = np.zeros(len(catalog), dtype=np.float32)
    for rule in filter(None, [spec.usually, *rules]):
        for sign, limits in ((1, rule.good), (-1, rule.poor)):
            total += sign * np.any([allowed(catalog, [limit]) for limit in limits], axis=0)
    return total
