import weakref

import numpy as np
import pytest

from catalog.collector import collector_paused
from engine.crowd.neighbours import fit_neighbours
from engine.evidence import Choice, Rating, Traits
from engine.ratings.adding import add_ratings
from engine.ratings.columns import Naming
from engine.sessions.log import Answer, Options
from engine.sessions.session import new_header
from engine.workspace import stored_crowd
from engine.workspace.background import error_log, start_refit
from engine.workspace.refit import refit
from engine.workspace.sessions import background_of, resume_session, start_session


@pytest.fixture
def catalog(workspace, make_catalog):
    made = make_catalog(kind=("category", "xxxyyy"))
    workspace.catalogs.add(made)
    return made


@pytest.fixture
def visit(workspace, catalog):
    def start(*preferences, origin="person", **options):
        options = Options(**{"mode": "compare", "strategy": "gamma", "seed": 1} | options)
        session = start_session(workspace, catalog, options, origin)
        for winner, loser in preferences:
            session.prefer(winner, loser)
        return session

    return start


@pytest.fixture
def add(workspace, catalog, tmp_path):
    def add_rows(*rows):
        (path := tmp_path / "ratings.csv").write_text("\n".join(["user,item,rating", *rows]))
        add_ratings(workspace, path, catalog.name, Naming())
        workspace.crowds.train(catalog)

    return add_rows


@pytest.fixture
def refits(monkeypatch):
    """Makes any crowd a big one, and holds its refits back until the test runs them."""
    held = []
    monkeypatch.setattr(stored_crowd, "SMALL_LOG", 0)
    monkeypatch.setattr(stored_crowd, "_LEAST_INTERVAL", stored_crowd.timedelta())
    monkeypatch.setattr(stored_crowd, "start_refit", lambda *claim: held.append(claim))
    return held


def background(workspace, catalog, **options):
    return background_of(workspace, catalog, new_header(catalog, Options(**options)))


def pairs(catalog, crowd):
    compared = crowd.opinions.comparisons
    ids = np.array(catalog.ids)
    return sorted(np.char.add(ids[compared.winner], ids[compared.loser]).tolist())


def judged(session):
    """How many comparisons the session's model was fitted to."""
    return len(session.background.crowd.model(fit_neighbours)["pair"]) // 2


def test_only_real_people_who_allow_it_join_the_crowd(workspace, catalog, visit):
    for origin, pair in (("person", "ab"), ("kiosk", "ac"), ("study", "ad"), ("simulated", "ae")):
        visit(pair, origin=origin)
    visit("af", learn=False)
    visit("bc").undo()
    assert pairs(catalog, background(workspace, catalog).crowd) == ["ab", "ac", "ad"]


def test_a_pick_beats_each_other_item_shown(workspace, catalog, visit):
    session = visit(mode="find", strategy="adaptive")
    winner, *losers = session.display.shown
    session.pick(winner)
    assert pairs(catalog, background(workspace, catalog).crowd) == sorted(
        winner + x for x in losers
    )


def test_the_crowd_and_the_profile_read_accepting_as_the_session_does(workspace, catalog, visit):
    session = visit(mode="find", strategy="adaptive", user="ann")
    winner, *losers = session.display.shown
    session.accept(winner)
    later = background(workspace, catalog, user="ann")
    assert pairs(catalog, later.crowd) == sorted(winner + x for x in losers)
    assert tuple(later.past) == session.evidence


def test_ratings_ties_context_and_traits_reach_the_crowd(workspace, catalog, visit):
    session = visit(context={"mood": "sad"}, traits=Traits(gender="male"))
    session.answer(Answer("tie"))
    session.rate("a", 2)
    session.rate("a", 4)
    opinions = background(workspace, catalog).crowd.opinions
    assert list(opinions.ratings.stars) == [4] and list(opinions.comparisons.tie) == [True]
    assert opinions.contexts[opinions.ratings.context[0]] == {"mood": "sad"}
    assert opinions.traits == [Traits(gender="male")]


@pytest.mark.parametrize(("scope", "size"), [("all", 3), ("imported", 2), ("none", 0)])
def test_the_crowd_can_be_narrowed(workspace, catalog, visit, add, scope, size):
    add("ann,a,5", "ann,b,1")
    visit("cd")
    assert len(background(workspace, catalog, crowd=scope).crowd.opinions) == size


def test_a_profile_starts_from_its_imported_opinions(workspace, catalog, visit, add):
    add("Änn,a,5", "bob,b,1")
    visit("cd", user="änn")
    past = background(workspace, catalog, user="änn").past
    assert list(past) == [Rating(0, 5, mode="compare"), Choice(2, (3,), mode="compare")]


def test_the_last_visitor_counts_at_once(visit):
    visit("fa", "ea", "eb", "fb", "fe")
    assert visit("fa").ranking(2) == ["f", "e"]


def test_a_resumed_session_sees_the_crowd_as_it_began(workspace, visit, add):
    add("ann,a,5", "ann,b,1", "ann,c,3")
    earlier = visit("fa", "ea")
    live = visit("fa", "ab")
    earlier.undo()
    visit("fa", "df", "db")
    add("ann,a,1", "bob,d,5", "bob,a,2")
    resumed = resume_session(workspace, live.id)
    assert resumed.ranking() == live.ranking()
    assert judged(resumed) == judged(live) == 2


def test_a_start_after_an_import_reads_no_opinions(workspace, catalog, add, visit, monkeypatch):
    add("ann,d,5", "ann,b,1")
    monkeypatch.setattr(stored_crowd, "collect", None)
    assert visit().ranking(1) == ["d"]


def test_a_big_crowd_is_refitted_off_the_answer_path(workspace, visit, refits):
    visit("ab")
    assert judged(visit("cd")) == 1
    waiting = visit()
    assert judged(waiting) == judged(visit()) == 1 and len(refits) == 1
    refit(*refits.pop())
    assert judged(visit()) == 2
    assert judged(resume_session(workspace, waiting.id)) == 1


def test_a_session_outlives_the_arrays_of_its_model(workspace, visit, refits):
    visit("ab")
    old = visit("cd")
    for pair in ("ac", "ad", "ae", "af", "bc", "bd"):
        visit(pair)
        refit(*refits.pop())
    kept = "SELECT count(arrays) FROM crowd_models WHERE fit LIKE '%neighbours'"
    assert workspace.database.value(kept) == 4
    assert judged(resume_session(workspace, old.id)) == 1
    assert judged(visit()) == 7


def test_a_refit_under_way_does_not_undo_an_erasure(workspace, visit, refits):
    erased = visit("ab")
    visit("cd")
    visit()
    with workspace.database.writing() as db:
        db.execute("DELETE FROM sessions WHERE session = ?", [erased.id])
        db.execute("DELETE FROM crowd_models")
    refit(*refits.pop())
    assert workspace.database.value("SELECT count(*) FROM crowd_models") == 0
    assert judged(visit()) == 1


def test_a_finished_session_frees_its_crowd_without_the_cycle_collector(workspace, whisky):
    with collector_paused():
        session = start_session(workspace, whisky, Options())
        crowd = weakref.ref(session.background.crowd)
        del session
        assert crowd() is None


def test_a_refit_process_that_fails_is_reported_until_one_succeeds(
    workspace, db_path, visit, refits, pickwise
):
    visit("ab")
    visit("cd")
    visit()
    _, claims = refits.pop()
    for given, has_failed in ((claims[:-1], True), (claims, False)):
        start_refit(db_path, given).join(60)
        assert (str(error_log(db_path)) in pickwise("ratings", "list").err) == has_failed
        assert not has_failed or "ValueError" in error_log(db_path).read_text()
    assert judged(visit()) == 2


def test_the_pairs_of_one_answer_share_a_task_in_the_order_answered(workspace, catalog, visit):
    session = visit("fe", mode="find", strategy="adaptive")
    session.pick(session.display.shown[0])
    session.answer(Answer("tie"))
    session.prefer("f", "e")
    session.had("a", 4)
    session.dismiss("b")
    opinions = workspace.crowds.opinions(catalog)
    assert list(opinions.comparisons.task) == [0, 1, 1, 2, 2, 2]
    assert list(opinions.comparisons.tie) == [False] * 3 + [True] * 3
    assert list(opinions.ratings.stars) == [4]
