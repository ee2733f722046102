import json
import subprocess
import sys

import pytest

from engine.evidence import Traits
from engine.lab.records.erasing import forget
from engine.store.database import StoreError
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
