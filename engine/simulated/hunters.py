"""People with one item in mind, who differ in how they judge likeness to it."""

from functools import cached_property

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.kinds.column import Column
from catalog.kinds.ordered import Ordered
from catalog.measures import Closeness, Measure
from engine.sessions.log import Display
from engine.simulated.person import Person


class Noisy(Person):
    """Misjudges each similarity by up to 20% of itself, afresh each time."""

    noise = 0.2


class PrivateWeights(Person):
    """Scales each of the catalog's weights by an exponential draw, fixed for the dialog."""

    def weights(self, usual: Floats) -> Floats:
        return usual * self.rng.exponential(size=len(usual))


class Narrow(Person):
    """Attends equally to two or three of the target's features, and to no others."""

    def weights(self, usual: Floats) -> Floats:
        noticed = self.rng.permutation(np.flatnonzero(usual))[: self.rng.integers(2, 4)]
        return np.isin(np.arange(len(usual)), noticed).astype(float)


class ByPercentile(Person):
    """Judges numbers and ordinals by how many items lie between two values."""

    def measure(self, column: Column) -> Measure:
        return Closeness(column.percentiles) if isinstance(column, Ordered) else column.measure


class Clumsy(Person):
    """One pick in ten lands on another card than the one that they meant."""

    slips = 0.1

    def choose(self, rows: Ints) -> int:
        meant = super().choose(rows)
        slipped = len(rows) > 1 and self.rng.random() < self.slips
        return int(self.rng.choice(rows[rows != meant])) if slipped else meant


class Fickle(Person):
    """Accepts nothing for three picks, then wants a random item that has not been shown."""

    picks_before_change = 3

    @cached_property
    def _displays(self) -> list[Ints]:
        return []

    def look_at(self, display: Display) -> Ints:
        self._displays.append(rows := super().look_at(display))
        if len(self._displays) == self.picks_before_change + 1:
            # The order ignores what was shown, so strategies nearly always meet the same target.
            order = self.rng.permutation(np.flatnonzero(self.eligible))
            fresh = order[~np.isin(order, [self.target, *np.concatenate(self._displays)])]
            self.aim_at(int(fresh[0] if len(fresh) else rows[0]))
        return rows

    def found(self, rows: Ints) -> int | None:
        return super().found(rows) if len(self._displays) > self.picks_before_change else None
