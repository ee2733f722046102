import csv
import re
import stat
from typing import get_args

from engine.sessions.answers import Action
from engine.sessions.log import Answer, Origin


def read(folder):
    """Every file's rows. A row with too many or too few cells fails."""
    tables = {}
    for path in folder.iterdir():
        with path.open(encoding="utf-8", newline="") as file:
            headers, *rows = csv.reader(file)
        tables[path.stem] = [dict(zip(headers, row, strict=True)) for row in rows]
    return tables


def test_one_row_a_trial_with_sides_times_and_undos(kiosk, tmp_path):
    lab = kiosk("lab")
    session = lab.play("=cmd()", picks=0)
    shown = session.display.shown
    session.answer(Answer("pick", shown[2]), seconds=1.5)
    session.undo()
    session.rate(shown[0], 4)
    lab.run("export", tmp_path / "out")
    tables = read(tmp_path / "out")
    pick, undo, rating = tables["trials"]
    assert tuple(pick[f"shown_{n}"] for n in (1, 2, 3, 4)) == (*shown, "")
    assert (pick["position"], pick["seconds"], pick["undone"]) == ("3", "1.5", "1")
    assert (undo["action"], rating["stars"], rating["undone"]) == ("undo", "4", "0")
    assert tables["sessions"][0]["user"] == "'=cmd()"
    assert stat.S_IMODE((tmp_path / "out" / "trials.csv").stat().st_mode) == 0o600


def test_a_study_comes_out_whole_and_pilots_only_on_request(kiosk, tmp_path):
    lab = kiosk("lab")
    code = lab.visit().code
    lab.visit(steps=2)
    lab.run("study", "simulate", tmp_path / "lab.toml", "--participants", 2)
    lab.run("export", tmp_path / "out")
    tables = read(tmp_path / "out")
    assert [row["stopped_at"] for row in tables["participants"]] == ["", "about"]
    assert {row["participant"] for row in tables["trials"] + tables["measures"]} == {code}
    assert len(tables["questionnaires"]) == 5 + 10 + 6 + 5 + 6
    figures = {(row["step"], row["measure"]): float(row["value"]) for row in tables["measures"]}
    for step in ("preferences-1", "preferences-2"):
        assert sum(row["step"] == step for row in tables["trials"]) == figures[step, "preferences"]
    steps = [  # by the codebook's rule
        (
            int(row["points"]) - int(row["answer"])
            if row["reversed"] == "1"
            else int(row["answer"]) - 1
        )
        / (int(row["points"]) - 1)
        for row in tables["questionnaires"]
        if row["step"] == "usability"
    ]
    assert 100 * sum(steps) / len(steps) == figures["usability", "score"]
    assert tables["questionnaires"][0]["trait"] == "extraversion"
    [chosen] = [row for row in tables["recommendations"] if row["bookmarked"] == "1"]
    assert 1 / int(chosen["rank"]) == figures["bookmark", "reciprocal_rank"]
    explained = {(row["file"], row["column"]) for row in tables.pop("codebook") if row["meaning"]}
    assert {(f"{n}.csv", c) for n, rows in tables.items() if rows for c in rows[0]} <= explained
    lab.run("export", tmp_path / "out", "--simulated")
    flags = [row["simulated"] for row in read(tmp_path / "out")["participants"]]
    assert flags == ["0", "0", "1", "1"]


def test_other_peoples_files_are_not_overwritten(pickwise, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "items.csv").write_text("name,price\n")
    assert "not from an export" in pickwise("export", folder).err
    assert [path.read_text() for path in folder.iterdir()] == ["name,price\n"]


def test_a_crossover_comes_out_by_period_with_its_questions_and_exclusions(kiosk, tmp_path):
    lab = kiosk("lab")
    lab.use_template("crossover")
    studies = lab.workspace.studies
    person = studies.participant(lab.visit().code)
    studies.identify(person, "P07")
    studies.exclude(person, "came twice")
    lab.rows(
        "UPDATE responses SET answer = json_set(answer, '$.comments', json_array('=1+1'))"
        " WHERE step = 'closing'"
    )
    lab.run("export", tmp_path / "out")
    tables = read(tmp_path / "out")
    met = {(person.arms[0], "1"), (person.arms[1], "2")}
    for name in ("sessions", "trials", "questionnaires", "recommendations", "measures"):
        assert {(row["arm"], row["period"]) for row in tables[name]} == met, name
    assert {row["step"] for row in tables["trials"]} == {"search"}
    [row] = tables["participants"]
    assert (row["lab_id"], row["excluded"], row["finished"]) == ("P07", "came twice", "1")
    answers = {row["question"]: (row["kind"], row["answer"]) for row in tables["questions"]}
    assert (answers["adult"], answers["comments"]) == (("screening", "Yes"), ("text", "'=1+1"))


def test_the_codebook_explains_every_action_and_origin(kiosk, tmp_path):
    kiosk("lab").run("export", tmp_path / "out")
    meanings = {row["column"]: row["meaning"] for row in read(tmp_path / "out")["codebook"]}
    assert {*get_args(Action)} - {*re.findall(r"\w+", meanings["action"])} == {"start"}
    assert {*get_args(Origin)} <= {*re.findall(r"\w+", meanings["origin"])}


def test_an_export_with_fewer_columns_is_replaced_but_not_from_a_missing_database(
    kiosk, pickwise, tmp_path
):
    (folder := tmp_path / "out").mkdir()
    older = "participant,arm,step,phase,measure,label,value\nA,b,c,d,e,f,1\n"
    (folder / "measures.csv").write_text(older)
    assert "There is no database" in pickwise("export", folder, "--db", tmp_path / "typo.db").err
    assert (folder / "measures.csv").read_text() == older and not (tmp_path / "typo.db").exists()
    assert kiosk("lab").run("export", folder).status == 0
