"""The crowd's ratings and comparisons, as arrays. People are numbered; items are catalog rows."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catalog.arrays import Floats, Ints, Mask
from catalog.model import Catalog
from engine.evidence import Context, Traits


class Ratings(NamedTuple):
    person: Ints = np.empty(0, dtype=int)
    item: Ints = np.empty(0, dtype=int)
    stars: Floats = np.empty(0, dtype=float)  # every source's scale, mapped onto 1 to 5
    context: Ints = np.empty(0, dtype=int)  # positions in `Opinions.contexts`


class Comparisons(NamedTuple):
    """Pairs that people really compared; none is derived from ratings."""

    person: Ints = np.empty(0, dtype=int)
    winner: Ints = np.empty(0, dtype=int)
    loser: Ints = np.empty(0, dtype=int)
    tie: Mask = np.empty(0, dtype=bool)
    context: Ints = np.empty(0, dtype=int)
    # The pairs that come from one answer lie together and share a number, which rises in the
    # order answered. So a pick among several can be put together again, and count once.
    task: Ints = np.empty(0, dtype=int)


@dataclass(frozen=True)
class Opinions:
    traits: Sequence[Traits] = ()  # one for each person
    contexts: Sequence[Context] = ({},)
    ratings: Ratings = field(default_factory=Ratings)
    comparisons: Comparisons = field(default_factory=Comparisons)

    def __len__(self) -> int:
        return len(self.ratings.item) + len(self.comparisons.winner)


def name_key(name: str) -> str:
    """The same for all spellings of a name that differ only in case or in Unicode form."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold())


def conditions_in(context: Context) -> list[str]:
    return [f"{factor}={condition}".casefold() for factor, condition in context.items()]


# A fitted model is plain named arrays, so that the store can cache it without pickling.
Model = dict[str, NDArray[Any]]
Fit = Callable[[Catalog, Opinions], Model]


class Crowd:
    """The opinions that one session may learn from, loaded and fitted only on demand."""

    def __init__(self, catalog: Catalog, load: Callable[[], Opinions] = Opinions) -> None:
        self.catalog = catalog
        self._load = load
        self._models: dict[Fit, Model] = {}

    @cached_property
    def opinions(self) -> Opinions:
        return self._load()

    def model(self, fit: Fit) -> Model:
        if fit not in self._models:
            self._models[fit] = self._fitted(fit)
        return self._models[fit]

    def _fitted(self, fit: Fit) -> Model:
        return fit(self.catalog, self.opinions)
