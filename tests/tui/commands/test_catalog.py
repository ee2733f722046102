import csv
import io
import json
import tomllib

import pytest

from catalog import importing
from engine.sessions.log import Options
from engine.workspace.sessions import resume_session, start_session

STOCK = "name,litres,price,maker\nBell,0.7,30,X\nBell,0.35,18,X\nOban,0.7,60,Y\nJura,1,45,Z\n"


@pytest.fixture
def stock(tmp_path):
    path = tmp_path / "stock.csv"
    path.write_text(STOCK)
    return path


def exported(pickwise, name):
    return list(csv.DictReader(io.StringIO(pickwise("catalog", "export", name).out)))


def kinds(pickwise, name):
    return json.loads(pickwise("catalog", "show", name, "--json").out)["features"]


def listed(pickwise):
    return [entry["name"] for entry in json.loads(pickwise("catalog", "list", "--json").out)]


def test_add_previews_and_lists(pickwise, stock):
    assert "Nothing was added" in pickwise("catalog", "add", stock, "--dry-run").out
    assert "stock" not in listed(pickwise)
    assert "18 to 60" in pickwise("catalog", "add", stock).out
    assert listed(pickwise) == ["whisky", "south-tyrol", "stock"]
    assert kinds(pickwise, "stock") == {"litres": "number", "price": "number", "maker": "category"}


@pytest.mark.parametrize("name", ["whisky", "south-tyrol"])
def test_a_bundled_catalog_round_trips(name, pickwise, tmp_path):
    text = pickwise("catalog", "export", name).out
    (tmp_path / "copy.csv").write_bytes(text.encode())
    pickwise("catalog", "add", tmp_path / "copy.csv")
    assert pickwise("catalog", "export", "copy").out == text
    assert kinds(pickwise, "copy") == kinds(pickwise, name)


def test_no_cell_leaves_as_a_formula_and_all_come_back(pickwise, tmp_path):
    names = ["=1+1", "@home", "-dash", "'=quoted"]
    items = [{"name": n, "x": x, "t": [n]} for n, x in zip(names, [-1, 950, 1.234, 2], strict=True)]
    (tmp_path / "a.json").write_text(json.dumps(items))
    pickwise("catalog", "add", tmp_path / "a.json")
    rows = exported(pickwise, "a")
    assert [row["name"] for row in rows] == ["'" + name for name in names]
    (tmp_path / "b.csv").write_text(pickwise("catalog", "export", "a").out)
    other = ("--db", tmp_path / "other.db")
    pickwise("catalog", "add", tmp_path / "b.csv", *other)
    assert pickwise("catalog", "export", "b", *other).out == pickwise("catalog", "export", "a").out


def test_flags_and_a_toml_correct_it(pickwise, stock, workspace):
    stock.with_suffix(".toml").write_text(
        '[file]\nignore = ["litres"]\n[features.Price]\nweight = 3'
    )
    assert pickwise("catalog", "add", stock, "--levels", "maker=Z,X,Y").status == 0
    features = workspace.catalogs.open("stock").spec.features
    assert list(features) == ["price", "maker"]
    assert (features["price"].weight, features["maker"].levels) == (3, ("Z", "X", "Y"))


@pytest.mark.parametrize("name", ["whisky", "south-tyrol"])
def test_the_printed_toml_gives_the_same_catalog(name, pickwise, tmp_path):
    (tmp_path / "a.toml").write_text(toml := pickwise("catalog", "show", name, "--toml").out)
    (tmp_path / "a.csv").write_text(table := pickwise("catalog", "export", name).out)
    again = pickwise("catalog", "show", tmp_path / "a.csv", "--toml").out
    assert tomllib.loads(again) == tomllib.loads(toml)
    assert pickwise("catalog", "export", tmp_path / "a.csv").out.split() == table.split()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--name", "Whisky"], "bundled"),
        (["--kind", "prize=number"], "Did you mean 'price'"),
        (["--kind", "maker=number"], "can't be a number"),
        (["--kind", "maker=colour"], "Unknown kind"),
        (["--kind", "position=number"], "Unknown column"),
        (["--levels", "maker=X,Y"], "'Z' in row 5"),
        (["--better", "price=less"], "lower, higher, neither"),
        (["--better", "maker=lower"], "no better end"),
        (["--missing", "price"], "such as rating=0"),
        (["--id-column", "maker"], "Rows 2 and 3"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(flags, message, pickwise, stock):
    status, _, error = pickwise("catalog", "add", stock, *flags)
    assert status and message in error and error.count("\n") == 1
    assert listed(pickwise) == ["whisky", "south-tyrol"]


def test_the_better_end_is_shown_and_can_be_corrected(pickwise, stock):
    preview = pickwise("catalog", "add", stock, "--better", "litres=higher").out
    assert ["price", "number", "lower"] in [line.split()[:3] for line in preview.splitlines()]
    shown = json.loads(pickwise("catalog", "show", "stock", "--json").out)
    assert shown["better"] == {"litres": "higher", "price": "lower"}
    toml = tomllib.loads(pickwise("catalog", "show", "stock", "--toml").out)
    assert toml["features"]["price"]["better"] == "lower"
    stock.with_suffix(".toml").write_text('[features.price]\nbetter = "neither"')
    assert json.loads(pickwise("catalog", "show", stock, "--json").out)["better"] == {
        "litres": "neither",
        "price": "neither",
    }


CONTEXT = '[context]\nday = ["pay", "plain"]\nmood = ["up"]\n'


def test_only_factors_that_do_something_are_offered(pickwise, stock):
    stock.with_suffix(".toml").write_text(CONTEXT + '[suits.Day]\nPay = { good = ["price>40"] }')
    shown = pickwise("catalog", "show", stock).out
    assert "pay, plain" in shown and "mood" not in shown
    assert "[suits.day.pay]" in pickwise("catalog", "show", stock, "--toml").out


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (CONTEXT + "[suits.dya.pay]", "Did you mean 'day'"),
        (CONTEXT + "[suits.day.rain]", "condition in [suits.day]: 'rain'"),
        (CONTEXT + '[suits.day.pay]\npoor = ["cheap"]', "[suits.day.pay]: Can't read the limit"),
        ('[usually]\ngood = ["prize<9"]', "[usually]: Unknown feature"),
        ("[suits.day.pay]", "under [context]"),
        ('title = "Café"', "not UTF-8"),
    ],
)
def test_a_mistake_in_the_toml_is_one_line(toml, message, pickwise, stock):
    stock.with_suffix(".toml").write_text(toml, encoding="cp1252")
    status, _, error = pickwise("catalog", "add", stock)
    assert status and message in error and error.count("\n") == 1


def test_ids_hold_when_rows_come_go_change_and_move(pickwise, stock):
    pickwise("catalog", "add", stock)
    before = {(row["name"], row["litres"]): row["id"] for row in exported(pickwise, "stock")}
    stock.write_text("name,litres,price,maker\nOban,1,80,Y\nBell,0.35,19,X\nOban,0.7,61,Y\n")
    assert "2 kept" in pickwise("catalog", "add", stock).out
    new, bell, oban = (row["id"] for row in exported(pickwise, "stock"))
    assert (bell, oban) == (before["Bell", "0.35"], before["Oban", "0.7"])
    assert new not in before.values()


def test_sessions_outlive_new_versions_and_removal(pickwise, stock, workspace):
    pickwise("catalog", "add", stock)
    session = start_session(workspace, workspace.catalogs.open("stock"), Options(seed=1))
    stock.write_text("name,price\nOther,1\nThing,2\n")
    pickwise("catalog", "add", stock)
    assert "Kept 1 session" in pickwise("catalog", "remove", "STOCK").out
    assert "stock" not in listed(pickwise)
    assert "Oban" in pickwise("results", session.id).out
    assert resume_session(workspace, session.id).display == session.display


def test_imported_ratings_go_only_when_asked(pickwise, stock, workspace, tmp_path):
    (tmp_path / "r.csv").write_text("user,item,rating\nann,Oban,5\nann,Jura,2\n")
    pickwise("catalog", "add", stock)
    pickwise("ratings", "add", tmp_path / "r.csv", "--catalog", "stock")
    assert "Kept 2 imported answers" in pickwise("catalog", "remove", "stock").out
    pickwise("catalog", "add", stock)
    assert "erased 2" in pickwise("catalog", "remove", "stock", "--with-ratings").out
    assert workspace.ratings.listings("stock") == []


def test_a_played_file_is_read_again_only_once_it_changes(pickwise, stock, workspace, monkeypatch):
    catalog = workspace.catalogs.open(str(stock))
    assert (catalog.name, catalog.title) == (str(stock.resolve()), "stock")
    start_session(workspace, catalog, Options())
    with monkeypatch.context() as patched:
        patched.delattr(importing, "import_file")
        assert len(exported(pickwise, stock)) == 4
    stock.write_text(STOCK + "Skye,1,50,Z\n")
    assert len(exported(pickwise, stock)) == 5


def test_a_wish_on_a_constant_column_is_no_error(stock, workspace):
    stock.write_text("name,price,land\nA,1,Peru\nB,2,Peru\nC,5,Peru\n")
    catalog = workspace.catalogs.open(str(stock))
    assert [column.name for column in catalog.compared] == ["price"]
    assert (
        len(start_session(workspace, catalog, Options(query={"land": "Peru"})).display.shown) == 3
    )


def test_erasing_takes_the_content_and_the_sessions(pickwise, stock, workspace):
    pickwise("catalog", "add", stock)
    session = start_session(workspace, workspace.catalogs.open("stock"), Options(seed=1))
    assert pickwise("catalog", "remove", "stock", "--erase").out.startswith("Erased stock")
    assert "stock" not in listed(pickwise) and pickwise("results", session.id).status


def test_an_export_keeps_the_zeros_that_were_said_to_count(pickwise, stock):
    stock.write_text("name,My rating\nA,0\nB,4\nC,5\n")
    pickwise("catalog", "add", stock, "--missing", "My rating=")
    stock.write_text(pickwise("catalog", "export", "stock").out)
    pickwise("catalog", "add", stock, "--name", "copy")
    assert [row["My rating"] for row in exported(pickwise, "copy")] == ["0", "4", "5"]


def test_looking_makes_no_database(pickwise, stock, tmp_path):
    for command in (["list"], ["show", stock], ["add", stock, "--dry-run"]):
        assert pickwise("catalog", *command, "--db", tmp_path / "typo.db").status == 0
    assert not (tmp_path / "typo.db").exists()


def test_missing_values_and_the_shape_can_be_said(pickwise, stock):
    stock.write_text("name,A,B,C\nwidth,1,2,3\ndepth,3,0,5\n")
    assert pickwise("catalog", "add", stock, "--sideways", "--missing", "Depth=0").status == 0
    assert [row["depth"] for row in exported(pickwise, "stock")] == ["3", "", "5"]
