import asyncio
import shutil
import stat

import pytest
from textual import events

from engine.sessions.session import Session
from engine.workspace.sessions import start_session
from tests.tui.kiosk.conftest import IDLE, PIN
from tui.kiosk.operator_files import operator_file

WAITING = "Find what you like"


def origins(workspace):
    return [origin for (origin,) in workspace.database.rows("SELECT origin FROM sessions")]


def actions(workspace):
    return [
        action for (action,) in workspace.database.rows("SELECT action FROM trials ORDER BY at")
    ]


async def demo_ends(visitor):
    await visitor.until("A demo is playing")
    session = visitor.session
    async with asyncio.timeout(30):
        while session.display.choice is None:
            await visitor.pilot.pause(0.01)
    return session.display.choice


async def test_one_key_a_result_and_a_clean_slate(walk_up, workspace):
    async with walk_up(k=4) as visitor:
        assert WAITING in visitor.text
        await visitor.press("x")
        first, picked = visitor.session, visitor.name(1)
        assert len(first.display.shown) == 4
        await visitor.press("2", "ctrl+t", "a")
        assert f"Your choice: {picked}" in visitor.text
        await visitor.press("enter")
        assert WAITING in visitor.text
        assert visitor.app.theme == "pickwise-dark"
        await visitor.click(WAITING)
        second = visitor.session
        assert "Round 1 " in visitor.text
        assert not second.can_undo
        assert (second.options.user, second.evidence) == (None, ())
        assert second.options.seed != first.options.seed
    assert origins(workspace) == ["kiosk", "kiosk"]


@pytest.mark.parametrize("mode", ["find", "compare"])
async def test_the_demo_loops_stores_nothing_and_yields_to_a_key(walk_up, workspace, mode):
    async with walk_up(title_seconds=0.05, demo_speed=60, mode=mode) as visitor:
        await demo_ends(visitor)
        visitor.app.kiosk.host.demo_speed = 0.01
        await visitor.until("No need to describe")
        assert origins(workspace) == []
        await visitor.press("1")
        assert "demo" not in visitor.text
        assert (visitor.session.display.mode, visitor.session.display.cycle) == (mode, 1)
    assert origins(workspace) == ["kiosk"]


@pytest.mark.parametrize(("size", "strategy"), [(1, "belief"), (2, "critique"), (3, "camf")])
async def test_the_demo_plays_on_a_tiny_catalog(walk_up, make_catalog, size, strategy):
    catalog = make_catalog(age=("number", list(range(size))))
    mode = "compare" if strategy == "camf" else "find"
    options = {"title_seconds": 0, "demo_speed": 30, "mode": mode, "strategy": strategy}
    async with walk_up(catalog, **options) as visitor:
        assert await demo_ends(visitor) in catalog.ids


async def test_idle_warns_then_resets_and_keeps_the_answers(walk_up, workspace):
    async with walk_up() as visitor:
        await visitor.stay_away(10 * IDLE)
        assert WAITING in visitor.text
        await visitor.press("x", "1")
        await visitor.stay_away(IDLE - 16)
        assert "still there" not in visitor.text
        await visitor.stay_away(6)
        assert "Starting over in 10 seconds" in visitor.text
        await visitor.press("2")  # it only closes the warning
        assert "Round 2 " in visitor.text
        await visitor.press("2", "d")
        await visitor.stay_away(IDLE - 1)
        assert "Starting over in 1 second" in visitor.text
        await visitor.stay_away(1)
        assert WAITING in visitor.text
        assert len(visitor.app.screen_stack) == 2
    assert actions(workspace) == ["pick", "pick"]


async def test_a_key_held_on_the_attract_screen_answers_nothing(walk_up, workspace):
    async with walk_up() as visitor:
        await visitor.press("1")
        for gap in (0.5, *[0.03] * 20):
            visitor.send(events.Key("1", "1"), gap)
        await visitor.pilot.pause(0.15)
        await visitor.settle()
        assert actions(workspace) == []
        await visitor.press("1")
        assert actions(workspace) == ["pick"]


async def test_no_key_leaves_or_reaches_home(walk_up):
    keys = ["ctrl+z", "ctrl+backslash", "ctrl+p", "ctrl+d", "ctrl+o", "q", "o", "f12", "escape"]
    async with walk_up() as visitor:
        for opening in ([], ["x"], ["x", "d"], ["x", "t", "1"], ["x", "1", "a"]):
            visitor.app.reset()
            await visitor.press(*opening, "ctrl+c")
            assert "operator's PIN" in visitor.text
            await visitor.press("ctrl+q", "ctrl+c", "enter", "escape", *keys)
            assert visitor.app.return_code is None
            assert "quit" not in visitor.text


async def test_only_the_pin_closes_it_and_wrong_tries_wait_longer(walk_up):
    async with walk_up() as visitor:
        await visitor.press("ctrl+q", *"0000")
        assert "••••" in visitor.text
        assert "0000" not in visitor.text
        await visitor.press("enter")
        assert "Wrong PIN. Try again in 1 second." in visitor.text
        await visitor.stay_away(1)
        await visitor.press(*"1111", "enter", "escape", "ctrl+q", *PIN, "enter")
        assert "Too soon. Try again in 2 seconds." in visitor.text
        assert not visitor.app.unlocked
        await visitor.stay_away(2)
        await visitor.press(*PIN, "enter")
        assert (visitor.app.unlocked, visitor.app.return_code) == (True, 0)


async def test_the_pin_prompt_outlasts_the_demo_but_not_the_idle_time(walk_up):
    async with walk_up(title_seconds=0, demo_speed=1000) as visitor:
        await visitor.press("ctrl+q", "4")
        await visitor.pilot.pause(0.5)
        assert "•" in visitor.text
        visitor.app.kiosk.host.title_seconds = 600
        await visitor.stay_away(IDLE)
        assert WAITING in visitor.text


async def test_a_failed_save_is_said_and_the_round_stays(walk_up, workspace, disk_full, log):
    async with walk_up() as visitor:
        with disk_full():
            await visitor.press("x")
        assert "not saved" in visitor.text
        await visitor.press("enter")
        before = visitor.session.display
        with disk_full():
            await visitor.press("1")
        assert "not saved" in visitor.text
        assert workspace.database.path.name not in visitor.text
        assert (visitor.session.display, actions(workspace)) == (before, [])
        await visitor.press("1")
        assert "Round 2 " in visitor.text
    assert log.path.read_text().count(str(workspace.database.path)) == 2


async def test_an_internal_error_goes_to_a_private_log_only(walk_up, log, monkeypatch, capfd):
    def broken(*_):
        private = "".join(reversed("terces"))
        raise RuntimeError(f"{len(private)} gremlins")

    with pytest.raises(Exception, match="6 gremlins"):
        async with walk_up() as visitor:
            await visitor.press("x")
            monkeypatch.setattr(Session, "answer", broken)
            await visitor.press("1")
    assert not visitor.app.unlocked
    assert "gremlins" not in "".join(capfd.readouterr())
    assert "RuntimeError: 6 gremlins" in log.path.read_text()
    assert "secret" not in log.path.read_text()
    assert stat.S_IMODE(log.path.stat().st_mode) == 0o600


async def test_nothing_of_a_visitor_keeps_running(walk_up):
    async with walk_up() as visitor:
        running = []
        for _ in range(3):
            await visitor.press("x", "1", "d", "escape", "ctrl+q", "escape", "a", "enter")
            await visitor.pilot.pause()
            running.append((len(asyncio.all_tasks()), len(visitor.app.workers)))
    assert running[-1] <= running[0]


async def test_text_cut_by_one_visitor_cannot_be_pasted_by_the_next(walk_up):
    async with walk_up() as visitor:
        await visitor.press("x", "t", "1", *"zq", "shift+home", "ctrl+x", "escape", "escape")
        await visitor.press("x", "t", "1", "ctrl+v")
        assert "Type to narrow" in visitor.text


@pytest.mark.parametrize(("options", "learn"), [([], 1), (["--no-learn"], 0)])
def test_a_kiosk_can_run_without_teaching_the_crowd(
    pickwise, workspace, db_path, pin_file, monkeypatch, options, learn
):
    def one_visitor(kiosk):
        start_session(workspace, kiosk.host.catalog, kiosk.host.options, "kiosk")

    shutil.copy(pin_file, operator_file(db_path, "pin"))
    monkeypatch.setattr("tui.commands.kiosk.need_terminal", lambda _: None)
    monkeypatch.setattr("tui.kiosk.service.keep_open", one_visitor)
    assert pickwise("kiosk", *options).status == 0
    assert workspace.database.column("SELECT learn FROM sessions") == [learn]
