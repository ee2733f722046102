"""The pieces that every screen shares."""

import pytest
from textual.binding import Binding

from catalog.words import use_words
from engine.sessions.log import Options
from tui.app import BaseApp
from tui.screens.chooser import Alternative, Chooser, among
from tui.screens.dialog import Confirm, Reader
from tui.screens.help import Help
from tui.screens.steering import Steering
from tui.widgets.parts import words

SMALLEST = (40, 12)


async def opened(player, dialog):
    """The list that its result will be put in."""
    results = []
    await player.app.push_screen(dialog, results.append)
    await player.settle()
    return results


async def test_limits_and_wishes_change_together(drive, whisky):
    before = Options(only=("price<=budget", "age>=12"), query={"smoke": "high"})
    async with drive(BaseApp(), SMALLEST) as player:
        results = await opened(player, Steering(whisky, before))
        assert "price: under €35" in player.text
        await player.press("l", *"price 60", "enter")
        await player.click("Wishes")
        await player.press(*"price low", "enter")
        assert "smoky, affordable" in player.text
        await player.click("go on")
    (after,) = results
    assert after.only == ("age>=12", "price<=60")
    assert after.query == {"smoke": "high", "price": "low"}


@pytest.mark.parametrize("keys", [["enter"], ["l", "enter", "escape"]])
async def test_steering_that_is_cancelled_or_changes_nothing_gives_none(drive, whisky, keys):
    async with drive(BaseApp()) as player:
        results = await opened(player, Steering(whisky, Options()))
        await player.press(*keys)
    assert results == [None]


@pytest.mark.parametrize(("key", "results"), [("Y", [True]), ("n", [None]), ("enter", [])])
async def test_only_y_confirms_even_with_caps_lock(drive, key, results):
    async with drive(BaseApp(), SMALLEST) as player:
        given = await opened(player, Confirm("[/a]", "Really [/b]?", "Do [/c]"))
        assert all(text in player.text for text in ("[/a]", "[/b]", "[/c]"))
        await player.press(key)
        assert given == results


async def test_a_long_text_scrolls_and_says_so(drive):
    async with drive(BaseApp(), SMALLEST) as player:
        await opened(player, Reader("Short", words("one line")))
        assert "scroll" not in player.text
        await opened(player, Reader("Long", words("line\n" * 30 + "the end")))
        assert "↑↓ scroll" in player.text
        await player.press("end")
        await player.pilot.wait_for_scheduled_animations()
        assert "the end" in player.text


async def test_every_fixed_word_can_be_replaced(drive):
    german = {"Help": "Hilfe", "close": "zu [/b]", "esc": "Esc", "Undo": "Zurück"}
    use_words(german | {"move": "bewegen", "Type to narrow the list": "Tippen"})
    try:
        async with drive(BaseApp()) as player:
            await opened(player, Help("", [Binding("u", "undo", tooltip="Undo")]))
            assert all(word in player.text for word in german.values())
            await opened(player, Chooser("Wahl", among([Alternative("eins", 1)])))
            assert all(word in player.text for word in ("↑↓ bewegen", "Tippen"))
    finally:
        use_words({})
