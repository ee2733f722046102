"""The session screen as a demo player and a kiosk use it."""

import pytest

from catalog.errors import UserError
from engine.sessions.log import Answer, Options
from engine.sessions.session import Session
from tui.app import BaseApp
from tui.screens.session.rules import Rules
from tui.screens.session.scene import Scene
from tui.screens.session.screen import SessionScreen


class Host(BaseApp):
    def __init__(self, catalog, rules, **options):
        super().__init__()
        self.session = Session.unsaved(catalog, Options(seed=1, **options))
        self.played = SessionScreen(self.session, rules=rules)
        self.handed_back = []

    def on_mount(self):
        self.push_screen(self.played, self.handed_back.append)


async def test_a_demo_drives_it_by_method_under_a_caption(drive, whisky):
    async with drive(Host(whisky, Rules(listening=False))) as player:
        screen = player.app.played
        screen.set_caption("Watch [this] pick")
        await player.press("1")
        assert "Round 1" in player.text
        assert await screen.answer(Answer("pick", player.session.display.shown[0]))
        await player.settle()
        assert "Watch [this] pick" in player.text
        assert "Round 2" in player.text


async def test_a_kiosk_has_no_way_out_but_done(drive, whisky):
    async with drive(Host(whisky, Rules(quit=False, escape="", switch=False))) as player:
        await player.press("q", "escape", "c", "b")
        assert "Round 1 · Starting" in player.text
        assert not {"quit", "home", "compare", "bookmark"} & set(player.text.split())
        await player.press("1", "a", "enter")
        assert player.app.handed_back == [player.session]


async def test_a_study_step_finishes_with_no_choice(drive, whisky):
    async with drive(Host(whisky, Rules(ranking=False, result=False), mode="compare")) as player:
        await player.press("left")
        assert "ranking" not in player.text
        await player.press("a")
        assert player.app.handed_back[0].display.choice is None


async def test_an_unhandled_error_prints_no_local_variables(drive, whisky, monkeypatch, capsys):
    def fail(*_):
        private = "".join(["some", "one's ", "answer"])
        raise RuntimeError(len(private))

    monkeypatch.setattr(Session, "answer", fail)
    with pytest.raises(Exception, match="RuntimeError"):
        async with drive(Host(whisky, Rules())) as player:
            await player.press("1")
    printed = capsys.readouterr().err
    assert "RuntimeError" in printed
    assert "someone's answer" not in printed
    assert "locals" not in printed


async def test_a_study_offers_only_its_own_answers_and_no_insight(drive, whisky):
    rules = Rules(ranking=False, actions=frozenset({"pick", "accept"}))
    async with drive(Host(whisky, rules), (120, 40)) as player:
        await player.press("1", "n", "u", "t", "c")
        assert [step.answer.action for step in player.session.steps] == ["start", "pick"]
        for hidden in ("none of these", "undo", "tweak", "still fit", "Best matches", "likely"):
            assert hidden not in player.text


async def test_with_ratings_alone_a_cards_number_asks_for_stars(drive, whisky):
    rules = Rules(actions=frozenset({"rate", "skip"}))
    async with drive(Host(whisky, rules, mode="compare")) as player:
        await player.press("left", "2", "5")
        assert [step.answer.stars for step in player.session.steps[1:]] == [5]


async def test_a_kiosk_can_switch_the_extras_off(drive, whisky):
    async with drive(Host(whisky, Rules(extras=False)), (140, 40)) as player:
        await player.press("1", "x", "h", "l", "s", "a", "p", "s")
        assert [step.answer.action for step in player.session.steps] == ["start", "pick", "accept"]
        assert player.app.screen is player.app.played
        assert not {"never", "shortlist", "person"} & set(player.text.split())


async def test_a_blind_session_never_shows_a_result(drive, whisky):
    async with drive(Host(whisky, Rules(ranking=False))) as player:
        await player.press("1", "a")
        assert player.session.display.done
        assert "Round 2" in player.text


async def test_a_session_that_cannot_be_shown_is_left_with_its_cause(drive, whisky, monkeypatch):
    def fail(*_):
        raise UserError("The database is [gone].")

    host = Host(whisky, Rules())
    monkeypatch.setattr(Scene, "of", fail)
    async with drive(host) as player:
        await player.settle()
        assert player.app.handed_back == [player.session]
        assert [note.message for note in player.app._notifications] == ["The database is [gone]."]
