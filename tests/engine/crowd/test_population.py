import numpy as np
import pytest

from engine.crowd.item_effects import item_effects
from engine.crowd.opinions import Comparisons, Opinions, Ratings
from engine.crowd.population import fit_population
from engine.crowd.votes import Votes
from engine.evidence import Traits


def survey(table, tastes, tasks, rng):
    rows = []
    for person, weights in enumerate(tastes):
        for _ in range(tasks):
            shown = rng.permutation(len(table))[:3]
            winner, *losers = shown[np.argsort(-table[shown] @ weights - rng.gumbel(size=3))]
            rows += [(person, winner, loser, len(rows) // 2) for loser in losers]
    person, winner, loser, task = np.transpose(rows)
    pairs = Comparisons(person, winner, loser, person < 0, 0 * person, task)
    return Opinions([Traits()] * len(tastes), comparisons=pairs)


def test_a_populations_mean_and_spread_are_recovered():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(300, 2))
    opinions = survey(table, rng.normal([1.5, 0], [0.3, 1.5], (200, 2)), 20, rng)
    found = fit_population(table, np.full(2, 0.5**0.5), opinions)
    assert found["mean"] == pytest.approx([1.5, 0], abs=0.25)
    assert np.linalg.norm(found["root"], axis=1) == pytest.approx([0.3, 1.5], abs=0.3)


def test_a_pick_among_three_is_one_task():
    one = np.zeros(2, int)
    pairs = Comparisons(one, one + 2, np.array([0, 1]), one > 0, one, one)
    votes = Votes(Opinions([Traits()], comparisons=pairs))
    fit = votes.fit(np.log([2.0, 1, 1]), stretch=1.0)
    assert list(votes.item) == [2, 0, 1]
    assert fit.slope == pytest.approx([0.5, -0.25, -0.25])
    assert fit.gain.sum() == pytest.approx(np.log(0.5 * 3))


def test_a_raters_generosity_says_nothing_of_the_items():
    """Generous people rate the first two items alike, and harsh ones the last two."""
    person = np.repeat(np.arange(40), 2)
    item = np.tile([0, 1], 40) + 2 * (person % 2)
    ratings = Ratings(person, item, 5.0 - 4 * (person % 2), 0 * item)
    found = fit_population(np.zeros((4, 1)), np.ones(1), Opinions([Traits()] * 40, ratings=ratings))
    assert np.ptp(found["quality"]) < 0.01


def test_an_item_with_one_vote_is_shrunk_by_half_and_one_with_none_takes_the_regression():
    one = np.ones(1)
    found = item_effects(np.array([0]), one, 2 * one, np.zeros((2, 1)), 1.0, 1.0)
    assert (list(found.effects), list(found.doubts)) == ([1, 0], [0.5, 1])
    found = item_effects(np.array([0]), one, 3 * one, np.ones((2, 1)), 1.0, 1.0)
    assert found.effects == pytest.approx([2, 1])
