"""What a session says about its scope and its end, and how it uses a small window."""

import re

import pytest
from textual import events

from catalog.bundled import load_bundled
from catalog.model import Catalog
from catalog.spec import Spec
from tui.screens.session.key_guard import now


def named(*names):
    return Catalog("names", Spec(), [str(n) for n in range(len(names))], list(names), {})


async def test_a_double_click_answers_one_round(play):
    async with play() as player:
        first = now()
        for at in (first, first + 0.2):
            for kind in (events.MouseDown, events.MouseUp):
                event = kind(None, 5, 8, 0, 0, 1, False, False, False)
                event.time = at
                player.app.post_message(event)
            await player.settle()
            await player.settle()
        assert len(player.session.steps) == 2


async def test_a_pair_of_places_says_its_distance_once(play):
    async with play(load_bundled("south-tyrol"), mode="compare") as player:
        assert player.text.count(" km") == 1
        assert "km apart" in player.text


async def test_a_long_scope_is_shown_whole(play):
    async with play(
        load_bundled("south-tyrol"), goal="birthday-dinner", only=("near Merano",)
    ) as player:
        assert "A restaurant for a birthday dinner · near Merano" in player.text


async def test_the_why_counts_only_what_the_limits_left(play):
    async with play(only=("price<=budget",), size=(160, 30)) as player:
        await player.press("a", "1")
        left = player.session.eligible.sum()
        assert f"You saw 3 of the {left} whiskies within your limits." in player.text


async def test_one_item_has_a_why(play):
    async with play(named("Solo")) as player:
        await player.press("a")
        assert "It is the only item." in player.text
        assert "your limits" not in player.text


async def test_a_plain_list_ends_on_its_whole_ranking(play):
    async with play(named(*(f"Name {c}" for c in "ABCDEFGHIJKL")), mode="compare") as player:
        await player.press("1", "a")
        assert all(f"Name {c}" in player.text for c in "ABCDEFGHIJKL")


async def test_namesakes_are_told_apart_by_id(play):
    async with play(named("Post", "Post", "Krone"), mode="compare") as player:
        await player.press("1")
        assert "Post (id 0)" in player.text
        assert "Krone (id" not in player.text
        await player.press("a")
        assert "Post (id 1)" in player.text


@pytest.mark.parametrize("k", [3, 5, 6])
async def test_stacked_cards_leave_no_empty_lines(play, k):
    async with play(k=k, size=(60, 20)) as player:
        await player.press("1")
        assert all(line.strip() for line in player.lines)


async def test_a_list_counts_down_and_ends_on_its_ranking_with_ties(play):
    order = {"A": 1, "B": 2, "C": 2, "D": 4}
    async with play(named(*order), mode="compare") as player:
        assert re.search(r"about [4-6] questions left", player.text)
        while not player.session.display.done:
            left, right = (order[player.name(place)] for place in (0, 1))
            await player.press("e" if left == right else "1" if left < right else "2")
        ranks = re.findall(r"^ +(\d=?) +([A-D]) *$", player.text, re.MULTILINE)
        assert sorted(ranks) == [("1", "A"), ("2=", "B"), ("2=", "C"), ("4", "D")]
        await player.press("down", "d")
        assert "Only its name is known." in player.text


@pytest.mark.parametrize("k", [2, 3, 6])
async def test_a_braille_window_shows_every_card_with_its_price(play, k):
    async with play(k=k, size=(40, 12)) as player:
        assert player.text.count("Price") == k
        assert all(player.name(place)[:12] in player.text for place in range(k))
        assert "? help" in player.lines[-1]
        await player.click(player.name(1)[:12])
        await player.settle()
        await player.press("a")
        assert "Your choice" in player.text


async def test_details_are_as_wide_with_a_scrollbar_as_without(play):
    async with play(size=(80, 40)) as player:
        await player.press("d")
        box, sheet = player.app.screen.box, player.app.screen.query_one("Sheet")
        before = box.max_scroll_y, sheet.size.width
        await player.pilot.resize_terminal(80, 12)
        await player.settle()
        assert before == (0, sheet.size.width)
        assert box.max_scroll_y > 0


async def test_a_window_too_small_to_use_can_grow_again(play):
    async with play(load_bundled("south-tyrol")) as player:
        for size in [(12, 5), (3, 2), (80, 24)]:
            await player.pilot.resize_terminal(*size)
            await player.press("d", "d")
        await player.press("1")
        assert "Round 2" in player.text
