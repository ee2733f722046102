import math

import numpy as np
import pytest

from catalog.errors import UserError
from engine.crowd.collecting import collect
from engine.evidence import Traits
from engine.lab.evaluation.crowds import popularity
from engine.lab.evaluation.people.measures import ndcg, pair_accuracy, reciprocal_rank
from engine.lab.evaluation.people.methods import WinnerStays, choose_methods
from engine.lab.evaluation.people.panel import Panel, Rater
from engine.lab.evaluation.people.replay import ReplaySettings
from engine.lab.evaluation.people.respondent import Respondent
from engine.lab.evaluation.people.results import evaluate_people
from engine.sessions.log import Answer

PERSON = Rater(0, Traits(), np.arange(4), np.array([2.0, 5, 4, 5]))
IDS = "abcdefghi"


@pytest.fixture
def catalog(make_catalog):
    return make_catalog(size=9, kind=("category", "xxxyyyzzz"))


@pytest.fixture
def opinions(catalog):
    """Twelve people who rank the items at random."""
    rng = np.random.default_rng(0)
    rows = [
        (f"p{n}", item, None, False, "{}", 1 + place / 2)
        for n in range(12)
        for item, place in zip(IDS, rng.permutation(9), strict=True)
    ]
    return collect(catalog, rows, {})


def test_measures_on_a_hand_worked_ranking():
    ranking = np.array([2, 0, 3, 1])  # rated 4, 2, 5, 5
    assert reciprocal_rank(ranking, PERSON.favourites) == 1 / 3
    assert pair_accuracy(ranking, PERSON.verdicts) == 1 / 5  # the tied pair does not count
    found, best = 2 + 0 + 3 / 2 + 3 / math.log2(5), 3 + 3 / math.log2(3) + 2 / 2
    assert ndcg(ranking, PERSON.stars) == pytest.approx(found / best)


def test_answers_follow_the_ratings_unless_flipped(catalog):
    respondent = Respondent(catalog, PERSON, [False, False, True, False, True])
    assert [respondent.answer(shown) for shown in ("ab", "bd", "ab", "c", "c")] == [
        *(Answer("pick", "b"), Answer("tie"), Answer("pick", "a")),
        *(Answer("rate", "c", stars=4), Answer("rate", "c", stars=2)),
    ]


def test_real_pairs_answer_as_given_even_in_a_circle(catalog):
    rows = [("ann", *pair, False, "{}", None) for pair in ("ab", "bc", "ca", "ad")]
    (person,) = Panel(collect(catalog, rows, {}), catalog).shuffled(np.random.default_rng(0))
    respondent = Respondent(catalog, person)
    assert [respondent.answer(shown).item for shown in ("ab", "cb", "ac")] == ["a", "b", "c"]
    assert respondent.answer("bd") == Answer("skip")
    assert list(person.favourites) == [True, False, False, False]


def test_popularity_is_a_mean_shrunk_by_five_ratings(catalog):
    rows = [("ann", "a", None, False, "{}", 5), *((n, "b", None, False, "{}", 1) for n in "xyz")]
    assert popularity(collect(catalog, rows, {}), 9)[:3] == pytest.approx([15 / 6, 13 / 8, 2])


def test_nothing_of_a_held_out_person_reaches_their_crowd(catalog, opinions):
    crowds = []

    def spy(briefing):
        crowds.append(frozenset(briefing.fold.crowd.opinions.ratings.person.tolist()))
        return WinnerStays(briefing)

    settings = ReplaySettings({"spy": spy}, [], ["faithful"], questions=1, folds=12)
    evaluate_people(catalog, opinions, settings, workers=1)
    assert set(crowds) == {frozenset(range(12)) - {person} for person in range(12)}


def test_every_method_is_measured_and_a_seed_repeats(catalog, opinions):
    settings = ReplaySettings(choose_methods()[0], questions=8, folds=2, people=6)
    results = evaluate_people(catalog, opinions, settings, workers=1)
    assert repr(results) == repr(evaluate_people(catalog, opinions, settings, workers=1))
    faithful = results.answers["faithful"]
    assert set(faithful) == {"belief", "gamma", "camf", "popularity", "winner-stays"}
    assert faithful["winner-stays"]["reciprocal_rank"][8].mean == 1  # all nine have met
    assert len({point.mean for point in faithful["popularity"]["ndcg"]}) == 1
    assert faithful["winner-stays"]["unseen_pairs"][8] == faithful["popularity"]["unseen_pairs"][0]
    assert all(1 <= cycles.mean <= 4 for cycles in results.find_cycles.values())


def test_flips_cost_winner_stays_some_favourites(catalog, opinions):
    settings = ReplaySettings({"winner-stays": WinnerStays}, [], ["flipped"], questions=8)
    curves = evaluate_people(catalog, opinions, settings, workers=1).answers["flipped"]
    assert 0.5 < curves["winner-stays"]["reciprocal_rank"][8].mean < 1


def test_an_outside_strategy_is_tried_in_the_modes_that_it_has(tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "from engine.strategies.adaptive import Adaptive\nclass Mine(Adaptive): ..."
    )
    methods, finders = choose_methods([f"{path}:Mine", "Logit", "popularity"])
    assert (list(methods), finders) == (["logit", "popularity"], [f"{path}:Mine", "logit"])


def test_a_catalog_with_no_ratings_is_refused(catalog):
    with pytest.raises(UserError, match="ratings add"):
        evaluate_people(catalog, collect(catalog, [], {}), ReplaySettings(choose_methods()[0]))
