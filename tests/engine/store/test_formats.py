"""Databases made by released versions open, whole. The files in formats/ never change.

Each holds a catalog of test shapes with made-up ratings, two sessions, and a simulated pilot.
From format 2 on, there is also a row or two of each thing that the format added.
"""

import hashlib
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Database

from engine.evidence import Choice, Critique, Rating, Tie, Traits, Wish
from engine.lab.records.merging import merge
from engine.lab.studies.versions import reloaded
from engine.ratings.raters import rater_tombstone
from engine.store.erased import Tombstones
from engine.store.migrations import FORMAT
from engine.workspace.sessions import resume_session
from engine.workspace.workspace import Workspace

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture(params=["opened", "merged"])
def way(request):
    return request.param


@pytest.fixture(params=range(1, FORMAT + 1))
def old(request, way, db_path):
    copy = shutil.copy(FORMATS / f"{request.param}.db", db_path.with_name("old.db"))
    with Workspace(copy if way == "opened" else db_path) as workspace:
        if way == "merged":
            merge(workspace, [copy])
        yield workspace


def test_the_catalog_and_its_ratings(old):
    shapes = old.catalogs.open("shapes")
    assert shapes.names[shapes.row("s3")] == "Pentagon"
    assert shapes.cells(shapes.row("s7")) == {
        "sides": 4,
        "colour": "red",
        "filled": False,
        "marks": ["stripes"],
    }
    assert old.database.value("SELECT sum(rating) FROM opinions") == 24
    assert len(old.crowds.opinions(shapes).ratings.item) == 8  # one was given in a session


def test_a_finished_session_with_its_profile_and_bookmark(old):
    session = resume_session(old, user="ann")
    assert (session.display.shown, session.display.choice) == (("s5", "s3"), "s3")
    actions = [step.answer.action for step in session.steps]
    assert actions == ["start", "pick", "none", "undo", "critique", "accept"]
    assert [type(piece) for piece in session.evidence[:4]] == [Wish, Choice, Choice, Critique]
    assert "s8" not in session.ranking()
    assert old.profiles.traits("Ann") == Traits(age_band="25-34", openness=6)
    assert [bookmark.name for bookmark in old.bookmarks.recent()] == ["Pentagon"]


def test_an_unfinished_session_goes_on(old):
    session = resume_session(old, "474eb64cfadb")
    assert (session.display.shown, session.display.carried) == (("s2", "s7", "s6"), "s2")
    assert [type(piece) for piece in session.evidence] == [Rating, Choice, Tie]
    assert session.evidence[0].context == {"room": "lab"}
    assert session.pick("s7").shown[1] == "s7"


def test_a_study_and_its_participants(old):
    (version,) = old.studies.head_counts("lab", simulated=True)
    plan = reloaded(old, old.studies.version(version))
    participants = old.studies.participants(version, simulated=True)
    assert {person.arm for person in participants} == set(plan.catalogs)
    assert all(resume_session(old, person.session).evidence for person in participants)


@pytest.mark.parametrize("old", range(2, FORMAT + 1), indirect=True)
def test_what_format_2_added(old, way):
    shapes = old.catalogs.open("shapes")
    assert old.ratings.opinions_of("t1", old.ratings.files("shapes"), 1)[0][1:3] == (
        "s2",
        ("s1", "s3"),
    )
    session = resume_session(old, user="e\u0301mile")
    assert (list(session.set_aside), session.wanted.only) == (["s1", "s2"], ("sides>=4",))
    assert old.database.rows("SELECT session, item FROM removed_bookmarks") == [(session.id, "s3")]
    [person] = old.studies.with_lab_id("cross", "P007")
    assert (set(person.arms), person.excluded) == ({"adaptive", "belief"}, "a test run")
    assert reloaded(old, old.studies.version(person.version)).study.finished(person)
    assert {resume_session(old, key).catalog.version for key in person.sessions} == {shapes.version}
    if way == "opened":
        assert old.catalogs.edits(Path("/shapes.csv")).used == {"marks": False}
        assert rater_tombstone("Gone") in Tombstones(old.database)


def test_the_latest_file_has_the_tables_of_a_new_database(workspace, tmp_path):
    """So a released format's SQL can't change unnoticed."""
    with Workspace(shutil.copy(FORMATS / f"{FORMAT}.db", tmp_path / "latest.db")) as latest:
        sql = "SELECT name, sql FROM sqlite_master WHERE name NOT LIKE '%sqlite%' ORDER BY name"
        assert latest.database.rows(sql) == workspace.database.rows(sql)


@pytest.fixture
def format_1(db_path):
    """Gives a copy of the format 1 file, changed by some SQL."""

    def changed(sql, name="one.db"):
        path = shutil.copy(FORMATS / "1.db", db_path.with_name(name))
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(sql)
        return path

    return changed


def test_migrating_changes_no_cell_of_format_1(format_1):
    with closing(Database(format_1("", "before.db"))) as before, Workspace(format_1("")) as after:
        for table in set(before.table_names()) - {"_sqlite_migrations"}:
            sql = f"SELECT {', '.join(before[table].columns_dict)} FROM {table}"
            assert set(after.database.rows(sql)) == set(before.execute(sql)), table


def test_spellings_that_format_1_kept_apart_become_one_profile(format_1):
    path = format_1(
        """INSERT INTO profiles VALUES ('Émile', '{"gender":"other"}', '2001'),
            ('émile', '{"gender":"male"}', '2002'), ('E\u0301mile', '{}', '2003');
        UPDATE sessions SET user = 'émile', options = json_set(options, '$.user', 'émile')
        WHERE user IS NULL AND origin = 'person'"""
    )
    with Workspace(path) as workspace:
        assert workspace.profiles.names() == ["Ann", "Émile"]
        assert workspace.profiles.traits("ÉMILE") == Traits(gender="male")
        assert resume_session(workspace, user="émile").options.user == "Émile"


def test_whom_format_1_forgot_stays_out_with_the_sessions_that_it_never_saw(format_1):
    source = format_1("UPDATE sessions SET user = 'Ann' WHERE origin = 'person'", "source.db")
    with closing(sqlite3.connect(source)) as connection:
        [(seen,)] = connection.execute("SELECT min(session) FROM sessions WHERE user = 'Ann'")
    hub = format_1(
        "PRAGMA foreign_keys = ON; DELETE FROM sessions; DELETE FROM profiles;"
        f"INSERT INTO erased VALUES ('{hashlib.sha256(seen.encode()).hexdigest()[:32]}')"
    )
    with Workspace(hub) as workspace:
        merge(workspace, [source])
        assert workspace.profiles.names() == workspace.sessions.history() == []
