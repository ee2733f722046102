"""What the experiments take from a crowd: its choices, its means, and the crowd without some."""

from itertools import islice

import numpy as np
from msgspec.structs import replace

from catalog.arrays import Floats
from catalog.errors import UserError
from catalog.model import Catalog
from catalog.spec import Feature
from engine.crowd.collecting import overall_ratings
from engine.crowd.opinions import Comparisons, Crowd, Opinions, Ratings
from engine.evidence import Choice, Traits
from engine.lab.evaluation.settings import CrowdUse

_SCORE = "rating by others"
_PULL = 5.0  # ratings' worth of the overall mean in an item's popularity
_MOST_PEOPLE, _MOST_CHOICES = 1000, 60  # of each; the logit holds them all in memory


def choices_by_person(catalog: Catalog, opinions: Opinions, fewest: int) -> dict[int, list[Choice]]:
    """Of those who made enough picks. Raises UserError if too few did."""
    people = {n: own for n, own in all_choices(opinions).items() if len(own) >= fewest}
    if len(people) < 2:
        raise UserError(
            f"{catalog.title} needs two people with {fewest} choices or more."
            " Add a survey with `pickwise ratings add`."
        )
    return people


def all_choices(opinions: Opinions) -> dict[int, list[Choice]]:
    """By person, each pick with all the items that it beat. Ties are left out."""
    compared = opinions.comparisons
    columns = (compared.person, compared.task, compared.winner, compared.loser)
    losers: dict[tuple[int, int, int], list[int]] = {}
    for person, task, winner, loser in np.column_stack(columns)[~compared.tie].tolist():
        losers.setdefault((person, task, winner), []).append(loser)
    people: dict[int, list[Choice]] = {}
    for (person, _, winner), over in losers.items():
        people.setdefault(person, []).append(Choice(winner, tuple(over)))
    return {person: own[:_MOST_CHOICES] for person, own in islice(people.items(), _MOST_PEOPLE)}


def crowd_without(catalog: Catalog, opinions: Opinions, people: list[int], use: CrowdUse) -> Crowd:
    """What these people meet. Its catalog is the one to play on."""
    if use == "none":
        return Crowd(catalog)
    others = _without(opinions, people)
    return Crowd(_with_score(catalog, others)) if use == "score" else Crowd(catalog, lambda: others)


def _with_score(catalog: Catalog, opinions: Opinions) -> Catalog:
    """The catalog as a shop would list it, with the crowd's mean rating as one more feature."""
    spec = replace(catalog.spec, features={_SCORE: Feature("number"), **catalog.spec.features})
    cells = {name: column.cells for name, column in catalog.columns.items()}
    cells[_SCORE] = popularity(opinions, len(catalog)).round(2).tolist()
    return Catalog(catalog.name, spec, catalog.ids, catalog.names, cells)


def _without(opinions: Opinions, people: list[int]) -> Opinions:
    rated, compared = opinions.ratings, opinions.comparisons
    ratings, pairs = ~np.isin(rated.person, people), ~np.isin(compared.person, people)
    absent = set(people)
    return Opinions(
        [Traits() if number in absent else told for number, told in enumerate(opinions.traits)],
        opinions.contexts,
        Ratings._make(column[ratings] for column in rated),
        Comparisons._make(column[pairs] for column in compared),
    )


def popularity(opinions: Opinions, size: int) -> Floats:
    """Each item's mean rating, shrunk towards the mean of all. A win is 5 stars and a loss 1."""
    rated, compared = overall_ratings(opinions.ratings), opinions.comparisons
    lead = 2.0 * ~compared.tie
    items = np.concatenate([rated.item, compared.winner, compared.loser])
    stars = np.concatenate([rated.stars, 3 + lead, 3 - lead])
    usual = stars.mean() if len(stars) else 3.0
    return (np.bincount(items, stars, size) + _PULL * usual) / (
        np.bincount(items, minlength=size) + _PULL
    )
