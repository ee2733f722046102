import math
from dataclasses import replace

import numpy as np
import pytest

from catalog.arrays import resample
from engine.crowd.opinions import Crowd
from engine.evidence import Choice, Rating
from engine.strategies.belief.basis import basis_of, name_families
from engine.strategies.belief.claims import still_fitting
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.hints import Hints
from engine.strategies.belief.hunt import Hunt
from engine.strategies.belief.likelihoods import Between, Equal, Pick
from engine.strategies.belief.order import StatedOrder
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.tasters import Tasters
from engine.strategies.belief.tastes import Tastes
from engine.strategies.protocol import Setting

LAPSE = BeliefConfig.lapse


def opening(catalog):
    setting = Setting(catalog, np.ones(len(catalog), bool), Crowd(catalog))
    return Posterior.opening(setting, BeliefConfig(), Hints())


@pytest.fixture
def standard_normals(make_catalog):
    """One taste with hardly any noise, in which three items have only quirks of variance 1."""
    arrays = (
        np.ones(1),
        np.zeros((1, 2)),
        np.zeros((1, 2, 2)),
        np.array([[0.0, 1]]),
        np.ones(1) / 99,
    )
    return Tastes(basis_of(make_catalog(size=3)), *arrays)


def test_a_pick_is_a_logit_with_slips():
    utilities = np.log([[6.0], [3], [1]])
    assert Pick(0.3)(utilities, 1.0) == pytest.approx([0.1 + 0.7 * 0.6])
    assert Pick(0.0)(utilities, 0.5) == pytest.approx([36 / 46])


@pytest.mark.parametrize("cards", [2, 3, 6])
def test_the_chances_of_all_picks_sum_to_one(cards):
    utilities = np.random.default_rng(cards).normal(0, 2, (cards, 50))
    chances = (Pick(LAPSE)(np.roll(utilities, -at, axis=0), 0.3) for at in range(cards))
    assert sum(chances) == pytest.approx(np.ones(50))


def test_a_bound_is_on_the_best_item_and_a_tie_on_the_gap():
    utilities, third = np.array([[-5.0], [0]]), math.log(3)
    assert Between(0.0, low=third)(utilities, 1.0) == pytest.approx([0.25])
    assert Between(0.2, -third, third, noise=0.5)(utilities, 0.5) == pytest.approx([0.1 + 0.4])
    assert Equal(0.0, third)(np.array([[7.0], [7]]), 1.0) == pytest.approx([0.5])


def test_one_comparison_of_two_standard_normals(standard_normals):
    tastes, chance = standard_normals.observed(np.array([0, 1]), Pick(LAPSE))
    # The larger of two has a mean of 1/√π; a share of answers are slips that say nothing.
    lead = (1 - LAPSE) / math.sqrt(math.pi)
    assert chance == pytest.approx(0.5)
    assert tastes.liking == pytest.approx([lead, -lead, 0], abs=2e-3)
    assert tastes.covariance(np.arange(3))[0] == pytest.approx([1 - lead**2, lead**2, 0], abs=2e-3)


def test_a_pick_among_three_agrees_with_order_statistics(standard_normals):
    tastes, chance = standard_normals.observed(np.arange(3), Pick(0.0))
    # The largest of three normals has a mean of 3 / (2√π).
    assert tastes.liking == pytest.approx([0.846, -0.423, -0.423], abs=0.02)
    assert chance == pytest.approx(1 / 3, abs=0.01)


def test_a_bound_cuts_a_normal_in_half(standard_normals):
    tastes, _ = standard_normals.observed(np.array([0]), Between(0.0, low=0.0))
    assert tastes.liking[0] == pytest.approx(math.sqrt(2 / math.pi), abs=2e-3)
    assert tastes.covariance(np.array([0])) == pytest.approx(1 - 2 / math.pi, abs=2e-3)


def test_drawn_people_have_the_posteriors_mean_and_covariance(whisky):
    posterior = opening(whisky)
    for evidence in (Choice(0, (100, 200)), Choice(300, (0,))):
        posterior = posterior.after(evidence)
    tastes = replace(posterior.tastes, shares=np.eye(len(posterior.tastes.shares))[0])
    rows = np.array([0, 100, 200, 300])
    drawn = Tasters(tastes, 40_000, np.random.default_rng(0)).utilities(rows)
    generosity = tastes.roots[0, 0] @ tastes.roots[0, 0]
    assert drawn.mean(axis=1) == pytest.approx(tastes.liking[rows], abs=1e-3)
    assert np.cov(drawn) == pytest.approx(tastes.covariance(rows) - generosity, abs=0.06)


@pytest.mark.parametrize("cards", [3, 6])
def test_a_long_session_keeps_what_it_learned_of_the_covariance(cars, cards):
    posterior, rng, price = opening(cars), np.random.default_rng(0), cars.columns["price"].amounts
    ends, variances = np.argsort(price)[[60, -60]], []
    for _ in range(40):
        winner, *losers = sorted(rng.choice(len(cars), cards, replace=False), key=price.__getitem__)
        posterior = posterior.after(Choice(winner, tuple(losers)))
        variances.append([1, -1] @ posterior.tastes.covariance(ends) @ [1, -1])
    assert 0 < variances[-1] < variances[19] < variances[5]


def test_ratings_move_the_outlooks(cars):
    posterior, year = opening(cars), cars.columns["year"].percentiles
    by_year = at_random = posterior
    for row, stars in enumerate(np.random.default_rng(1).integers(1, 6, 40).tolist()):
        by_year = by_year.after(Rating(row, 1 + round(4 * year[row])))
        at_random = at_random.after(Rating(row, stars))
    assert 5 * by_year.tastes.fans < at_random.tastes.fans
    assert by_year.tastes.shares.max() > 0.8 > 0.3 > posterior.tastes.shares.max()


def test_a_pick_favours_the_targets_on_its_side(make_catalog):
    catalog = make_catalog(smoke=("number", [0, 1, 2, 3, 4]))
    hunt, chance = Hunt.begin(catalog, 8, np.ones(5), ()).observed(np.array([0, 4]), Pick(LAPSE), 0)
    assert chance == pytest.approx(0.5, abs=1e-4)
    assert hunt.chances[2] == pytest.approx(0.2, abs=1e-4)
    assert hunt.chances + hunt.chances[::-1] == pytest.approx([0.4] * 5, abs=1e-4)
    assert hunt.chances[0] > hunt.chances[1] > 0.35


def test_a_ranking_respects_chains_and_the_newest_answer_of_a_circle():
    def ranking(*pairs):
        evidence = [Choice(a, (b,), mode="compare") for a, b in pairs]
        scores = np.array([0.0, 0.1, 0.2])
        return list(np.argsort(-StatedOrder(evidence, ties=False).honoured(scores)))

    assert ranking((0, 1), (1, 2)) == [0, 1, 2]
    assert ranking((0, 1), (1, 2), (2, 0)) == [1, 2, 0]


def test_items_that_still_fit_is_a_perplexity():
    assert still_fitting(np.array([0.25, 0.25, 0.25, 0.25, 0])) == 4
    assert still_fitting(np.array([0.99, 0.01])) == 1


def test_resampling_is_proportional_and_never_takes_a_zero_weight():
    drawn = resample(np.array([0, 3.0, 0, 1, 0]), 8, np.random.default_rng(0))
    assert list(np.bincount(drawn, minlength=5)) == [0, 6, 0, 2, 0]


def test_a_family_is_the_first_telling_word(whisky):
    family = dict(zip(whisky.ids, name_families(whisky), strict=True))
    assert family["talisker-10"] == family["talisker-18"] != family["oban-14"]
