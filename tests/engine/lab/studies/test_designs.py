import json
from collections import Counter
from itertools import pairwise

import pytest

from benchmarks.pilot import pilot
from catalog.errors import UserError
from engine.lab.studies.arms import counterbalanced
from engine.lab.studies.reading import load_study
from engine.lab.studies.simulation import simulate
from engine.lab.studies.status import is_full, status
from engine.lab.studies.versions import cautions, present_version
from engine.lab.studies.visit import Visit
from engine.strategies.belief.strategy import Belief

GOOD = {"background": {"adult": 1}, "closing": {"attention": 2}}
LAB_ID = (
    "# To ask for an id",
    "[[steps]]\nkind = 'lab_id'\nid = 'lab-id'\ntitle = 'ID'\npattern = 'P\\d{3}'\n#",
)
MINE = """
import numpy as np
from engine.strategies.protocol import Card

class First:
    modes = ("find",)
    def __init__(self, setting): self.size = len(setting.catalog)
    def select(self, evidence, turn):
        return [Card(row, "varied") for row in np.flatnonzero(turn.available)[: turn.count]]
    def scores(self, evidence): return -np.arange(self.size)
"""


@pytest.fixture
def crossover(workspace, study_file):
    workspace.database.rows("PRAGMA synchronous = OFF")
    return lambda *edits: load_study(workspace, study_file(*edits, template="crossover"))


@pytest.fixture
def come(workspace, walk):
    """A participant, who answers well unless told otherwise, as they are stored."""

    def visit(loaded, until=None, **replies):
        code = walk(Visit(workspace, loaded), until, **GOOD | replies).code
        return workspace.studies.participant(code)

    return visit


@pytest.mark.parametrize("count", range(2, 8))
def test_orders_balance_places_and_what_came_before(count):
    orders = counterbalanced("ABCDEFG"[:count])
    places = Counter((at, arm) for order in orders for at, arm in enumerate(order))
    follows = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count * count, 1)
    assert (len(follows), len(set(follows.values()))) == (count * (count - 1), 1)
    assert len({order[:2] for order in orders}) == len(orders)


def test_three_arms_fill_their_six_orders(workspace, crossover):
    third = "[[arms]]\nname = 'mlt'\nmode = 'find'\nstrategy = 'mlt'\n\n[[arms]]"
    loaded = crossover(("[[arms]]", third), ("accept = true", "at_most = 1"))
    simulate(workspace, loaded, 6)
    assert [group.finished for group in status(workspace, loaded, simulated=True).arms] == [1] * 6


def test_each_arm_has_a_fresh_session_also_after_resuming(workspace, crossover, walk):
    loaded = crossover()
    visit = walk(Visit(workspace, loaded), "search", **GOOD)
    first, arm = visit.session, visit.arm
    first.pick(first.display.shown[0])
    visit.submit()
    assert walk(visit, "task").page().title == "Part 2 of 2"
    visit = walk(Visit.resume(workspace, loaded, visit.code), "search")
    assert (visit.session.evidence, visit.session.can_undo) == ((), False)
    assert visit.session.options.strategy == visit.arm.strategy != arm.strategy
    person = workspace.studies.participant(visit.code)
    assert person.sessions == (first.id, visit.session.id)
    met = [(m.arm, m.period) for m in loaded.study.trail(person) if m.step.id in ("code", "search")]
    assert met == [(None, None), (arm.name, 1), (visit.arm.name, 2)]


def test_texts_and_several_choices_are_stored_as_words(crossover, come):
    loaded = crossover()
    closing = {"attention": 2, "comments": " =1+1\x1b[31m\n[b]gut "}
    person = come(loaded, background={"adult": 1, "sources": [4, 2]}, closing=closing)
    answered = list(loaded.study.answered(person.responses))
    given = {g.id: (g.kind, g.values) for step, answer in answered for g in step.replies(answer)}
    assert given == {
        "adult": ("screening", ("Yes",)),
        "sources": ("choices", ("Reviews", "Price")),
        "attention": ("check", ("Sometimes",)),
        "comments": ("text", ("=1+1 [b]gut",)),
    }
    scored = {step.id for step, answer in answered if step.measures(loaded.study, answer)}
    assert scored == {"search", "usability", "quality"}


@pytest.mark.parametrize(
    "reply", [{}, {"adult": "1"}, {"adult": [1]}, {"adult": 1, "sources": [6]}]
)
def test_a_reply_of_the_wrong_shape_is_refused(crossover, come, reply):
    with pytest.raises(UserError, match="needs an answer"):
        come(crossover(), background=reply)


def test_screening_ends_the_visit_for_good_and_takes_no_arm(workspace, crossover, come):
    loaded = crossover()
    person = come(loaded, background={"adult": 2})
    assert (person.position, person.arms) == (3, ())
    assert loaded.study.exclusion(person) == "screened out"
    with pytest.raises(UserError, match="No unfinished visit"):
        Visit.resume(workspace, loaded, person.code)


def test_adults_only_needs_an_age_and_turns_minors_away(workspace, study_file, come):
    loaded = load_study(workspace, study_file(('id = "about"', 'id = "about"\nadults_only = true')))
    assert loaded.study.screened_out(come(loaded, about={"age_band": 1}))
    assert loaded.study.finished(come(loaded, about={"age_band": 2}))
    with pytest.raises(UserError, match="needs an answer"):
        come(loaded, about={"gender": 1})


def test_a_check_among_statements_is_counted_and_never_scored(crossover, come):
    first = '{ text = "The suggestions appealed'
    loaded = crossover((first, '{ text = "Choose Agree.", expect = 4 },\n' + first))
    for point, failed in ((4, 0), (1, 2)):
        person = come(loaded, quality=[point, 5, 5, 5, 5, 1, 1])
        step, answer = list(loaded.study.answered(person.responses))[7]
        assert step.measures(loaded.study, answer)[0].value == 100
        assert loaded.study.failed_checks(person) == failed
        assert loaded.study.exclusion(person) == ("failed attention checks" if failed else None)


def test_rules_and_the_target_can_change_within_a_version(workspace, crossover, come):
    before = crossover()
    come(before), come(before, "list"), come(before, closing={"attention": 1})
    rules = "failed_checks = 2\nfaster_than = 3600\nunfinished = true"
    after = crossover(("failed_checks = 1", rules), ("target = 36", "target = 9"))
    was, now = status(workspace, before), status(workspace, after)
    assert (was.counted, was.exclusions) == (1, {"failed attention checks": 1})
    assert (now.counted, now.exclusions) == (0, {"too fast": 2, "unfinished": 1})
    assert (now.version, now.target, now.notes) == (was.version, 9, [])


def test_only_finished_real_participants_who_count_meet_the_target(workspace, crossover, come):
    loaded = crossover(("target = 36", "target = 2"))
    simulate(workspace, loaded, 2)
    come(loaded), come(loaded, "list"), come(loaded, closing={"attention": 3})
    assert not is_full(workspace, loaded)
    come(loaded)
    assert is_full(workspace, loaded)


def test_a_lab_id_is_checked_used_once_and_excludes(crossover, come, pickwise, tmp_path):
    loaded, file = crossover(LAB_ID), tmp_path / "lab.toml"
    with pytest.raises(UserError, match="look like your ID"):
        come(loaded, lab_id={"id": "P12"})
    assert come(loaded, lab_id={"id": " P123"}).lab_id == "P123"
    with pytest.raises(UserError, match="has been used"):
        come(loaded, lab_id={"id": "p123"})
    assert pickwise("study", "exclude", file, "p123", "nobody").status != 0
    assert pickwise("study", "exclude", file, "p123", "--reason", "a test run").status == 0
    again = come(loaded, lab_id={"id": "P123"})
    pickwise("study", "exclude", file, again.code.lower())

    def reasons():
        return json.loads(pickwise("study", "status", file, "--json").out)["exclusions"]

    assert reasons() == {"a test run": 1, "excluded by code": 1}
    pickwise("study", "exclude", file, again.code, "--undo")
    assert reasons() == {"a test run": 1}


def test_status_counts_by_order_and_step_and_gives_no_outcome(crossover, come, pickwise, tmp_path):
    loaded = crossover()
    come(loaded), come(loaded, "usability"), come(loaded, "background")
    found = json.loads(pickwise("study", "status", tmp_path / "lab.toml", "--json").out)
    assert sorted((g["started"], g["finished"]) for g in found["arms"]) == [(1, 0), (1, 0), (1, 1)]
    stops = [(s["step"], s["period"], s["finished"]) for s in found["steps"] if s["stopped"]]
    assert stops == [("background", None, 2), ("usability", 1, 1)]
    text = pickwise("study", "status", tmp_path / "lab.toml").out
    assert "1 of a target of 36 (3%)" in text and "adaptive → belief" in text
    assert "SUS" not in text and "score" not in text


def test_check_gives_power_and_reading_creates_no_database(study_file, pickwise, tmp_path):
    file, database = study_file(), tmp_path / "none" / "new.db"
    text = pickwise("study", "check", file, "--db", database).out
    assert "58 can detect an effect of d = 0.77" in text and "0.5 needs 134" in text
    asked = "--participants", "2", "--effect", "0.8", "--db", database
    assert "2 is too few" in pickwise("study", "check", file, *asked).out
    assert "Started: 0" in pickwise("study", "status", file, "--db", database).out
    assert not database.parent.exists()


def test_a_revised_strategy_starts_a_version_and_flags_who_straddles(
    workspace, crossover, come, monkeypatch
):
    loaded = crossover()
    midway, past_it = come(loaded, "list"), come(loaded, "closing")
    monkeypatch.setattr(Belief, "revision", Belief.revision + 1)
    [note] = cautions(workspace, present_version(workspace, loaded))
    assert "belief changed from revision" in note
    for person in (midway, past_it):
        Visit.resume(workspace, loaded, person.code)
    assert "went on after belief" in workspace.studies.participant(midway.code).excluded
    assert workspace.studies.participant(past_it.code).excluded is None
    assert come(loaded).version != midway.version


def test_an_arm_runs_a_file_beside_the_study_whose_code_is_in_the_version(
    workspace, crossover, come, walk, tmp_path
):
    (tmp_path / "mine.py").write_text(MINE)
    edit = 'strategy = "adaptive"', 'strategy = "mine.py:First"'
    loaded = crossover(edit)
    person = come(loaded)
    [listed] = [
        met.response.shown["items"]
        for met in loaded.study.trail(person)
        if (met.step.id, met.arm) == ("list", "adaptive")
    ]
    assert listed == list(loaded.catalogs["adaptive"].ids[:10])
    (tmp_path / "mine.py").write_text(MINE.replace("-np", "np"))
    [note] = cautions(workspace, present_version(workspace, crossover(edit)))
    assert "the code of mine.py:First changed" in note


def test_a_strategy_named_in_the_database_is_never_loaded(
    workspace, crossover, come, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stored.py").write_text("open('ran', 'w').close()")
    loaded = crossover()
    person = come(loaded, "search")
    workspace.database.rows(
        "UPDATE study_versions SET design = replace(design, ?, ?)",
        ('"strategy":"adaptive"', '"strategy":"stored.py:Stored"'),
    )
    with pytest.raises(UserError, match="not loaded"):
        Visit.resume(workspace, loaded, person.code)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('id = "list"\neach_arm = true', 'id = "list"', "needs each_arm"),
        ('id = "usability"\neach_arm = true', 'id = "usability"', "among the repeated"),
        ('id = "consent"', 'id = "consent"\neach_arm = true', "asked once"),
        ("target = 36", "block_size = 3", "2 orders"),
        ('expect = "Sometimes"', 'expect = "Sometime"', "Sometimes"),
        ('turn_away = ["No"]', 'turn_away = ["No", "Yes"]', "Nobody could pass"),
        ('turn_away = ["No"]', 'turn_away = ["No"]\noptional = true', "can't be optional"),
        ('id = "comments"', 'id = "comments"\nmultiple = true', "need options"),
        ('id = "sources"', 'id = "adult"', "2 questions"),
        ('["Never", ', '["Often", ', "2 options"),
        ('little effort."', 'little effort.", expect = 6', "from 1 to 5"),
        ('strategy = "belief"', 'strategy = "gone.py:Mine"', "no file 'gone.py'"),
        (LAB_ID[0], LAB_ID[1].replace("{3}", "("), "no regular expression"),
    ],
)
def test_a_mistake_in_a_design_is_named(crossover, old, new, complaint):
    with pytest.raises(UserError, match=complaint):
        crossover((old, new))


def test_with_no_ratings_both_default_arms_beat_a_fixed_list(workspace, plan):
    for worths in pilot(workspace, plan, participants=40, seed=1).values():
        own, before_answering, _ = worths.mean(axis=0)
        assert own > before_answering + 0.1
