"""Steering on the way, the shortlist, and deciding together."""

import re

import pytest

from catalog.spec import Feature


@pytest.fixture
def laptops(make_catalog):
    return make_catalog(
        price=(Feature("number", unit="€"), [400, 500, 600, 700, 800, 900, 1000, 1100]),
        weight=(Feature("number", unit="kg"), [2.4, 2.2, 2.0, 1.8, 1.6, 1.4, 1.2, 1.0]),
    )


async def click(player, *words):
    for word in words:
        await player.click(word)
        await player.settle()


async def test_the_wishes_offer_that_a_feature_does_not_matter(play):
    async with play() as player:
        await player.press("1", "w", "w", *"price any", "enter", "enter")
        assert player.session.wanted.query == {"price": "any"}
        assert "price doesn't matter" in player.text.lower()


async def test_new_limits_keep_every_answer_and_can_be_undone(play):
    async with play() as player:
        await player.press("1", "l", "l", *"islay", "enter", "enter")
        assert "region: Islay" in player.text
        assert [step.answer.action for step in player.session.standing[1:]] == ["pick", "steer"]
        whisky = player.session.catalog
        regions = {whisky.cells(whisky.row(i))["region"] for i in player.session.display.shown}
        assert regions == {"Islay"}
        await player.press("u")
        assert "region: Islay" not in player.text


@pytest.mark.parametrize("mode", ["find", "compare"])
async def test_never_takes_a_card_away_until_it_is_undone(play, mode):
    async with play(mode=mode) as player:
        item, name = player.session.display.shown[1], player.name(1)
        await player.press("x", "2")
        assert f"{name} won't be shown again" in player.text
        assert item not in player.session.display.shown
        await player.press("u")
        assert item in player.session.display.shown


@pytest.mark.parametrize(("key", "stars"), [("4", 4), ("enter", None)])
async def test_had_takes_stars_or_none(play, key, stars):
    async with play() as player:
        item = player.session.display.shown[2]
        await player.press("h", "3", key)
        answer = player.session.set_aside[item]
        assert (answer.action, answer.stars) == ("had", stars)


async def test_had_by_mouse_alone(play):
    async with play(size=(120, 24)) as player:
        item = player.session.display.shown[0]
        await click(player, "had it", player.name(0)[:10], "2★")
        assert player.session.set_aside[item].stars == 2


async def test_the_shortlist_has_the_choice_runners_up_and_bookmarks(play, laptops):
    async with play(laptops, size=(160, 30), k=6) as player:
        await player.press(*(key for number in "23456" for key in ("b", number)), "a", "1")
        chosen, *marked = map(laptops.row, player.session.display.shown)
        await click(player, "shortlist")
        assert player.text.count("⚑") == 5
        assert "your choice" in player.text
        assert "runner-up" in player.text
        for row in marked:
            price = laptops.columns["price"].show(laptops.cells(row)["price"])
            assert f"{'✓' if row < chosen else '✗'} {price}" in player.text
            assert f"€{abs(row - chosen)}00" in player.text


async def test_a_runner_up_can_be_taken_from_the_shortlist(play, laptops):
    async with play(laptops) as player:
        await player.press("1", "a")
        second = player.session.ranking(2)[1]
        await player.press("s", "right", "a")
        assert player.session.display.choice == second
        assert f"Your choice: Item {second}" in player.text


async def test_two_people_end_on_a_joint_ranking_that_honours_a_never(play, laptops):
    async with play(laptops, only=("price<1100",), user="Ann") as player:
        never = player.name(0)
        await player.press("x", "1", "a", "1")
        anns = player.session.display.choice
        await player.press("p", *"Bo", "enter")
        while player.session.options.user != "Bo":
            await player.settle()
        await player.settle()
        assert "Bo's turn" in player.text
        assert "price: under €1,100" in player.text
        await player.press("1", "a")
        assert "Best for Ann and Bo" in player.text
        assert re.search("Ann +Bo +Price", player.text)
        assert re.search(rf"\d=? +Item {anns} +1 +\d", player.text)
        assert never not in player.text
        assert "Item h" not in player.text


@pytest.mark.parametrize("keys", [("b", "1"), ("2",), ("x", "1")])
async def test_a_forgotten_session_says_so(play, pickwise, keys):
    async with play(user="Ann") as player:
        await player.press("1")
        assert pickwise("forget", "Ann").status == 0
        await player.press(*keys)
        assert "was not saved" in player.text


@pytest.mark.parametrize("keys", [("b", "1"), ("2",)])
async def test_a_database_that_is_gone_says_so(play, db_path, keys):
    async with play() as player:
        db_path.unlink()
        await player.press(*keys)
        assert "was not saved" in player.text
