"""Playing a demo with no terminal and no waiting, and keeping what the screen shows."""

import asyncio
from dataclasses import dataclass
from typing import Any

from rich.segment import Segment
from textual.app import App
from textual.pilot import Pilot
from textual.theme import Theme

from engine.demos.rehearsal import Performance
from tui.app import BaseApp
from tui.demo.pace import Pace
from tui.demo.screen import DemoScreen


@dataclass(frozen=True)
class Still:
    lines: list[list[Segment]]
    theme: Theme

    @classmethod
    def of(cls, app: App[Any]) -> "Still":
        """What `App.export_screenshot` draws, which has no public form but an SVG."""
        compositor = app.screen._compositor
        update = compositor.render_update(full=True, screen_stack=app._background_screens)
        assert update is not None
        segments = (segment for segment in app.console.render(update) if not segment.control)
        lines = [list(Segment.simplify(line)) for line in Segment.split_lines(segments)]
        return cls(lines, app.current_theme)


@dataclass(frozen=True)
class Shot:
    still: Still
    beat: int
    seconds: float  # on screen, at normal speed
    posed: bool  # worth a picture of its own


def film(performance: Performance, size: tuple[int, int]) -> list[Shot]:
    async def play() -> list[Shot]:
        app = BaseApp()
        async with app.run_test(size=size) as pilot:
            await app.push_screen(screen := _Filmed(performance, pilot))
            while not screen.over and app.return_code is None:
                await pilot.pause(0.05)
        return screen.shots

    return asyncio.run(play())


class _Filmed(DemoScreen):
    """Shows the keys that a person would have, since there is no player to control."""

    def __init__(self, performance: Performance, pilot: Pilot[None]) -> None:
        super().__init__(performance, performance.session(), Pace(), listening=True)
        self.shots: list[Shot] = []
        self.over = False
        self._pilot = pilot

    async def linger(self, seconds: float, posed: bool) -> None:
        await self._pilot.pause()
        self.shots.append(Shot(Still.of(self.app), self.at, seconds, posed))

    def ended(self) -> None:
        self.over = True
