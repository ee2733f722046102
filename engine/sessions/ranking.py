"""Rankings in which tied items share a rank, for one person or for several together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints, Mask, largest
from catalog.errors import UserError
from engine.evidence import Choice, Evidence, Tie
from engine.sessions.session import Session

_PLACE_EXPONENT = (
    3  # the power to which places are raised, so that one poor place outweighs good ones
)


class Ranked(NamedTuple):
    row: int
    rank: int  # 1, 2, 2, 4
    places: tuple[int, ...] = ()  # in a joint ranking: its rank in each person's own


def ranks(session: Session, top: int | None = None) -> list[Ranked]:
    """The session's ranking. Neighbours tie if their scores are equal, or the person said so."""
    rows, places = _places(session, top)
    return list(map(Ranked, rows.tolist(), places.tolist()))


def joint_ranks(sessions: Sequence[Session], top: int | None = None) -> list[Ranked]:
    """The items that are in everybody's ranking, as rows of the first session's catalog."""
    catalog = sessions[0].catalog
    places = np.zeros((len(sessions), len(catalog)), dtype=int)
    for own, session in zip(places, sessions, strict=True):
        if session.catalog.name != catalog.name:
            raise UserError(
                f"Session {session.id} is on {session.catalog.title}, and session {sessions[0].id}"
                f" on {catalog.title}. Name sessions on one catalog."
            )
        rows, place = _places(session)
        if session.catalog.version != catalog.version:
            rows = np.array([catalog.rows.get(session.catalog.ids[r], -1) for r in rows.tolist()])
        own[rows[rows >= 0]] = place[rows >= 0]
    shared = np.flatnonzero(places.all(axis=0))
    if not len(shared):
        raise UserError("No item is within everybody's limits. Loosen someone's.")
    merit = -misery(places[:, shared])
    best = largest(merit, len(shared) if top is None else top)
    rows, joint = shared[best], _numbered(merit[best][1:] == merit[best][:-1])[: len(best)]
    return list(map(Ranked, rows.tolist(), joint.tolist(), map(tuple, places[:, rows].T.tolist())))


def misery(places: Ints) -> Floats:
    """For people × items: the sum of each item's cubed places, counted among these items alone.

    >>> misery(np.array([[1, 2, 3], [3, 2, 1]]))
    array([28., 16., 28.])
    """
    # Tied items take the middle of the places that they span.
    among = [
        (np.searchsorted(ordered, own) + np.searchsorted(ordered, own, "right") + 1) / 2
        for own, ordered in zip(places, np.sort(places), strict=True)
    ]
    return np.asarray((np.sort(among, axis=0) ** _PLACE_EXPONENT).sum(axis=0))


def called_equal(evidence: Sequence[Evidence]) -> set[frozenset[int]]:
    """The pairs whose latest answer in compare mode was "about equal"."""
    pairs: set[frozenset[int]] = set()
    for piece in evidence:
        if isinstance(piece, Tie) and piece.mode == "compare":
            pairs.add(frozenset(piece.items))
        elif isinstance(piece, Choice):
            pairs -= {frozenset((piece.winner, loser)) for loser in piece.over}
    return pairs


def _places(session: Session, top: int | None = None) -> tuple[Ints, Ints]:
    rows, scores = session.scores()
    best = largest(scores, len(rows) if top is None else top)
    rows, scores = rows[best], scores[best]
    equal: dict[int, set[int]] = {}
    for pair in called_equal([*session.background.past, *session.evidence]):
        group = set(pair).union(*(equal.get(row, ()) for row in pair))
        equal |= dict.fromkeys(group, group)
    tied = scores[1:] == scores[:-1]
    for at in np.flatnonzero(np.isin(rows[:-1], list(equal))):
        tied[at] |= rows[at + 1] in equal[rows[at]]
    return rows, _numbered(tied)[: len(rows)]


def _numbered(tied: Mask) -> Ints:
    """Ranks from 1, given whether each item but the first ties with the one before it."""
    return np.maximum.accumulate(np.where(np.r_[False, tied], 0, np.arange(1, len(tied) + 2)))
