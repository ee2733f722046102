"""The part of the log's evidence that the crowd counts: choices, ties and ratings."""

from collections.abc import Iterator

from catalog.model import Catalog
from engine.crowd.collecting import Row
from engine.crowd.opinions import name_key
from engine.evidence import Choice, Rating, Tie, Traits, with_accepting_as_choice
from engine.sessions.reading import evidence_from
from engine.store.answers import Answers
from engine.store.database import as_json


def logged_opinions(
    catalog: Catalog, answers: Answers, until: str, traits: dict[str, Traits]
) -> Iterator[Row]:
    """What stood at that time. Adds what the people said of themselves to `traits`."""
    ids = catalog.ids
    latest_ratings: dict[tuple[str, int, str], Row] = {}
    for user, told, trial in answers.trials(until):
        context = as_json(trial.context) if trial.context else "{}"
        for piece in with_accepting_as_choice(evidence_from(catalog, trial)):
            if isinstance(piece, Choice):
                beaten = tuple([ids[row] for row in piece.over])
                yield user, ids[piece.winner], beaten, False, context, None
            elif isinstance(piece, Tie):
                first, *others = (ids[row] for row in piece.items)
                yield user, first, tuple(others), True, context, None
            elif isinstance(piece, Rating):
                rating = (user, ids[piece.item], None, False, context, piece.stars)
                latest_ratings[user, piece.item, context] = rating
            else:
                continue
            if told is not None:
                traits[name_key(user)] = told
    yield from latest_ratings.values()
