import math
import tracemalloc

import numpy as np
import pytest

from engine.crowd.opinions import Comparisons, Crowd, Opinions, Ratings
from engine.evidence import Accepted, Traits
from engine.sessions.log import Answer, Options
from engine.sessions.session import Background, Session
from engine.simulated import PEOPLE
from engine.strategies.protocol import Leaning


def start(catalog, background=None, **options):
    return Session.unsaved(catalog, Options(**{"seed": 0, **options}), background)


def cycles(catalog, person, seed, background=None, **options):
    rng = np.random.default_rng(seed)
    person = PEOPLE[person](catalog, int(rng.integers(len(catalog))), rng)
    session = start(catalog, background, seed=seed, **options)
    while not session.display.done and session.display.cycle < 60:
        session.answer(person.answer(session.display))
    return session.display.cycle


def mean_smoke(catalog, items):
    return np.mean([catalog.columns["smoke"].cells[catalog.row(item)] for item in items])


def crowd_of(catalog, tastes, contexts=({},)):
    """Each of `tastes` is one person's stars for every item, with the position of its context."""
    rows = [
        (person, item, stars, context)
        for person, (taste, context) in enumerate(tastes)
        for item, stars in enumerate(taste)
    ]
    ratings = Ratings(*map(np.array, zip(*rows, strict=True)))
    return Background(Crowd(catalog, lambda: Opinions([Traits()] * len(tastes), contexts, ratings)))


@pytest.mark.parametrize("person", ["steady", "clumsy"])
def test_dialogs_are_much_shorter_than_adaptive(whisky, person):
    ours, theirs = (
        np.mean([cycles(whisky, person, seed, strategy=strategy) for seed in range(20)])
        for strategy in ("belief", "adaptive")
    )
    assert ours < 0.65 * theirs


def test_it_says_what_it_has_learned(whisky):
    person = PEOPLE["steady"](whisky, whisky.row("laphroaig-10"), np.random.default_rng(0))
    session = start(whisky)
    assert (session.insight().fitting, session.insight().leanings) == (len(whisky), ())
    for _ in range(12):
        session.pick(whisky.ids[person.choose(person.look_at(session.display))])
    insight = session.insight()
    assert Leaning("smoke", "high") in insight.leanings
    assert whisky.ids[insight.favourite] == "laphroaig-10"
    assert insight.confidence > 0.3 > 0.1 > session.insight(2).confidence
    assert insight.fitting < session.insight(3).fitting < session.insight(1).fitting


def test_a_critique_is_obeyed_and_remembered(whisky):
    session = start(whisky, query={"smoke": 3})
    item = session.display.shown[0]
    limit = mean_smoke(whisky, [item])
    shown = session.critique(item, "smoke", "less").shown
    assert all(mean_smoke(whisky, [other]) < limit for other in shown if other != item)
    assert mean_smoke(whisky, session.ranking(10)) < limit


def test_none_of_these_moves_away(whisky):
    session = start(whisky, like="laphroaig-10")
    before = mean_smoke(whisky, session.ranking(30))
    session.answer(Answer("none"))
    session.answer(Answer("none"))
    assert mean_smoke(whisky, session.ranking(30)) < before - 0.5


@pytest.mark.parametrize("stars", [1, 5])
def test_a_rating_carries_over_to_similar_items(whisky, stars):
    session = start(whisky, mode="compare")
    session.rate("laphroaig-10", stars)
    assert (session.ranking().index("ardbeg-10") < len(whisky) / 2) == (stars == 5)


def test_a_returning_profile_starts_from_its_taste_and_can_shake_it_off(whisky):
    returning = Background(Crowd(whisky), [Accepted(whisky.row("laphroaig-10"))])
    assert mean_smoke(whisky, start(whisky, returning).ranking(5)) >= 4
    assert "laphroaig-10" in start(whisky, returning).display.shown
    fresh, known = (
        np.mean([cycles(whisky, "steady", seed, background) for seed in range(15)])
        for background in (None, returning)
    )
    assert known < fresh + 2


def test_a_hint_on_a_constant_or_empty_column_is_harmless(make_catalog):
    catalog = make_catalog(
        same=("number", [3] * 6), blank=("number", [None] * 6), age=("number", range(6))
    )
    session = start(catalog, query={"same": 3, "blank": 1, "age": 5})
    assert session.ranking()[0] == "f"


@pytest.mark.parametrize("size", [2, 7, 24])
def test_a_plain_list_is_sorted_in_nearly_the_fewest_questions(make_catalog, size):
    catalog, questions = make_catalog(size=size), []
    for seed in range(4):
        truth = list(np.random.default_rng(seed).permutation(catalog.ids))
        session = start(catalog, mode="compare", seed=seed)
        while not session.display.done:
            session.pick(min(session.display.shown, key=truth.index))
        assert session.ranking() == truth
        questions.append(session.display.cycle - 1)
    assert np.mean(questions) <= 1.1 * math.log2(math.factorial(size))


def test_circular_and_contradictory_answers_break_nothing(whisky):
    session = start(whisky, mode="compare")
    a, b, c = whisky.ids[:3]
    for winner, loser in [(a, b), (b, c), (c, a), (b, a)] * 15:
        session.prefer(winner, loser)
        ranking = session.ranking()
        assert ranking.index(winner) < ranking.index(loser)
    assert 0 < session.insight().confidence < 1


def test_the_crowd_sets_the_first_ranking_and_a_person_can_overrule_it(make_catalog):
    catalog = make_catalog(size=5)
    session = start(catalog, crowd_of(catalog, [([1, 2, 3, 4, 5], 0)] * 30), mode="compare")
    assert session.ranking() == list("edcba")
    for winner, loser in ["ae", "bd", "ab", "cd", "bc", "de"]:
        session.prefer(winner, loser)
    assert session.ranking() == list("abcde")


def test_the_crowds_comparisons_count_too(make_catalog):
    catalog = make_catalog(size=3)
    winners, losers = np.tile([2, 2, 0], 10), np.tile([0, 1, 1], 10)
    pairs = Comparisons(
        np.arange(30) // 3, winners, losers, winners < 0, 0 * winners, np.arange(30)
    )
    crowd = Crowd(catalog, lambda: Opinions([Traits()] * 10, comparisons=pairs))
    assert start(catalog, Background(crowd)).ranking() == list("cab")


def test_context_changes_what_the_crowd_suggests(make_catalog):
    catalog = make_catalog(size=4)
    tastes = [([5, 1, 3, 3], 0), ([1, 5, 3, 3], 1)] * 15
    crowd = crowd_of(catalog, tastes, ({"with": "family"}, {"with": "friends"}))
    assert start(catalog, crowd, context={"with": "family"}).ranking()[0] == "a"
    assert start(catalog, crowd, context={"with": "friends"}).ranking()[0] == "b"


def test_one_answer_places_a_person_in_a_camp_of_the_crowd(make_catalog):
    catalog = make_catalog(size=12)
    crowd = crowd_of(catalog, [([5, 1] * 6, 0), ([1, 5] * 6, 0)] * 15)
    session = start(catalog, crowd, mode="compare")
    session.prefer("b", "a")
    assert set(session.ranking(6)) == set("bdfhjl")


def test_one_earlier_answer_leaves_a_plain_lists_sort_as_short(make_catalog):
    catalog, one = make_catalog(size=24), np.zeros(1, int)
    pairs = Comparisons(one, one, one + 1, one > 0, one, one)
    crowd = Background(Crowd(catalog, lambda: Opinions([Traits()], comparisons=pairs)))
    truth = list(np.random.default_rng(0).permutation(catalog.ids))
    assert questions_to_sort(start(catalog, crowd, mode="compare"), truth) <= 87


def test_three_names_join_a_sorted_list_in_a_few_questions(make_catalog):
    catalog = make_catalog(size=27)
    truth = list(np.random.default_rng(0).permutation(catalog.ids))
    first = start(catalog, mode="compare", among=tuple(catalog.ids[:24]))
    questions_to_sort(first, truth)
    again = start(catalog, Background(Crowd(catalog), first.evidence), mode="compare")
    assert questions_to_sort(again, truth) <= 20
    assert again.ranking() == truth
    resorting = Background(Crowd(catalog), [*first.evidence, *again.evidence])
    assert not start(catalog, resorting, mode="compare").display.done


def questions_to_sort(session, truth):
    while not session.display.done:
        session.pick(min(session.display.shown, key=truth.index))
    return session.display.cycle - 1


@pytest.mark.parametrize("mode", ["find", "compare"])
def test_a_profile_does_not_open_on_what_it_last_saw(whisky, mode):
    past = [Accepted(whisky.row("laphroaig-10"))]
    first = start(whisky, Background(Crowd(whisky), past), mode=mode).display.shown
    later = Background(Crowd(whisky), past, last_shown=[whisky.row(item) for item in first])
    assert not set(first) & set(start(whisky, later, mode=mode).display.shown)


@pytest.mark.parametrize(
    ("wish", "wanted"), [({}, "on sale"), ({"availability": "discontinued"}, "discontinued")]
)
def test_bottles_on_sale_come_first_unless_others_are_asked_for(whisky, wish, wanted):
    cells = whisky.columns["availability"].cells
    assert {cells[whisky.row(item)] for item in start(whisky, query=wish).ranking(10)} == {wanted}


def test_a_wide_catalog_takes_little_memory(make_catalog):
    rng = np.random.default_rng(0)
    catalog = make_catalog(**{f"c{n}": ("number", rng.random(600).tolist()) for n in range(500)})
    session = start(catalog, like="i0")
    tracemalloc.start()
    session.pick(session.display.shown[0])
    assert len(session.ranking(60)) == 60
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150e6
