import csv
import io
import json
import sys

import pytest
from markdown_it import MarkdownIt

from engine.sessions.log import Options
from engine.workspace.sessions import next_turn, start_session

SHOP = """\
id,name,price,weight (kg),reason,link
a,"=SUM(A1) | *bold*",500,1.5,@home,https://example.org/a_(1)?x=<y>
b,Slim,700,1.0,work,
c,Slim,400,2.5,work,https://example.org/c
d,Heavy,900,3.0,@home,https://example.org/d
"""


@pytest.fixture
def session(workspace, tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP)
    catalog = workspace.catalogs.open(str(tmp_path / "shop.csv"))
    session = start_session(workspace, catalog, Options(user="Ann", k=4, seed=1))
    session.pick("a")
    session.accept("a")
    return session


def test_json_keeps_its_fields_and_gains_columns_reasons_and_links(pickwise, session):
    found = json.loads(pickwise("results", "--json").out)
    assert (found["session"], found["mode"], found["done"]) == (session.id, "find", True)
    first, *others = found["ranking"]
    assert (first["rank"], first["id"], first["chosen"], found["choice"]) == (1, "a", True, "a")
    assert (first["features"]["price"], first["link"][:20]) == (500, "https://example.org/")
    assert "over 3 others" in first["reason"]
    reasons = {result["id"]: result["reason"] for result in others}
    assert [reasons[item].split(":")[0] for item in "bcd"] == ["Gains", "Gains", "Loses"]


def test_in_csv_text_stays_text_and_numbers_stay_numbers(pickwise, session):
    headers, first, *_ = csv.reader(io.StringIO(pickwise("results", "--format", "csv").out))
    assert headers[:5] == ["rank", "id", "name", "chosen", "price"]
    assert (headers[-2:], len(set(headers))) == (["reason", "link"], len(headers))
    assert first[:5] == ["1", "a", "'=SUM(A1) | *bold*", "yes", "500"]
    assert "'@home" in first


def test_in_markdown_text_stays_text(pickwise, session):
    page = MarkdownIt().enable("table").render(pickwise("results", "--format", "markdown").out)
    assert "<td>=SUM(A1) | *bold*</td>" in page
    assert 'href="https://example.org/a_%281%29?x=%3Cy%3E"' in page
    assert page.count("<tr>") == 5


@pytest.mark.parametrize("is_terminal", [False, True])
def test_the_table_has_price_reason_and_link(pickwise, session, monkeypatch, is_terminal):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: is_terminal)
    out = pickwise("results").out
    assert all(part in out for part in ("700", "You picked it", "https://example.org/c"))
    assert (max(map(len, out.splitlines())) < 70) == is_terminal


def test_a_joint_ranking_has_the_shape_of_one(pickwise, workspace, session):
    own = json.loads(pickwise("results", "--json").out)
    other = next_turn(workspace, session, "Bob")
    other.dismiss("a")
    joint = json.loads(pickwise("results", session.id, other.id[:8], "--json").out)
    assert (joint.keys(), joint["ranking"][0].keys()) == (own.keys(), own["ranking"][0].keys())
    assert (joint["choice"], [voice["name"] for voice in joint["people"]]) == (None, ["Ann", "Bob"])
    places = {result["id"]: result["rank"] for result in own["ranking"][1:]}
    assert {result["id"]: result["places"][0] for result in joint["ranking"]} == places
    assert json.loads(pickwise("results", "--user", "ann", "--user", "Bob", "--json").out) == joint
    assert json.loads(pickwise("results", session.id, "--user", "Bob", "--json").out) == joint
    assert json.loads(pickwise("results", session.id, session.id, "--json").out) == own
    table = pickwise("results", session.id, other.id, "--format", "csv").out
    assert table.startswith("rank,id,name,chosen,place for Ann,place for Bob,price")


def test_the_shortlist_has_the_bookmarks(pickwise, workspace, whisky):
    session = start_session(workspace, whisky, Options(only=("age<=12",)))
    workspace.bookmarks.toggle(session.header, "oban-14", "Oban 14")
    session.accept("talisker-10")
    rows = list(csv.DictReader(io.StringIO(pickwise("results", "--shortlist", "--format=csv").out)))
    assert [row["role"] for row in rows] == ["choice", *["runner-up"] * 3, "bookmark"]
    assert (rows[-1]["rank"], rows[-1]["name"]) == ("", "Oban 14")


def test_a_session_with_no_answer_is_passed_over(pickwise, workspace, whisky, session):
    start_session(workspace, whisky, Options())
    assert json.loads(pickwise("results", "--json").out)["session"] == session.id
    assert len(json.loads(pickwise("history", "--json").out)) == 1


def test_a_plain_list_gives_its_answers_as_reasons(pickwise, workspace, make_catalog):
    session = start_session(workspace, make_catalog(2), Options(mode="compare"))
    session.tie()
    ranking = json.loads(pickwise("results", "--json").out)["ranking"]
    assert [(result["rank"], result["reason"]) for result in ranking] == [(1, "It tied 1.")] * 2


@pytest.mark.filterwarnings("error")
def test_the_largest_numbers_overflow_nothing(pickwise, workspace, tmp_path):
    (path := tmp_path / "far.csv").write_text("name,price\nA,1e308\nB,-1e308\nC,3\nD,1.7e308\nE,5")
    session = start_session(workspace, workspace.catalogs.open(str(path)), Options(seed=1))
    session.pick(session.display.shown[0])
    ranking = json.loads(pickwise("results", "--json").out)["ranking"]
    assert {result["features"]["price"] for result in ranking} == {1e308, -1e308, 3, 1.7e308, 5}


def test_the_order_of_tags_is_no_difference(pickwise, workspace, make_catalog):
    catalog = make_catalog(kind=("tags", [["inn", "brewery"], ["brewery", "inn"], ["walk"]]))
    start_session(workspace, catalog, Options(seed=1)).accept("a")
    reasons = {
        r["id"]: r["reason"] for r in json.loads(pickwise("results", "--json").out)["ranking"]
    }
    assert reasons["b"].startswith("The same as the first")


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_items_of_one_name_are_told_apart(pickwise, session, form):
    out = pickwise("results", "--format", form).out
    assert "Slim (id b)" in out and "Slim (id c)" in out
