import asyncio
import gc
from contextlib import asynccontextmanager, contextmanager

import pytest
from textual import events

from catalog.words import use_words
from engine.lab.studies.reading import load_study
from engine.lab.studies.templates import template_text
from engine.sessions.log import Options
from tests.tui.screens.conftest import Player
from tui.demo.screen import DemoScreen
from tui.kiosk.app import Kiosk, KioskApp
from tui.kiosk.operator_files import ErrorLog, Pin, set_pin
from tui.kiosk.pages import Welcome
from tui.kiosk.study.host import StudyHost
from tui.kiosk.walk_up import WalkUp

PIN = "4711"
IDLE = 60


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


class Visitor(Player):
    """Goes through the app's front door, a second between presses unless told otherwise."""

    ahead = 0.0

    @property
    def session(self):
        return self.app.screen.session

    async def settle(self):
        for _ in range(3):
            await self.pilot.pause(0)
            while jobs := [
                w for w in self.app.workers if not isinstance(w.node, Welcome | DemoScreen)
            ]:
                await asyncio.gather(*(job.wait() for job in jobs), return_exceptions=True)
                await self.pilot.pause(0)

    def send(self, event, gap):
        self.ahead = event.time = max(self.ahead, event.time) + gap
        self.app.post_message(event)

    async def press(self, *keys, gap=1.0):
        for key in keys:
            self.send(events.Key(key, key if len(key) == 1 else None), gap)
            await self.settle()

    async def click_at(self, x, y, gap=1.0):
        for kind, after in ((events.MouseDown, gap), (events.MouseUp, 0)):
            self.send(kind(None, x, y, 0, 0, 1, False, False, False, x, y), after)
        await self.settle()

    async def click(self, words, nth=0):
        y = [y for y, line in enumerate(self.lines) if words in line][nth]
        await self.click_at(self.lines[y].index(words), y)

    async def stay_away(self, seconds):
        self.app.kiosk.clock.now += seconds
        self.app.watch_the_clock()
        await self.settle()

    async def until(self, words):
        async with asyncio.timeout(30):
            while words not in self.text:
                await self.pilot.pause(0.01)


@pytest.fixture(scope="session")
def pin_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("operator") / "pin"
    set_pin(path, PIN)
    return path


@pytest.fixture
def log(tmp_path):
    return ErrorLog(tmp_path / "kiosk.log")


@pytest.fixture
def open_kiosk(pin_file, log):
    @asynccontextmanager
    async def run(host, size):
        clock = Clock()
        app = KioskApp(Kiosk(host, Pin(pin_file, clock), log, IDLE, clock))
        async with app.run_test(size=size) as pilot:
            visitor = Visitor(pilot)
            await visitor.settle()
            yield visitor

    gc.freeze()  # as a real kiosk does, or each sweep would walk all that pytest holds
    yield run
    gc.unfreeze()
    use_words({})


@pytest.fixture
def walk_up(open_kiosk, workspace, whisky):
    def run(catalog=whisky, size=(80, 24), title_seconds=600, demo_speed=1, **options):
        host = WalkUp(workspace, catalog, Options(**options), title_seconds, demo_speed)
        return open_kiosk(host, size)

    return run


@pytest.fixture
def study(open_kiosk, workspace, tmp_path):
    """A kiosk on a template, with each key of `edits` replaced by its value."""

    def run(template="whisky", edits=None, size=(80, 24)):
        text = template_text(template, "trial")
        for old, new in (edits or {}).items():
            assert old in text
            text = text.replace(old, new)
        (path := tmp_path / "trial.toml").write_text(text, encoding="utf-8")
        return open_kiosk(StudyHost(workspace, load_study(workspace, path)), size)

    return run


@pytest.fixture
def disk_full(workspace):
    """Inside it, SQLite itself refuses every write."""

    @contextmanager
    def refusing():
        connection = workspace.database.db.conn
        connection.execute("PRAGMA query_only = ON")
        try:
            yield
        finally:
            connection.execute("PRAGMA query_only = OFF")

    return refusing
