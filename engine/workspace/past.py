"""What a profile said before a session began."""

from collections.abc import Iterator, Sequence

import msgspec

from catalog.model import Catalog
from engine.crowd.collecting import Row
from engine.evidence import Choice, Evidence, Rating, Tie
from engine.sessions.log import Header, standing
from engine.sessions.progress import evidence_in
from engine.store.database import Database
from engine.store.ratings import ImportedRatings
from engine.store.sessions import Sessions

_PAST_SESSIONS = 3
_PAST_EVIDENCE = 40
_PAST_IMPORTED = 50


def past_evidence(database: Database, catalog: Catalog, header: Header) -> list[Evidence]:
    """The profile's imported opinions, then its latest evidence on this catalog."""
    ratings = ImportedRatings(database)
    files = ratings.files(catalog.name, header.started)
    earlier = database.rows(
        "SELECT session FROM sessions WHERE user = ?1 AND +catalog = ?2 AND learn"
        " AND started < ?3 AND (origin = 'simulated') = ?5 AND EXISTS (SELECT 1 FROM steps"
        " WHERE step = 1 AND steps.session = sessions.session AND at < ?3)"
        " ORDER BY started DESC LIMIT ?4",
        (
            *(header.options.user, header.catalog, header.started),
            *(_PAST_SESSIONS, header.origin == "simulated"),
        ),
    )
    evidence: list[Evidence] = []
    for (session,) in reversed(earlier):
        steps = Sessions(database).steps(session)
        evidence += evidence_in(catalog, standing(s for s in steps if s.at < header.started))
    imported = ratings.opinions_of(header.options.user or "", files, _PAST_IMPORTED)
    return [*_as_evidence(catalog, imported), *evidence[-_PAST_EVIDENCE:]]


def _as_evidence(catalog: Catalog, opinions: Sequence[Row]) -> Iterator[Evidence]:
    rows = catalog.rows
    for _, item, other, tie, written, stars in dict.fromkeys(opinions):
        context = msgspec.json.decode(written)
        if item in rows and stars is not None:
            yield Rating(rows[item], stars, mode="compare", context=context)
        elif item in rows and other in rows and tie:
            yield Tie((rows[item], rows[other]), mode="compare", context=context)
        elif item in rows and other in rows:
            yield Choice(rows[item], (rows[other],), mode="compare", context=context)
