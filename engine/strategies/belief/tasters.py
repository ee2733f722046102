"""People drawn from the tastes, for what a mean can't tell: whose best item is which."""

import numpy as np

from catalog.arrays import ALL, Floats, Ints, largest, resample
from engine.strategies.belief.tastes import Tastes

_SCOUTS = 16  # the people who cut a catalog down to a long list


class Tasters:
    """They come in mirrored pairs, so that their average is near the mean of the tastes."""

    def __init__(self, tastes: Tastes, count: int, rng: np.random.Generator) -> None:
        self._tastes = tastes
        kinds = resample(tastes.shares, count // 2, rng)
        offsets = rng.standard_normal((tastes.means.shape[1], len(kinds)), dtype=np.float32)
        for kind in set(kinds.tolist()):
            offsets[:, kinds == kind] = tastes.roots[kind] @ offsets[:, kinds == kind]
        means, self._kinds = tastes.means[kinds].T, np.tile(kinds, 2)
        self.parameters = np.hstack([means + offsets, means - offsets], dtype=np.float32)
        self.parameters[0] = 0  # How generous they are with stars changes no choice.

    def utilities(self, rows: Ints) -> Floats:
        """Rows × people, leaving out the quirks that no answer has been about."""
        return self._tastes.utilities(rows, self.parameters)

    def unmet_spreads(self, rows: Ints) -> Floats:
        """Rows × people: the standard deviation of those quirks."""
        return self._tastes.unmet_spreads(rows).take(self._kinds, axis=1)

    def long_list(self, rows: Ints, count: int) -> Ints:
        """So many of the rows, each of which is good for some of the people."""
        if len(rows) <= count:
            return rows
        scouts = self.parameters[:, :: len(self._kinds) // _SCOUTS]
        return rows[largest(self._tastes.utilities(ALL, scouts).max(axis=1)[rows], count)]
