"""What a profile brings to a new session."""

import pytest

from engine.evidence import Choice, Rating
from engine.sessions.log import Answer, Options
from engine.store.past import set_aside
from engine.workspace import past
from engine.workspace.remembered import remembered, restore_item
from engine.workspace.sessions import next_turn, resume_session, start_session


@pytest.fixture
def start(workspace, make_catalog):
    catalog = make_catalog(price=("number", range(8)))
    return lambda user="Émile", **options: start_session(
        workspace, catalog, Options(strategy="adaptive", user=user, **options)
    )


def test_the_past_is_the_latest_evidence_that_stands_oldest_first(start, monkeypatch):
    monkeypatch.setattr(past, "_SESSIONS", 3)
    for stars in (1, 2, 3, 4):
        session = start()
        session.rate("a", stars)
        session.rate("b", 5)
        session.undo()
        start()  # an unanswered session takes no place
    start("Bob").rate("c", 1)
    start(learn=False).rate("c", 1)
    assert start("émile").background.past == [Rating(0, 2), Rating(0, 3), Rating(0, 4)]
    monkeypatch.setattr(past, "_EVIDENCE", 2)
    assert start().background.past == [Rating(0, 3), Rating(0, 4)]


def test_a_resumed_session_has_the_past_that_it_began_with(start, workspace):
    earlier = start()
    earlier.rate("a", 5)
    session = start()
    earlier.undo()
    earlier.rate("b", 1)
    assert resume_session(workspace, session.id).background.past == [Rating(0, 5)]


def test_the_last_cards_are_known_even_if_unanswered(start):
    session = start()
    first, second = session.display, session.answer(Answer("none"))
    shown = {session.catalog.row(item) for item in first.shown + second.shown}
    assert set(start().background.last_shown) == shown


def test_the_past_survives_names_being_added_to_a_list(workspace, tmp_path):
    path, options = tmp_path / "names.txt", Options(mode="compare", user="Ann")
    path.write_text("Olive\nHazel\nIris\n")
    session = start_session(workspace, workspace.catalogs.open(str(path)), options)
    session.prefer("Iris", "Olive")
    session.dismiss("Hazel")
    path.write_text("Fern\nIris\nRose\nHazel\nOlive\n")
    session = start_session(workspace, workspace.catalogs.open(str(path)), options)
    assert session.background.past == [Choice(1, (4,), mode="compare")]
    assert sorted(session.ranking()) == ["Fern", "Iris", "Olive", "Rose"]


def test_what_is_set_aside_lasts_for_that_profile_alone(start, workspace):
    unfinished, session = start(), start()
    session.dismiss("a")
    session.had("b", 4)
    session.dismiss("c")
    session.undo()
    start(learn=False).dismiss("d")
    start(None).dismiss("e")
    assert sorted(start().ranking()) == list("cdefgh")
    assert sorted(resume_session(workspace, unfinished.id).ranking()) == list("cdefgh")
    assert len(start("Bob").ranking()) == len(start(None).ranking()) == 8


def test_a_choice_that_is_had_later_still_heads_its_own_results(start, workspace):
    session = start()
    session.accept("c")
    start().had("c")
    assert resume_session(workspace, session.id).ranking(1) == ["c"]


def test_restoring_lasts_and_leaves_no_trace_in_history(start, workspace):
    session = start()
    session.dismiss("a")
    session.had("b", 4)
    (known,) = remembered(workspace, "émile")
    assert [(known.name(m), m.action, m.stars) for m in known.set_aside] == [
        ("Item a", "dismiss", None),
        ("Item b", "had", 4),
    ]
    restore_item(workspace, "émile", known.set_aside[0])
    assert [summary.session for summary in workspace.sessions.history()] == [session.id]
    later = start()
    assert list(later.set_aside) == ["b"]
    later.answer(Answer("restore", "b"))
    assert set_aside(workspace.database, "Émile") == []


def test_the_next_person_gets_the_limits_but_not_the_wishes(start, workspace):
    first = start(query={"price": "low"}, k=2)
    first.steer(["price>=4"])
    first.dismiss("h")
    second = next_turn(workspace, first, "Bob")
    assert (sorted(second.ranking()), second.evidence, second.options.k) == (list("efgh"), (), 2)
    third = next_turn(workspace, second)
    assert (third.options.user, third.group) == (None, [first, second, third])
