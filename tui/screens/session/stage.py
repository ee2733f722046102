"""What find, compare and the endings have in common: a question, and acting on one item."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from catalog.words import tr
from engine.sessions.answers import Action, AnyAnswer
from engine.sessions.log import answer_from
from tui.phrases import progress
from tui.phrases.items import capital
from tui.screens.session.key_guard import now
from tui.screens.session.prompt import Prompt
from tui.screens.session.rules import Rules
from tui.screens.session.scene import Scene
from tui.widgets import panels
from tui.widgets.cards import CardFace, Hand
from tui.widgets.inks import Ink
from tui.widgets.lines import (
    Click,
    Line,
    Span,
    apart,
    clip,
    length,
    paragraph,
    sized,
)
from tui.widgets.sheet import Sheet

STARS = range(1, 6)
_SHORTEST_PANEL = 5
_SHORTEST_MAP = 9
_QUESTION_WIDTH = 54  # cells kept for it, so that the cards stay put as it changes
_SCOPE_LINE_FROM = 19  # lines of height, to spare one for long limits and wishes
_AIRY_FROM = 34

ON_AN_ITEM: list[BindingType] = [
    Binding("d", "details", "details", tooltip="See everything about each one"),
    Binding("b", "bookmark", "bookmark", tooltip="Keep one for later, or let it go"),
    Binding("x", "never", "never", tooltip="Never show me this one"),
    Binding("h", "had", "had it", tooltip="I've had this one: set it aside, with stars or none"),
]


class Stage(Widget, can_focus=True):
    """How a scene looks, and which keys answer it. It tells the screen by messages."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(at + 1), f"number({at})") for at in range(9)),
        Binding("escape", "never_mind"),
    ]
    DEFAULT_CSS = """
    Stage { height: 1fr; }
    Stage > Sheet { height: 1fr; }
    """

    @dataclass
    class Replied(Message):
        answer: AnyAnswer

    @dataclass
    class Bookmarked(Message):
        row: int

    class Left(Message):
        pass

    def __init__(self, scene: Scene, rules: Rules, bookmarked: set[int] | None) -> None:
        """`bookmarked` is the screen's own set, or None where there are no bookmarks."""
        super().__init__()
        self.catalog, self.rules, self.bookmarked = scene.catalog, rules, bookmarked
        self.sheet = Sheet(self.draw)
        self.show(scene)

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.cursor: int | None = None  # a place among `rows`
        self.drawn_at = math.inf
        self.prompt: Prompt | None = None
        self.say(progress.acknowledgement(self.catalog, scene.standing[-1].answer), "good")

    def say(self, message: str, ink: Ink = "bad") -> None:
        """Shown in place of the question until the next key."""
        self._message = Span(message, ink)
        self.sheet.redraw()

    @property
    def rows(self) -> Sequence[int]:
        """The items that keys can act on."""
        return self.scene.shown

    def state(self, width: int) -> tuple[str, str]:
        """For the top bar: where the session stands, and a little more."""
        raise NotImplementedError

    def question(self, width: int) -> str:
        raise NotImplementedError

    def about(self) -> str:
        """For the help: how to read the screen."""
        raise NotImplementedError

    def body(self, width: int, height: int) -> list[Line]:
        return []

    def choose(self, row: int) -> None:
        """What an item's number, or a click on it, does."""

    def bookmarks_changed(self) -> None:
        self.sheet.redraw()

    def allowed(self) -> dict[str, bool]:
        """The actions that depend on the rules or the scene."""
        open_ended = not self.scene.display.done
        return {
            "never_mind": self.prompt is not None,
            "bookmark": self.bookmarked is not None,
            "never": open_ended and self.rules.offers("dismiss"),
            "had": open_ended and self.rules.offers("had"),
        }

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "explain_numbers" and parameters != (len(self.rows),):
            return False
        return self.rules.listening and self.allowed().get(action, True)

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_key(self, event: events.Key) -> None:
        if self._message.text:
            self.say("")
        if self.prompt and not (event.key.isdecimal() or event.key in ("enter", "escape")):
            self.ask(None)

    def action_number(self, at: int) -> None:
        if self.prompt and at < len(self.prompt.answers):
            self._reply(self.prompt.answers[at])
        elif not self.prompt and at < len(self.rows):
            self.choose(self.rows[at])

    def action_explain_numbers(self, count: int) -> None:
        self.say(tr("Press a card's number, or click the card."), "cursor")

    def action_never_mind(self) -> None:
        self.ask(None)

    def action_details(self) -> None:
        row, reference = self.rows[self.cursor or 0], self.scene.reference
        if self.cursor is None and reference is not None and reference in self.rows:
            row = reference
        self.show_details(self.rows, row)

    def action_bookmark(self) -> None:
        self.which("Bookmark which one?", lambda row: self.post_message(self.Bookmarked(row)))

    def action_never(self) -> None:
        self.which("Never show which one?", partial(self.send, "dismiss"))

    def action_had(self) -> None:
        self.which("Which one have you had?", partial(self.ask_stars, "had"))

    def action_done(self) -> None:
        self.post_message(self.Left())

    def action_enter(self) -> None:
        if self.prompt and self.prompt.unrated:
            self._reply(self.prompt.unrated)

    def send(self, action: Action, row: int | None = None, stars: int | None = None) -> None:
        item = None if row is None else self.catalog.ids[row]
        self.post_message(self.Replied(answer_from(action, {"item": item, "stars": stars})))

    def ask(self, prompt: Prompt | None) -> None:
        self.prompt = prompt
        self.say("")

    def which(self, question: str, run: Callable[[int], object]) -> None:
        """Act on the item under the cursor, or else ask which."""
        if self.cursor is not None or len(self.rows) == 1:
            run(self.rows[self.cursor or 0])
        else:
            self.ask(Prompt(question, [partial(run, row) for row in self.rows]))

    def ask_stars(self, action: Action, row: int) -> None:
        question = tr("How many stars for {name}?", name=clip(self.catalog.names[row], 20))
        send = partial(self.send, action, row)
        answers = [partial(send, stars) for stars in STARS]
        self.ask(Prompt(question, answers, stars=True, unrated=send if action == "had" else None))

    def show_details(self, rows: Sequence[int], row: int) -> None:
        from tui.screens.details import Details

        if self.rules.listening and self.screen.is_active:
            self.app.push_screen(Details(self.catalog, rows, row))

    def card(self, row: int, key: str = "", tag: str = "", ink: Ink = "frame") -> CardFace:
        return CardFace(
            row,
            key,
            tag,
            ink="cursor" if key and self.cursor == int(key) - 1 else ink,
            bookmarked=row in (self.bookmarked or ()),
            away=self.scene.map.away(row) if self.scene.map else "",
            click=partial(self._clicked, row) if key and self.rules.listening else None,
        )

    def over_panel(self, hand: Hand, width: int, height: int) -> list[Line]:
        """Cards in one row and, in any room that they don't need, the map or the answers."""
        tall = max(hand.tallest(), height // 2)
        rest = height - tall
        if rest < _SHORTEST_PANEL:
            return hand.draw(width, height, len(hand.cards))
        panel = self.map_panel if self.scene.map and rest >= _SHORTEST_MAP else self.answers_panel
        return hand.draw(width, tall, len(hand.cards)) + panel(width, rest)

    def ranked(self, width: int, height: int, before: Sequence[int] = ()) -> list[Line]:
        scene = self.scene
        if not scene.ranks:
            return paragraph("This fills in after your first answer.", width, "muted")
        click = partial(self.show_details, scene.ranking)
        return panels.ranking(self.catalog, scene.ranks[:height], before, self.rows, width, click)

    def answers_panel(self, width: int, height: int) -> list[Line]:
        return panels.steps(progress.trail(self.catalog, self.scene.standing), width, height)

    def map_panel(self, width: int, height: int) -> list[Line]:
        assert self.scene.map is not None
        marks = {row: Span(str(number), "badge") for number, row in enumerate(self.rows, 1)}
        lines = self.scene.map.draw(marks, width - 4, height - 2)
        return panels.panel(tr("Where they are"), lines, width, height)

    def draw(self, width: int, height: int) -> list[Line]:
        above = self.asking(width, height)
        if height >= _AIRY_FROM:
            above = [[], *above, []]
        credit = paragraph(self.catalog.spec.credit, width - 2, "muted", 2 if height > 12 else 1)
        below = [apart([], [*line, Span(" ")], width) for line in credit]
        room = height - len(above) - len(below)
        return [*above, *sized(self.body(width, room), room), *below]

    def _clicked(self, row: int) -> None:
        if self.prompt and self.prompt.stars:
            self.ask(None)
        elif row in self.rows:
            self.action_number(self.rows.index(row))

    def _reply(self, answer: Click | None) -> None:
        self.ask(None)
        if answer:
            answer()

    def asking(self, width: int, height: int) -> list[Line]:
        """The question, or the prompt or message that has taken its place."""
        self.drawn_at = min(self.drawn_at, now())
        if self.prompt or self._message.text:
            text, ink = self._message[:2]
            lines = paragraph(text, width - 2, ink, 4)
            if self.prompt and not lines:
                lines = self.prompt.lines(width - 2, self._reply)
            return [[Span(" "), *line] for line in lines]
        question, scope = [Span(f" {self.question(width - 2)}", "strong")], self.scene.scope
        if scope and height >= _SCOPE_LINE_FROM and len(scope) > width - _QUESTION_WIDTH:
            return [[Span(f" {capital(scope)}", "muted")], question]
        room = width - length(question) - 3
        if scope and room >= min(len(scope), 16):
            return [apart(question, [Span(clip(scope, room) + " ", "muted")], width)]
        return [question]
