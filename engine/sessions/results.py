"""A ranking with all that it takes to pass it on: the columns that matter, reasons and links."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import islice, zip_longest

from msgspec import Struct
from msgspec.structs import asdict

from catalog.kinds.column import Cell, Column
from catalog.model import Catalog
from engine.evidence import Mode
from engine.sessions.ranking import Ranked, joint_ranks, ranks
from engine.sessions.session import Session
from engine.sessions.shortlist import Part, by_importance, shortlist

_COLUMNS = 6
_SAMPLE = 100  # the columns are chosen for this many of the best items
_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg)(?:\?|$)", re.IGNORECASE)

# Given the sessions and their ranking, a reason for each of its first items.
Explain = Callable[[Sequence[Session], Sequence[Ranked]], list[str]]


class ResultRow(Struct):
    rank: int | None  # None: a bookmark that is outside the limits
    id: str
    name: str
    chosen: bool
    features: dict[str, Cell]
    reason: str
    link: str | None
    places: tuple[int | None, ...]  # its rank for each of the people


class Shortlisted(ResultRow):
    role: Part
    bookmarked: bool
    gains: tuple[str, ...]
    losses: tuple[str, ...]
    differences: tuple[str, ...]


class Voice(Struct):
    """One of the people whose ranking it is."""

    name: str
    session: str


class Results(Struct):
    """For several people, `session` and `mode` are the first's, and a choice is everybody's."""

    session: str
    catalog: str
    mode: Mode
    done: bool
    choice: str | None
    credit: str
    people: list[Voice]
    columns: list[str]
    ranking: list[ResultRow]


def results_of(
    sessions: Sequence[Session], top: int | None = None, explain: Explain | None = None
) -> Results:
    """One session's ranking, or the joint ranking of several."""
    reach = None if top is None else max(top, _SAMPLE)
    ranked = joint_ranks(sessions, reach) if len(sessions) > 1 else ranks(sessions[0], reach)
    columns = _key_columns(sessions, [row for row, _, _ in ranked[:_SAMPLE]])
    return _results(sessions, ranked[:top], columns, explain)


def shortlist_of(
    session: Session, bookmarks: Collection[str] = (), explain: Explain | None = None
) -> Results:
    """The shortlist, in the shape of a ranking."""
    entries = shortlist(session, bookmarks)
    columns = _key_columns([session], [entry.row for entry in entries])
    found = _results([session], [Ranked(e.row, e.rank or 0) for e in entries], columns, explain)
    found.ranking = [
        Shortlisted(**asdict(result), **e.trade_off._asdict(), role=e.role, bookmarked=e.bookmarked)
        for result, e in zip(found.ranking, entries, strict=True)
    ]
    return found


def voices(sessions: Sequence[Session]) -> list[Voice]:
    """Each person by their profile's name, or by their turn where that is not enough."""
    users = Counter(session.options.user for session in sessions)
    found = []
    for turn, session in enumerate(sessions, 1):
        user = session.options.user
        name = user if user and users[user] == 1 else f"{user or 'Person'} {turn}"
        found.append(Voice(name, session.id))
    return found


def _results(
    sessions: Sequence[Session],
    ranked: Sequence[Ranked],
    columns: Sequence[Column],
    explain: Explain | None,
) -> Results:
    first, catalog = sessions[0], sessions[0].catalog
    agreed = all(session.display.choice == first.display.choice for session in sessions)
    choice = first.display.choice if agreed else None
    reasons = iter(explain(sessions, ranked) if explain and ranked else ())
    links = _link_columns(catalog)
    return Results(
        session=first.id,
        catalog=catalog.name,
        mode=first.display.mode,
        done=all(session.display.done for session in sessions),
        choice=choice,
        credit=catalog.spec.credit,
        people=voices(sessions),
        columns=[column.name for column in columns],
        ranking=[
            ResultRow(
                rank=rank or None,
                id=catalog.ids[row],
                name=catalog.names[row],
                chosen=catalog.ids[row] == choice,
                features={column.name: column.cells[row] for column in columns},
                reason=next(reasons, ""),
                link=next(filter(None, (_link(cells[row]) for cells in links)), None),
                places=places or (rank or None,),
            )
            for row, rank, places in ranked
        ],
    )


def _key_columns(sessions: Sequence[Session], rows: Sequence[int]) -> list[Column]:
    """Those that matter most, and then any that tell items of one name apart."""
    catalog = sessions[0].catalog
    in_turn = (c.name for place in zip_longest(*map(by_importance, sessions)) for c in place if c)
    named = (catalog.columns[name] for name in dict.fromkeys(in_turn) if name in catalog.columns)
    known = [c for c in named if c.kind != "place" and any(c.known[row] for row in rows)]

    def looks(columns: Sequence[Column]) -> int:
        return len({(catalog.names[row], *(str(c.cells[row]) for c in columns)) for row in rows})

    chosen = known[:_COLUMNS]
    for column in known[_COLUMNS:]:
        if looks([*chosen, column]) > looks(chosen):
            chosen.append(column)
    return chosen


def _link_columns(catalog: Catalog) -> list[Sequence[Cell]]:
    texts = (column.cells for column in catalog.columns.values() if column.kind == "text")
    return [c for c in (*texts, catalog.ids) if any(map(_link, islice(filter(None, c), _SAMPLE)))]


def _link(cell: Cell) -> str | None:
    if not cell or not _LINK.fullmatch(cell) or _PICTURE.search(cell):
        return None
    return str(cell) if cell[0] in "hH" else f"https://{cell}"
