import asyncio
import re

import pytest

from catalog.bundled import load_bundled
from engine.evidence import Traits
from engine.sessions.log import Answer, Options
from engine.workspace.sessions import start_session
from tui.screens.home.preview import Preview
from tui.screens.offers import limits, wishes


async def test_starting_is_one_key_and_escape_comes_back(home):
    async with home() as player:
        assert "How it works" in player.text
        await player.press("enter")
        assert "Round 1" in player.text
        await player.press("2", "escape")
        assert "whisky: at round 2" in player.text
        shown = player.session.display
        await player.press("r")
        assert "Round 2" in player.text
        assert player.session.display == shown


async def test_a_gift_within_a_budget(home, whisky):
    async with home() as player:
        await player.press("l")
        assert "Price: under €35" in player.text
        await player.press("down", "enter")
        assert "price: up to €70" in player.text
        await player.press("enter")
        prices = whisky.columns["price"].cells
        eligible = {prices[row] for row in player.session.eligible.nonzero()[0]}
        assert eligible == {"budget", "moderate"}


async def test_something_like_a_wish_and_k(home):
    async with home() as player:
        await player.press("s", *"taliskr 10", "enter", "w", *"smoky", "enter", "k", "4", "enter")
        assert "Talisker 10" in player.text
        await player.press("enter")
        options = player.session.options
        assert (options.like, options.k) == ("talisker-10", 4)
        assert options.query == {"smoke": "high"}


async def test_near_a_town_with_a_goal_and_context(home):
    async with home() as player:
        await player.press("down", "l", *"near meran", "enter", "g", *"birthday", "enter")
        await player.press("x", *"rainy", "enter", "c")
        session = player.session
        assert session.options.only == ("near Merano / Meran",)
        assert (session.goal, session.context["weather"]) == ("birthday-dinner", "rainy")
        assert "Which do you prefer?" in player.text


async def test_a_mistake_in_a_typed_limit_is_explained(home):
    async with home() as player:
        await player.press("l", *"smoek<3", "enter")
        assert "Did you mean 'smoke'?" in player.text


async def test_history_and_bookmarks(home):
    async with home() as player:
        await player.press("h")
        assert "No sessions here" in player.text
        assert "enter choose" not in player.text
        await player.press("escape", "b")
        assert "No bookmarks here" in player.text
        await player.press("escape", "enter", "b", "1", "a", "1")
        chosen = player.name(0)
        await player.press("enter", "b", "enter")
        assert "Details" in player.text
        assert chosen in player.text
        await player.press("escape", "h", "enter")
        assert f"Your choice: {chosen}" in player.text


async def test_a_profile_is_made_and_used(home, workspace):
    async with home() as player:
        await player.press("p", "n", *"Ann", "enter", "1", *"25", "enter", "3", "6", "enter")
        assert workspace.profiles.traits("Ann") == Traits(age_band="25-34", openness=6)
        await player.press("escape", "enter")
        assert player.session.options.user == "Ann"


async def test_a_file_is_previewed_and_played(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/teas.csv").write_text("name,price\nAssam,4\nSencha,7\nOolong,9\nPuer,12\n")
    (tmp_path / "shop/void.csv").write_text("")
    async with home() as player:
        await player.press("o", *"shop/vo", "enter")
        assert "use it" not in player.text
        assert "Reading" not in player.text
        await player.press("escape", "o", *"sho", "enter", "enter")
        assert "4 items, understood like this" in player.text
        assert "number" in player.text
        await player.press("enter", "enter")
        assert "Round 1" in player.text
        assert "Assam" in player.session.catalog.names


async def test_a_file_is_still_listed_next_time_and_read_afresh(home, tmp_path):
    teas = tmp_path / "teas.csv"
    teas.write_text("name,price\nAssam,4\nSencha,7\nOolong,9\n")
    async with home() as player:
        await player.press("o", *str(teas), "enter", "enter", "enter")
    teas.write_text("name,price\nAssam,4\nSencha,7\nOolong,9\nPuer,12\n")
    async with home() as player:
        await player.press("up")
        assert "▸ teas.csv" in player.text
        await player.press("enter")
        assert "Puer" in player.session.catalog.names
    teas.unlink()
    async with home() as player:
        await player.press("up")
        assert "▸ South Tyrol" in player.text


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("price<=50", ["Price: up to €50 (some may be €70)", "Price: under €35"]),
        ("price under €70", ["Price: up to €70"]),
        ("under 100", ["Price: up to €100 (some may be €150)", "Price: up to €70"]),
        ("price>=100", ["Price: at least €100 (some may be €70)", "Price: at least €150"]),
        ("price under 900", ["Price: up to €900 (rules none out)", "Price: up to €400"]),
        ("region=spey", ["Region: Speyside"]),
        ("age over 20", ["Age: at least 20 y"]),
    ],
)
def test_a_budget_is_typed_in_figures(whisky, typed, offered):
    assert [choice.label for choice in limits(whisky, Options(), typed)] == offered


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        (["price<=budget"], "price<=premium", ["price<=premium"]),
        (["price<=luxury"], "price>=premium", ["price<=luxury", "price>=premium"]),
        (["age≤12"], "abv≤46", ["age≤12", "abv≤46"]),
        (["region=Islay"], "region=Islands", ["region=Islay|Islands"]),
        (["cask=sherry"], "cask=bourbon", ["cask=sherry", "cask=bourbon"]),
    ],
)
def test_a_second_limit_on_one_feature(whisky, before, typed, after):
    assert list(limits(whisky, Options(only=tuple(before)), typed)[-1].value.only) == after


async def test_a_budget_from_the_command_line_holds_at_home(play):
    async with play(only=("price<=moderate",)) as player:
        await player.press("escape")
        assert "price: up to €70" in player.text
        await player.press("enter")
        assert player.session.options.only == ("price<=moderate",)


async def test_a_bookmark_is_removed_from_its_list(home, workspace):
    async with home() as player:
        await player.press("enter", "b", "1", "escape", "b", "enter", "b")
        assert "No bookmarks here" in player.text
        assert workspace.bookmarks.recent() == []


async def test_a_name_alone_makes_a_profile(home, workspace):
    async with home() as player:
        await player.press("p", "n", *"Ann", "enter")
        assert workspace.profiles.names() == ["Ann"]


async def test_descriptions_are_whole_and_dialogs_fit_the_smallest_window(home):
    async with home() as player:
        assert "elsewhere" in player.text
        await player.pilot.resize_terminal(40, 14)
        await player.press("k")
        assert "6 cards" in player.text
        assert any("How many" in line and "╮" in line for line in player.lines)


async def test_a_limit_that_leaves_nothing_says_so(home):
    async with home() as player:
        await player.press("l", *"age<1", "enter")
        assert "Age: under 1 y would leave no whiskies." in player.text


async def test_the_smallest_window_shows_every_setting_and_key(home):
    async with home((40, 12)) as player:
        await player.press("down")
        for words in ("enter Find the one", "c Compare", "▸ South Tyrol", "o Open", "s Similar"):
            assert words in " ".join(player.text.split())
        for words in ("x Situation", "k Cards", "h history", "p profile", "? help", "q quit"):
            assert words in player.text


async def test_the_mouse_alone_sets_up_and_starts_a_session(home):
    async with home() as player:
        for words in ("South Tyrol", "Situation", "Companion: friends", "? help", "how many cards"):
            await player.click(words)
        for words in ("5 cards", "Compare"):
            await player.click(words)
        session = player.session
        assert (session.catalog.name, session.display.mode) == ("south-tyrol", "compare")
        assert (session.context, session.options.k) == ({"companion": "friends"}, 5)


async def test_a_factor_is_offered_once_the_catalog_or_its_ratings_know_it(
    home, pickwise, tmp_path
):
    async def offered(typed):
        async with home() as player:
            await player.press("down", "x", *typed)
            return "Nothing matches" not in player.text

    assert (await offered("weather"), await offered("crowdedness")) == (True, False)
    first, second = load_bundled("south-tyrol").ids[:2]
    (path := tmp_path / "ratings.csv").write_text(
        f"user,item,rating,crowdedness\na,{first},5,empty\nb,{second},1,crowded\n"
    )
    assert (
        await asyncio.to_thread(pickwise, "ratings", "add", path, "--catalog", "south-tyrol")
    ).status == 0
    assert await offered("crowdedness")


def test_a_direction_can_be_wished_for_by_name(whisky):
    (choice,) = wishes(whisky, Options(), "age=LOW")
    assert (choice.label, choice.value.query) == ("Young", {"age": "low"})


async def test_a_session_with_no_answer_is_not_listed(home):
    async with home() as player:
        await player.press("enter", "escape")
        assert "How it works" in player.text
        assert "r resume" not in player.text
        await player.press("h")
        assert "No sessions here" in player.text


async def test_a_session_is_forgotten_only_after_a_yes(home, workspace):
    async with home((40, 12)) as player:
        await player.press("enter", "1", "escape")
        kept = player.session.header.id
        await player.press("c", "1", "escape", "h", "delete", "enter", "n")
        assert len(workspace.sessions.history()) == 2
        await player.click("forget")
        await player.click("Forget it")
        assert [past.session for past in workspace.sessions.history()] == [kept]
        assert player.text.count("whisky: at round") == 1
        assert player.session is None
        await player.press("escape", "r")
        assert player.session.header.id == kept


async def test_a_profile_shows_what_it_remembers_and_brings_an_item_back(home, workspace, whisky):
    session = start_session(workspace, whisky, Options(user="Ann", seed=1))
    by_smoke = sorted(whisky.ids, key=lambda item: whisky.columns["smoke"].cells[whisky.row(item)])
    for plain, smoky in zip(by_smoke[:8], by_smoke[-8:], strict=True):
        session.answer(Answer("prefer", smoky, over=plain))
    session.dismiss("talisker-10")
    session.had("lagavulin-16", stars=4)
    async with home() as player:
        await player.press("p", "n", *"ann", "enter")
        assert re.search(r"Whisky: .*[Ss]mok", player.text)
        assert re.search(r"Talisker 10 +never", player.text)
        assert re.search(r"Lagavulin 16 +had, 4 stars", player.text)
        await player.press("s", *"tal", "enter")
        assert "Talisker" not in player.text
        await player.press("escape", "enter")
        assert list(player.session.set_aside) == ["lagavulin-16"]


def test_limits_open_on_the_price_and_include_dates(make_catalog):
    days = ["2019-01-01", "2020-02-02", "2021-03-03", "2022-04-04", "2023-05-05"]
    catalog = make_catalog(built=("date", days), price=("number", [10, 20, 30, 40, 50]))
    offered = {choice.label: choice.note for choice in limits(catalog, Options(), "")}
    assert next(iter(offered)) == "Price: up to 20"
    assert offered["Built: at least 4 Apr 2022"] == "leaves 2 items"


@pytest.mark.parametrize("size", [(12, 5), (1, 1), (8, 20), (200, 1)])
async def test_a_window_too_small_to_use_can_grow_again(home, size):
    async with home(size) as player:
        for key in "?opl":
            await player.press(key, "escape")
        await player.pilot.resize_terminal(80, 24)
        await player.settle()
        assert "Whisky" in player.text


@pytest.mark.parametrize(
    ("rows", "said", "unsaid"),
    [
        ("name\tsize\nA\t1,500\nB\t2,250\nC\t3,125", "1,500 is 1500", "--"),
        ("name,released\nA,01/02/2020\nB,03/04/2021\nC,05/06/2022", "settle it", "--"),
        ("name;price\nCaffè;1\nTiramisù;2\nPizza;3", "With `pickwise catalog add`: If", ". If"),
    ],
)
async def test_the_preview_asks_for_no_flag_that_it_cannot_take(
    home, workspace, tmp_path, rows, said, unsaid
):
    (path := tmp_path / "shop.csv").write_text(rows, "cp1252")
    async with home((140, 40)) as player:
        player.app.push_screen(Preview(workspace.catalogs, path))
        await player.settle()
        await player.press("down")
        assert said in player.text and unsaid not in player.text


async def test_a_correction_leaves_the_previews_columns_wide_enough(home, workspace, tmp_path):
    (path := tmp_path / "shop.csv").write_text("name,colour,price\nA,red,1\nB,blue,2\nC,red,3")
    async with home() as player:
        player.app.push_screen(Preview(workspace.catalogs, path))
        await player.settle()
        await player.press("down", "down", "c", *"higher", "enter")
        assert "higher" in player.text and "category" in player.text and "red, blue" in player.text
