import json

import pytest

from engine.sessions.log import Answer, Options
from engine.workspace.sessions import start_session


def test_empty_lists_say_how_to_begin(pickwise):
    assert "pickwise find" in pickwise("history").out
    assert "Press b" in pickwise("bookmarks").out
    assert json.loads(pickwise("profile", "--json").out) == []


def test_history_and_bookmarks_by_profile(pickwise, workspace, whisky):
    session = start_session(workspace, whisky, Options(user="Ann"))
    session.answer(Answer("accept", "talisker-10"))
    workspace.bookmarks.toggle(session.header, "ardbeg-10", "Ardbeg 10")
    start_session(workspace, whisky, Options())
    assert "chose Talisker 10" in pickwise("history").out
    (listed,) = json.loads(pickwise("history", "--user", "ann", "--json").out)
    assert (listed["session"], listed["choice"]) == (session.id, "talisker-10")
    assert "Ardbeg 10" in pickwise("bookmarks", "--user", "Ann").out
    assert "Did you mean 'Ann'?" in pickwise("history", "--user", "Anne").err


def test_a_profile_changes_only_what_is_named(pickwise):
    pickwise("profile", "Ann", "--age-band", "25-34", "--gender", "Female", "--openness", "6")
    shown = json.loads(pickwise("profile", "ann", "--gender", "none", "--json").out)
    assert {k: v for k, v in shown.items() if v} == {
        "name": "Ann",
        "age_band": "25-34",
        "openness": 6,
    }


@pytest.mark.parametrize(
    "arguments",
    [["Ann", "--openness", "8"], ["Ann", "--age-band", "old"], ["--gender", "male"], ["Bob"]],
)
def test_a_mistake_changes_nothing(pickwise, workspace, arguments):
    assert pickwise("profile", *arguments).status == 1
    assert workspace.profiles.names() == []


def test_a_profile_shows_its_taste_and_what_it_set_aside(pickwise, workspace, whisky):
    session = start_session(workspace, whisky, Options(user="Ann", seed=1))
    smoke = whisky.columns["smoke"].cells
    for _ in range(8):
        session.pick(max(session.display.shown, key=lambda item: smoke[whisky.row(item)]))
    session.dismiss("oban-14")
    session.had("talisker-10", 4)
    out = pickwise("profile", "ann").out
    assert all(part in out for part in ("smoky", "Oban 14", "never show", "Talisker 10", "had it"))
    assert pickwise("profile", "ann", "--restore", "oban 14", "--restore", "Jura").status == 1
    shown = json.loads(pickwise("profile", "ann", "--restore", "talisker 10", "--json").out)
    assert [(mark["item"], mark["do"]) for mark in shown["set_aside"]] == [("oban-14", "dismiss")]


@pytest.mark.parametrize(
    "command", ["history", "bookmarks", "profile", "profile Ann", "results", "resume", "join"]
)
def test_a_command_that_only_reads_makes_no_database(pickwise, db_path, command):
    assert pickwise(*command.split()).status in (0, 1)
    assert not db_path.exists()
