"""What the answers have taught of a person's weights, beyond what was assumed or said."""

import numpy as np

from catalog.arrays import Floats, largest, spread_over
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.tasters import Tasters
from engine.strategies.protocol import Leaning

_SAMPLE = 300
# In standard deviations of the posterior. A single value, and a feature that people are not said
# to choose by, must be twice as clear, since there are many and few of them matter.
_CLEAR, _CLEAR_OVERALL = 0.5, 0.9
_RIDING = 0.4  # the correlation from which a feature may only be riding along with another
_LIKELY_FIRST = 0.6  # the chance that a feature matters most, from which it is named,
_RAISED_ODDS = 3.0  # if the answers multiplied the odds of that by this much
_SLIGHT = 0.15  # a feature with less of its assumed importance than this doesn't seem to matter


class Learned:
    def __init__(self, posterior: Posterior, tasters: Tasters, rng: np.random.Generator) -> None:
        self._posterior, basis = posterior, posterior.tastes.basis
        self._axes, size = basis.axes, len(basis.axes)
        self._weights = tasters.parameters[:size]
        self._assumed = Tasters(posterior.assumed, self._weights.shape[1], rng).parameters
        sample = basis.table[spread_over(np.flatnonzero(posterior.setting.eligible), _SAMPLE)]
        self._sample = sample - sample.mean(axis=0)
        named = posterior.hints.named
        self._features = [c.name for c in posterior.setting.catalog.compared]
        self._unspoken = np.array([name not in named for name in self._features])

    def leanings(self) -> list[Leaning]:
        """Clearest first. Of features that go together in the catalog, only the clearest is told.

        Liking must rise along the axis on the whole, and through that feature's own weights.
        """
        units = self._sample / (np.linalg.norm(self._sample, axis=0) + 1e-9)
        trends, features = units.T @ self._sample, [axis.feature for axis in self._axes]
        own_trends = trends * np.equal.outer(features, features)
        own, whole = own_trends @ self._weights, trends @ self._weights
        signs, spread = np.sign(own.mean(axis=1)), own.std(axis=1) + 1e-6
        clear = signs * own.mean(axis=1) / spread
        taught = clear - signs * (own_trends @ self._posterior.assumed.mean) / spread
        overall = signs * whole.mean(axis=1) / (whole.std(axis=1) + 1e-6)
        chosen_by = self._posterior.setting.catalog.spec.chosen_by or features
        expected = self._posterior.tastes.basis.where("slope") & np.isin(features, chosen_by)
        is_told = (clear >= np.where(expected, _CLEAR, 2 * _CLEAR)) & (taught >= _CLEAR)
        is_told &= overall >= _CLEAR_OVERALL
        found: dict[int, Leaning] = {}
        for at in np.flatnonzero(is_told)[np.argsort(-(clear * overall)[is_told])].tolist():
            shape, feature, value = self._axes[at]
            if (np.abs(units[:, at] @ units[:, list(found)]) >= _RIDING).any():
                continue
            if shape == "slope":
                found[at] = Leaning(feature, "high" if signs[at] > 0 else "low")
            elif shape == "value" and signs[at] > 0:
                found[at] = Leaning(feature, "value", value)
        return list(found.values())

    def priorities(self) -> list[str]:
        """The one or two features that probably matter most, in that order."""
        now, before = self._importance(self._weights), self._importance(self._assumed)
        named = []
        for _ in range(min(2, len(self._features) - 1)):
            chances, assumed = (np.mean(each == each.max(axis=0), axis=1) for each in (now, before))
            at = int(np.argmax(chances))
            raised = chances[at] * (1 - assumed[at]) > _RAISED_ODDS * assumed[at] * (
                1 - chances[at]
            )
            if chances[at] < _LIKELY_FIRST or not raised:
                break
            named.append(self._features[at])
            now[at] = before[at] = -1
        return named

    def indifferent(self) -> list[str]:
        """The one or two features that surely matter far less than was assumed."""
        assumed = np.median(self._importance(self._assumed), axis=1, keepdims=True)
        slight = (
            np.mean(self._importance(self._weights) < _SLIGHT * assumed, axis=1) * self._unspoken
        )
        sure = self._posterior.config.sure
        return [self._features[at] for at in largest(slight, 2) if slight[at] > sure]

    def _importance(self, weights: Floats) -> Floats:
        """Features × people: each feature's share in the variance of eligible items' utility."""
        owners = np.array(self._features, dtype=str)[:, None] == [a.feature for a in self._axes]
        parts = (owners * self._sample.var(axis=0)) @ weights**2
        return np.asarray(parts / (parts.sum(axis=0) + 1e-12))
