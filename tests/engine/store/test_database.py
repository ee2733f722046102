import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from catalog.errors import UserError
from engine.evidence import Traits
from engine.sessions.log import Answer, Options
from engine.store import location
from engine.store.errors import StoreError
from engine.workspace.sessions import resume_session, start_session
from engine.workspace.workspace import Workspace


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def foreign(path):
    run_sql(path, "CREATE TABLE sessions (id); INSERT INTO sessions VALUES (1)")


def newer(path):
    Workspace(path).close()
    run_sql(path, "PRAGMA user_version = 99")


def cut_short(path):
    Workspace(path).close()
    path.write_bytes(path.read_bytes()[:9000])


def overwritten(path):
    Workspace(path).close()
    content = path.read_bytes()
    path.write_bytes(content[:20480] + b"\xff" * 8192 + content[28672:])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (foreign, "not a Pickwise database"),
        (newer, "newer Pickwise"),
        (cut_short, "damaged"),
        (overwritten, "damaged"),
        (lambda path: path.write_text("my diary\n" * 50), "not a database"),
        (lambda path: path.write_text("x"), "not a database"),
    ],
)
def test_a_file_that_we_must_not_change_is_refused_untouched(db_path, spoil, cause):
    spoil(db_path)
    before = db_path.read_bytes()
    with pytest.raises(StoreError, match=cause):
        Workspace(db_path)
    assert db_path.read_bytes() == before
    assert list(db_path.parent.iterdir()) == [db_path]


def test_a_new_database_is_for_its_owner_only(workspace, whisky):
    start_session(workspace, whisky, Options())
    files = list(workspace.database.path.parent.iterdir())
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


def test_the_path_comes_from_the_flag_the_variable_the_checkout_or_the_data_folder(
    monkeypatch, db_path, tmp_path
):
    assert location.database_path(Path("given.db")) == Path("given.db")
    assert location.database_path() == db_path
    monkeypatch.delenv("PICKWISE_DB")
    assert location.database_path() == Path(__file__).resolve().parents[3] / "sessions.db"
    monkeypatch.setattr(location, "__file__", str(tmp_path / "site/engine/store/location.py"))
    assert location.database_path().parts[-2:] == ("pickwise", "sessions.db")


def test_trials_show_each_answer_beside_what_it_answered(workspace, whisky):
    session = start_session(workspace, whisky, Options(seed=1))
    shown = session.display.shown
    session.answer(Answer("pick", shown[2]), seconds=1.5)
    session.undo()
    rows = workspace.database.rows(
        "SELECT cycle, shown ->> 2, action, item, undone, seconds FROM trials ORDER BY step"
    )
    assert rows[0] == (1, shown[2], "pick", shown[2], 1, 1.5)
    assert (rows[1][0], rows[1][2], rows[1][4]) == (2, "undo", 0)
    name = workspace.database.value("SELECT name FROM items WHERE item = 'talisker-10'")
    assert name == "Talisker 10"


def test_resume_reads_the_display_and_never_redraws_it(workspace, whisky):
    session = start_session(workspace, whisky, Options())
    shown = '["oban-14","ardbeg-10","talisker-10"]'
    workspace.database.rows("UPDATE steps SET next_shown = ?", [shown])
    assert resume_session(workspace, session.id[:6]).display.shown[0] == "oban-14"


def test_two_windows_cannot_fork_one_session(workspace, whisky):
    one = start_session(workspace, whisky, Options())
    other = resume_session(workspace)
    one.pick(one.display.shown[0])
    with pytest.raises(UserError, match="went on elsewhere"):
        other.pick(other.display.shown[1])
    assert resume_session(workspace).display == one.display


def test_a_full_disk_is_reported_and_loses_nothing(workspace, whisky):
    session = start_session(workspace, whisky, Options())
    workspace.database.rows("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        for _ in range(200):
            session.pick(session.display.shown[0])
    assert resume_session(workspace).display == session.display


def test_profiles_history_and_bookmarks(workspace, whisky):
    workspace.profiles.save("Ann", Traits(gender="Female", openness=6))
    first = start_session(workspace, whisky, Options(user="ann"))
    assert (first.options.user, first.options.traits.gender) == ("Ann", "female")
    assert workspace.bookmarks.toggle(first.header, "oban-14", "Oban 14")
    first.answer(Answer("accept", "talisker-10"))
    stranger = start_session(workspace, whisky, Options())
    start_session(workspace, whisky, Options(), origin="kiosk")
    again = start_session(workspace, whisky, Options(user="ANN"))
    assert [s.session for s in workspace.sessions.history()] == [again.id, stranger.id, first.id]
    assert [s.choice_name for s in workspace.sessions.history("ann")] == [None, "Talisker 10"]
    assert workspace.bookmarks.items(again.header) == {"oban-14"}
    assert workspace.bookmarks.items(stranger.header) == set()
    assert not workspace.bookmarks.toggle(again.header, "oban-14", "Oban 14")
    assert workspace.bookmarks.recent() == []


def stored_steps(path):
    with Workspace(path) as other:
        return other.database.value("SELECT count(*) FROM steps")


@pytest.mark.parametrize(
    "displace",
    [
        lambda path, backup: path.unlink(),
        lambda path, backup: Path(f"{path}-wal").unlink(),
        lambda path, backup: backup.replace(path),
        lambda path, backup: shutil.copyfile(backup, path),
    ],
    ids=["deleted", "log deleted", "replaced", "overwritten"],
)
def test_no_answer_is_acknowledged_once_the_file_is_another(db_path, whisky, displace):
    with Workspace(db_path) as workspace:
        session = start_session(workspace, whisky, Options(strategy="adaptive"))
        backup = shutil.copy(db_path, db_path.with_name("backup.db"))
        before = session.pick(session.display.shown[0])
        displace(db_path, backup)
        with pytest.raises(StoreError, match="replaced"):
            session.pick(before.shown[0])
        assert session.display == before


def test_a_file_put_in_its_place_is_not_spoiled_by_our_log(db_path, whisky):
    with Workspace(other := db_path.with_name("other.db")) as workspace:
        start_session(workspace, workspace.catalogs.open("south-tyrol"), Options())
    with Workspace(db_path) as workspace:
        start_session(workspace, whisky, Options())
        other.replace(db_path)
    with Workspace(db_path) as workspace:
        assert [past.catalog for past in workspace.sessions.history()] == ["south-tyrol"]


def test_a_moved_file_holds_every_answer_and_goes_on_once_it_is_back(workspace, whisky, db_path):
    session = start_session(workspace, whisky, Options(strategy="adaptive"))
    session.pick(session.display.shown[0])
    moved = db_path.rename(db_path.with_name("moved.db"))
    with pytest.raises(StoreError, match="moved"):
        session.pick(session.display.shown[0])
    assert stored_steps(shutil.copy(moved, db_path.with_name("copy.db"))) == 2
    moved.rename(db_path)
    session.pick(session.display.shown[0])
    assert stored_steps(db_path) == 3


def test_a_new_file_does_not_share_the_log_of_one_that_moved_away(db_path, whisky):
    with Workspace(db_path) as workspace:
        start_session(workspace, whisky, Options())
        moved = db_path.rename(db_path.with_name("moved.db"))
        assert stored_steps(db_path) == 0
    assert stored_steps(moved) == 1


def test_nobody_can_write_during_a_checkpoint(workspace, db_path):
    """The race of SQLite's WAL-reset bug needs exactly that."""
    outcomes = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            try:
                outcomes.append(rival.execute("BEGIN IMMEDIATE"))
            except sqlite3.OperationalError as error:
                outcomes.append(str(error))

    with closing(sqlite3.connect(db_path, timeout=0)) as rival:
        workspace.database.db.conn.set_trace_callback(try_to_write)
        workspace.profiles.save("Ann", Traits())
    assert outcomes == ["database is locked"]
    assert workspace.database.value("PRAGMA wal_autocheckpoint") == 0


def test_a_missing_file_can_be_read_as_empty_and_is_never_made(tmp_path):
    with Workspace(tmp_path / "no" / "such.db", create=False) as workspace:
        assert workspace.sessions.history() == []
        with pytest.raises(StoreError, match="There is no database"):
            workspace.profiles.save("Ann", Traits())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("harm", "mend"),
    [("DROP TABLE profiles", "no such table.*altered"), ("PRAGMA query_only = ON", "permissions")],
)
def test_each_failure_has_its_own_mend(workspace, harm, mend):
    workspace.database.rows(harm)
    with pytest.raises(StoreError, match=mend) as raised:
        workspace.profiles.save("Ann", Traits())
    assert ("permissions" in str(raised.value)) == (mend == "permissions")


def test_an_old_sqlite_is_named(monkeypatch, db_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35"):
        Workspace(db_path)


def test_a_name_is_one_person_in_any_case_and_unicode_form(workspace, whisky):
    workspace.profiles.save("Émile", Traits(gender="male"))
    for name in ("émile", "E\u0301MILE"):
        session = start_session(workspace, whisky, Options(user=name))
        assert (session.options.user, session.options.traits.gender) == ("Émile", "male")
    start_session(workspace, whisky, Options(user="Emile"))
    assert workspace.profiles.names() == ["Emile", "Émile"]
    assert len(workspace.sessions.history("e\u0301mile")) == 2
    assert workspace.sessions.history("émile", answered=True) == []
