"""The people who are replayed, and the crowd without them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from catalog.errors import UserError
from catalog.model import Catalog
from engine.crowd.collecting import overall_ratings
from engine.crowd.opinions import Opinions
from engine.evidence import Traits

_THRESHOLDS = (20, 10, 8, 5, 3)
_ENOUGH_PEOPLE = 50
_MOST_ITEMS = 500  # of one person; beyond that, a sample


@dataclass(frozen=True)
class Rater:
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

    def __init__(self, opinions: Opinions, catalog: Catalog, fewest: int | None = None) -> None:
        self._opinions, self._title, size = opinions, catalog.title, len(catalog)
        self._rated = overall_ratings(opinions.ratings)
        compared, people = opinions.comparisons, len(opinions.traits)
        sides = np.tile(compared.person, 2) * size + np.r_[compared.winner, compared.loser]
        self._ratings = np.bincount(self._rated.person, minlength=people)
        met = np.bincount(np.unique(sides) // size, minlength=people)
        self._breadth = np.maximum(self._ratings, met)
        enough = (n for n in _THRESHOLDS if (self._breadth >= n).sum() >= _ENOUGH_PEOPLE)
        self.fewest = fewest or next(enough, _THRESHOLDS[-1])

    def draw(self, most: int, rng: np.random.Generator) -> list[Rater]:
        """Raises UserError if there are too few."""
        people = list(islice(self.shuffled(rng), most))
        if len(people) < min(most, 2):
            raise UserError(
                f"{self._title} needs two people with differing opinions on {self.fewest} items"
                " or more. Add some with `pickwise ratings add`."
            )
        return people

    def shuffled(self, rng: np.random.Generator) -> Iterator[Rater]:
        for number in rng.permutation(np.flatnonzero(self._breadth >= self.fewest)).tolist():
            rates = self._ratings[number] == self._breadth[number]
            items, stars, pairs = self._rater(number) if rates else self._judge(number)
            kept = np.sort(rng.permutation(len(items))[:_MOST_ITEMS])
            if np.ptp(stars[kept]):
                pairs = None if pairs is None else pairs[np.ix_(kept, kept)]
                yield Rater(number, self._opinions.traits[number], items[kept], stars[kept], pairs)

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
