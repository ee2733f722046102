import math
from dataclasses import replace

import numpy as np
import pytest

from engine.crowd.opinions import Crowd
from engine.evidence import Choice, Rating
from engine.strategies.belief.account import resample
from engine.strategies.belief.axes import name_families
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.gaussian import Gaussians
from engine.strategies.belief.hunt import Hunt
from engine.strategies.belief.learned import still_fitting
from engine.strategies.belief.opening import opening_posterior
from engine.strategies.belief.order import StatedOrder
from engine.strategies.belief.tasters import Tasters
from engine.strategies.protocol import Setting

LAPSE = BeliefConfig.lapse


def standard_normals(count):
    return Gaussians.empty(1, LAPSE).grown(np.zeros((1, count)), np.eye(count)[None])


def moments(belief):
    (prior,), (kernel,), (shrinkage,) = belief.prior, belief.kernel, belief.shrinkage
    return prior + kernel @ belief.weights[0], kernel + kernel @ shrinkage @ kernel


def test_one_comparison_of_two_standard_normals():
    belief = standard_normals(2)
    assert belief.compare([0, 1], [1, -1], noise=np.zeros(1)) == pytest.approx([0.5])
    # The larger of two has a mean of 1/√π; a share of answers are slips that say nothing.
    lead = (1 - LAPSE) / math.sqrt(math.pi)
    mean, covariance = moments(belief)
    assert mean == pytest.approx([lead, -lead])
    assert covariance[0] == pytest.approx([1 - lead**2, lead**2])


def test_a_measurement_is_a_kalman_update_whenever_the_prior_mean_is_set():
    belief = standard_normals(1)
    belief.measure([0], [1], 2, noise=np.ones(1))
    assert [moment.item() for moment in moments(belief)] == pytest.approx([1, 0.5])
    assert moments(belief.shifted(np.array([[4.0]])))[0] == pytest.approx([3])


def test_a_chain_of_comparisons_agrees_with_order_statistics():
    belief = standard_normals(3)
    for pair in ([0, 1], [1, 2]):
        belief.compare(pair, [1, -1], noise=np.array([0.01]))
    for _ in range(4):
        belief.reconsider()
    # The largest of three normals has a mean of 0.846.
    assert moments(belief)[0] == pytest.approx([0.846, 0, -0.846], abs=0.06)


def test_drawn_people_have_the_posteriors_mean_and_covariance(whisky):
    config = BeliefConfig(outlooks=4, people=4096)
    taste = opening_posterior(
        Setting(whisky, np.ones(len(whisky), bool), Crowd(whisky)), config, ()
    ).taste
    taste = replace(taste, shares=np.array([1.0, 0, 0, 0]))
    for evidence in (Choice(0, (100, 200)), Choice(300, (0,)), Rating(1, 5)):
        taste = taste.after(evidence)[0]
    rows = np.array([0, 1, 2, 100, 300, 500])
    drawn = Tasters(taste).utilities.of(rows)
    assert drawn.mean(axis=1) == pytest.approx(taste.liking[rows], abs=1e-3)
    assert np.cov(drawn) == pytest.approx(taste.covariance(rows), rel=0.1, abs=0.06)


def test_a_pick_favours_the_targets_on_its_side(make_catalog):
    catalog = make_catalog(smoke=("number", [0, 1, 2, 3, 4]))
    hunt, likelihood = Hunt.begin(catalog, BeliefConfig(), np.ones(5, bool), np.ones(5)).after(
        Choice(0, (4,))
    )
    assert likelihood == pytest.approx(0.5, abs=1e-4)
    assert hunt.chances[2] == pytest.approx(0.2, abs=1e-4)
    assert hunt.chances + hunt.chances[::-1] == pytest.approx([0.4] * 5, abs=1e-4)
    assert hunt.chances[0] > hunt.chances[1] > 0.35


def test_a_ranking_respects_chains_and_the_newest_answer_of_a_circle():
    def ranking(*pairs):
        evidence = [Choice(a, (b,), mode="compare") for a, b in pairs]
        scores = np.array([0.0, 0.1, 0.2])
        return list(np.argsort(-StatedOrder(evidence, scores).honoured(scores)))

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
