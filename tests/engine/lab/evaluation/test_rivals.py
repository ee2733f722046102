import numpy as np
import pytest
from scipy import optimize, special

from engine.crowd.collecting import collect
from engine.crowd.opinions import Crowd, Opinions
from engine.evidence import Choice
from engine.lab.evaluation import logit
from engine.lab.evaluation.contenders import class_of, open_session
from engine.sessions.log import Options
from engine.strategies.protocol import Setting


def test_the_logits_posterior_is_at_the_mode_that_scipy_finds(shop):
    table = logit.feature_table(shop)
    people = [
        [Choice(0, (1, 2)), Choice(3, (0,)), Choice(5, (6, 7, 8))],
        [Choice(2, (9,))] * 40,
        [],
    ]
    prior = logit.Weights(**logit.fit_prior(shop, Opinions()))
    found = logit.posteriors(table, people, prior)
    for choices, mean in zip(people, found.mean, strict=True):

        def loss(weights, choices=choices):
            fit = sum(special.log_softmax(table[[c.winner, *c.over]] @ weights)[0] for c in choices)
            return weights @ weights / (2 * logit.UTILITY_SPREAD**2) - fit

        assert mean == pytest.approx(optimize.minimize(loss, prior.mean).x, abs=1e-3)
    assert found.covariance[2] == pytest.approx(prior.covariance)


def test_the_spreadsheet_sorts_by_the_wish_and_then_as_the_list_does(make_catalog):
    catalog = make_catalog(size=4, rating=("number", [1, 2, 3, 4]), kg=("number", [1, 1, None, 5]))
    session = open_session(catalog, "spreadsheet", Options(k=2, query={"kg": "low"}))
    assert session.ranking() == list("badc")
    assert set(session.pick("a").shown) == set("ad")


def test_the_logit_starts_from_a_surveys_tastes(shop, survey):
    session = open_session(shop, "logit", Options(), Crowd(shop, lambda: survey))
    prices = shop.columns["price"].amounts
    assert prices[shop.row(session.ranking(1)[0])] <= np.sort(prices)[1]


def test_the_logit_opens_with_both_ends_of_a_line(make_catalog):
    line = make_catalog(x=("number", list(map(float, range(9)))))
    assert {"a", "i"} < set(open_session(line, "logit", Options(seed=0)).display.shown)


def test_the_sorted_list_goes_down_the_score_and_keeps_the_winner(make_catalog):
    catalog = make_catalog(
        price=("number", [1.0, 2, 3, 4, 5]), rating=("number", [2.0, 5, None, 4, 3])
    )
    session = open_session(catalog, "sorted", Options("compare"))
    asked = []
    for winner in ("d", None, "a", "a"):
        asked.append("".join(sorted(session.display.shown)))
        session.pick(winner) if winner else session.tie()
    assert asked == ["bd", "de", "ad", "ac"]
    assert session.ranking() == list("abdec")


def test_with_no_score_the_list_is_sorted_by_the_crowd_and_then_by_price(make_catalog):
    catalog = make_catalog(price=("number", [3.0, 1, 2, 4]))
    opinions = collect(
        catalog, [("x", i, None, False, "{}", s) for i, s in [("d", 5), ("b", 1)]], {}
    )
    assert open_session(catalog, "sorted", Options()).ranking() == list("bcad")
    crowd = Crowd(catalog, lambda: opinions)
    assert open_session(catalog, "sorted", Options(), crowd).ranking() == list("dcab")


def test_counting_scores_the_picks_that_each_item_agrees_with(make_catalog):
    line = make_catalog(x=("number", list(map(float, range(6)))))
    counting = class_of("counting")(Setting(line, np.ones(6, dtype=bool), Crowd(line)))
    assert counting.scores([Choice(2, (5,)), Choice(3, (0,))]).tolist() == [1, 1, 2, 2, 1, 1]


@pytest.mark.parametrize("mode", ["find", "compare"])
@pytest.mark.parametrize("rival", ["logit", "sorted", "counting"])
def test_a_rival_repeats_no_display_and_comes_to_an_end(make_catalog, rival, mode):
    catalog = make_catalog(x=("number", list(map(float, range(7)))))
    session, displays = open_session(catalog, rival, Options(mode, seed=0)), []
    while not session.display.done:
        displays.append(frozenset(session.display.shown))
        session.pick(max(session.display.shown))
    assert len(set(displays)) == len(displays)
    assert session.ranking(1) == ["g"]
