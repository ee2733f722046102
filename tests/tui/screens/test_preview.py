"""Correcting how a file is read, in the app."""

import pytest

from catalog.directions import directions
from catalog.edits import Edits

TENTS = """\
Model,Maker,Price,Berths,Colour
Ridge,Alpa [/b],120,2,green
Dome,Borea,250,3,red
Tunnel,Cirro,310,4,green
Bivy,Duna,90,1,red
Tipi,Eolo,400,6,green
"""


@pytest.fixture
def tents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "tents.csv").write_text(TENTS)
    return path


def row(player, column):
    return next(line for line in player.lines if f" {column} " in line).split()


async def test_corrections_are_played_and_remembered(home, workspace, tents):
    async with home() as player:
        await player.press("o", "enter")
        assert "lower" in row(player, "Price")
        await player.press("down", "c", *"name", "enter")
        await player.press("down", "c", *"higher", "enter")
        await player.press("down", "c", *"category", "enter", "down", "space")
        assert "higher" in row(player, "Price")
        assert "left" in row(player, "Colour")
        await player.press("enter", "enter")
        played = player.session.catalog
    assert played.names[:2] == ["Alpa [/b]", "Borea"]
    assert directions(played)["Price"] == 1
    assert played.columns["Berths"].kind == "category"
    assert "Colour" not in played.columns
    tents.write_text(TENTS + "Yurt,Fohn,900,8,red\n")
    async with home() as player:
        await player.press("up", "enter")
        assert player.session.catalog.names[-1] == "Fohn"
        await player.press("escape", "e", "r", "enter", "enter")
        assert player.session.catalog.names[-1] == "Yurt"
    assert workspace.catalogs.edits(tents) == Edits()


async def test_corrections_that_are_cancelled_change_nothing(home, workspace, tents):
    async with home() as player:
        await player.press("o", "enter", "down", "down", "space", "escape")
    assert "Price" in workspace.catalogs.open(str(tents)).columns


async def test_the_mouse_alone_corrects_a_column_in_the_smallest_window(home, workspace, tents):
    async with home((40, 12)) as player:
        for words in ("Open a file", "tents.csv", "Price", "c change", "Leave it out", "use it"):
            await player.click(words)
    assert "Price" not in workspace.catalogs.open(str(tents)).columns


async def test_a_sheet_is_turned(home, tents):
    tents.write_text("Tent,Ridge,Dome,Bivy,Tipi\nA,1,2,3,4\nB,7,5,6,9\nC,2,2,8,1\n")
    async with home() as player:
        await player.press("o", "enter")
        assert "3 items" in player.text
        await player.press("t", "enter", "enter")
        assert player.session.catalog.names == ["Ridge", "Dome", "Bivy", "Tipi"]


async def test_an_ambiguous_file_is_settled_once(home, tents):
    tents.write_text('Model,Price\nRidge,"1,200"\nDome,"1,450"\nBivy,1.250\n')
    async with home((40, 12)) as player:
        await player.press("o", "enter")
        assert "ambiguous" in player.text
        assert "use it" not in player.text
        await player.click("1,200 is 1200")
        await player.press("enter", "enter")
        assert player.session.catalog.columns["Price"].cells[0] == 1200
    async with home() as player:
        await player.press("o", "enter")
        assert "3 items" in player.text


async def test_keys_do_nothing_to_a_file_that_was_refused(home, tents):
    tents.write_text("")
    async with home() as player:
        await player.press("o", "enter")
        refusal = player.text
        await player.press("pagedown", "down", "tab", "enter", "end", *"ctir", "space")
        assert player.text == refusal
