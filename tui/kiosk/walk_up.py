"""A kiosk with no study: a title, a demo, and then a session for whoever presses a key."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from catalog.model import Catalog
from engine.demos.attract import attract_performance
from engine.demos.rehearsal import Performance
from engine.sessions.log import Options
from engine.sessions.session import Session
from engine.workspace.sessions import start_session
from engine.workspace.workspace import Workspace
from tui.demo.pace import Pace
from tui.demo.screen import DemoScreen
from tui.kiosk.app import KioskApp
from tui.kiosk.pages import Welcome, begins, logo, trouble
from tui.kiosk.visitor import VisitorScreen
from tui.screens.session.rules import Rules
from tui.widgets.logo import TAGLINE
from tui.widgets.parts import inked

_RULES = Rules(quit=False, escape="start over", extras=False)


@dataclass
class WalkUp:
    workspace: Workspace
    catalog: Catalog
    options: Options
    title_seconds: float = 2.5  # before each demo
    demo_speed: float = 1
    parting = "The screen will be cleared for the next visitor."

    def attract(self, app: KioskApp) -> Screen[Any]:
        welcome = Welcome(self.catalog.title, TAGLINE, partial(self._begin, app))
        welcome.call_later(welcome.run_worker, partial(self._demonstrate, app, welcome))
        return welcome

    async def _demonstrate(self, app: KioskApp, welcome: Welcome) -> None:
        def prepare() -> tuple[Performance, Session]:
            performance = attract_performance(self.catalog, self.options, random.getrandbits(31))
            return performance, performance.session()

        await asyncio.sleep(self.title_seconds)
        performance, session = await asyncio.to_thread(prepare)
        if not app.visited and welcome in app.screen_stack:
            begin, again = partial(self._begin, app), partial(self._again, app)
            app.show(Attraction(performance, session, Pace(self.demo_speed), begin, again))

    def _again(self, app: KioskApp) -> None:
        if not app.visited:
            app.show(self.attract(app))

    def _begin(self, app: KioskApp) -> None:
        app.step(
            partial(start_session, self.workspace, self.catalog, self.options, "kiosk"),
            lambda session: app.show(VisitorScreen(app, session, _RULES, app.reset)),
            lambda message: app.show(trouble(message, partial(self._begin, app), app.reset)),
        )


class Attraction(DemoScreen):
    """A demo over an invitation."""

    def __init__(
        self,
        performance: Performance,
        session: Session,
        pace: Pace,
        begin: Callable[[], None],
        again: Callable[[], None],
    ) -> None:
        super().__init__(performance, session, pace)
        self._begin, self._again = begin, again

    def ended(self) -> None:
        self._again()

    def foot(self) -> ComposeResult:
        call = Content.assemble("A demo is playing.\n", inked(" Press any key to begin ", "badge"))
        yield HorizontalGroup(logo(), Static(call, id="call"), id="invitation")

    def on_key(self, event: events.Key) -> None:
        if self.is_active and begins(event):
            self._begin()

    def on_click(self) -> None:
        self._begin()
