import re
import sqlite3

import pytest
from msgspec.structs import replace

from catalog.bundled import load_bundled
from catalog.model import Catalog
from engine.sessions.session import Session
from engine.strategies.protocol import Insight, Leaning


async def test_a_pick_is_carried_in_its_place_and_marked(play):
    async with play(size=(120, 24)) as player:
        assert "Round 1 · Starting" in player.text
        picked = player.name(1)
        await player.press("2")
        assert "Round 2 · Refining: closer to your pick" in player.text
        assert " 2  your pick" in player.text
        assert any(picked in line[40:80] for line in player.lines[2:6])
        assert " than" in player.text
        await player.press("2")
        assert "Round 3 · Widening" in player.text
        assert f"{picked} ×2" in player.text


async def test_a_click_picks_and_the_key_bar_can_be_clicked(play):
    async with play(size=(120, 24)) as player:
        picked = player.session.display.shown[2]
        await player.click(player.name(2))
        assert player.session.display.carried == picked
        await player.click("undo")
        assert "Round 1" in player.text


async def test_arrows_and_enter_pick(play):
    async with play() as player:
        last = player.session.display.shown[-1]
        await player.press("enter")
        assert "Round 1" in player.text
        assert "Enter again picks card 1" in player.text
        await player.press("left", "enter")
        assert player.session.display.carried == last


async def test_accepting_shows_the_choice_and_can_be_undone(play):
    async with play() as player:
        picked = player.name(0)
        await player.press("1", "a")
        assert f"Your choice: {picked}" in player.text
        assert "You picked it over 2 others." in player.text
        assert "Runners-up" in player.text
        await player.press("u")
        assert "Round 2" in player.text


async def test_accepting_with_no_pick_asks_which(play):
    async with play() as player:
        await player.press("a")
        assert "Which one is it?" in player.text
        await player.press("escape", "u")
        assert "nothing to undo" in player.text
        await player.press("a", "3")
        assert f"Your choice: {player.name(2)}" in player.text


async def test_none_of_these_shows_new_cards(play):
    async with play() as player:
        before = set(player.session.display.shown)
        await player.press("n")
        assert not before & set(player.session.display.shown)
        assert "So far: none of these" in player.text


async def test_what_was_learned_and_the_suggestion(play, whisky, monkeypatch):
    tastes = (Leaning("smoke", "high"), Leaning("sweetness", "low"))
    insight = Insight(tastes, ("age",), 14, whisky.row("talisker-10"), 0.8, False)
    monkeypatch.setattr(Session, "insight", lambda *_: insight)
    async with play(size=(98, 24)) as player:
        await player.press("1")
        assert "You lean smoky and dry; age doesn't seem to matter." in player.text
        assert f"About 14 of {len(whisky)} still fit" in player.text
        assert "I think this is it (80%)  y take Talisker 10" in player.text
        await player.press("y")
        assert "Your choice: Talisker 10" in player.text


async def test_a_doubtful_favourite_is_never_claimed(play, whisky, monkeypatch):
    insight = Insight((), (), 14, whisky.row("talisker-10"), 0.49, False)
    monkeypatch.setattr(Session, "insight", lambda *_: insight)
    async with play() as player:
        await player.press("1", "y")
        assert "I think" not in player.text
        assert player.session.display.choice is None


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (140, 40)])
async def test_the_signal_to_stop_says_how_to_act_on_it(play, whisky, monkeypatch, size):
    insight = Insight((), (), 14, whisky.row("talisker-10"), 0.2, False, good_enough=True)
    monkeypatch.setattr(Session, "insight", lambda *_: insight)
    async with play(size=size) as player:
        assert "y take" not in player.text
        await player.press("1")
        assert re.search("You can stop|othing unseen is likely", player.text)
        assert "I think" not in player.text
        await player.click("y take Talisker 10")
        await player.settle()
        assert player.session.display.choice == "talisker-10"


async def test_what_matters_is_said_and_has_a_row(play, whisky, monkeypatch):
    insight = Insight((), (), 14, 0, 0, False, priorities=("price", "malt", "distillery"))
    monkeypatch.setattr(Session, "insight", lambda *_: insight)
    async with play() as player:
        await player.press("1")
        assert "Price matters most, then biscuit and distillery." in player.text
        for label in ("Price", "Biscuit", "Distillery"):
            assert any(line.count(label) == 3 for line in player.lines)


async def test_limits_and_wishes_have_a_row(play):
    async with play(only=("style=single malt",), query={"malt": "low"}) as player:
        for label in ("Price", "Biscuit", "Style"):
            assert any(line.count(label) == 3 for line in player.lines)


async def test_a_card_that_beats_the_pick_outright_says_so(play, make_catalog):
    catalog = make_catalog(price=("number", [1, 2, 3]), weight=("number", [1, 2, 3]))
    said = set()
    for seed in range(4):
        async with play(catalog, k=2, strategy="adaptive", seed=seed) as player:
            pick = max(player.session.display.shown)
            await player.press(str(1 + player.session.display.shown.index(pick)))
            is_beaten = min(player.session.display.shown) < pick
            assert ("beats your pick" in player.text) == is_beaten
            said.add(is_beaten)
    assert True in said


async def test_in_compare_the_better_card_says_so(play, make_catalog):
    async with play(
        make_catalog(price=("number", [1, 2])), mode="compare", strategy="gamma"
    ) as player:
        (line,) = [line for line in player.lines if "beats the other" in line]
        assert (line.index("beats") < 26) == (player.session.display.shown[0] == "a")


async def test_a_near_limit_gives_one_zoomed_map_with_towns_and_distances(play):
    places = load_bundled("south-tyrol")
    async with play(places, size=(140, 40), only=("near Merano",)) as player:
        assert len(re.findall(r"\d k?m from Merano", player.text)) == 3
        (scale,) = re.findall(r"┘ (\d+) km", player.text)
        assert int(scale) <= 10
        top = next(y for y, line in enumerate(player.lines) if "Where they are" in line)
        assert "Merano" in "".join(line[70:] for line in player.lines[top:])


async def test_best_matches_wait_for_an_answer(play):
    async with play(size=(140, 40)) as player:
        assert "This fills in after your first answer." in player.text
        await player.press("1")
        assert "This fills in" not in player.text


async def test_help_and_quit_work_while_it_asks_which(play):
    async with play() as player:
        await player.press("b")
        assert "Bookmark which one?" in player.text
        await player.press("question_mark")
        assert "Keep one for later" in player.text
        await player.press("escape", "b", "q")
        assert player.app.return_code == 0


async def test_escape_drops_a_question_and_stays(play):
    async with play() as player:
        await player.press("x", "escape")
        assert "Which of these appeals most?" in player.text


async def test_a_tweak_is_a_critique(play):
    async with play() as player:
        await player.press("t", "1", *"drier", "enter")
        answer = player.session.steps[-1].answer
        assert (answer.action, answer.feature, answer.direction) == (
            "critique",
            "sweetness",
            "less",
        )
        assert ", but drier" in player.text


async def test_the_critique_strategy_asks_with_each_pick(play):
    async with play(strategy="critique") as player:
        picked = player.name(1)
        await player.press("2")
        assert f"Like {picked}, but…" in player.text
        await player.press("enter")
        assert player.session.steps[-1].answer.action == "critique"


async def test_details_give_every_feature_and_the_notice(play, whisky):
    async with play() as player:
        await player.press("d", "right")
        assert player.name(1) in player.text
        labels = [*(c.label for c in whisky.compared), "In shops"]
        assert [label for label in labels if label not in player.text] == []
        assert "model-labelled" in player.text
        await player.press("escape", "question_mark")
        assert "turn them all down" in player.text


async def test_places_have_a_map_and_their_credit(play):
    places = load_bundled("south-tyrol")
    cells = {name: column.cells for name, column in places.columns.items()}
    spec = replace(places.spec, credit="© Some Mappers, ODbL")
    async with play(Catalog("map", spec, places.ids, places.names, cells)) as player:
        assert "© Some Mappers, ODbL" in player.text
        await player.press("d")
        assert "◉" in player.text
        assert re.search(r"┘ \d+ k?m", player.text)


async def test_a_bookmark_is_stored_and_marked(play, workspace):
    async with play() as player:
        await player.press("b", "2")
        assert [mark.name for mark in workspace.bookmarks.recent()] == [player.name(1)]
        assert " 2  ⚑" in player.text


async def test_a_small_catalog_ends_gracefully(play, make_catalog):
    async with play(make_catalog(age=("number", [1, 2])), k=5) as player:
        assert "1-2 pick" in player.text
        picked = player.name(1)
        await player.press("2")
        assert "That's all there is" in player.text
        await player.press("a")
        assert f"Your choice: {picked}" in player.text


async def test_an_answer_that_cannot_be_saved_says_so_and_stays(play, workspace):
    async with play() as player:
        shown = player.session.display
        workspace.database.db.execute("PRAGMA query_only = ON")
        await player.press("1")
        assert "That answer was not saved" in player.text
        assert "Round 1" in player.text
        assert player.session.display == shown
        workspace.database.db.execute("PRAGMA query_only = OFF")
        await player.press("2")
        assert "Round 2" in player.text
        assert "not saved" not in player.text


async def test_a_busy_database_does_not_freeze_the_screen(play, db_path):
    async with play() as player:
        other = sqlite3.connect(db_path, isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        await player.pilot.press("1", "2")
        while "Thinking" not in player.text:
            await player.pilot.pause()
        other.close()
        await player.settle()
        assert "Round 2" in player.text  # the second key came before its round


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (200, 50)])
@pytest.mark.parametrize("k", [2, 3, 4, 5, 6])
async def test_every_card_is_whole_at_every_size(play, size, k):
    async with play(size=size, k=k) as player:
        await player.press("1")
        for place in range(k):
            assert f"  {place + 1}  " in player.text
            assert player.name(place).split()[0] in player.text
        assert len(re.findall("[╭┏]", player.text)) == len(re.findall("[╯┛]", player.text)) >= k
        assert "q quit" in player.text


async def test_growing_the_window_brings_the_best_matches(play, whisky):
    async with play() as player:
        await player.press("1")
        await player.pilot.resize_terminal(200, 50)
        await player.settle()
        best = whisky.names[whisky.row(player.session.ranking(1)[0])]
        assert "Best matches so far" in player.text
        assert f"│ 1 {best}" in player.text


async def test_a_tweak_never_offers_to_break_the_budget(play):
    async with play(only=("price<=budget",), size=(100, 50)) as player:
        await player.press("t", "1")
        assert "Sweeter" in player.text
        assert "Pricier" not in player.text
