import json
import subprocess
import sys

import pytest

from catalog.edits import Edits
from catalog.errors import UserError
from engine.evidence import Traits
from engine.lab.records.erasing import erase_catalog, forget
from engine.lab.studies.reading import load_study
from engine.lab.studies.templates import template_text
from engine.store.errors import StoreError
from engine.workspace.workspace import Workspace


def test_a_profile_leaves_no_bytes_while_another_process_has_the_file_open(kiosk):
    lab = kiosk("lab")
    drive = [sys.executable, "-m", "tui", "drive", "--db", lab.path]
    with subprocess.Popen(drive, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:

        def send(**request):
            print(json.dumps(request), file=other.stdin, flush=True)
            return json.loads(other.stdout.readline())

        theirs = [send(do="start", catalog="whisky", user="Zénobie")["session"]]
        for number in range(40):
            theirs.append(lab.play("Zénobie").id)
            lab.play(f"Zeno {number}")
        assert lab.run("forget", "ZÉNOBIE").status == 0
        # Closing any handle on the file would drop this process's locks, so close it first.
        lab.workspace.close()
        assert not [trace for trace in ("nobie", *theirs) if trace.encode() in lab.bytes()]
        assert "erased" in send(do="skip")["error"]
        assert b"nobie" not in lab.bytes()
    assert kiosk("lab").rows("SELECT count(*) FROM sessions") == [(40,)]


@pytest.mark.parametrize("steps", [2, 6, None])
def test_a_participant_is_erased_by_code_at_any_stage(kiosk, steps):
    lab = kiosk("lab")
    kept, code = lab.visit().code, lab.visit(steps).code
    session = lab.workspace.studies.participant(code).session
    assert lab.run("forget", code.lower().replace("-", "")).status == 0
    assert code.encode() not in lab.bytes() and session.encode() not in lab.bytes()
    assert lab.workspace.studies.participant(kept).position == 15


def test_a_rater_leaves_the_file_and_the_cached_models(kiosk, whisky, monkeypatch):
    lab = kiosk("lab")
    lab.rate("quillon,ardbeg-10,5", "al,ardbeg-10,2", "al,talisker-10,4")
    lab.rate("Quillon,talisker-10,1", name="from-quillon.csv")
    models = lab.rows("SELECT arrays FROM crowd_models WHERE arrays IS NOT NULL")
    monkeypatch.setattr("tui.commands.records.train", lambda *_: None)  # to see the old ones go
    assert models and "imported opinions: 2" in lab.run("forget", "quillon").out
    assert lab.rows("SELECT * FROM crowd_models") == []
    assert b"uillon" not in lab.bytes() and b"NUMPY" not in lab.bytes()
    assert len(lab.workspace.crowds.opinions(whisky)) == 2


def test_the_models_are_fitted_again_after_a_merge_and_without_the_erased(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    source.rate("quillon,ardbeg-10,5", "al,ardbeg-10,2", "al,talisker-10,4")
    sizes = "SELECT DISTINCT opinions FROM crowd_models WHERE arrays IS NOT NULL"
    hub.run("merge", source.path)
    assert hub.rows(sizes) == [(3,)]
    hub.run("forget", "quillon")
    assert hub.rows(sizes) == [(2,)]


def test_a_later_merge_does_not_bring_them_back(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    source.play("Zenobie")
    source.workspace.profiles.save("Xanthippe", Traits(gender="female"))
    source.rate("quillon,ardbeg-10,5", "al,ardbeg-10,2")
    source.rate("yorick,talisker-10,1")
    people = ["Zenobie", "Xanthippe", "quillon", "yorick", source.visit().code]
    hub.run("merge", source.path)
    assert [hub.run("forget", who).status for who in people] == [0] * 5
    assert "study visits: 1, sessions: 2, imported opinions: 2" in hub.run("merge", source.path).out
    assert not [who for who in people if who.encode() in hub.bytes()]


def test_a_reader_that_holds_on_is_reported_and_a_second_try_finishes(kiosk):
    lab = kiosk("lab")
    lab.play("Zenobie")
    lab.rows("PRAGMA busy_timeout = 10")
    with Workspace(lab.path) as reader:
        reader.database.rows("BEGIN")
        reader.database.rows("SELECT * FROM sessions")
        with pytest.raises(StoreError, match="run the same command again"):
            forget(lab.workspace, "Zenobie")
    assert lab.run("forget", "Zenobie").status == 0
    assert b"Zenobie" not in lab.bytes()


def test_an_unknown_name_changes_nothing(kiosk):
    lab = kiosk("lab")
    lab.play("Ann")
    before = lab.dump()
    for name in ("An", "%", "", "' OR 1 --"):
        assert "Nobody called" in lab.run("forget", name).err
    assert lab.dump() == before


def test_a_crossover_participant_is_erased_whole_by_lab_id(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    source.use_template("crossover")
    person = source.workspace.studies.participant(source.visit().code)
    source.workspace.studies.identify(person, "P-007")
    hub.run("merge", source.path)
    assert person.code in hub.run("forget", person.sessions[1]).err
    assert "study visits: 1, sessions: 2" in hub.run("forget", "p-007").out
    hub.run("merge", source.path)
    assert not [t for t in (person.code, "P-007", *person.sessions) if t.encode() in hub.bytes()]


def test_a_word_that_could_mean_two_people_erases_neither(kiosk):
    lab = kiosk("lab")
    lab.rate("7,ardbeg-10,5", "8,ardbeg-10,2")
    studies = lab.workspace.studies
    studies.identify(person := studies.participant(lab.visit(steps=2).code), "7")
    before = lab.dump()
    assert "--as name or --as lab-id" in lab.run("forget", "7").err
    assert lab.dump() == before
    assert "imported opinions: 1" in lab.run("forget", "7", "--as", "name").out
    assert studies.participant(person.code)


def test_one_session_leaves_the_crowd_but_never_for_a_short_id(kiosk, whisky):
    lab = kiosk("lab")
    trial, kept = lab.play(), lab.play("Ann", picks=1)
    assert "Nobody called" in lab.run("forget", trial.id[:5]).err
    assert "Erased (sessions: 1)" in lab.run("forget", trial.id[:6].upper()).out
    assert len(lab.workspace.crowds.opinions(whisky)) == len(kept.display.shown) - 1
    with pytest.raises(StoreError, match="erased"):
        lab.workspace.bookmarks.toggle(trial.header, "oban-14", "Oban 14")


def test_someone_who_comes_back_brings_only_what_is_new(kiosk):
    source, hub = kiosk("a"), kiosk("hub")
    source.workspace.profiles.save("Ann", Traits("65+", "female"))
    source.play("Ann")
    hub.run("merge", source.path)
    source.play("Ann")
    hub.run("forget", "ann")
    later = source.play("Ann")
    hub.run("merge", source.path)
    assert hub.rows("SELECT session FROM sessions") == [(later.id,)]
    assert b"65+" not in hub.bytes()


def test_a_forgotten_rater_is_left_out_of_a_file_unless_asked_for(kiosk, tmp_path):
    lab = kiosk("lab")
    lab.rate("007,ardbeg-10,5", "8,ardbeg-10,2")
    lab.run("forget", "007")
    (path := tmp_path / "resaved.csv").write_text(
        "user,item,rating,sex\n7,oban-14,4,f\n8,oban-14,1,"
    )
    add = ("ratings", "add", path, "--catalog", "whisky")
    assert "row 2, for someone who was forgotten" in lab.run(*add).out
    assert lab.rows("SELECT user FROM opinions UNION SELECT user FROM raters") == [("8",)]
    assert "Added 1 ratings" in lab.run(*add, "--with-forgotten").out


@pytest.mark.parametrize("state", ["added", "removed", "played by path"])
def test_a_catalog_is_erased_with_all_that_rests_on_it(kiosk, tmp_path, state):
    source, hub = kiosk("a"), kiosk("hub")
    (path := tmp_path / "suitors.csv").write_text("name,age\nAlaric,3\nBo,5\nCy,8\nDi,13\n")
    (tmp_path / "r.csv").write_text("user,item,rating\nann,Alaric,5\n")
    name = str(path) if state == "played by path" else "suitors"
    if name == "suitors":
        source.run("catalog", "add", path)
    source.run("ratings", "add", tmp_path / "r.csv", "--catalog", name)
    source.play(catalog=name)
    kept = source.play()
    hub.run("merge", source.path)
    if state == "removed":
        hub.run("catalog", "remove", name)
    elif state == "played by path":
        hub.workspace.catalogs.remember(path, Edits(used={"age": False}))
    assert erase_catalog(hub.workspace, name).summary == "sessions: 1, imported opinions: 1"
    for _ in range(2):
        assert b"Alaric" not in hub.bytes() and b"suitors" not in hub.bytes()
        assert hub.rows("SELECT session FROM sessions") == [(kept.id,)]
        hub.run("merge", source.path)


def test_a_catalog_that_participants_used_is_not_erased_under_them(kiosk, tmp_path):
    lab = kiosk("lab")
    (tmp_path / "teas.csv").write_text("name,price\nAssam,3\nSencha,5\nOolong,8\nPuer,13\n")
    lab.run("catalog", "add", tmp_path / "teas.csv")
    text = template_text("whisky", "lab").replace('g = "whisky"', 'g = "teas"')
    (study := tmp_path / "teas-study.toml").write_text(text, encoding="utf-8")
    lab.plan = load_study(lab.workspace, study)
    code = lab.visit().code
    lab.run("study", "simulate", study, "--participants", 1)
    with pytest.raises(UserError, match="1 participant of a study"):
        erase_catalog(lab.workspace, "teas")
    lab.run("forget", code)
    erase_catalog(lab.workspace, "teas")
    assert b"Assam" not in lab.bytes()
