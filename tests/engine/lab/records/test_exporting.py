import csv
import stat

from engine.sessions.log import Answer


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


def test_other_peoples_files_are_not_overwritten(pickwise, workspace, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "items.csv").write_text("name,price\n")
    assert "not from an export" in pickwise("export", folder).err
    assert [path.read_text() for path in folder.iterdir()] == ["name,price\n"]
