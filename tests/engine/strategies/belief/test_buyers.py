"""People with tastes and trade-offs."""

import numpy as np
import pytest

from catalog.dominance import beats
from engine.crowd.opinions import Comparisons, Crowd, Opinions
from engine.evidence import Choice, Traits
from engine.sessions.log import Options
from engine.sessions.session import Session
from engine.strategies.belief.opening import fit_crowd
from engine.strategies.protocol import Leaning


def worth_of(cars, price, year, mileage):
    ranks = [cars.columns[name].percentiles for name in ("price", "year", "mileage")]
    return np.array([price, year, mileage]) @ ranks


def shopping(cars, worth, picks, **options):
    """Yields the session before each pick, and after the last."""
    session = Session.unsaved(cars, Options(seed=0, **options))
    for _ in range(picks):
        yield session
        session.pick(max(session.display.shown, key=lambda item: worth[cars.row(item)]))
    yield session


def regret(worth, row):
    return (worth.max() - worth[row]) / (worth.max() - worth.mean())


@pytest.mark.parametrize("mode", ["find", "compare"])
@pytest.mark.parametrize("weights", [(-3, 1, -1), (-1, 3, -1), (-1, 1, -3)])
def test_a_car_that_another_beats_is_neither_offered_nor_ranked_before_it(cars, weights, mode):
    worth, everything = worth_of(cars, *weights), np.arange(len(cars))
    beaten, unseen = beats(cars, everything, everything), np.ones(len(cars), bool)
    for session in shopping(cars, worth, 4, mode=mode):
        shown = [cars.row(item) for item in session.display.shown]
        assert not beaten[unseen][:, shown].any()
        unseen[shown] = False
        ranked = [cars.row(item) for item in session.ranking()]
        assert not np.tril(beaten[np.ix_(ranked, ranked)]).any()
    assert regret(worth, ranked[0]) < 0.2


def test_picks_overturn_a_direction(cars):
    worth = worth_of(cars, 3, 0, 1)
    *_, session = shopping(cars, worth, 10)
    assert regret(worth, cars.row(session.ranking(1)[0])) < 0.25


@pytest.mark.parametrize(
    ("weights", "order"),
    [((-6, 0, -2.5), ("price", "mileage")), ((-2, 0, -6), ("mileage", "price"))],
)
def test_it_names_what_matters_most(cars, make_belief, weights, order):
    worth, rng, evidence = worth_of(cars, *weights), np.random.default_rng(0), []
    for _ in range(24):
        shown = rng.choice(len(cars), 3, replace=False)
        winner, *losers = shown[np.argsort(-worth[shown])].tolist()
        evidence.append(Choice(winner, tuple(losers)))
    assert make_belief(cars).insight(evidence).priorities in (order, order[:1])
    assert make_belief(cars).insight(evidence[:2]).priorities == ()


def test_what_is_assumed_of_everyone_is_not_told_as_a_leaning(cars, make_belief):
    dearest, cheapest = (int(f(cars.columns["price"].amounts)) for f in (np.argmax, np.argmin))
    assert (
        Leaning("price", "low")
        not in make_belief(cars).insight([Choice(dearest, (cheapest,))]).leanings
    )


def test_good_enough_comes_in_time_and_is_true(cars):
    worth = worth_of(cars, -1, 3, -1)
    insights = [session.insight() for session in shopping(cars, worth, 14)]
    assert not insights[0].good_enough and insights[-1].good_enough
    assert all(regret(worth, i.favourite) < 0.2 for i in insights if i.good_enough)


def survey(cars, tastes, tasks, rng):
    """Each of `tastes` picks among four cars, with logit noise."""
    rows = []
    for person, (worth, count) in enumerate(zip(tastes, tasks, strict=True)):
        for _ in range(count):
            shown = rng.choice(len(cars), 4, replace=False)
            winner, *losers = shown[np.argsort(-worth[shown] - rng.gumbel(size=4))]
            rows += [(person, winner, loser, len(rows) // 3) for loser in losers]
    person, winner, loser, task = np.transpose(rows)
    pairs = Comparisons(person, winner, loser, person < 0, 0 * person, task)
    return Crowd(cars, lambda: Opinions([Traits()] * len(tastes), comparisons=pairs))


def test_a_survey_teaches_an_unusual_taste_and_a_key_masher_does_not_spoil_it(cars, make_belief):
    rng, worth = np.random.default_rng(0), worth_of(cars, 6, 0, 6)
    crowd = survey(cars, [worth] * 60 + [0 * worth], [10] * 60 + [300], rng)
    assert regret(worth, make_belief(cars, crowd=crowd).scores([]).argmax()) < 0.15


@pytest.mark.parametrize("tasks", [[300], [10] * 30])
def test_a_crowd_that_foresees_nobody_is_hardly_trusted(cars, tasks):
    crowd = survey(cars, [np.zeros(len(cars))] * len(tasks), tasks, np.random.default_rng(0))
    assert crowd.model(fit_crowd)["trust"] < 0.2
