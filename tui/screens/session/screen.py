"""The one screen that plays a session: for a person, a demo, a kiosk or a study."""

import asyncio
import math
from collections.abc import Coroutine
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.message import Message
from textual.screen import Screen

from catalog.errors import UserError
from catalog.text import plain
from catalog.words import tr
from engine.evidence import Mode
from engine.sessions.answers import Accept, AnyAnswer, Steer, Switch, Undo
from engine.sessions.log import Options
from engine.sessions.session import Session
from engine.store.profiles import Bookmarks
from tui.screens.session.compare import Compare
from tui.screens.session.find import Find, has_panels
from tui.screens.session.result import Result
from tui.screens.session.rules import Rules
from tui.screens.session.scene import Scene
from tui.screens.session.stage import Stage
from tui.widgets.key_bar import KeyBar
from tui.widgets.lines import Line, centred, paragraph, sized
from tui.widgets.parts import TopBar, inked
from tui.widgets.sheet import Sheet

_BUSY_NOTICE_AFTER = 0.25  # seconds of work before the screen says that it is working
_ANSWERING = (*"123456789abcdefhlnprstuwxy", "enter", "space", "backspace", "equals_sign")
# Actions that the key bar lists only from this width and height. Help always has them.
_LISTED_FROM = {
    (120, 18): ("shortlist_so_far", "rate"),
    (80, 22): ("tweak", "bookmark", "never", "had", "steer", "switch('find')", "switch('compare')"),
    (60, 18): ("none", "tie", "skip", "undo", "details", "next_turn", "home", "close_app"),
}


class SessionScreen(Screen[Session]):
    """Dismisses itself with the session when the person is done."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "s", "shortlist", "shortlist", tooltip="Set the best and your bookmarks side by side"
        ),
        Binding(
            "s",
            "shortlist_so_far",
            "shortlist",
            tooltip="Set the best and your bookmarks side by side",
        ),
        Binding(
            "p", "next_turn", "next person", tooltip="Decide together: someone else takes a turn"
        ),
        Binding("u,backspace", "undo", "undo", tooltip="Take back an answer, or several"),
        Binding(
            "l,w", "steer", "limits", tooltip="Change your limits and wishes; every answer stays"
        ),
        Binding(
            "c",
            "switch('compare')",
            "compare",
            tooltip="Rank them two at a time; your answers carry over",
        ),
        Binding("f", "switch('find')", "find", tooltip="Hunt for the one; your answers carry over"),
        Binding("question_mark,f1", "help", "help"),
        Binding("escape", "home", "home", tooltip="Leave this session"),
        Binding("q", "close_app", "quit", tooltip="Close Pickwise; nothing is lost"),
    ]
    DEFAULT_CSS = """
    SessionScreen { overflow: hidden; }
    SessionScreen > #caption { height: auto; }
    """

    @dataclass
    class Answered(Message):
        """An answer has been saved."""

        session: Session

    @dataclass
    class NextTurn(Message):
        """Someone else wants a turn after this session."""

        session: Session

    def __init__(
        self, session: Session, bookmarks: Bookmarks | None = None, rules: Rules | None = None
    ) -> None:
        super().__init__()
        self.session = session
        self.bookmarks = bookmarks
        self.rules = rules or Rules()
        self.stage: Stage | None = None
        self._bookmarked: set[int] = set()
        self._caption: str | None = None
        self._caption_sheet = Sheet(self._draw_caption, id="caption")
        self._top_bar = TopBar("")
        self._jobs = 0
        self._turn = asyncio.Lock()

    def heading(self) -> str:
        people = self.stage.scene.people if self.stage and not self.stage.scene.is_joint else ()
        return f"{people[-1]}'s turn" if people else self.session.catalog.title

    def caption_rows(self, width: int) -> int:
        return 1 if width >= 120 else 2

    def key_labels(self) -> dict[str, str]:
        return {"home": self.rules.escape}

    def foot(self) -> ComposeResult:
        if self.rules.listening:
            yield KeyBar(self.key_labels())

    def set_caption(self, caption: str | None) -> None:
        """Words under the top bar. "" keeps their room, so that the cards don't jump."""
        self._caption = caption
        self._caption_sheet.redraw(layout=True)

    def point_at(self, item: str | None) -> None:
        """Put the cursor on a card, as a demo does before it picks."""
        shown = self.session.display.shown
        if self.stage and not self.session.display.done:
            self.stage.cursor = shown.index(item) if item in shown else None
            self.stage.sheet.redraw()

    async def answer(self, answer: AnyAnswer) -> bool:
        """Save an answer and show what follows. If that fails, say so and stay on the round."""
        async with self._turn:
            timer = self.set_timer(_BUSY_NOTICE_AFTER, lambda: self._show_state(tr("Thinking…")))
            try:
                scene = await asyncio.to_thread(self._advance, answer)
            except UserError as error:
                self._show_state()
                self.refused(error)
                return False
            finally:
                timer.stop()
            await self._show(scene)
        self.post_message(self.Answered(self.session))
        if scene.display.choice is not None and not self.rules.result:
            self.leave()
        return True

    def refused(self, error: UserError) -> None:
        self.say(tr("That answer was not saved. {cause}", cause=error))

    def say(self, message: str) -> None:
        """Shown in place of the question until the next key."""
        if self.stage:
            self.stage.say(plain(message))

    def leave(self) -> None:
        if self.is_active:
            self.dismiss(self.session)

    @property
    def GUARDED(self) -> tuple[str, ...]:
        arrows = ("left", "right") if isinstance(self.stage, Compare) else ()
        return (*_ANSWERING, *arrows) if self.rules.listening else ()

    @property
    def ready_since(self) -> float:
        """When the present round was first drawn. No key answers it before then."""
        if not self.rules.listening:
            return 0.0
        return self.stage.drawn_at if self.stage and not self._jobs else math.inf

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """A small window's key bar leaves the minor keys to the help."""
        width, height = self.app.size
        hidden = {
            a for (w, h), some in _LISTED_FROM.items() if width < w or height < h for a in some
        }
        if not self.rules.quit:
            hidden.discard("home")
        if width < 120 and isinstance(self.stage, Compare):  # which has one key more than find
            hidden.add("had")
        return {
            key: each._replace(binding=replace(each.binding, show=False))
            if each.binding.action in hidden
            else each
            for key, each in super().active_bindings.items()
        }

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        rules, scene = self.rules, self.stage.scene if self.stage else None
        display = scene.display if scene else None
        going = display is not None and display.choice is None
        ended = display is not None and display.done
        extras, has_features = rules.extras and rules.ranking, bool(self.session.catalog.columns)
        allowed = {
            "shortlist": extras and has_features and ended and not (scene and scene.is_joint),
            "shortlist_so_far": extras and has_features and isinstance(self.stage, Find),
            "next_turn": extras and ended,
            "undo": display is not None and rules.offers("undo"),
            "steer": going and rules.offers("steer") and has_features,
            "switch": going and rules.offers("mode") and parameters != (self.session.display.mode,),
            "help": True,
            "home": bool(rules.escape),
            "close_app": rules.quit,
        }
        return allowed[action] and rules.listening if action in allowed else True

    def compose(self) -> ComposeResult:
        yield self._top_bar
        yield self._caption_sheet
        yield from self.foot()

    async def on_mount(self) -> None:
        self._show_state(tr("Getting ready…"))
        try:
            async with self._turn:
                await self._show(await asyncio.to_thread(self._scene))
        except UserError as error:
            self.app.notify(plain(str(error)), severity="error", timeout=15, markup=False)
            self.call_later(self.leave)
        else:
            await self._load_bookmarks()

    def on_resize(self) -> None:
        self._show_state()
        self.refresh_bindings()
        scene = self.stage.scene if self.stage else None
        if scene and scene.answered and not scene.ranks and has_panels(*self.app.size):
            self._start(self._fill_in_ranking())

    def on_stage_replied(self, event: Stage.Replied) -> None:
        self._submit(event.answer)

    def on_stage_bookmarked(self, event: Stage.Bookmarked) -> None:
        self._start(self._toggle_bookmark(event.row))

    def on_stage_left(self) -> None:
        self.leave()

    def action_undo(self) -> None:
        if self.session.can_undo:
            self._submit(Undo())
        else:
            self.say(tr("There is nothing to undo yet."))

    def action_switch(self, mode: Mode) -> None:
        self._submit(Switch(mode))

    def action_steer(self) -> None:
        from tui.screens.steering import Steering

        def steer(options: Options | None) -> None:
            if options is not None:
                self._submit(Steer(options.only, options.query))

        if self.is_active:
            self.app.push_screen(Steering(self.session.catalog, self.session.wanted), steer)

    def action_shortlist(self) -> None:
        self._start(self._show_shortlist())

    def action_shortlist_so_far(self) -> None:
        if self.stage and (self.stage.scene.answered or self._bookmarked):
            self.action_shortlist()
        else:
            self.say("There is no shortlist until you pick or bookmark one.")

    def action_next_turn(self) -> None:
        self.post_message(self.NextTurn(self.session))

    def action_help(self) -> None:
        from tui.screens.help import Help

        if self.stage and self.is_active:
            active = self.active_bindings.values()
            bindings = [each.binding for each in active if each.node is not self.app]
            self.app.push_screen(Help(self.stage.about(), bindings))

    def action_home(self) -> None:
        self.leave()

    def action_close_app(self) -> None:
        self.app.exit()

    def _submit(self, answer: AnyAnswer) -> None:
        if not self._jobs:
            self._start(self.answer(answer))

    def _start(self, job: Coroutine[Any, Any, object]) -> None:
        """Work in the background. Until it ends, no key answers."""

        async def counted() -> None:
            try:
                await job
            except UserError as error:
                self.say(str(error))
            finally:
                self._jobs -= 1

        self._jobs += 1
        self.run_worker(counted())

    def _advance(self, answer: AnyAnswer) -> Scene:
        self.session.answer(answer)
        return self._scene()

    def _scene(self) -> Scene:
        before = self.stage.scene if self.stage else None
        return Scene.of(self.session, before, not self.rules.ranking, has_panels(*self.app.size))

    async def _show(self, scene: Scene) -> None:
        if scene.display.done and not self.rules.ranking:
            return  # a result would show the ranking, so the last round stays up
        kind = _stage_for(scene)
        if type(self.stage) is kind:
            self.stage.show(scene)
        else:
            old = self.stage
            self.stage = kind(scene, self.rules, self._bookmarked if self.bookmarks else None)
            with self.app.batch_update():
                await self.mount(self.stage, after=self._caption_sheet)
                if self.rules.listening:
                    self.set_focus(self.stage)
                if old:
                    await old.remove()
        if scene.display.done and scene.people and not scene.is_joint:
            self.say("Nothing suits everybody's limits, so this result is yours alone.")
        self._show_state()
        self.refresh_bindings()

    def _show_state(self, busy: str = "") -> None:
        if busy:
            self._top_bar.show(self.heading(), inked(busy, "title"))
        elif self.stage:
            where, more = self.stage.state(self.size.width or self.app.size.width)
            self._top_bar.show(self.heading(), inked(where, "strong") + inked(f" · {more}"))

    def _draw_caption(self, width: int, height: int) -> list[Line]:
        if self._caption is None:
            return []
        rows = self.caption_rows(width)
        lines = paragraph(self._caption, width - 2, "cursor", rows)
        return sized([centred(line, width) for line in lines], rows)

    async def _fill_in_ranking(self) -> None:
        async with self._turn:
            if self.stage:
                self.stage.scene = await asyncio.to_thread(self._scene)
                self.stage.sheet.redraw()

    async def _show_shortlist(self) -> None:
        from engine.sessions.shortlist import by_importance, shortlist
        from tui.screens.session.shortlist import Shortlist

        session, catalog = self.session, self.session.catalog
        marked = [catalog.ids[row] for row in self._bookmarked]
        async with self._turn:
            entries = await asyncio.to_thread(shortlist, session, marked)
        if self.is_active and self.stage:
            table = Shortlist(catalog, entries, by_importance(session), self.stage.scene.concerns)
            self.app.push_screen(table, self._take)

    def _take(self, row: int | None) -> None:
        async def take(item: str) -> None:
            if self.session.display.choice is None or await self.answer(Undo()):
                await self.answer(Accept(item))

        if row is not None and self.session.catalog.ids[row] != self.session.display.choice:
            self._start(take(self.session.catalog.ids[row]))

    async def _load_bookmarks(self) -> None:
        if self.bookmarks is None:
            return
        rows = self.session.catalog.rows
        try:
            items = await asyncio.to_thread(self.bookmarks.items, self.session.header)
        except UserError as error:
            self.say(f"Your bookmarks can't be read. {error}")
        else:
            self._bookmarked.clear()
            self._bookmarked.update(rows[item] for item in items if item in rows)
            if self.stage:
                self.stage.bookmarks_changed()

    async def _toggle_bookmark(self, row: int) -> None:
        assert self.bookmarks is not None
        header, catalog = self.session.header, self.session.catalog
        try:
            await asyncio.to_thread(
                self.bookmarks.toggle, header, catalog.ids[row], catalog.names[row]
            )
        except UserError as error:
            self.say(f"That bookmark was not saved. {error}")
        else:
            await self._load_bookmarks()


def _stage_for(scene: Scene) -> type[Stage]:
    display = scene.display
    if not display.done:
        return Find if display.mode == "find" else Compare
    if display.mode == "find" and not scene.is_joint:
        return Result
    from tui.screens.session.ranking import Ranking  # its table is slow to import

    return Ranking
