"""Simulated people. A new one is a `Person` subclass, listed in `PEOPLE`.

    person = PEOPLE["noisy"](catalog, target_row, rng, session.eligible)
    while not session.display.done:
        session.answer(person.answer(session.display))

They see only the catalog and the displays, and a strategy sees only their answers.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Mask, largest
from catalog.directions import roles
from catalog.kinds.column import Cell, Column
from catalog.kinds.ordered import Ordered
from catalog.measures import Closeness, Measure
from catalog.model import Catalog
from catalog.similarity import filled
from engine.evidence import Direction
from engine.sessions.answers import Accept, AnyAnswer, CallEqual, Pick, Tweak
from engine.sessions.log import Display

_IMPERCEPTIBLE = 1e-6


class Person:
    """Always picks the item most similar to their target, by the catalog's own similarity."""

    noise = 0.0  # each judgement is off by up to this share of itself
    enough = 1.0  # the share of their target's appeal that satisfies them

    def __init__(
        self, catalog: Catalog, target: int, rng: np.random.Generator, eligible: Mask | None = None
    ) -> None:
        self.catalog = catalog
        self.rng = rng
        self.eligible = np.ones(len(catalog), dtype=bool) if eligible is None else eligible
        self.aim_at(target)

    def aim_at(self, target: int) -> None:
        """Work out every item's appeal, from 0 to 1, so that each answer is a look-up."""
        self.target = target
        columns = self.catalog.compared
        weights = self.weights(np.array([c.feature.weight * c.known[target] for c in columns]))
        self.parts = np.zeros((len(columns), len(self.catalog)))  # each feature's share of appeal
        for at in np.flatnonzero(weights):
            alike = filled(self.measure(columns[at])(np.array([target]), ALL)[0], columns[at])
            self.parts[at] = weights[at] / weights.sum() * alike
        self.appeal: Floats = self.parts.sum(axis=0)

    def weights(self, usual: Floats) -> Floats:
        return usual

    def measure(self, column: Column) -> Measure:
        return column.measures[0]

    def hint(self, suggested: Mapping[str, Cell]) -> dict[str, Cell]:
        """The wishes that they open with, given those that an experiment drew for their target."""
        return dict(suggested)

    def answer(self, display: Display, critiquing: bool = False) -> AnyAnswer:
        """Find: accept an item that satisfies, else pick. Compare: pick, or call it a tie."""
        rows = self.look_at(display)
        if display.mode == "find" and (found := self.found(rows)) is not None:
            return Accept(self.catalog.ids[found])
        if display.mode == "compare" and np.ptp(self.appeal[rows]) < _IMPERCEPTIBLE:
            return CallEqual()
        row = self.choose(rows)
        return self.critique(row) if critiquing else Pick(self.catalog.ids[row])

    def look_at(self, display: Display) -> Ints:
        """The rows on a display. Call it once for each display, before choosing."""
        return np.array([self.catalog.rows[item] for item in display.shown])

    def choose(self, rows: Ints) -> int:
        return int(rows[np.argmax(self.judge(rows))])

    def judge(self, rows: Ints) -> Floats:
        return self.appeal[rows] * (1 + self.rng.uniform(-self.noise, self.noise, len(rows)))

    def is_content_with(self, row: int) -> bool:
        """An item that they can't tell from their target counts as their target."""
        return bool(self.appeal[row] >= self.enough * self.appeal[self.target] - _IMPERCEPTIBLE)

    def regret(self, row: int) -> float:
        """How much worse an item is than their best: 0 for the best, 1 for a blind choice."""
        among = self.appeal[self.eligible]
        blind = among.max() - among.mean()
        return float((among.max() - self.appeal[row]) / blind) if blind > _IMPERCEPTIBLE else 0.0

    def found(self, rows: Ints) -> int | None:
        best = int(rows[np.argmax(self.appeal[rows])])
        return best if self.is_content_with(best) else None

    def stars(self, item: str) -> int:
        """1 to 5, by the fifth of the eligible items in which this one falls."""
        judged = self.judge(np.array([self.catalog.row(item)]))[0]
        return 5 - min(int(5 * np.mean(self.appeal[self.eligible] > judged)), 4)

    def critique(self, row: int) -> Pick | Tweak:
        """A pick with a true complaint, drawn from the features where it falls short."""
        short = self.parts[:, self.target] - self.parts[:, row] > _IMPERCEPTIBLE
        faults = [
            column
            for column, falls_short in zip(self.catalog.compared, short, strict=True)
            if falls_short and column.known[row] and column.known[self.target]
        ]
        if not faults:
            return Pick(self.catalog.ids[row])
        column = faults[self.rng.integers(len(faults))]
        direction: Direction = "other"
        if column.positions is not None:
            direction = "more" if column.positions[self.target] > column.positions[row] else "less"
        return Tweak(self.catalog.ids[row], column.name, direction)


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
        return Closeness(column.percentiles) if isinstance(column, Ordered) else column.measures[0]


class Linear(Person):
    """Has no ideal: a random slope on each number, and a random worth for each value or tag.

    Their target is whichever eligible item comes out best, not the one that they were given.
    """

    def aim_at(self, target: int) -> None:
        self.parts = np.reshape(self.worths(), (-1, len(self.catalog)))
        total = self.parts.sum(axis=0)
        self.appeal = (total - total.min()) / (np.ptp(total) or 1.0)
        self._best_first = np.argsort(np.where(self.eligible, -self.appeal, np.inf), kind="stable")
        self.target = int(self._best_first[0])

    def hint(self, suggested: Mapping[str, Cell]) -> dict[str, Cell]:
        """The same features, with the values of their second-best item."""
        cells = self.catalog.cells(int(self._best_first[:2][-1]))
        return {name: cells[name] for name in suggested if name in cells}

    def worths(self) -> list[Floats]:
        """What each feature adds to each item's utility."""
        columns = self.catalog.compared
        return [c.feature.weight * self.random_worth(c) * self.rng.normal() for c in columns]

    def random_worth(self, column: Column) -> Floats:
        axes = column.coordinates()
        return _standardised(axes @ self.rng.normal(size=axes.shape[1]), column)


class Buyer(Linear):
    """Trades a few features off against each other, and picks with logit noise.

    They care about two to six features, unequally, and about those with a better end three times
    as often as about others. There they mostly want the usual end. Of any other number they want
    one end or some item's value.
    """

    usual_direction = 0.85
    decisiveness = 3.0  # the standard deviation of utility across the catalog, in logit units

    def worths(self) -> list[Floats]:
        columns, directed = self.catalog.compared, self.catalog.derived(roles)
        odds = np.array([3.0 if column.name in directed else 1.0 for column in columns])
        cared = largest(
            np.log(odds) + self.rng.gumbel(size=len(odds)), int(self.rng.integers(2, 7))
        )
        worths = np.zeros((len(columns), len(self.catalog)))
        for at in cared:
            worths[at] = self.rng.gamma(2) * self._worth(columns[at])
        return list(self.decisiveness * worths / (worths.sum(axis=0).std() or 1.0))

    def judge(self, rows: Ints) -> Floats:
        span = np.ptp(self.parts.sum(axis=0)) or 1.0
        return self.appeal[rows] + self.rng.gumbel(size=len(rows)) / span

    def _worth(self, column: Column) -> Floats:
        if role := self.catalog.derived(roles).get(column.name):
            sign = role[1] if self.rng.random() < self.usual_direction else -role[1]
            return sign * _standardised(column.coordinates()[:, 0], column)
        if column.positions is not None and self.rng.random() < 0.5:
            ideal = self.rng.choice(column.positions[column.known])
            return _standardised(-np.abs(column.positions - ideal), column)
        return self.random_worth(column)


class UsualBuyer(Buyer):
    """Always wants the usual end: cheaper, lighter, better rated."""

    usual_direction = 1.0


class MeasuredBuyer(Buyer):
    """A buyer whose utilities come from a real person's answers. A steady one never errs."""

    def __init__(
        self,
        catalog: Catalog,
        utilities: Floats,
        rng: np.random.Generator,
        eligible: Mask | None = None,
        steady: bool = False,
    ) -> None:
        self._utilities, self._steady = utilities, steady
        super().__init__(catalog, 0, rng, eligible)

    def worths(self) -> list[Floats]:
        return [self._utilities]

    def judge(self, rows: Ints) -> Floats:
        return self.appeal[rows] if self._steady else super().judge(rows)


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


def _standardised(worth: Floats, column: Column) -> Floats:
    """Scaled so that no kind of feature outweighs another. A missing cell counts as average."""
    known = worth[column.known]
    return np.where(column.known, (worth - known.mean()) / (known.std() or 1.0), 0.0)


PEOPLE: dict[str, type[Person]] = {
    "steady": Person,
    "noisy": Noisy,
    "private": PrivateWeights,
    "narrow": Narrow,
    "percentile": ByPercentile,
    "linear": Linear,
    "clumsy": Clumsy,
    "fickle": Fickle,
    "buyer": Buyer,
    "usual-buyer": UsualBuyer,
}
