"""Building answers, storing them, and reading what they say."""

from typing import get_args

import pytest

from catalog.errors import UserError
from engine.evidence import Accepted
from engine.sessions.answers import KINDS, Action, Prefer, Rate
from engine.sessions.log import Answer, Options
from engine.sessions.session import Session
from engine.workspace.sessions import resume_session, start_session


def test_every_action_has_a_kind():
    assert set(get_args(Action)) == set(KINDS)


def test_an_action_and_its_fields_make_the_kind():
    assert Answer("prefer", "a", "b") == Prefer("a", "b")
    assert Answer("rate", item="a", stars=4, feature=None, only=[]) == Rate("a", 4)
    assert isinstance(Answer("none"), Answer) and not isinstance("none", Answer)


@pytest.mark.parametrize(
    ("action", "fields", "complaint"),
    [
        ("pikc", {}, "Did you mean 'pick'"),
        ("pick", {}, "needs a field 'item'"),
        ("tie", {"stars": 3}, "tie takes no stars"),
        ("tie", {"two\nlines": 3}, "tie takes no two lines"),
        ("mode", {"mode": "browse"}, "browse"),
        ("rate", {"item": "a", "stars": "4"}, "stars"),
    ],
)
def test_a_mistake_in_an_answer_is_named(action, fields, complaint):
    with pytest.raises(UserError, match=complaint):
        Answer(action, **fields)


def test_each_kind_is_stored_in_the_documented_columns_and_read_back(workspace, whisky):
    session = start_session(workspace, whisky, Options(strategy="mlt", seed=1))
    card = session.display.shown[0]
    session.critique(card, "smoke", "other")
    session.prefer("oban-14", "ardbeg-10")
    session.had("oban-14")
    session.steer(["age<20"], {"price": "low"})
    session.answer(Answer("focus"))
    session.answer(Answer("mode", mode="compare"))
    session.rate("ardbeg-10", 2)
    sql = "SELECT action, item, other, stars, detail FROM steps ORDER BY step"
    assert workspace.database.rows(sql) == [
        ("start", None, None, None, "{}"),
        ("critique", card, None, None, '{"feature":"smoke","direction":"other"}'),
        ("prefer", "oban-14", "ardbeg-10", None, "{}"),
        ("had", "oban-14", None, None, "{}"),
        ("steer", None, None, None, '{"only":["age<20"],"query":{"price":"low"}}'),
        ("focus", None, None, None, "{}"),
        ("mode", None, None, None, '{"mode":"compare"}'),
        ("rate", "ardbeg-10", None, 2, "{}"),
    ]
    assert resume_session(workspace, session.id).steps == session.steps


def test_accepting_prefers_a_card_to_those_beside_it_and_any_other_item_to_nothing(whisky):
    session = Session.start(whisky, seed=1)
    card, *others = map(whisky.row, session.display.shown)
    session.accept(whisky.ids[card])
    assert session.evidence == (Accepted(card, tuple(others)),)
    session.undo()
    unseen = min(set(range(len(whisky))) - {card, *others})
    session.accept(whisky.ids[unseen])
    assert session.evidence == (Accepted(unseen),)


@pytest.mark.parametrize(
    ("strategy", "mode"), [("gamma", "compare"), ("mlt", "find"), ("wmlt", "find")]
)
def test_published_strategies_rank_after_accepting_as_after_that_pick(whisky, strategy, mode):
    session = Session.start(whisky, strategy, mode=mode, seed=1)
    card, before = session.display.shown[-1], session.ranking()
    session.pick(card)
    picked = [item for item in session.ranking() if item != card]
    session.undo()
    session.accept(card)
    assert session.ranking()[1:] == picked != [item for item in before if item != card]
