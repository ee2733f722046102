"""A session's choice beside its runners-up and bookmarks, with what each gains and loses."""

from collections.abc import Collection
from itertools import islice
from typing import Literal, NamedTuple

from catalog.arrays import Floats
from catalog.directions import directions, roles
from catalog.kinds.column import Cell, Column
from catalog.kinds.ordered import Ordered
from catalog.limits import limited
from catalog.spec import Suits
from engine.sessions.concerns import Concerns
from engine.sessions.ranking import ranks
from engine.sessions.session import Session
from engine.sessions.wishes import wished_end

Part = Literal["choice", "best", "runner-up", "bookmark"]  # "best" while there is no choice

_CLEAR_LEANINGS = 4  # weaker ones are no ground for calling a difference a gain or a loss


class TradeOff(NamedTuple):
    """Features by name, those that matter most first."""

    gains: tuple[str, ...] = ()
    losses: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()  # neither better nor worse, as far as is known


class ShortlistEntry(NamedTuple):
    row: int
    role: Part
    rank: int | None  # None: a bookmark outside the limits
    bookmarked: bool
    trade_off: TradeOff  # against the first entry


class Preferences:
    """Which of two cells a person would rather have: by wish, by picks, or as most people do."""

    def __init__(self, session: Session) -> None:
        catalog, insight = session.catalog, session.insight()
        self._ends, self._values = directions(catalog), dict[str, Cell]()
        leanings = insight.leanings[:_CLEAR_LEANINGS] if insight else ()
        for name, towards, value in reversed(leanings):
            if towards == "value":
                self._values[name] = [value] if catalog.columns[name].kind == "tags" else value
            else:  # Picks that happen to be dear don't make a higher price a gain.
                self._ends.setdefault(name, 1 if towards == "high" else -1)
        for name, wish in session.wanted.query.items():
            if end := wished_end(catalog.columns[name], wish):
                self._ends[name] = end
            else:
                self._values[name] = wish
                self._ends.pop(name, None)
        self.columns = by_importance(session)
        self._merits = {column.name: self._merit(column) for column in self.columns}

    def trade_off(self, row: int, against: int) -> TradeOff:
        gains, losses, differences = [], [], []
        for column in self.columns:
            if column.is_same(row, against):
                continue
            merit = self._merits[column.name]
            if merit is not None and merit[row] > merit[against]:
                gains.append(column.name)
            elif merit is not None and merit[row] < merit[against]:
                losses.append(column.name)
            else:
                differences.append(column.name)
        return TradeOff(tuple(gains), tuple(losses), tuple(differences))

    def _merit(self, column: Column) -> Floats | None:
        """Higher is better, and a missing cell is NaN."""
        if end := self._ends.get(column.name):
            return end * (column.amounts if isinstance(column, Ordered) else column.likeness(True))
        wish = self._values.get(column.name)
        return None if wish is None else column.fulfilment(wish)


def by_importance(session: Session) -> list[Column]:
    """The features that tell items apart: price, what the person cares about, then the rest."""
    catalog = session.catalog
    kinds = catalog.derived(roles)
    names = [*Concerns.shown_in(session, session.insight()).features]
    usually = catalog.spec.usually or Suits()
    limits = (*usually.good, *usually.poor)
    names += [column.name for limit in limits if (column := limited(catalog, limit))]
    names += [name for name, (role, _) in kinds.items() if role == "score"][:1]
    names += catalog.spec.subtitle
    rest = sorted(catalog.compared, key=lambda c: (c.name not in kinds, -c.feature.weight))
    return list(dict.fromkeys([*(catalog.columns[name] for name in names), *rest]))


def shortlist(
    session: Session, bookmarks: Collection[str] = (), runners_up: int = 3
) -> list[ShortlistEntry]:
    """The choice or else the best so far, the runners-up, then the other bookmarks by rank."""
    catalog = session.catalog
    marked = {catalog.rows[item] for item in bookmarks if item in catalog.rows}
    marked -= {catalog.rows.get(item) for item in session.set_aside}
    ranked = {row: rank for row, rank, _ in ranks(session, None if marked else 1 + runners_up)}
    first, *others = islice(ranked, 1 + runners_up)
    rest = sorted(marked - {first, *others}, key=lambda row: (ranked.get(row, len(catalog)), row))
    parts: dict[int, Part] = {first: "best" if session.display.choice is None else "choice"}
    parts |= dict.fromkeys(others, "runner-up")
    parts |= dict.fromkeys(rest, "bookmark")
    preferences = Preferences(session)
    return [
        ShortlistEntry(row, role, ranked.get(row), row in marked, preferences.trade_off(row, first))
        for row, role in parts.items()
    ]
