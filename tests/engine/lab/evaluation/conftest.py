import numpy as np
import pytest

from engine.crowd.collecting import collect


@pytest.fixture(scope="module")
def shop(make_catalog):
    rng = np.random.default_rng(0)
    return make_catalog(
        price=("number", rng.uniform(10, 90, 24).round().tolist()),
        width=("number", rng.uniform(1, 9, 24).round().tolist()),
        colour=("category", "rgb" * 8),
    )


@pytest.fixture(scope="module")
def survey(shop):
    """Twenty people who each take the cheapest of three, ten times."""
    rng, prices = np.random.default_rng(1), shop.columns["price"].amounts
    rows = []
    for person in [*range(20)] * 10:
        shown = sorted(rng.permutation(24)[:3], key=prices.__getitem__)
        winner, *losers = (shop.ids[row] for row in shown)
        rows.append((f"p{person}", winner, tuple(losers), False, "{}", None))
    return collect(shop, rows, {})
