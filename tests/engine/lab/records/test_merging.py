import json
import sqlite3
from contextlib import closing

import pytest

from catalog.errors import UserError
from catalog.importing import import_file
from engine.evidence import Traits
from engine.lab.records.merging import merge
from engine.lab.studies.reading import load_study
from engine.lab.studies.templates import template_text
from engine.store.database import Connection
from engine.workspace.sessions import resume_session

STANDING = "SELECT user, item, rating FROM opinions WHERE replaced_by IS NULL ORDER BY 1, 2"


def test_every_table_comes_over_once(kiosk, tmp_path):
    source, hub = kiosk("a"), kiosk("hub")
    (tmp_path / "teas.csv").write_text("name,price\nAssam,3\nSencha,5\nOolong,8\nPuer,13\n")
    source.workspace.catalogs.add(import_file(tmp_path / "teas.csv", "teas").catalog)
    (tmp_path / "r.csv").write_text("user,item,rating,gender\nbo,ardbeg-10,4,male\n")
    source.run("ratings", "add", tmp_path / "r.csv", "--catalog", "whisky", "--scale", 1, 5)
    session = source.play("Ann", 1, "teas")
    for item in (*session.display.shown[:2], session.display.shown[0]):
        source.workspace.bookmarks.toggle(session.header, item, "Tea")
    studies = source.workspace.studies
    person = studies.participant(source.visit().code)
    studies.identify(person, "P07")
    studies.exclude(person, "came twice")
    assert hub.run("merge", source.path).status == 0
    local = {"catalog_files", "catalog_edits", "crowd_models", "erased"}
    local |= {"_sqlite_migrations", "sqlite_sequence"}
    for table in set(source.workspace.database.db.table_names()) - local:
        columns = "catalog, name, digest" if table == "rating_files" else "*"
        theirs = source.rows(f"SELECT {columns} FROM {table}")
        assert theirs and set(hub.rows(f"SELECT {columns} FROM {table}")) == set(theirs), table
    once = hub.dump()
    assert hub.run("merge", source.path, source.path).status == 0
    assert hub.dump() == once
    assert resume_session(hub.workspace, session.id).display == session.display


def test_kiosks_that_ran_apart_report_as_one_version(kiosk, tmp_path):
    first, second, hub = kiosk("a"), kiosk("b"), kiosk("hub")
    for each in (first, second, second):
        each.visit()
    first.run("merge", second.path)
    hub.run("merge", first.path, second.path)
    report = json.loads(hub.run("study", "report", tmp_path / "lab.toml", "--json").out)
    assert [version["participants"] for version in report["versions"]] == [3]


def test_a_file_is_one_version_whether_named_by_path_or_added(kiosk, tmp_path):
    labs, hub, codes = [kiosk(name) for name in "abc"], kiosk("hub"), []
    for lab, reference in zip(labs, ("teas.csv", "./teas.csv", "stimuli"), strict=True):
        (folder := lab.path.with_suffix("")).mkdir()
        (folder / "teas.csv").write_text("name,price\nAssam,3\nSencha,5\nOolong,8\nPuer,13\n")
        if reference == "stimuli":
            assert lab.run("catalog", "add", folder / "teas.csv", "--name", reference).status == 0
        text = template_text("whisky", "lab").replace('g = "whisky"', f'g = "{reference}"')
        (folder / "lab.toml").write_text(text, encoding="utf-8")
        lab.plan = load_study(lab.workspace, folder / "lab.toml")
        codes.append(lab.visit(steps=6).code)
    hub.run("merge", *(lab.path for lab in labs))
    report = json.loads(hub.run("study", "report", folder / "lab.toml", "--json").out)
    assert [version["participants"] for version in report["versions"]] == [3]
    assert not [note for note in report["notes"] if "differs" in note]
    assert hub.visit(steps=7, code=codes[2]).session.catalog.name == "stimuli"
    (tmp_path / "a" / "teas.csv").write_text("name,price\nAssam,4\nSencha,5\nOolong,8\nPuer,13\n")
    assert "Since 3 took part" in hub.run("study", "check", tmp_path / "a" / "lab.toml").out


def test_the_crowds_that_grew_are_fitted_and_no_other_is_touched(kiosk, monkeypatch):
    monkeypatch.setattr("engine.workspace.stored_crowd.SMALL_LOG", 1)
    source, hub = kiosk("a"), kiosk("hub")
    for catalog in ("whisky", "south-tyrol"):
        hub.play(catalog=catalog)
        hub.workspace.crowds.train(hub.workspace.catalogs.open(catalog))
    models = "SELECT model, opinions FROM crowd_models WHERE catalog = ? AND until != ''"
    before = {name: hub.rows(models, [name]) for name in ("whisky", "south-tyrol")}
    source.play()
    hub.run("merge", source.path)
    assert hub.rows(models, ["south-tyrol"]) == before["south-tyrol"] != []
    sizes = {opinions for _, opinions in hub.rows(models, ["whisky"])}
    assert sizes == {2 * before["whisky"][0][1]}


def test_what_went_on_since_catches_up_and_an_old_copy_undoes_nothing(kiosk):
    source, stale, hub = kiosk("a"), kiosk("stale"), kiosk("hub")
    session, code = source.play("Ann"), source.visit(steps=3).code
    stale.run("merge", source.path)
    hub.run("merge", source.path)
    session.pick(session.display.shown[0])
    source.workspace.profiles.save("ann", Traits(gender="female"))
    source.visit(code=code)
    hub.run("merge", source.path, stale.path)
    assert hub.workspace.studies.participant(code) == source.workspace.studies.participant(code)
    for table in ("sessions", "steps", "profiles"):
        sql = f"SELECT * FROM {table} ORDER BY 1, 2"
        assert hub.rows(sql) == source.rows(sql)


def test_logs_that_forked_are_named_and_never_spliced(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    session, code = source.play(), source.visit(steps=5).code
    hub.run("merge", source.path)
    resume_session(hub.workspace, session.id).pick(session.display.shown[0])
    hub.visit(steps=6, code=code)
    for _ in range(3):
        session.pick(session.display.shown[2])
    source.visit(code=code)
    before = hub.dump()
    assert "differently in both databases (2)" in hub.run("merge", source.path).out
    assert hub.dump() == before


def test_overlapping_rating_files_count_each_opinion_once(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    hub.rate("al,ardbeg-10,2", "al,talisker-10,3")
    source.rate("cy,ardbeg-10,1")
    source.rate("al,ardbeg-10,5", "al,talisker-10,3", "cy,ardbeg-10,4")
    for _ in range(2):
        hub.run("merge", source.path)
        source.run("merge", hub.path)
    expected = [("al", "ardbeg-10", 5), ("al", "talisker-10", 3), ("cy", "ardbeg-10", 4)]
    assert hub.rows(STANDING) == expected
    assert source.rows(STANDING) == expected


def test_a_source_is_only_read(kiosk, tmp_path):
    source, hub = kiosk("a"), kiosk("hub")
    source.play()
    source.workspace.close()
    before = source.path.read_bytes()
    assert hub.run("merge", source.path).status == 0
    assert source.path.read_bytes() == before
    assert list(tmp_path.glob("a.db*")) == [source.path]


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        ("PRAGMA application_id = 7", "not a Pickwise database"),
        ("PRAGMA user_version = 99", "newer Pickwise"),
        ("DROP TABLE bookmarks", "altered"),
        ("DELETE FROM sessions", "damaged"),
        (lambda content: b"", "not a Pickwise database"),
        (lambda content: b"name,price\n" * 99, "not a database"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[:8192] + b"\xff" * 9000 + content[17192:], "damaged"),
    ],
)
def test_one_bad_source_leaves_everything_as_it_was(kiosk, harm, message):
    good, bad, hub = kiosk("a"), kiosk("b"), kiosk("hub")
    good.play()
    bad.play()
    bad.workspace.close()
    if callable(harm):
        bad.path.write_bytes(harm(bad.path.read_bytes()))
    else:
        with closing(sqlite3.connect(bad.path, isolation_level=None)) as connection:
            connection.execute(harm)
    before = hub.dump()
    status, _, err = hub.run("merge", good.path, bad.path)
    assert status == 1 and message in err and "b.db" in err
    assert hub.dump() == before


def test_a_bookmark_follows_its_latest_change_in_either_database(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    header = source.play().header
    for place, marked in ((source, True), (hub, False), (hub, True), (source, False)):
        assert place.workspace.bookmarks.toggle(header, "oban-14", "Oban 14") == marked
        hub.run("merge", source.path)
        assert bool(hub.workspace.bookmarks.items(header)) == marked


def test_another_spelling_of_a_name_joins_its_profile(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    hub.play("Émile")
    session = source.play("e\u0301mile")
    hub.run("merge", source.path)
    assert hub.workspace.profiles.names() == ["Émile"]
    assert resume_session(hub.workspace, session.id).options.user == "Émile"


def test_a_crossover_catches_up_and_the_later_exclusion_counts(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    source.use_template("crossover")
    code = source.visit(steps=6).code
    hub.run("merge", source.path)
    source.visit(code=code)
    for place, reason in ((hub, "a test run"), (source, None)):
        place.workspace.studies.exclude(place.workspace.studies.participant(code), reason)
    hub.run("merge", source.path)
    assert hub.workspace.studies.participant(code) == source.workspace.studies.participant(code)
    assert hub.rows("SELECT count(*) FROM sessions") == [(2,)]


def test_a_changed_choice_replaces_the_earlier_one(kiosk, tmp_path):
    source, hub = kiosk("a"), kiosk("hub")
    for place, marks in ((hub, "100"), (source, "010")):
        rows = map("al,1,{},{}\n".format, ("ardbeg-10", "oban-14", "talisker-10"), marks)
        (path := tmp_path / "survey.csv").write_text("user,task,item,chosen\n" + "".join(rows))
        place.run("ratings", "add", path, "--catalog", "whisky")
    hub.run("merge", source.path)
    assert hub.rows(STANDING) == [("al", "oban-14", None)]


def test_a_full_disk_is_not_blamed_on_the_source(kiosk, monkeypatch):
    source, hub = kiosk("a"), kiosk("hub")
    source.play()
    hub.rows("PRAGMA max_page_count = 1")
    with pytest.raises(UserError, match=r"hub\.db: database or disk is full\. Free some space"):
        merge(hub.workspace, [source.path])

    def cramped(path, name):
        copy = Connection(path, name)
        copy.rows("PRAGMA max_page_count = 1")
        return copy

    monkeypatch.setattr("engine.store.snapshot.Connection", cramped)
    assert "The temporary folder has no room" in hub.run("merge", source.path).err
