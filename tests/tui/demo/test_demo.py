import asyncio
import json
import random
import subprocess
import sys
from xml.etree import ElementTree

import pyte
import pytest
from rich.segment import Segment
from textual import events

from benchmarks.terminal import Terminal
from engine.demos.library import load_performance
from tests.tui.screens.conftest import Player as Viewer
from tui.demo.film import Still
from tui.demo.pace import Pace
from tui.demo.picture import picture
from tui.demo.player import Player
from tui.widgets.inks import DARK

SCRIPT = """
title = "Short"
steps = [
    { say = "First [b]<words>[/x] & more" },
    { do = "pick", card = 2, say = "Second: {item}" },
    { do = "details", say = "Third" },
    { do = "accept" },
]
"""


@pytest.fixture
def script(tmp_path):
    (path := tmp_path / "short.toml").write_text(SCRIPT)
    return path


async def until(viewer, words):
    async with asyncio.timeout(30):
        while words not in viewer.text:
            await viewer.pilot.pause(0.01)


def test_the_transcript_is_the_same_in_every_process_and_makes_no_database(pickwise, db_path):
    command = [sys.executable, "-m", "tui", "demo", "tour", "--headless"]
    elsewhere = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert pickwise("demo", "tour", "--headless").out == elsewhere
    for words in ("Round 1 · Comparing", " star", "Switches to find mode", "The choice: "):
        assert words in elsewhere
    assert not db_path.exists()


def test_an_added_catalog_is_only_read(pickwise, workspace, make_catalog, tmp_path):
    workspace.catalogs.add(make_catalog(age=("number", [1, 2, 3, 4, 5, 6])))
    (path := tmp_path / "s.toml").write_text('catalog = "test"\nperson = { target = "Item f" }')
    before = list(workspace.database.db.conn.iterdump())
    assert pickwise("demo", path, "--headless").out.endswith("The choice: Item f\n")
    assert list(workspace.database.db.conn.iterdump()) == before


def test_the_transcript_ends_with_the_running_time(pickwise, tmp_path):
    (path := tmp_path / "s.toml").write_text('steps = [{ say = "Hello", seconds = 130 }]')
    assert pickwise("demo", path, "--headless", "--speed", 2).err == "It plays for 1:05.\n"


def test_list_and_print(pickwise, tmp_path):
    listed = {row["name"]: row for row in json.loads(pickwise("demo", "--list", "--json").out)}
    assert 100 <= listed["tour"]["seconds"] <= 150
    (path := tmp_path / "mine.toml").write_text(pickwise("demo", "--print").out, "utf-8")
    mine = pickwise("demo", path.with_suffix(""), "--headless")  # .toml may be left out
    assert mine.out == pickwise("demo", "--headless").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["toor"], "Did you mean 'tour'"),
        (["gone.toml"], "no script file"),
        (["--speed", "nan"], "0.1 to 100"),
        (["--size", "3x3"], "like 100x30"),
        ([], "Add --headless"),
    ],
)
def test_mistakes_get_one_line(pickwise, db_path, arguments, cause):
    outcome = pickwise("demo", *arguments)
    assert (bool(outcome.status), outcome.err.count("\n"), db_path.exists()) == (True, 1, False)
    assert cause in outcome.err


def test_frames_are_whole_pictures_that_fetch_nothing(pickwise, script, tmp_path):
    assert pickwise("demo", script, "--frames", tmp_path / "out", "--size", "90x26").status == 0
    frames = [path.read_text("utf-8") for path in sorted((tmp_path / "out").iterdir())]
    words = [" ".join(" ".join(ElementTree.fromstring(svg).itertext()).split()) for svg in frames]
    expected = [
        "First [b]<words>[/x] & more",
        "Second:",
        "Third",
        "Details",
        "Settles",
        "Runners-up",
    ]
    assert [part in text for part, text in zip(expected, words, strict=True)] == [True] * 6
    assert {svg.count("//") for svg in frames} == {1}  # the namespace's name


def test_characters_that_xml_forbids_do_not_break_a_frame():
    """A catalog that was stored earlier may have them in a name."""
    svg = picture(Still([[Segment("A\ufffeB\uffff")]], DARK))
    assert "A�B�" in ElementTree.fromstring(svg).itertext()


def test_a_recording_shows_each_caption_at_its_time(pickwise, tmp_path):
    (path := tmp_path / "s.toml").write_text(
        """title = "Short"
        steps = [
            { say = "First [b]", seconds = 4 },
            { do = "pick", card = 2, say = "Second", seconds = 10 },
            { do = "details", say = "Third", seconds = 1 },
        ]"""
    )
    outcome = pickwise("demo", path, "--cast", tmp_path / "a.cast", "--speed", 2, "--size", "80x24")
    assert outcome.out.endswith("It plays for 0:10.\n")
    header, *played = map(json.loads, (tmp_path / "a.cast").read_text().splitlines())
    assert header.items() >= {"version": 2, "width": 80, "height": 24, "title": "Short"}.items()
    assert header["duration"] == played[-1][0] == 10
    marks = [(at, label) for at, code, label in played if code == "m"]
    assert marks == [(0, "First [b]"), (2, "Second"), (7, "Third")]

    def screen_at(time):
        screen = pyte.Screen(80, 24)
        pyte.Stream(screen).feed("".join(d for at, code, d in played if code == "o" and at <= time))
        return "\n".join(screen.display)

    assert screen_at(0).startswith(" Pickwise ")
    for time, shown in {
        1.9: ["First [b]"],
        6.9: ["Second", "Round 1"],
        7: ["Third", "Round 2"],
    }.items():
        assert [words for words in shown if words in screen_at(time)] == shown
    assert ("Details" in screen_at(7.4), "Details" in screen_at(7.5)) == (False, True)


def test_a_recording_never_replaces_its_script(pickwise, script):
    assert "the script itself" in pickwise("demo", script, "--cast", script).err
    assert script.read_text() == SCRIPT


async def test_a_presenter_steps_goes_back_and_changes_speed(script):
    performance = load_performance(script)
    async with Player(performance, Pace(paused=True)).run_test() as pilot:
        viewer = Viewer(pilot)
        await until(viewer, "First [b]<words>[/x] & more")
        await pilot.press("1", "plus", "plus", "minus", "right")
        await until(viewer, "Second:")
        assert "1.5× · 2/5" in viewer.text
        assert "Round 1 " in viewer.text
        await pilot.press("right")
        await until(viewer, "Round 2 ")
        await pilot.press("right")
        await until(viewer, "Details")
        await pilot.press("left")
        await until(viewer, "Second:")
        assert pilot.app.screen.session.display == performance.beats[1].display
        pilot.app.pace.speed = 100
        await pilot.press("space")
        await until(viewer, "The end")
        assert "Runners-up" in viewer.text
        await pilot.press("space", "r")
        await until(viewer, "First")
        await pilot.press("q")
        assert pilot.app.return_code == 0


@pytest.mark.parametrize("size", [(80, 24), (130, 30)])
async def test_the_longest_caption_is_shown_whole(tmp_path, size):
    (path := tmp_path / "s.toml").write_text(f'steps = [{{ say = "{"and on " * 27}to the end." }}]')
    async with Player(load_performance(path), Pace(paused=True)).run_test(size=size) as pilot:
        await until(viewer := Viewer(pilot), "and on")
        assert "the end." in viewer.text


def test_it_plays_to_the_end_in_a_real_terminal(script):
    command = [sys.executable, "-m", "tui", "demo", str(script), "--speed", "25", "--then", "exit"]
    with Terminal(command) as terminal:
        terminal.wait_for("Runners-up")
        while terminal.child.isalive():
            terminal.read(0.05)
        assert terminal.child.exitstatus == 0


async def test_no_run_of_keys_crashes_the_player(script):
    chance = random.Random(1)
    keys = ["space", "left", "right", "right", "r", "plus", "minus", "escape", "enter", "d", "1"]
    async with Player(load_performance(script), Pace(10), "loop").run_test() as pilot:
        for _ in range(30):
            for key in chance.choices(keys, k=chance.randint(1, 4)):
                pilot.app.post_message(events.Key(key, None))
            await pilot.pause(chance.choice([0, 0.02]))
        assert pilot.app.return_code is None
        assert len(pilot.app.screen_stack) <= 3
