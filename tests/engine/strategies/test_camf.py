import numpy as np
import pytest

from engine.crowd.collecting import collect
from engine.crowd.factorisation import PERSON_RIDGE, Predictor, attributes_of, fit_ratings
from engine.crowd.opinions import Crowd
from engine.evidence import Rating, Traits
from engine.sessions.log import Answer, Options
from engine.sessions.session import Background, Session
from engine.strategies.camf import Camf
from engine.strategies.protocol import Setting

MODEL = {
    "item_mean": np.array([3.0, 4.0]),
    "item_factors": np.array([[1.0, 0.0], [0.5, -2.0]]),
    "attributes": np.array(["gender=female", "gender=male", "openness=high"]),
    "attribute_factors": np.array([[0.2, 0.1], [9.0, 9.0], [0.1, 0.3]]),
    "conditions": np.array(["mood=sad", "weather=rainy"]),
    "bias_condition": np.array([0, 1, 1]),
    "bias_item": np.array([0, 0, 1]),
    "bias": np.array([0.25, -1.0, 0.5]),
}


def test_a_prediction_adds_mean_conditions_and_attribute_factors():
    predictor = Predictor(MODEL, Traits(gender="female", openness=6))
    assert predictor.predict({"weather": "Rainy", "mood": "sad"}) == pytest.approx(
        [3 + 0.25 - 1 + 1 * 0.3 + 0 * 0.4, 4 + 0.5 + 0.5 * 0.3 - 2 * 0.4]
    )


def test_a_rating_fits_the_user_bias_and_factors_in_its_own_context():
    # 5 stars in the rain is 3 over the expected 2. Ridge gives bias = first factor = 3 / (2 + λ).
    fitted = 3 / (2 + PERSON_RIDGE)
    predicted = Predictor(MODEL, Traits()).predict({}, [(0, 5, {"weather": "rainy"})])
    assert predicted == pytest.approx([3 + fitted + fitted, 4 + fitted + 0.5 * fitted])


def test_attributes_are_age_gender_and_personality_levels():
    traits = Traits("25-34", "male", openness=2, extraversion=4, stability=7)
    assert attributes_of(traits) == [
        *("age_band=25-34", "gender=male"),
        *("openness=low", "extraversion=medium", "stability=high"),
    ]


@pytest.fixture
def play(make_catalog):
    def start(rows=(), people=None, strategy="camf", **options):
        catalog = make_catalog(kind=("category", "xxxyyy"))
        crowd = Crowd(catalog, lambda: collect(catalog, rows, people or {}))
        options = Options(mode="compare", strategy=strategy, seed=1, **options)
        return Session.unsaved(catalog, options, Background(crowd))

    return start


def two_camps(context=lambda camp: "{}"):
    """Even people love a, b and c, and odd people love d, e and f."""
    return [
        (f"p{n}", item, None, False, context(n % 2), 5 if (item in "abc") == (n % 2 == 0) else 1)
        for n in range(40)
        for item in "abcdef"
    ]


@pytest.mark.parametrize(("stars", "top"), [(5, "abc"), (1, "def")])
def test_one_rating_finds_the_camp(play, stars, top):
    session = play(two_camps())
    session.rate("a", stars)
    assert set(session.ranking(3)) == set(top)


@pytest.mark.parametrize("strategy", ["camf", "gamma"])
@pytest.mark.parametrize(("gender", "top"), [("female", "abc"), ("male", "def")])
def test_traits_rank_for_a_person_who_has_said_nothing(play, strategy, gender, top):
    people = {f"p{n}": Traits(gender="male" if n % 2 else "female") for n in range(40)}
    session = play(two_camps(), people, strategy, traits=Traits(gender=gender))
    assert set(session.ranking(3)) == set(top)


@pytest.mark.parametrize("strategy", ["camf", "gamma"])
@pytest.mark.parametrize(("weather", "top"), [("sun", "abc"), ("rain", "def")])
def test_the_context_changes_the_ranking(play, strategy, weather, top):
    rows = two_camps(lambda camp: '{"weather":"rain"}' if camp else '{"weather":"sun"}')
    assert set(play(rows, None, strategy, context={"weather": weather}).ranking(3)) == set(top)


def test_binary_prediction_offers_what_people_like_this_one_know(play):
    known = [(n, "abc" if n < 25 else "def") for n in range(45)]
    session = play([(f"p{n}", i, None, False, "{}", 3) for n, items in known for i in items])
    assert session.display.shown[0] in "abc"
    session.answer(Answer("skip"))
    assert session.display.shown[0] in "def"


@pytest.mark.parametrize("strategy", ["camf", "gamma"])
@pytest.mark.parametrize("crowd", [[], two_camps()], ids=["alone", "crowd"])
@pytest.mark.parametrize("seed", range(3))
def test_any_answers_end_without_a_question_asked_twice(play, strategy, crowd, seed):
    session, rng, asked = play(crowd, None, strategy), np.random.default_rng(seed), []
    for winner, loser in ("ab", "ba", "bc", "ca"):
        session.prefer(winner, loser)
    while not session.display.done:
        shown, cycle = session.display.shown, session.display.cycle
        assert len(shown) == (1 if strategy == "camf" else 2)
        rating = Answer("rate", shown[0], stars=int(rng.integers(1, 6)))
        session.answer(
            [Answer("pick", shown[-1]), Answer("tie"), Answer("skip"), rating][rng.integers(4)]
        )
        if session.display.cycle > cycle:
            asked.append(frozenset(shown))
        assert sorted(session.ranking()) == list("abcdef")
    assert len(set(asked)) == len(asked) >= 6


@pytest.mark.parametrize("strategy", ["camf", "gamma"])
def test_with_no_crowd_own_answers_order_the_items(play, strategy):
    session = play(strategy=strategy)
    session.prefer("e", "b")
    assert session.ranking()[::5] == ["e", "b"]
    session.rate("f", 5)
    session.rate("e", 1)
    assert session.ranking(1) == ["f"]


@pytest.mark.parametrize("strategy", ["camf", "gamma"])
@pytest.mark.parametrize(("stars", "top"), [(5, "abc"), (1, "def")])
def test_with_no_crowd_a_rating_speaks_for_its_category(play, strategy, stars, top):
    session = play(strategy=strategy)
    session.rate("a", stars)
    assert set(session.ranking(3)) == set(top)


@pytest.mark.parametrize("strategy", ["camf", "gamma"])
def test_with_no_crowd_a_pick_speaks_for_its_category(play, strategy):
    session = play(strategy=strategy)
    session.prefer("e", "b")
    assert set(session.ranking(3)) == set("def")


def test_only_unrated_items_depart_from_the_factorisation(make_catalog):
    catalog = make_catalog(kind=("category", "xxxyyy"))
    crowd = Crowd(catalog, lambda: collect(catalog, [r for r in two_camps() if r[1] != "c"], {}))
    published = Predictor(crowd.model(fit_ratings), Traits()).predict({}, [(0, 5, {})])
    stars = Camf(Setting(catalog, np.ones(6, bool), crowd)).predicted([Rating(0, 5)])
    assert stars[[1, 3, 4, 5]] == pytest.approx(published[[1, 3, 4, 5]], abs=1e-5)
    # c is just like a, so it takes 1 / (1 + ridge) of what a's stars leave unexplained.
    assert stars[2] == pytest.approx(published[2] + (5 - published[0]) / 1.3, abs=1e-5)


@pytest.mark.parametrize("strategy", ["camf", "gamma"])
@pytest.mark.parametrize(("weather", "setting"), [("rainy", "indoors"), ("sunny", "outdoors")])
def test_with_no_crowd_the_situation_orders_the_places(workspace, strategy, weather, setting):
    places = workspace.catalogs.open("south-tyrol")
    session = Session.unsaved(places, Options("compare", strategy, context={"weather": weather}))
    settings = [places.columns["setting"].cells[places.row(item)] for item in session.ranking(10)]
    assert settings.count(setting) >= 7
