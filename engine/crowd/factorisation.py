"""Context-aware matrix factorisation (CAMF), by alternating least squares.

    rating = item mean + user bias + Σ item-by-condition biases
             + item factors · (user factors + Σ factors of the user's attributes)

Binary prediction is the same factorisation of who rated what.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.model import Catalog
from engine.crowd.collecting import overall_ratings
from engine.crowd.opinions import Model, Opinions, Ratings, conditions_in
from engine.evidence import PERSONALITY, Context, Traits

RANK = 5
PERSON_RIDGE = 3.0
_ITEM_RIDGE = 3.0
_ATTRIBUTE_RIDGE = 20.0
_CONDITION_RIDGE = 3.0
_SWEEPS = 6
_FEWEST_STRANGERS = 20
_MOST_KNOWN = 200_000  # ratings that binary prediction learns from


def attributes_of(traits: Traits) -> list[str]:
    """Age band, gender, and each personality trait as low, medium or high."""
    named = [f"{t}={value}" for t in ("age_band", "gender") if (value := getattr(traits, t))]
    scores = ((trait, score) for trait in PERSONALITY if (score := getattr(traits, trait)))
    return named + [
        f"{t}={'low' if s < 3.5 else 'high' if s > 4.5 else 'medium'}" for t, s in scores
    ]


def fit_ratings(catalog: Catalog, opinions: Opinions) -> Model:
    ratings = opinions.ratings
    usual = float(ratings.stars.mean()) if len(ratings.stars) else 3.0
    return _factorise(ratings, opinions, len(catalog), usual)


def fit_acquaintance(catalog: Catalog, opinions: Opinions) -> Model:
    """Who rated what: 1 for each rating, and 0 for a sample of the other people of each item."""
    rated = overall_ratings(opinions.ratings)
    rng, size = np.random.default_rng(0), len(catalog)
    people = rng.permutation(np.unique(rated.person))
    people = people[: len(people) * _MOST_KNOWN // max(len(rated.item), _MOST_KNOWN) + 1]
    ones = (rated.person * size + rated.item)[np.isin(rated.person, people)]
    items = np.unique(ones % size)
    each = min(len(people), max(_FEWEST_STRANGERS, len(ones) // max(len(items), 1)))
    places = rng.integers(max(len(people), 1), size=(len(items), 1)) + np.arange(each)
    zeros = np.setdiff1d(people[places % max(len(people), 1)] * size + items[:, None], ones)
    person, item = np.divmod(np.concatenate([ones, zeros]), size)
    known = np.repeat([1.0, 0.0], [len(ones), len(zeros)])
    return _factorise(Ratings(person, item, known, np.zeros_like(item)), opinions, size, 0.0)


class Predictor:
    """A fitted factorisation, for one person who was not in it."""

    def __init__(self, model: Model, traits: Traits) -> None:
        self._model = model
        factors = model["item_factors"].astype(float)
        theirs = np.isin(model["attributes"], attributes_of(traits))
        self._start = model["item_mean"] + factors @ model["attribute_factors"][theirs].sum(axis=0)
        self._loadings = np.column_stack([np.ones(len(factors)), factors])

    def predict(self, context: Context, told: Iterable[tuple[int, float, Context]] = ()) -> Floats:
        """Every item's value, after fitting the person's bias and factors to what they told."""
        normal, pull = PERSON_RIDGE * np.eye(self._loadings.shape[1]), 0 * self._loadings[0]
        expected = {}
        for item, value, then in told:
            key = tuple(conditions_in(then))
            if key not in expected:
                expected[key] = self._expected(then)
            normal += np.outer(self._loadings[item], self._loadings[item])
            pull += self._loadings[item] * (value - expected[key][item])
        return np.asarray(self._expected(context) + self._loadings @ np.linalg.solve(normal, pull))

    def _expected(self, context: Context) -> Floats:
        model, expected = self._model, self._start.copy()
        for at in np.flatnonzero(np.isin(model["conditions"], conditions_in(context))):
            span = slice(*np.searchsorted(model["bias_condition"], [at, at + 1]))
            expected[model["bias_item"][span]] += model["bias"][span]
        return np.asarray(expected)


def _factorise(cells: Ratings, opinions: Opinions, size: int, unrated: float) -> Model:
    person, item = cells.person, cells.item
    counts = np.bincount(item, minlength=size)
    item_mean = np.where(counts, np.bincount(item, cells.stars, size) / counts.clip(1), unrated)
    conditions, in_row, condition = _memberships(
        [conditions_in(context) for context in opinions.contexts], cells.context
    )
    biased, bias_of = np.unique(condition * size + item[in_row], return_inverse=True)
    everyone = np.arange(len(opinions.traits))
    attributes, holder, attribute = _memberships(
        list(map(attributes_of, opinions.traits)), everyone
    )
    holds = np.zeros((len(everyone), len(attributes)))
    holds[holder, attribute] = 1

    # Unit spread, so that the same ridges suit every data set.
    spread = float(np.std(cells.stars - item_mean[item])) if len(item) else 0.0
    target = (cells.stars - item_mean[item]) / (spread or 1)
    factors: Floats = np.random.default_rng(0).normal(0, 0.3, (size, RANK)) * (counts > 0)[:, None]
    shared: Floats = np.zeros((len(attributes), RANK))
    bias = np.zeros(len(biased))
    for _ in range(_SWEEPS if len(item) else 0):
        situation = np.bincount(in_row, bias[bias_of], len(item))
        loadings = np.vstack([np.ones(len(item)), factors.T[:, item]])
        normal, pull = _moments(person, loadings, target - situation, len(everyone))
        generosity, taste, shared = _people(normal, pull, holds, shared)
        left, tastes = target - situation - generosity[person], taste.T[:, person]
        factors = _solved(*_moments(item, tastes, left, size), _ITEM_RIDGE)
        error = left - (factors.T[:, item] * tastes).sum(axis=0)
        # A rating's conditions share its error, so that together they don't overshoot.
        sharing = np.bincount(in_row, minlength=len(item))[in_row]
        step = np.bincount(bias_of, error[in_row], len(bias)) - _CONDITION_RIDGE * bias
        bias += step / (np.bincount(bias_of, sharing, len(bias)) + _CONDITION_RIDGE)
    return {
        "item_mean": item_mean,
        "rated": counts > 0,
        "item_factors": factors.astype(np.float32),
        "attributes": np.array(attributes, dtype=str),
        "attribute_factors": spread * shared,
        "conditions": np.array(conditions, dtype=str),
        "bias_condition": biased // size,
        "bias_item": biased % size,
        "bias": spread * bias,
    }


def _people(
    normal: Floats, pull: Floats, holds: Floats, shared: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each person's bias, their own factors plus their attributes', and those of each attribute."""
    inherited = np.pad(holds @ shared, ((0, 0), (1, 0)))
    whole = inherited + _solved(normal, pull - np.einsum("pij,pj->pi", normal, inherited))
    shared = shared.copy()
    for at, members in enumerate(holds.T > 0):
        whole[members, 1:] -= shared[at]
        left = pull[members] - np.einsum("pij,pj->pi", normal[members], whole[members])
        total = normal[members, 1:, 1:].sum(axis=0), left[:, 1:].sum(axis=0)
        shared[at] = _solved(*total, _ATTRIBUTE_RIDGE)
        whole[members, 1:] += shared[at]
    return whole[:, 0], whole[:, 1:], shared


def _moments(group: Ints, inputs: Floats, target: Floats, groups: int) -> tuple[Floats, Floats]:
    """Each group's normal equations. `inputs` has a row for each unknown."""
    normal = np.empty((groups, len(inputs), len(inputs)))
    for a, b in zip(*np.triu_indices(len(inputs)), strict=True):
        normal[:, a, b] = normal[:, b, a] = np.bincount(group, inputs[a] * inputs[b], groups)
    return normal, np.column_stack([np.bincount(group, row * target, groups) for row in inputs])


def _solved(normal: Floats, pull: Floats, ridge: float = PERSON_RIDGE) -> Floats:
    return np.linalg.solve(normal + ridge * np.eye(pull.shape[-1]), pull[..., None])[..., 0]


def _memberships(sets: Sequence[Sequence[str]], which: Ints) -> tuple[list[str], Ints, Ints]:
    """All names in the sets; then a (position, name) pair for each name in each `sets[which]`."""
    codes = {name: code for code, name in enumerate(sorted({n for names in sets for n in names}))}
    table = np.full((len(sets), max(map(len, sets), default=0)), -1, dtype=np.int32)
    for row, names in enumerate(sets):
        table[row, : len(names)] = [codes[name] for name in names]
    position, slot = np.nonzero(table[which] >= 0)
    return list(codes), position, table[which[position], slot].astype(int)
