"""Wishes for a direction, new limits in mid-session, and items set aside."""

import pytest

from catalog.errors import UserError
from catalog.spec import Feature
from engine.evidence import Choice, Rating, Wish, told
from engine.sessions.log import Answer
from engine.sessions.session import Session
from engine.strategies import STRATEGIES


@pytest.fixture
def shop(make_catalog):
    return make_catalog(
        price=("number", [30, 10, None, 50, 20, 40, 60, 70]),
        heat=(Feature("ordinal", levels=("none", "low", "hot")), ["none", "low", "hot", "low"] * 2),
        colour=("category", ["red", "blue"] * 4),
    )


@pytest.mark.parametrize(
    ("query", "wish"),
    [
        ({"price": "low"}, Wish({"price": 10}, {"price": -1})),
        ({"Price": " HIGH"}, Wish({"price": 70}, {"price": 1})),
        ({"heat": "high", "price": "20"}, Wish({"heat": "hot", "price": 20}, {"heat": 1})),
        ({"heat": "Low"}, Wish({"heat": "low"})),
    ],
)
def test_a_wish_for_an_end_names_the_extreme_unless_a_level_has_that_name(shop, query, wish):
    assert Session.start(shop, query=query).evidence == (wish,)


def test_only_an_ordered_feature_has_ends(shop):
    with pytest.raises(UserError, match="colour has no low end"):
        Session.start(shop, query={"colour": "low"})


def test_steering_replaces_limits_and_wishes_and_keeps_the_answers(shop):
    session = Session.start(shop, "adaptive", only=["price<=30"], query={"price": "low"})
    session.pick("b")
    before = session.display, session.evidence, session.ranking()
    display = session.steer(["price>=40"], {"colour": "red"})
    assert set(display.shown) <= set(session.ranking()) == set("dfgh")
    assert (display.carried, display.cycle) == (None, 2)
    assert [type(piece) for piece in session.evidence] == [Choice, Wish]
    assert session.evidence[-1] == Wish({"colour": "red"})
    session.undo()
    assert (session.display, session.evidence, session.ranking()) == before


def test_steering_keeps_what_it_is_not_given(shop):
    session = Session.start(shop, only=["price<=50"], query={"price": "low"})
    session.steer(query={})
    assert (session.wanted.only, session.evidence) == (("price<=50",), ())
    session.steer(query={"price": "high"})
    session.steer(only=[])
    assert (len(session.ranking()), session.wanted.query) == (8, {"price": "high"})


def test_those_that_lost_to_the_pick_come_back_only_if_it_is_ruled_out(shop):
    session = Session.start(shop, "adaptive", only=["price<=30"])
    session.pick("a")
    assert not {"b", "e"} & set(session.steer(["price<=60"]).shown)
    assert set(session.steer(["price<=20"]).shown) == {"b", "e"}


def test_a_focus_comes_on_top_of_steered_limits(shop):
    session = Session.start(shop, only=["price<=20"])
    session.steer(["price>=40"])
    session.answer(Answer("focus", only=("colour=red",)))
    assert session.ranking() == ["g"]
    session.answer(Answer("focus"))
    assert set(session.ranking()) == set("dfgh")


@pytest.mark.parametrize("change", [{"only": ["price<0"]}, {"only": ["?"]}, {"query": {"x": 1}}])
def test_a_mistake_in_steering_changes_nothing(shop, change):
    session = Session.start(shop)
    with pytest.raises(UserError):
        session.steer(**change)
    assert len(session.steps) == 1


@pytest.mark.parametrize("strategy", ["belief", "adaptive", "mlt"])
@pytest.mark.parametrize("action", ["dismiss", "had"])
@pytest.mark.parametrize("place", range(3))
def test_a_card_that_is_set_aside_is_replaced_in_its_place(whisky, strategy, action, place):
    session = Session.start(whisky, strategy, seed=1)
    before = session.pick(session.display.shown[0])
    item = before.shown[place]
    after = session.answer(Answer(action, item))
    assert [a == b for a, b in zip(before.shown, after.shown, strict=True)].count(False) == 1
    assert item not in (*after.shown, *session.ranking(), after.carried)
    assert after.cycle == before.cycle
    assert session.undo() == before
    assert item in session.ranking()


def test_what_is_set_aside_stays_out_in_both_modes_until_it_is_restored(shop):
    session = Session.start(shop, mode="compare", seed=1)
    item = session.display.shown[0]
    session.had(item, 5)
    assert told(session.evidence) == [Rating(shop.row(item), 5, mode="compare")]
    session.steer([])
    for mode in ("compare", "find"):
        session.answer(Answer("mode", mode=mode))
        while not session.display.done:
            assert item not in session.display.shown
            assert session.insight().favourite != shop.row(item)
            session.pick(session.display.shown[0])
    with pytest.raises(UserError):
        session.accept(item)
    assert item in session.answer(Answer("restore", item)).shown
    with pytest.raises(UserError, match="not set aside"):
        session.answer(Answer("restore", item))


def test_the_last_item_can_not_be_set_aside(shop):
    session = Session.start(shop, among=["a", "b"])
    assert session.dismiss("a").shown == ("b",)
    with pytest.raises(UserError, match="Loosen"):
        session.dismiss("b")
    assert session.ranking() == ["b"]


def test_neither_dismiss_nor_undo_makes_a_strategy_anew(shop):
    class Counted(STRATEGIES["adaptive"]):
        made = 0

        def __init__(self, setting):
            Counted.made += 1
            super().__init__(setting)

    session = Session.start(shop, Counted)
    session.dismiss("a")
    session.steer(["price>10"])
    for _ in range(2):
        session.undo()
        session.ranking()
    assert Counted.made == 2
