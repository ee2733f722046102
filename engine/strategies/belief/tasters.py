"""People drawn from a taste, for what its mean can't tell: whose best item is which."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from catalog.arrays import Floats, Ints, largest, spread_over
from engine.strategies.belief.account import Draws, resample
from engine.strategies.belief.taste import PROBIT_TO_LOGIT, Taste
from engine.strategies.belief.utilities import Utilities, normals

_PEOPLE_PER_OUTLOOK = 16
_LONG_LIST = 2500
_SAMPLE = 80  # items that stand for all the eligible ones
_IMAGINED_PEOPLE = 10  # a rare winner may be missing from the draw, so a softmax counts as these


class Tasters:
    def __init__(self, taste: Taste) -> None:
        self._taste = taste
        self._rows = np.flatnonzero(taste.setting.eligible)
        count = taste.config.people // _PEOPLE_PER_OUTLOOK
        self._outlooks = resample(taste.shares, count, np.random.default_rng(0))

    @property
    def liking(self) -> Floats:
        return self._taste.liking

    @cached_property
    def chances(self) -> Floats:
        """Counted among the people for the contenders; for the rest, a softmax stands in."""
        pool, utilities = self._contenders
        # The largest of n normals is nearly Gumbel, with a scale of 1 / sqrt(2 ln n).
        doubt = (utilities - utilities.mean(axis=0)).std(axis=1).mean() + 1e-6
        sharpness = np.sqrt(2 * np.log(len(self._rows) + 1)) / doubt
        behind = np.clip((self.liking[pool].max() - self.liking) * sharpness, 0, 25)
        chances = np.exp(-behind.astype(float)) * self._taste.setting.eligible
        wins = np.bincount(self._winners, minlength=len(pool))
        counted = wins * chances[pool].sum() + _IMAGINED_PEOPLE * chances[pool]
        chances[pool] = counted / (wins.sum() + _IMAGINED_PEOPLE)
        return np.asarray(chances / chances.sum())

    def draw(self, count: int, rng: np.random.Generator) -> Draws:
        taste, (pool, utilities) = self._taste, self._contenders
        people = resample(np.ones(utilities.shape[1]), count, rng)
        place = {row: at for at, row in enumerate(pool.tolist())}
        scale = PROBIT_TO_LOGIT / self._each(taste.outlooks.noise)[people]

        def appeal(rows: Ints) -> Floats:
            at = np.array([place.get(row, -1) for row in rows.tolist()])
            values = utilities[at]
            if (outside := at < 0).any():
                values[outside] = self.utilities.of(rows[outside])
            return np.asarray(values.take(people, axis=1) * scale)

        middle = taste.basis.axes[spread_over(self._rows, 500)].mean(axis=0)
        usual = middle @ self.utilities.slopes + taste.rest[self._rows].mean()
        best = utilities[self._winners[people], people]
        return Draws(pool[self._winners[people]], appeal, best * scale, usual[people] * scale)

    def importance(self) -> Floats:
        """Features × people: how much each feature's part varies over the eligible items."""
        basis, slopes = self._taste.basis, self.utilities.slopes
        rows = spread_over(self._rows, _SAMPLE)
        axes = basis.axes[rows]
        variances = np.zeros((len(self._taste.setting.catalog.compared), slopes.shape[1]))
        for feature in set(basis.axis_features.tolist()) - {-1}:
            own = basis.axis_features == feature
            variances[feature] = (axes[:, own] @ slopes[own]).var(axis=0)
        for grouping, feature in enumerate(basis.grouping_features.tolist()):
            variances[feature] += self.utilities.worths(grouping, rows).var(axis=0)
        return variances

    @cached_property
    def utilities(self) -> Utilities:
        """Drawn from each outlook's prior, then moved as the answers would have moved them."""
        taste, count = self._taste, self._taste.config.people
        belief, asked, points = taste.belief, taste.asked, list(taste.points.values())

        def by_outlook(table: Floats) -> Floats:
            shape = len(table), len(self._outlooks), _PEOPLE_PER_OUTLOOK
            return table.reshape(shape).swapaxes(0, 1)

        spreads = self._each(taste.outlooks.slope_spreads)
        slopes = spreads * normals(0, np.arange(len(spreads)), count)
        worths = self._each(taste.outlooks.worth_spreads)
        prior = Utilities(taste.basis, 0 * taste.offsets, slopes, worths, asked[:0], slopes[:0])
        departures = normals(1, np.arange(belief.size), count)
        departures *= self._each(np.sqrt(belief.kernel.diagonal(axis1=1, axis2=2)))
        departures[points] = prior.of(asked)
        errors = normals(2, np.arange(len(belief.sites)), count)
        weights = belief.sampled_weights(self._outlooks, by_outlook(departures), by_outlook(errors))
        weights = weights.swapaxes(0, 1).reshape(belief.size, count)[points].astype(np.float32)
        moved = spreads**2 * (taste.basis.axes[asked].T @ weights)
        slopes = slopes + (self._each(taste.outlooks.slopes) + moved)
        return replace(prior, offsets=taste.offsets, slopes=slopes, asked=asked, weights=weights)

    @cached_property
    def _contenders(self) -> tuple[Ints, Floats]:
        """The items that could be best, and their utility to each person."""
        config, rows = self._taste.config, self._rows
        # Items that nothing tells apart yet enter by lot, not by their place in the file.
        hope = self.liking[rows] + 1e-4 * normals(0, rows, 1)[:, 0]
        hopeful = largest(hope, _LONG_LIST)
        # An item on which people differ is more often someone's best.
        some_people = self.utilities.slopes[:, :: _PEOPLE_PER_OUTLOOK // 2]
        along = self._taste.basis.axes[rows[hopeful]] @ some_people
        spread = (along - along[: config.contenders].mean(axis=0)).std(axis=1)
        pool = rows[hopeful[largest(hope[hopeful] + config.optimism * spread, config.contenders)]]
        return pool, self.utilities.of(pool)

    @cached_property
    def _winners(self) -> Ints:
        return np.asarray(self._contenders[1].argmax(axis=0))

    def _each(self, by_outlook: Floats) -> Floats:
        """The same values, with a last axis of people in place of the first of outlooks."""
        drawn = by_outlook[self._outlooks].T.astype(np.float32)
        return np.repeat(drawn, _PEOPLE_PER_OUTLOOK, axis=-1)
