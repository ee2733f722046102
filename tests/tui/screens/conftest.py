import asyncio
from contextlib import asynccontextmanager

import pytest
from textual import events

from engine.sessions.log import Options
from engine.workspace.sessions import start_session
from tui.app import PickwiseApp


class Player:
    """Presses keys, clicks on words and reads the screen, as a person does."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def session(self):
        return self.app.session

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def name(self, place):
        catalog = self.session.catalog
        return catalog.names[catalog.row(self.session.display.shown[place])]

    @property
    def busy(self):
        nodes = (
            n for screen in self.app.screen_stack for n in screen.walk_children(with_self=True)
        )
        return self.app.workers or any(n.message_queue_size or not n.is_mounted for n in nodes)

    async def settle(self):
        """Until nothing has been under way for a few turns, since one step may start another."""
        calm = 0
        while calm < 3 and self.app.is_running:
            await asyncio.gather(*(w.wait() for w in self.app.workers), return_exceptions=True)
            await self.pilot.pause(0)
            calm = 0 if self.busy else calm + 1

    async def press(self, *keys):
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
            await self.settle()

    async def click(self, words, nth=0):
        y = [y for y, line in enumerate(self.lines) if words in line][nth]
        await self.pilot.click(offset=(self.lines[y].index(words), y))
        await self.settle()


@pytest.fixture
def drive():
    @asynccontextmanager
    async def run(app, size=(80, 24)):
        async with app.run_test(size=size) as pilot:
            player = Player(pilot)
            await player.settle()
            yield player

    return run


@pytest.fixture
def play(workspace, whisky, drive):
    """The app on a new session."""

    def run(catalog=whisky, size=(80, 24), **options):
        session = start_session(workspace, catalog, Options(**{"seed": 1, **options}))
        return drive(PickwiseApp(workspace, session), size)

    return run


@pytest.fixture
def home(workspace, drive):
    return lambda size=(80, 24): drive(PickwiseApp(workspace), size)
