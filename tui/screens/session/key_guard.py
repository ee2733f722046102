"""Telling a held key from deliberate presses, which a terminal reports in just the same way.

A held key is one press, a pause of 250 to 660 ms, then a stream. A press that could be the
start of such a stream waits a moment, and is dropped if the same key follows.
"""

import asyncio
import math
import sys

from textual import events
from textual.app import App
from textual.message import Message

_PAUSE = (0.22, 0.72)  # seconds from a press to its first repeat, with some slack
_FAST_STREAM = 0.045  # the usual 25 to 30 repeats a second fall within this
_SLOW_STREAM = 0.12  # and the slowest usual setting within this
_REPEATS_TO_BE_SURE = (
    4  # slow repeats in a row, to be sure that it is the keyboard and not a busy moment
)
_DOUBLE_CLICK = 0.3  # seconds; slower clicks on one spot are separate answers
_WAYS_OUT = ("ctrl+c", "ctrl+q")


def now() -> float:
    """The time on the clock that Textual stamps key presses with."""
    return Message().time


class KeyGuard:
    def __init__(self, slow: bool = sys.platform == "darwin") -> None:
        """`slow` keyboards, as macOS sets them, need a longer wait. Others show it when held."""
        self._slow_repeats = _REPEATS_TO_BE_SURE * slow
        self._key, self._at, self._gap = "", -math.inf, math.inf
        self._waiting_until = -math.inf
        self.held = False

    def wait_for(self, key: str, at: float, seen: bool) -> float | None:
        """Seconds to wait before acting on a press, unless `held` by then; None to drop it.

        `seen` says whether the round had been drawn by the time of the press.
        """
        gap = at - self._at if key == self._key else math.inf
        after_pause = _PAUSE[0] < self._gap < _PAUSE[1]
        was_held = self.held and gap < _PAUSE[1]
        self._key, self._at, self._gap = key, at, gap
        self.held = gap < _SLOW_STREAM and (was_held or not seen or at < self._waiting_until)
        if self.held and self._slow_repeats < _REPEATS_TO_BE_SURE:
            self._slow_repeats = self._slow_repeats + 1 if gap > _FAST_STREAM else 0
        if self.held or not seen:
            return None
        wait = 0.0
        if was_held or (after_pause and gap < _SLOW_STREAM):
            wait = _SLOW_STREAM
        elif gap < _FAST_STREAM or _PAUSE[0] < gap < _PAUSE[1]:
            wait = _SLOW_STREAM if self._slow_repeats == _REPEATS_TO_BE_SURE else _FAST_STREAM
        self._waiting_until = at + wait
        return wait


class GuardedApp(App[None]):
    """Keeps a held key, a double click or typing ahead from answering what nobody has read.

    A screen lists the keys that answer it in `GUARDED`, and may say in `ready_since` when its
    question was drawn (infinity until then). A key held from an earlier screen is guarded anywhere.
    """

    _guard: KeyGuard
    _last_key: tuple[str, int] = ("", 0)  # and the screen on which its run of presses began
    _waiting: events.Key | None = None
    _last_click: events.MouseDown | None = None
    _clicked_guarded = False
    _doubled = False

    def guards(self, key: str) -> bool:
        return key in getattr(self.screen, "GUARDED", ())

    def ready_since(self) -> float:
        return getattr(self.screen, "ready_since", 0.0)

    def on_load(self) -> None:
        self._guard = KeyGuard()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._sift_key(event)
        elif not self._is_stray_click(event):
            await super().on_event(event)

    def _is_stray_click(self, event: events.Event) -> bool:
        if not isinstance(event, events.MouseDown | events.MouseUp) or event.is_forwarded:
            return False
        if isinstance(event, events.MouseDown):
            last, self._last_click = self._last_click, event
            guarded = hasattr(self.screen, "GUARDED")
            self._doubled = (
                last is not None
                and (guarded or self._clicked_guarded)
                and last.screen_offset == event.screen_offset
                and event.time - last.time < _DOUBLE_CLICK
            )
            self._clicked_guarded = guarded
        return self._doubled or event.time < self.ready_since()

    async def _sift_key(self, event: events.Key) -> None:
        key = event.key
        if key != self._last_key[0]:
            await self._release(self._waiting)
            self._last_key = key, id(self.screen)
        wait = self._guard.wait_for(key, event.time, seen=event.time >= self.ready_since())
        await self._release(self._waiting)
        carried_over = self._last_key[1] != id(self.screen)
        if key in _WAYS_OUT or wait == 0 or not (carried_over or self.guards(key)):
            await super().on_event(event)
        elif wait is not None:
            self._waiting = event
            self.run_worker(self._release_after(event, wait))

    async def _release_after(self, event: events.Key, wait: float) -> None:
        await asyncio.sleep(event.time + wait - now())
        self.call_next(self._release, event)

    async def _release(self, event: events.Key | None) -> None:
        """Deliver the press that was waiting, unless it turned out to be a repeat."""
        if event is not None and event is self._waiting:
            self._waiting = None
            if not self._guard.held and event.time >= self.ready_since():
                await super().on_event(event)
