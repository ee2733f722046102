"""The app that a presenter runs, with keys to pause, step and change speed."""

import asyncio
from functools import partial
from typing import ClassVar, Literal

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.worker import WorkType

from engine.demos.rehearsal import Performance
from engine.sessions.session import Session
from tui.app import BaseApp
from tui.demo.pace import Pace
from tui.demo.screen import DemoScreen
from tui.widgets.key_bar import KeyBar
from tui.widgets.parts import inked, words

Ending = Literal["wait", "loop", "exit"]

_Control = partial(Binding, priority=True)  # so that it works while details cover the cards


class _Presented(DemoScreen):
    DEFAULT_CSS = """
    _Presented #controls { dock: bottom; background: $panel; }
    _Presented #controls KeyBar { dock: none; width: 1fr; }
    _Presented #progress { width: auto; padding-right: 1; }
    _Presented.-narrow #progress { display: none; }
    """

    class Ended(Message):
        """The last beat has had its time."""

    def __init__(self, performance: Performance, session: Session, pace: Pace, at: int = 0) -> None:
        super().__init__(performance, session, pace, at)
        self._progress = words("", id="progress")

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield HorizontalGroup(KeyBar(), self._progress, id="controls")

    def show_progress(self) -> None:
        count = len(self.performance.beats)
        where = "The end" if self.at == count else f"{self.at + 1}/{count}"
        self._progress.update(inked(f"{self.pace.speed:g}× · {where}", "muted"))

    async def linger(self, seconds: float, posed: bool) -> None:
        self.show_progress()
        await super().linger(seconds, posed)

    def ended(self) -> None:
        self.show_progress()
        self.post_message(self.Ended())


class Player(BaseApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        _Control("space,p", "pause(True)", "pause"),
        _Control("space,p", "pause(False)", "play"),
        _Control("left,pageup", "step_back", "back"),
        _Control("right,pagedown,enter", "step", "step"),
        _Control("minus,down", "slower", "slower"),
        _Control("plus,equals_sign,up", "faster", "faster"),
        _Control("r,home", "restart", "restart"),
        _Control("q", "quit", "quit"),
    ]

    def __init__(self, performance: Performance, pace: Pace, ending: Ending = "wait") -> None:
        super().__init__()
        self.performance = performance
        self.pace = pace
        self.ending = ending
        self.stage = _Presented(performance, performance.session(), pace)

    def on_mount(self) -> None:
        self.push_screen(self.stage)

    @on(_Presented.Ended)
    def _ended(self) -> None:
        if self.ending == "exit":
            self.exit()
        elif self.ending == "loop":
            self.action_restart()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "pause" or parameters[0] != self.pace.paused

    def action_pause(self, paused: bool) -> None:
        self.pace.paused = paused
        self.refresh_bindings()

    def action_step(self) -> None:
        self.pace.hurried = True

    def action_step_back(self) -> None:
        self.action_pause(True)
        self._start_at(max(min(self.stage.at, len(self.performance.beats) - 1) - 1, 0))

    def action_slower(self) -> None:
        self.pace.slower()
        self.stage.show_progress()

    def action_faster(self) -> None:
        self.pace.faster()
        self.stage.show_progress()

    def action_restart(self) -> None:
        self._start_at(0)

    def _start_at(self, beat: int) -> None:
        work: WorkType[None] = partial(self._go_to, beat)
        self.run_worker(work, exclusive=True)

    async def _go_to(self, beat: int) -> None:
        session = await asyncio.to_thread(self.performance.session, beat)
        self.workers.cancel_node(self.stage)
        self.pace.hurried = False
        while self.screen is not self.stage:
            self.pop_screen()
        self.stage = _Presented(self.performance, session, self.pace, beat)
        self.switch_screen(self.stage)
