"""The app that no key can leave: one visitor's screen at a time, an idle watch and the PIN."""

import asyncio
import gc
import io
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from rich.console import Console, RenderableType
from textual import events
from textual._styles_cache import StylesCache
from textual.binding import Binding, BindingType
from textual.screen import Screen

from catalog.errors import UserError
from catalog.words import tr
from engine.store.errors import StoreError
from tui.app import BaseApp
from tui.demo.screen import DemoScreen
from tui.kiosk.operator_files import ErrorLog, Pin
from tui.kiosk.overlays import IdleWarning, Overlay, PinPrompt
from tui.kiosk.pages import Welcome
from tui.screens.session.key_guard import now

T = TypeVar("T")

_WARNING = 15  # seconds, or half of the idle time if that is less


class Host(Protocol):
    """Meets each visitor, and leads them on from there: to a session, or through a study."""

    @property
    def parting(self) -> str:
        """What the idle warning says will happen to their answers."""

    def attract(self, app: "KioskApp") -> Screen[Any]:
        """The screen that waits for a visitor. It must show nothing of earlier ones."""


@dataclass(frozen=True)
class Kiosk:
    """What outlives each visitor, and the app too if that fails."""

    host: Host
    pin: Pin
    log: ErrorLog
    idle: float  # seconds from the last key to a clean slate
    clock: Callable[[], float] = time.monotonic


class KioskApp(BaseApp):
    # Textual's own has a tooltip, which the help would show to visitors.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", show=False, priority=True)]

    def __init__(self, kiosk: Kiosk) -> None:
        super().__init__()
        self.css_path.append(Path(__file__).with_name("kiosk.tcss"))
        self.kiosk = kiosk
        self.unlocked = False  # the operator has given the PIN
        self.busy = False
        self._usual_theme = self.theme
        self._touched = kiosk.clock()
        self._deferred: Screen[Any] | None = None
        self._turned_at = 0.0  # when the present page came up

    @property
    def visited(self) -> bool:
        """Whether a visit is under way."""
        return self.busy or not any(isinstance(s, Welcome | DemoScreen) for s in self.screen_stack)

    def on_mount(self) -> None:
        self.push_screen(self.kiosk.host.attract(self))
        self.set_interval(0.25, self.watch_the_clock)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent) and not isinstance(event, events.MouseMove):
            self._touched = self.kiosk.clock()
        await super().on_event(event)

    def guards(self, key: str) -> bool:
        return self._waiting_for_page or super().guards(key)

    def ready_since(self) -> float:
        return inf if self._waiting_for_page else max(self._turned_at, super().ready_since())

    @property
    def _waiting_for_page(self) -> bool:
        return self.busy and not isinstance(self.screen, Overlay)

    def show(self, screen: Screen[Any]) -> None:
        """Replace the visitor's screen, as soon as no overlay covers it."""
        if isinstance(self.screen, Overlay):
            self._deferred = screen
        else:
            self._replace_all_with(screen)

    def cover(self, overlay: Overlay) -> None:
        self.push_screen(overlay, self._uncovered)

    def reset(self) -> None:
        """A clean slate. Whatever was answered is on disk already."""
        self.workers.cancel_group(self, "step")
        self.busy = False
        self.theme = self._usual_theme
        self._replace_all_with(self.kiosk.host.attract(self))

    def step(
        self, job: Callable[[], T], then: Callable[[T], None], refused: Callable[[str], None]
    ) -> None:
        """Do a visitor's `job` off the event loop. Until it ends, their keys do nothing."""

        async def work() -> None:
            try:
                outcome = partial(then, await asyncio.to_thread(job))
            except UserError as error:
                outcome = partial(refused, self.explain(error))
            self.busy = False
            outcome()

        if not self.busy:
            self.busy = True
            self.run_worker(work(), group="step")

    def explain(self, error: UserError) -> str:
        """Words for the visitor. The cause of a failed save is for the operator's log."""
        if not isinstance(error, StoreError):
            return str(error)
        self.kiosk.log.write(str(error))
        return tr("That was not saved: this kiosk can't store answers now. Please tell the staff.")

    def watch_the_clock(self) -> None:
        left = self._touched + self.kiosk.idle - self.kiosk.clock()
        if not (self.visited or isinstance(self.screen, Overlay)):
            return
        if left <= 0:
            self.reset()
        elif isinstance(self.screen, IdleWarning):
            self.screen.count_down(left)
        elif self.visited and left <= min(_WARNING, self.kiosk.idle / 2):
            self.cover(warning := IdleWarning(self.kiosk.host.parting))
            warning.count_down(left)

    async def action_quit(self) -> None:
        if not any(isinstance(screen, PinPrompt) for screen in self.screen_stack):
            self.cover(PinPrompt(self.kiosk.pin, self._unlock))

    def copy_to_clipboard(self, text: str) -> None:
        """There is no clipboard: the next visitor could paste from it."""

    def panic(self, *renderables: RenderableType) -> None:
        """Every internal error ends here. It goes to the log, and `keep_open` starts afresh."""
        console = Console(file=(report := io.StringIO()), width=100, color_system=None)
        console.print(*renderables)
        self.kiosk.log.write(report.getvalue())
        super().panic()

    def _unlock(self) -> None:
        self.unlocked = True
        self.exit()

    def _uncovered(self, _: None) -> None:
        if self._deferred is not None:
            self.show(self._deferred)

    def _replace_all_with(self, screen: Screen[Any]) -> None:
        self._deferred = None
        while len(self.screen_stack) > 2:  # Textual's own blank screen, and the visitor's
            self.pop_screen()
        self.switch_screen(screen)
        self._turned_at = now()
        if isinstance(screen, Welcome):
            self.call_after_refresh(_sweep)


def _sweep() -> None:
    """Free old screens and sessions while nobody is waiting; they hold megabytes in cycles."""
    # Keyed by widget, so it keeps 1,024 dead ones, and Textual has no public way to empty it.
    StylesCache.get_inner_outer.cache_clear()
    gc.collect()
