"""The people who are replayed, and the crowd without them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from engine.crowd.collecting import overall_ratings
from engine.crowd.opinions import Comparisons, Opinions, Ratings
from engine.evidence import Traits

_THRESHOLDS = (20, 10, 8, 5, 3)
_ENOUGH_PEOPLE = 50
_MOST_ITEMS = 500  # of one person; beyond that, a sample
_PULL = 5.0  # ratings' worth of the overall mean in an item's popularity


@dataclass(frozen=True)
class Person:
    """Arrays are by position in `items`."""

    number: int
    traits: Traits
    items: Ints  # catalog rows, rising
    stars: Floats  # their ratings; for one who compared, from each item's share of wins
    pairs: Floats | None = None  # the verdicts of one who compared

    @cached_property
    def favourites(self) -> Mask:
        return np.asarray(self.stars == self.stars.max())

    @property
    def verdicts(self) -> Floats:
        """1 where they prefer the row to the column, -1, 0 for a tie, NaN if they never said."""
        return np.sign(self.stars[:, None] - self.stars) if self.pairs is None else self.pairs


class Panel:
    """Those with opinions on `fewest` items or more, but not the same opinion on all.

    By default that is the highest of 20, 10, 8, 5 and 3 that leaves 50 people.
    """

    def __init__(self, opinions: Opinions, size: int, fewest: int | None = None) -> None:
        self._opinions = opinions
        self._rated = overall_ratings(opinions.ratings)
        compared, people = opinions.comparisons, len(opinions.traits)
        sides = np.tile(compared.person, 2) * size + np.r_[compared.winner, compared.loser]
        self._ratings = np.bincount(self._rated.person, minlength=people)
        met = np.bincount(np.unique(sides) // size, minlength=people)
        self._breadth = np.maximum(self._ratings, met)
        enough = (n for n in _THRESHOLDS if (self._breadth >= n).sum() >= _ENOUGH_PEOPLE)
        self.fewest = fewest or next(enough, _THRESHOLDS[-1])

    def shuffled(self, rng: np.random.Generator) -> Iterator[Person]:
        for number in rng.permutation(np.flatnonzero(self._breadth >= self.fewest)).tolist():
            rates = self._ratings[number] == self._breadth[number]
            items, stars, pairs = self._rater(number) if rates else self._judge(number)
            kept = np.sort(rng.permutation(len(items))[:_MOST_ITEMS])
            if np.ptp(stars[kept]):
                pairs = None if pairs is None else pairs[np.ix_(kept, kept)]
                yield Person(number, self._opinions.traits[number], items[kept], stars[kept], pairs)

    def _rater(self, number: int) -> tuple[Ints, Floats, None]:
        span = slice(*np.searchsorted(self._rated.person, [number, number + 1]))
        return self._rated.item[span], self._rated.stars[span], None

    def _judge(self, number: int) -> tuple[Ints, Floats, Floats]:
        compared = self._opinions.comparisons
        theirs = compared.person == number
        sides = np.stack([compared.winner[theirs], compared.loser[theirs]])
        items = np.unique(sides)
        winner, loser = np.searchsorted(items, sides)
        wins, met = np.zeros((2, len(items), len(items)), dtype=np.float32)
        np.add.at(wins, (winner, loser), ~compared.tie[theirs])
        met[winner, loser] = met[loser, winner] = 1
        verdicts = np.where(met, np.sign(wins - wins.T), np.nan)
        return items, 3 + 2 * np.nanmean(verdicts, axis=1), verdicts


def without(opinions: Opinions, people: list[int]) -> Opinions:
    """The crowd with nothing of these people in it."""
    rated, compared = opinions.ratings, opinions.comparisons
    ratings, pairs = ~np.isin(rated.person, people), ~np.isin(compared.person, people)
    absent = set(people)
    return Opinions(
        [Traits() if number in absent else told for number, told in enumerate(opinions.traits)],
        opinions.contexts,
        Ratings._make(column[ratings] for column in rated),
        Comparisons._make(column[pairs] for column in compared),
    )


def popularity(opinions: Opinions, size: int) -> Floats:
    """Each item's mean rating, shrunk towards the mean of all. A win is 5 stars and a loss 1."""
    rated, compared = overall_ratings(opinions.ratings), opinions.comparisons
    lead = 2.0 * ~compared.tie
    items = np.concatenate([rated.item, compared.winner, compared.loser])
    stars = np.concatenate([rated.stars, 3 + lead, 3 - lead])
    usual = stars.mean() if len(stars) else 3.0
    return (np.bincount(items, stars, size) + _PULL * usual) / (
        np.bincount(items, minlength=size) + _PULL
    )
