"""What a profile said before a session began."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from catalog.model import Catalog
from engine.crowd.collecting import Row, as_items
from engine.crowd.opinions import Crowd
from engine.evidence import Choice, Evidence, Rating, Tie
from engine.sessions.log import Header
from engine.sessions.reading import evidence_from
from engine.sessions.session import Background
from engine.store.past import Past, set_aside
from engine.workspace.workspace import Workspace

_SESSIONS = 20
_EVIDENCE = 2000
_IMPORTED = 50


def profile_background(
    workspace: Workspace, catalog: Catalog, header: Header, crowd: Crowd
) -> Background:
    """The profile's imported opinions, then its latest evidence on this catalog, oldest first.

    Both are as they were at the session's start. What is set aside is as it is now, so that an
    item which was dismissed since does not come back in a resumed session.
    """
    user, past = header.options.user or "", Past(workspace.database, header)
    files = workspace.ratings.files(catalog.name, header.started)
    imported = _as_evidence(catalog, workspace.ratings.opinions_of(user, files, _IMPORTED))
    answered = [
        piece
        for trial in past.trials(_SESSIONS, _EVIDENCE)
        for piece in evidence_from(catalog, trial)
    ]
    marks = set_aside(workspace.database, user, apart_from=header)
    return Background(
        crowd,
        past=[*imported, *answered][-_EVIDENCE:],
        set_aside={mark.item: mark.answer for mark in marks if mark.catalog == catalog.name},
        last_shown=[catalog.rows[item] for item in past.last_shown() if item in catalog.rows],
    )


def _as_evidence(catalog: Catalog, opinions: Sequence[Row]) -> Iterator[Evidence]:
    rows = catalog.rows
    for _, item, other, tie, written, stars in dict.fromkeys(opinions):
        given: dict[str, Any] = {"mode": "compare", "context": msgspec.json.decode(written)}
        others = tuple(rows[each] for each in as_items(other) if each in rows)
        if item in rows and stars is not None:
            yield Rating(rows[item], stars, **given)
        elif item in rows and others:
            yield (
                Tie((rows[item], *others), **given) if tie else Choice(rows[item], others, **given)
            )
