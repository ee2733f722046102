from collections import Counter
from random import Random

import pytest

from catalog.errors import UserError
from engine.evidence import Rating
from engine.lab.studies.arms import draw_order
from engine.lab.studies.reading import load_study
from engine.lab.studies.simulation import Volunteer, simulate
from engine.lab.studies.visit import Visit
from engine.sessions.log import Answer


@pytest.fixture
def import_ratings(pickwise, plan, tmp_path):
    def add(seed):
        chance, ids = Random(seed), plan.catalogs["ratings"].ids
        rows = [
            f"{seed}-{user},{item},{chance.randint(1, 5)}"
            for user in range(15)
            for item in chance.sample(ids[:40], 8)
        ]
        (tmp_path / "crowd.csv").write_text("\n".join(["user,item,rating", *rows]))
        added = pickwise("ratings", "add", tmp_path / "crowd.csv", "--catalog", "south-tyrol")
        assert added.status == 0

    return add


def test_declining_stores_nothing(workspace, plan):
    before = list(workspace.database.db.conn.iterdump())
    visit = Visit(workspace, plan)
    with pytest.raises(UserError):
        visit.submit()
    visit.submit(False)
    assert visit.declined and visit.page() is None
    assert list(workspace.database.db.conn.iterdump()) == before


def test_one_session_carries_traits_and_evidence_into_phase_two(workspace, plan, walk):
    visit = Visit(workspace, plan)
    walk(visit, "bookmark", about=[3, 1], personality=[7, 6, 5, 4, 3], preferences_1=3)
    session, listed = visit.session, visit.page().items
    assert (session.header.origin, session.options.learn) == ("study", False)
    assert (session.options.traits.age_band, session.options.traits.extraversion) == ("25-34", 7)
    assert [type(piece) for piece in session.evidence] == [Rating] * 3
    kinds = visit.catalog.columns["categories"].cells
    assert all("restaurant" in kinds[visit.catalog.row(item)] for item in listed)
    walk(visit, bookmark=4)
    bookmark = workspace.studies.participant(visit.code).responses[12]
    assert bookmark.shown == {"items": list(listed)}
    assert bookmark.answer == {"item": listed[3], "rank": 4}
    assert visit.finished and bookmark.seconds >= 0


def test_a_wrong_reply_leaves_the_visit_where_it_was(workspace, plan, walk):
    visit = walk(Visit(workspace, plan), "about")
    visit.submit({})  # both questions are optional
    for reply in (None, {"1": 4}, dict.fromkeys("12345", 8), dict.fromkeys("12345", True)):
        with pytest.raises(UserError, match="needs an answer"):
            visit.submit(reply)
    with pytest.raises(UserError, match="from the list"):
        walk(visit, "bookmark").submit("museion")
    assert workspace.studies.participant(visit.code).position == visit.position == 12


def test_the_session_keeps_to_the_arm_and_the_step(workspace, study_file, walk):
    plan = load_study(workspace, study_file(("# at_least = 5", "at_least = 2\nat_most = 3")))
    visit = walk(Visit(workspace, plan), "preferences-1")
    session = visit.session
    for answer in (Answer("mode", mode="find"), Answer("accept", session.display.shown[0])):
        with pytest.raises(UserError, match="not part of this step"):
            session.answer(answer)
    session.answer(Answer("skip"))
    session.rate(session.display.shown[0], 5)
    with pytest.raises(UserError, match="1 more"):
        visit.submit()
    for _ in range(2):
        session.rate(session.display.shown[0], 5)
    with pytest.raises(UserError, match="all for this step"):
        session.rate(session.display.shown[0], 5)
    session.undo()
    walk(visit, "preferences-2")
    assert workspace.studies.participant(visit.code).responses[5].answer["preferences"] == 2
    assert not session.can_undo


def test_resuming_reads_what_was_shown_under_the_old_version(workspace, plan, study_file, walk):
    first = walk(Visit(workspace, plan), "restaurant-list", preferences_1=2)
    changed = load_study(workspace, study_file(("Restaurants for your", "Eating out on your")))
    second = Visit.resume(workspace, changed, first.code.lower().replace("-", " "))
    assert (second.page(), second.arm) == (first.page(), first.arm)
    walk(second, "preferences-2").session.answer(Answer("skip"))
    third = Visit.resume(workspace, plan, first.code)
    assert third.page() and third.session.display == second.session.display
    with pytest.raises(UserError, match="another terminal") as raised:
        first.submit()
    assert raised.type is UserError  # as a StoreError, a kiosk would blame its disk


def test_only_an_unfinished_real_visit_to_this_study_can_be_resumed(
    workspace, plan, study_file, walk
):
    other = load_study(workspace, study_file(('name = "lab"', 'name = "other"')))
    started = walk(Visit(workspace, plan), "about").code
    for code in (
        *("", "%", started[:-1]),
        walk(Visit(workspace, plan)).code,
        walk(Visit(workspace, plan, simulated=True), "about").code,
        walk(Visit(workspace, other), "about").code,
    ):
        with pytest.raises(UserError, match="No unfinished visit"):
            Visit.resume(workspace, plan, code)


def test_every_block_is_balanced_and_every_order_occurs(plan):
    chance, sizes, orders = Random(0), Counter(), set()
    for _ in range(100):
        block = []
        for _ in range(4):
            block.append(draw_order(plan.study.orders, 4, chance, sizes))
            sizes[block[-1]] += 1
        assert sizes["ratings",] == sizes["comparisons",]
        orders.add(tuple(block))
    assert len(orders) == 6


def test_pilots_and_early_leavers_take_no_place_in_a_block(workspace, plan, walk):
    for _ in range(5):
        first = walk(Visit(workspace, plan), "first-list")
        simulate(workspace, plan, 1)
        walk(Visit(workspace, plan), "personality")
        assert walk(Visit(workspace, plan), "first-list").arm != first.arm


def test_one_participant_never_changes_what_another_is_shown(workspace, plan, walk, import_ratings):
    import_ratings(1)
    lists = set()
    for _ in range(4):
        visit = walk(Visit(workspace, plan), "first-list")
        lists.add(visit.page().items)
        walk(visit, preferences_1=6)
    assert len(lists) == 1


def test_ratings_imported_midway_reach_only_a_new_version(workspace, plan, walk, import_ratings):
    import_ratings(1)
    before = walk(Visit(workspace, plan), "first-list")
    during = walk(Visit(workspace, plan), "personality")
    import_ratings(2)
    after = walk(Visit(workspace, plan), "first-list")
    assert walk(during, "first-list").page() == before.page() != after.page()
    assert list(workspace.studies.head_counts("lab", simulated=False).values()) == [2, 1]


def test_a_simulated_persons_questionnaires_are_the_same_in_either_arm(workspace, plan):
    answers = {}
    for _ in range(2):  # one block, so one of each arm
        volunteer = Volunteer(workspace, plan, (7, 0))
        volunteer.take_part()
        person = workspace.studies.participant(volunteer.visit.code)
        answers[person.arm] = [r.answer for r in person.responses if isinstance(r.answer, list)]
    assert len(answers["ratings"]) == 5
    assert answers["ratings"] == answers["comparisons"]
