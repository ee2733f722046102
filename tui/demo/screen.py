"""The session screen, answering itself."""

from engine.demos.rehearsal import Beat, Performance
from engine.sessions.answers import AboutItem
from engine.sessions.session import Session
from tui.demo.narration import caption
from tui.demo.pace import DETAILS_SECONDS, Pace, beat_seconds
from tui.screens.details import Details
from tui.screens.session.rules import Rules
from tui.screens.session.screen import SessionScreen
from tui.widgets.lines import wrap

_POINTING = 0.4  # the share of a beat for which the cursor is on the card
_MOST_ROWS = 4  # of caption


class DemoScreen(SessionScreen):
    """`session` must be `performance.session(after=at)`."""

    def __init__(
        self,
        performance: Performance,
        session: Session,
        pace: Pace,
        at: int = 0,
        listening: bool = False,
    ) -> None:
        super().__init__(session, rules=Rules(quit=False, escape="", listening=listening))
        self.performance = performance
        self.pace = pace
        self.at = at  # the beat that is playing
        self._caption_rows: dict[int, int] = {}  # by width
        self.set_caption("")

    def on_mount(self) -> None:  # type: ignore[override]
        self.call_later(self.run_worker, self._perform)  # once the first round is up

    def caption_rows(self, width: int) -> int:
        """Enough for the script's longest caption, so that none is cut and the cards never jump."""
        if width not in self._caption_rows:
            captions = {caption(self.session.catalog, beat) for beat in self.performance.beats}
            needed = min(max(len(wrap(words, width - 2)) for words in captions), _MOST_ROWS)
            self._caption_rows[width] = max(needed, super().caption_rows(width))
        return self._caption_rows[width]

    async def linger(self, seconds: float, posed: bool) -> None:
        """Let the audience look. `posed` says that the screen is worth a picture."""
        await self.pace.wait(seconds)

    def ended(self) -> None:
        """The last beat has had its time."""

    async def _perform(self) -> None:
        for beat in self.performance.beats[self.at :]:
            await self._play(beat)
            self.pace.hurried = False
            self.at += 1
        self.ended()

    async def _play(self, beat: Beat) -> None:
        catalog, seconds = self.session.catalog, beat_seconds(beat)
        self.set_caption(caption(catalog, beat))
        await self.linger(seconds * (1 - _POINTING), posed=False)
        self.point_at(beat.answer.item if isinstance(beat.answer, AboutItem) else beat.details)
        await self.linger(seconds * _POINTING, posed=True)
        if beat.answer:
            await self.answer(beat.answer)
        elif beat.details is not None:
            self.pace.hurried = False  # a step opens the details, and the next closes them
            row = catalog.row(beat.details)
            self.app.push_screen(details := Details(catalog, [row], row))
            await self.linger(DETAILS_SECONDS, posed=True)
            details.close()
            self.point_at(None)
