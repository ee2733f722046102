"""A session's choice beside its runners-up and bookmarks, with what each gains and loses."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Literal, NamedTuple

from catalog.directions import roles
from catalog.kinds.column import Column
from catalog.limits import limited
from catalog.spec import Suits
from engine.sessions.concerns import Concerns
from engine.sessions.ranking import ranks
from engine.sessions.session import Session

Part = Literal["choice", "best", "runner-up", "bookmark"]  # "best" while there is no choice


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


def trade_offs(session: Session, rows: Iterable[int], against: int) -> list[TradeOff]:
    """What each of these items gains and loses against another, for this person."""
    concerns, columns = Concerns.shown_in(session, session.insight()), by_importance(session)
    found = []
    for row in rows:
        names: dict[int, list[str]] = {1: [], -1: [], 0: []}
        for column in columns:
            if not column.is_same(row, against):
                names[concerns.verdict(column, row, against, by_picks=True)].append(column.name)
        found.append(TradeOff(tuple(names[1]), tuple(names[-1]), tuple(names[0])))
    return found


def by_importance(session: Session) -> list[Column]:
    """The features that tell items apart: price, what the person cares about, then the rest."""
    catalog = session.catalog
    kinds = catalog.derived(roles)
    concerns = Concerns.shown_in(session, session.insight())
    names = [*concerns.features]
    usually = catalog.spec.usually or Suits()
    limits = (*usually.good, *usually.poor)
    names += [column.name for limit in limits if (column := limited(catalog, limit))]
    names += [name for name, (role, _) in kinds.items() if role == "score"][:1]
    names += catalog.spec.subtitle
    rest = sorted(catalog.compared, key=lambda c: (c.name not in kinds, -c.feature.weight))
    columns = dict.fromkeys([*(catalog.columns[name] for name in names), *rest])
    return sorted(columns, key=lambda column: column.name in concerns.indifferent)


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
    return [
        ShortlistEntry(row, parts[row], ranked.get(row), row in marked, trade_off)
        for row, trade_off in zip(parts, trade_offs(session, parts, first), strict=True)
    ]
