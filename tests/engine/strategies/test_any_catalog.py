"""No catalog, crowd or answer, however odd, gives a strategy an undefined number."""

from contextlib import suppress

import numpy as np
import pytest

from catalog.errors import UserError
from catalog.spec import Feature
from engine.crowd.opinions import Comparisons, Crowd, Opinions, Ratings
from engine.evidence import Traits
from engine.sessions.log import Answer, Options
from engine.sessions.session import Background, Session
from engine.strategies import STRATEGIES

KINDS = {
    "price": (Feature("number"), [1.0, 2.0, 2.0, 9.0]),
    "number": (Feature("number"), [0.0, 1.0, 1.0, 2.5, -3.0, 1e15, 1e-9]),
    "score": (Feature("number", range=(0, 5)), [0.0, 5.0, 9.0]),
    "ordinal": (Feature("ordinal", levels=("low", "high")), ["low", "high"]),
    "category": (Feature("category"), ["x", "y", "z"]),
    "flag": (Feature("flag", weight=100), [True, False]),
    "tags": (Feature("tags"), [["a"], ["a", "b"], ["c"]]),
    "place": (Feature("place"), [[0.0, 0.0], [46.5, 11.3], [46.5, 11.3001], [-90.0, 180.0]]),
    "text": (Feature("text"), ["words"]),
}
ACTIONS = ["pick", "pick", "pick", "tie", "none", "skip", "rate", "critique", "mode"]


def odd_crowd(catalog, rng):
    def some(high, count):
        return rng.integers(high, size=count)

    rated, compared = rng.choice([0, 0, 1, 40], 2) * [1, len(catalog) > 1]
    stars = 1.0 + some(rng.choice([1, 5]), rated)
    ratings = Ratings(some(4, rated), some(len(catalog), rated), stars, some(2, rated))
    winners = some(len(catalog), compared)
    ties = rng.random(compared) < rng.choice([0, 1])
    losers, tasks = (winners + 1) % len(catalog), np.arange(compared)
    pairs = Comparisons(some(4, compared), winners, losers, ties, some(2, compared), tasks)
    people = [Traits(), Traits(gender="other"), Traits(openness=7), Traits()]
    return Crowd(catalog, lambda: Opinions(people, ({}, {"with": "kids"}), ratings, pairs))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("seed", "strategy"), list(enumerate(["belief"] * 120 + list(STRATEGIES) * 12))
)
def test_every_strategy_copes(make_catalog, seed, strategy):
    rng = np.random.default_rng(seed)
    size, columns, query = rng.choice([1, 2, 3, 9, 40]), {}, {}
    for name in rng.permutation(list(KINDS))[: rng.choice([0, 1, 2, 9])].tolist():
        feature, values = KINDS[name]
        values = values[: rng.integers(1, len(values) + 1)]
        gaps = rng.random(size) < rng.choice([0, 0.5, 0.95])
        cells = [None if gap else values[rng.integers(len(values))] for gap in gaps]
        columns[name] = (feature, cells)
        if cells[0] is not None and rng.random() < 0.4:
            query[name] = cells[0]
    catalog = make_catalog(size=int(size), **columns)
    mode = str(rng.choice(STRATEGIES[strategy].modes))
    like = "a" if 1 < size < 26 and rng.random() < 0.2 else None
    options = Options(mode, strategy, int(rng.integers(2, 7)), seed, like=like, query=query)
    session = Session.unsaved(catalog, options, Background(odd_crowd(catalog, rng)))
    for action in rng.choice(ACTIONS, 8).tolist():
        item = str(rng.choice(session.display.shown or catalog.ids))
        details = {
            "pick": {"item": item},
            "rate": {"item": item, "stars": int(rng.integers(1, 6))},
            "critique": {"item": item, "feature": next(iter(columns), ""), "direction": "other"},
            "mode": {"mode": str(rng.choice(["find", "compare"]))},
        }
        with suppress(UserError):
            session.answer(Answer(action, **details.get(action, {})))
        assert len(set(session.ranking())) == session.eligible.sum()
        if insight := session.insight():
            assert session.eligible[insight.favourite]
            assert 0 < insight.confidence <= 1
