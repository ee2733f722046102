import numpy as np
import pytest

from engine.crowd.opinions import Crowd
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.strategy import Belief
from engine.strategies.protocol import Setting, Turn


@pytest.fixture(scope="session")
def cars(make_catalog):
    """A made-up forecourt, on which newer cars with fewer miles tend to cost more."""
    rng = np.random.default_rng(0)
    year = rng.integers(2004, 2021, 300)
    mileage = np.round((2022 - year) * rng.uniform(4, 14, 300)) * 1000
    price = np.round(9000 * 0.88 ** (2020 - year) * rng.lognormal(0, 0.35, 300))
    return make_catalog(
        model=("category", rng.choice(["Ant", "Bee", "Cat", "Dog"], 300).tolist()),
        price=("number", price.tolist()),
        year=("number", year.tolist()),
        mileage=("number", mileage.tolist()),
    )


@pytest.fixture(scope="session")
def make_belief():
    """A strategy on the whole catalog, with `cards(evidence, carried, phase)` added."""

    def build(catalog, config=None, crowd=None, **setting):
        class Configured(Belief):
            def cards(self, evidence, carried=None, phase="refine", seed=0):
                available = np.ones(len(catalog), bool)
                available[[row for e in evidence for row in (e.winner, *e.over)]] = False
                count, rng = 3 - (carried is not None), np.random.default_rng(seed)
                turn = Turn("find", phase, count, carried, available, frozenset(), rng)
                return [card.row for card in self.select(evidence, turn)]

        Configured.config = config or BeliefConfig()
        eligible = np.ones(len(catalog), bool)
        return Configured(Setting(catalog, eligible, crowd or Crowd(catalog), **setting))

    return build
