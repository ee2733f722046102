import re

from catalog.bundled import load_bundled
from engine.evidence import Rating, Tie
from engine.sessions.session import Session
from engine.strategies.protocol import Insight


async def test_the_ranking_moves_with_an_answer(play):
    async with play(load_bundled("south-tyrol"), mode="compare", size=(140, 30)) as player:
        assert "This fills in after" in player.text
        right = player.session.display.shown[1]
        await player.press("right")
        assert player.session.steps[-1].answer.item == right
        catalog = player.session.catalog
        top = catalog.names[catalog.row(player.session.ranking(1)[0])]
        assert f" 1 {top[:20]}" in player.text
        await player.press("a")
        assert re.search(f"Your ranking.*1  +{re.escape(top[:20])}", player.text, re.DOTALL)
        assert "Your choice" not in player.text


async def test_equal_is_evidence_and_cant_say_is_not(play):
    async with play(mode="compare") as player:
        await player.press("equals_sign", "s")
        assert "Round 3" in player.text
        assert [type(piece) for piece in player.session.evidence] == [Tie]


async def test_stars_by_key_and_by_click(play):
    async with play(mode="compare") as player:
        left, right = map(player.session.catalog.row, player.session.display.shown)
        await player.press("r", "2", "4")
        assert "★ ★ ★ ★ ☆" in player.text
        await player.click("☆ ☆ ☆ ☆ ☆")
        given = [(e.item, e.stars) for e in player.session.evidence if isinstance(e, Rating)]
        assert given == [(right, 4), (left, 1)]


async def test_camf_asks_for_stars_alone(play):
    async with play(mode="compare", strategy="camf") as player:
        assert "How much do you like this one?" in player.text
        assert "about equal" not in player.text
        await player.press("5")
        assert player.session.steps[-1].answer.stars == 5
        assert "Round 2 · Rating" in player.text


async def test_it_says_when_the_top_is_settled(play, monkeypatch):
    monkeypatch.setattr(Session, "insight", lambda *_: Insight((), (), 1, 0, 0.9, True))
    async with play(mode="compare", size=(200, 30)) as player:
        await player.press("left")
        assert "More questions are unlikely to change the top. Press a" in player.text


async def test_one_key_switches_mode(play):
    async with play() as player:
        await player.press("1", "c")
        assert "Which do you prefer?" in player.text
        await player.press("f")
        assert "your pick" in player.text


async def test_there_is_no_ranking_to_finish_on_before_an_answer(play):
    async with play(mode="compare") as player:
        await player.press("a")
        assert "no ranking until" in player.text
        assert not player.session.display.done
