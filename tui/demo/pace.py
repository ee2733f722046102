"""How fast a demo goes."""

import asyncio
from dataclasses import dataclass

from engine.demos.rehearsal import Beat, Performance

SPEEDS = (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)
DETAILS_SECONDS = 5.0
_GLANCE = 2.0  # seconds to take in the cards
_READING = 16  # characters a second
_TICK = 0.05


def beat_seconds(beat: Beat) -> float:
    """How long a caption stays, at normal speed."""
    return _GLANCE + len(beat.caption) / _READING if beat.seconds is None else beat.seconds


def running_time(performance: Performance) -> float:
    beats = performance.beats
    return sum(map(beat_seconds, beats)) + sum(DETAILS_SECONDS for beat in beats if beat.details)


@dataclass
class Pace:
    speed: float = 1
    paused: bool = False
    hurried: bool = False  # no waiting until the present beat ends, even when paused

    async def wait(self, seconds: float) -> None:
        while not self.hurried and (seconds > 0 or self.paused):
            nap = _TICK if self.paused else min(_TICK, seconds / self.speed + 1e-6)
            await asyncio.sleep(nap)
            seconds -= 0 if self.paused else nap * self.speed

    def faster(self) -> None:
        self.speed = min((speed for speed in SPEEDS if speed > self.speed), default=self.speed)

    def slower(self) -> None:
        self.speed = max((speed for speed in SPEEDS if speed < self.speed), default=self.speed)
