import pytest

from catalog.bundled import load_bundled
from catalog.errors import UserError
from engine.sessions.log import Answer, Options
from engine.sessions.session import Session, new_header
from engine.strategies import strategies_for


def start(catalog, **options):
    return Session.unsaved(catalog, Options(**{"seed": 1, **options}))


def new_card(session):
    return next(item for item in session.display.shown if item != session.display.carried)


@pytest.mark.parametrize("strategy", ["belief", "adaptive"])
@pytest.mark.parametrize("k", [2, 3, 6])
def test_the_pick_is_carried_in_place_and_sets_the_phase(whisky, strategy, k):
    session = start(whisky, strategy=strategy, k=k)
    first = session.display
    assert (first.cycle, first.phase, first.carried, len(first.shown)) == (1, "start", None, k)
    pick = first.shown[-1]
    second = session.pick(pick)
    assert (second.cycle, second.phase, second.carried, second.shown[-1]) == (
        2,
        "refine",
        pick,
        pick,
    )
    assert session.pick(pick).phase == "refocus"
    assert session.pick(new_card(session)).phase == "refine"


@pytest.mark.parametrize("strategy", strategies_for("find"))
def test_no_item_returns_and_the_catalog_runs_out_gracefully(whisky, strategy):
    session = start(whisky, strategy=strategy, among=tuple(whisky.ids[::40]))
    new = []
    while not session.display.done:
        new += [item for item in session.display.shown if item != session.display.carried]
        session.pick(session.display.shown[0])
    assert sorted(new) == sorted(session.ranking()) == sorted(whisky.ids[::40])
    with pytest.raises(UserError, match="nothing left"):
        session.answer(Answer("skip"))
    assert session.answer(Answer("accept", new[3])).choice == session.ranking()[0] == new[3]


@pytest.mark.parametrize("strategy", strategies_for("find"))
@pytest.mark.parametrize("size", [1, 2])
def test_a_catalog_smaller_than_k(make_catalog, strategy, size):
    session = start(make_catalog(age=("number", range(size))), strategy=strategy)
    assert len(session.display.shown) == size
    assert session.pick("a").done
    assert session.ranking()[0] == "a"


def test_mlt_carries_nothing(whisky):
    session = start(whisky, strategy="mlt")
    pick = session.display.shown[0]
    assert session.pick(pick).carried is None
    assert pick not in session.display.shown


@pytest.mark.parametrize("strategy", ["belief", "adaptive"])
def test_openings_are_recognisable_and_differ_by_seed(whisky, strategy):
    openings = [start(whisky, strategy=strategy, seed=seed).display.shown for seed in range(8)]
    assert len(set(map(frozenset, openings))) >= 7
    assert all(whisky.prominence[whisky.row(i)] > 0.5 for shown in openings for i in shown)
    assert start(whisky, strategy=strategy, seed=3).display.shown == openings[3]


@pytest.mark.parametrize("strategy", ["belief", "adaptive"])
@pytest.mark.parametrize("hint", [{"like": "laphroaig 10"}, {"query": {"Smoke": "4.5"}}])
def test_a_hint_sets_the_opening(whisky, strategy, hint):
    shown = start(whisky, strategy=strategy, **hint).display.shown
    assert all(whisky.columns["smoke"].cells[whisky.row(item)] >= 3.5 for item in shown)
    assert "like" not in hint or "laphroaig-10" not in shown


def test_hard_limits_hold_for_displays_ranking_and_accept(whisky):
    session = start(whisky, only=("age<=12", "region=Islay"), exclude=("ardbeg-10",))
    inside = set(session.ranking())
    assert "laphroaig-10" in inside
    assert not inside & {"ardbeg-10", "lagavulin-16", "talisker-10"}
    while not session.display.done:
        assert set(session.display.shown) <= inside
        session.pick(session.display.shown[0])
    with pytest.raises(UserError, match="outside the limits"):
        session.answer(Answer("accept", "lagavulin-16"))


def test_undo_goes_back_to_any_depth_and_is_itself_logged(whisky):
    session = start(whisky)
    states = []
    for _ in range(9):
        states.append((session.display, session.ranking()))
        session.pick(new_card(session))
    for state in reversed(states):
        assert (session.undo(), session.ranking()) == state
    assert len(session.steps) == 19
    with pytest.raises(UserError, match="nothing to undo"):
        session.undo()
    assert session.pick(new_card(session)) == states[1][0]


def test_none_of_these_drops_the_carried_item_too(whisky):
    session = start(whisky)
    before = session.pick(session.display.shown[0])
    after = session.answer(Answer("none"))
    assert (after.carried, after.phase, len(after.shown)) == (None, "refocus", 3)
    assert not set(before.shown) & set(after.shown)


@pytest.mark.parametrize("mode", ["find", "compare"])
def test_a_tie_is_evidence_and_a_skip_is_not(whisky, mode):
    session = start(whisky, mode=mode)
    before = session.display, session.ranking()
    assert set(session.answer(Answer("skip")).shown) != set(before[0].shown)
    assert session.ranking() == before[1]
    session.answer(Answer("tie"))
    assert session.ranking() != before[1]


def test_stars_keep_the_pair_up_until_both_have_them(whisky):
    session = start(whisky, mode="compare")
    pair = session.display
    assert session.rate(pair.shown[0], 4) == pair
    assert session.rate(pair.shown[1], 2).cycle == 2


@pytest.mark.parametrize("strategy", ["belief", "adaptive"])
def test_switching_mode_keeps_the_evidence_and_carries_the_winner(whisky, strategy):
    session = start(whisky, strategy=strategy)
    pair = session.answer(Answer("mode", mode="compare"))
    assert (pair.mode, len(pair.shown)) == ("compare", 2)
    session.pick(pair.shown[1])
    assert session.answer(Answer("mode", mode="find")).carried == pair.shown[1]


def test_a_condition_may_be_given_by_its_code():
    session = start(load_bundled("south-tyrol"), context={"companion": "3"})
    assert session.context == {"companion": "family"}


def test_a_goal_narrows_and_evidence_keeps_its_context():
    places = load_bundled("south-tyrol")
    session = start(places, mode="compare", context={"Weather": "RAINY"})
    session.pick(session.display.shown[0])
    session.answer(Answer("focus", goal="birthday dinner"))
    session.pick(session.display.shown[0])
    assert all("restaurant" in places.cells(places.row(i))["categories"] for i in session.ranking())
    assert session.evidence[0].context == {"weather": "rainy"}
    assert session.evidence[1].context["companion"] == "friends"


@pytest.mark.parametrize(
    "answer",
    [
        Answer("pick", "no-such-item"),
        Answer("pick", "ardbeg-10"),
        Answer("prefer", "ardbeg-10", "ardbeg-10"),
        Answer("rate", "ardbeg-10", stars=6),
        Answer("critique", "talisker-10", feature="region", direction="more"),
        Answer("focus", only=("age>900",)),
        Answer("start"),
    ],
)
def test_a_bad_answer_changes_nothing(whisky, answer):
    session = start(whisky, among=("talisker-10", "oban-14", "lagavulin-16"))
    before = session.display, session.ranking()
    with pytest.raises(UserError):
        session.answer(answer)
    assert (session.display, session.ranking(), len(session.steps)) == (*before, 1)


def test_an_answer_that_cannot_be_saved_does_not_count(whisky):
    def save(header, step):
        if step.number:
            raise UserError("The disk is full.")

    session = Session(whisky, new_header(whisky, Options()), save=save)
    before = session.display
    with pytest.raises(UserError, match="full"):
        session.pick(before.shown[0])
    assert (session.display, session.evidence) == (before, ())
