"""Whatever is pressed, and whatever a catalog holds, no screen breaks."""

import random
import re

import pytest
from textual import events

from catalog.model import Catalog
from catalog.spec import Feature, Spec
from engine.sessions.log import Answer, Options
from engine.sessions.session import Session
from tui.screens.session.compare import Compare
from tui.screens.session.find import Find
from tui.screens.session.result import Result
from tui.screens.session.rules import Rules
from tui.screens.session.scene import Scene
from tui.widgets.lines import length

KEYS = [
    *"112233456aaybcdefghklnoprstuuwxz ",
    "escape",
    "enter",
    "enter",
    "left",
    "right",
    "up",
    "down",
    "tab",
    "backspace",
    "question_mark",
    "equals_sign",
    "pagedown",
    "delete",
    "space",
    "ctrl+t",
]
SIZES = [(60, 20), (80, 24), (200, 50), (40, 12), (73, 15), (110, 36), (12, 5), (41, 60)]
NAMES = [
    "x [/b] y",
    "[bold red]Red",
    "山崎ウイスキー" * 9,
    "Long " * 90,
    "🥃" * 40,
    "é" * 300,
    "$a",
    "z",
]


def awkward():
    features = {
        "[/i] size": Feature("number", unit="[b]"),
        "taste": Feature("number", range=(0, 5), label="味" * 30),
        "grade": Feature("ordinal", levels=("[low", "high]")),
        "sort": Feature("category"),
        "open": Feature("flag"),
        "tags": Feature("tags"),
        "where": Feature("place"),
        "note": Feature("text"),
        "void": Feature("number"),
    }
    cells = {
        "[/i] size": [1, 2, None, 4e18, -5, 6, 7, None],
        "taste": [0, 5, 2.5, None, 1, 9, 3, None],
        "grade": ["[low", "high]", None, "[low", "high]", "[low", None, None],
        "sort": [*NAMES[:-1], None],
        "open": [True, False, None, True, False, True, True, None],
        "tags": [NAMES, NAMES[:2], None, ["a"], ["a", "b"], ["b"], NAMES[2:4], None],
        "where": [[46, 11], [46, 11], None, [-89, 179], [0, 0], [46.1, 11], [90, -180], None],
        "note": [*NAMES[:-1], None],
        "void": [None] * 8,
    }
    spec = Spec(title="[/x]", credit="[/c] " * 40, subtitle=("sort",), features=features)
    return Catalog("awkward", spec, list("abcdefgh"), NAMES, cells)


def names_only():
    return Catalog("names", Spec(), list("abcdefgh"), NAMES, {})


@pytest.mark.parametrize("seed", range(3))
async def test_random_keys_clicks_and_resizes(play, whisky, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(seed)
    catalog = [whisky, awkward(), names_only()][seed % 3]
    async with play(catalog, k=2 + seed % 5, mode=["find", "compare"][seed % 2]) as player:
        monkeypatch.setattr(player.app, "exit", lambda *_: None)  # a click may land on quit
        for _ in range(70):
            width, height = player.app.size
            if (draw := rng.random()) < 0.05:
                await player.pilot.resize_terminal(*rng.choice(SIZES))
            elif draw < 0.15:
                await player.pilot.click(offset=(rng.randrange(width), rng.randrange(height)))
            else:
                await player.press(rng.choice(KEYS))
            assert player.text.strip()
        assert player.app.is_running


@pytest.mark.parametrize("catalog", [awkward(), names_only()], ids=["awkward", "names"])
@pytest.mark.parametrize("k", [2, 3, 6])
def test_awkward_text_never_breaks_a_frame(catalog, k):
    session = Session.unsaved(catalog, Options(k=k, seed=k))
    stages = []
    stages.append(Find(Scene.of(session), Rules(), set()))
    session.pick(session.display.shown[0])
    stages.append(Find(Scene.of(session), Rules(), set()))
    session.answer(Answer("mode", mode="compare"))
    stages.append(Compare(Scene.of(session), Rules(), set()))
    session.answer(Answer("accept", "c"))
    stages.append(Result(Scene.of(session), Rules(), set()))
    for stage in stages:
        for width, height in [(60, 16), (80, 20), (200, 45)]:
            lines = stage.body(width, height)
            assert len(lines) <= height
            for line in lines:
                text = "".join(span.text for span in line).rstrip()
                if re.match("[╭╰│┏┗┃]", text):
                    assert length(line) <= width
                    assert text[-1] in "╮╯│┓┛┃"


async def test_markup_is_shown_as_it_is(play):
    async with play(awkward(), among=("a", "b"), size=(120, 30)) as player:
        assert "x [/b] y" in player.text
        assert "[bold red]Red" in player.text
        await player.press("t", str(1 + player.session.display.shown.index("a")))
        assert "Like x [/b] y, but…" in player.text
        await player.press(*"size")
        assert "[/i] size: 1 [b]" in player.text


@pytest.mark.parametrize("seed", range(2))
async def test_random_input_at_home_and_in_a_preview(home, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "[b]x.csv").write_text("[/i] name,[/b] size,sort\nx [/b],1,[a\ny,2,b]\nz,3,[a\n")
    rng = random.Random(seed)
    async with home(SIZES[3 * seed]) as player:
        monkeypatch.setattr(player.app, "exit", lambda *_: None)
        await player.press("o", "enter")
        assert "[/b] size" in player.text
        for _ in range(70):
            width, height = player.app.size
            if (draw := rng.random()) < 0.05:
                await player.pilot.resize_terminal(*rng.choice(SIZES))
            elif draw < 0.15:
                await player.pilot.click(offset=(rng.randrange(width), rng.randrange(height)))
            else:  # several at once, as when typing ahead
                for key in rng.choices(KEYS, k=2):
                    player.app.post_message(events.Key(key, key if len(key) == 1 else None))
                await player.settle()
        assert player.app.is_running
