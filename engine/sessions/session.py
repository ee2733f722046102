"""The one session object behind screens, `drive`, demos, simulated people and kiosks."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace

from catalog.arrays import Floats, Ints, Mask, largest
from catalog.errors import UserError
from catalog.model import Catalog
from engine.crowd.opinions import Crowd
from engine.evidence import Context, Direction, Evidence, Mode
from engine.sessions.answers import checked_answer
from engine.sessions.log import SETTING_ASIDE, Answer, Display, Header, Options, Origin, Step
from engine.sessions.progress import Progress, Scope
from engine.sessions.scope import checked, options_from
from engine.strategies import DEFAULT, strategy_class
from engine.strategies.protocol import Card, Insight, Phase, Setting, Strategy, Turn

Save = Callable[[Header, Step], None]

_SCOPES_KEPT = 3  # with their strategies, so that undoing a change of scope is instant


@dataclass(frozen=True)
class Background:
    """What was known before the session began."""

    crowd: Crowd
    past: Sequence[Evidence] = ()
    set_aside: Mapping[str, Answer] = field(default_factory=dict)
    last_shown: Sequence[int] = ()


@dataclass(frozen=True)
class _Frame:
    step: Step
    progress: Progress


def new_header(
    catalog: Catalog, options: Options, origin: Origin = "person", free_factors: Sequence[str] = ()
) -> Header:
    return Header(catalog.name, catalog.version, checked(catalog, options, free_factors), origin)


class Session:
    """Each answer is saved before it takes effect; one that fails changes nothing."""

    def __init__(
        self,
        catalog: Catalog,
        header: Header,
        background: Background | None = None,
        steps: Sequence[Step] = (),
        save: Save | None = None,
    ) -> None:
        self.catalog = catalog
        self.header = header
        self.options = header.options
        self.steps: list[Step] = []
        self.background = background or Background(Crowd(catalog))
        self.earlier_turns: Sequence[Session] = ()  # of the others, when people decide together
        self._chosen = strategy_class(self.options.strategy)
        self._save = save
        self._frames: list[_Frame] = []  # one for each step that still stands
        self._scopes: dict[Scope, tuple[Setting, dict[str, Strategy]]] = {}  # latest use last
        self._insights: dict[int, Insight | None] = {}  # by step number
        for step in steps:
            self._take(step, self._progress_after(step.answer))
        if not steps:
            self._advance(Answer("start"), None)
        self._shown_at = time.monotonic()

    @classmethod
    def unsaved(
        cls, catalog: Catalog, options: Options, background: Background | None = None
    ) -> "Session":
        """A session that lives only in memory, and so can affect no other."""
        return cls(catalog, new_header(catalog, options), background)

    @classmethod
    def start(cls, catalog: Catalog, strategy: str | type = DEFAULT, **options: Any) -> "Session":
        """A session in memory. `options` are the fields of `Options`."""
        return cls.unsaved(catalog, options_from(strategy, **options))

    @property
    def id(self) -> str:
        return self.header.id

    @property
    def display(self) -> Display:
        return self._frames[-1].step.display

    @property
    def standing(self) -> list[Step]:
        """The steps that have not been undone, from the start."""
        return [frame.step for frame in self._frames]

    @property
    def evidence(self) -> Sequence[Evidence]:
        return self._frames[-1].progress.evidence

    @property
    def eligible(self) -> Mask:
        return self._within(self._frames[-1].progress.scope)[0].eligible

    @property
    def wanted(self) -> Options:
        """The options with the limits, wishes, goal and context that are in force now."""
        return self._frames[-1].progress.scope.options

    @property
    def set_aside(self) -> Mapping[str, Answer]:
        """The `dismiss` or `had` that keeps each item out, from this session or its profile."""
        return self._frames[-1].progress.scope.set_aside

    @property
    def context(self) -> Context:
        return self.wanted.context

    @property
    def goal(self) -> str | None:
        return self.wanted.goal

    @property
    def group(self) -> list["Session"]:
        """The sessions of those who decide together, ending with this one."""
        return [*self.earlier_turns, self]

    @property
    def can_undo(self) -> bool:
        return len(self._frames) > 1

    def strategy_name(self, mode: Mode) -> str:
        """The chosen strategy, or the default in a mode that it does not have."""
        return self.options.strategy if mode in self._chosen.modes else DEFAULT

    def answer(self, answer: Answer, seconds: float | None = None) -> Display:
        """Record an answer and give the next display. `seconds` overrides the session's clock."""
        if seconds is None:
            seconds = round(time.monotonic() - self._shown_at, 3)
        if answer.action == "undo" and not self.can_undo:
            raise UserError("There is nothing to undo: this is the first display.")
        if answer.action == "restore" and answer.item and answer.item not in self.set_aside:
            raise UserError(f"{answer.item[:80]!r} is not set aside, so it can't be restored.")
        self._advance(checked_answer(self.catalog, self.display, answer), seconds)
        self._shown_at = time.monotonic()
        return self.display

    def pick(self, item: str) -> Display:
        return self.answer(Answer("pick", item))

    def prefer(self, item: str, over: str) -> Display:
        return self.answer(Answer("prefer", item, over))

    def rate(self, item: str, stars: int) -> Display:
        return self.answer(Answer("rate", item, stars=stars))

    def critique(self, item: str, feature: str, direction: Direction) -> Display:
        return self.answer(Answer("critique", item, feature=feature, direction=direction))

    def tie(self) -> Display:
        return self.answer(Answer("tie"))

    def accept(self, item: str) -> Display:
        return self.answer(Answer("accept", item))

    def dismiss(self, item: str) -> Display:
        return self.answer(Answer("dismiss", item))

    def had(self, item: str, stars: int | None = None) -> Display:
        return self.answer(Answer("had", item, stars=stars))

    def steer(
        self, only: Sequence[str] | None = None, query: Mapping[str, Any] | None = None
    ) -> Display:
        """Replace the limits, the wishes or both. What is None stays as it is."""
        only = self.wanted.only if only is None else only
        query = self.wanted.query if query is None else query
        return self.answer(Answer("steer", only=tuple(only), query=dict(query)))

    def undo(self) -> Display:
        return self.answer(Answer("undo"))

    def scores(self) -> tuple[Ints, Floats]:
        """The eligible rows and the score of each. The choice's is infinite."""
        ranked = self.eligible.copy()
        strategy = self._strategy(self._frames[-1].progress, self.display.mode)
        scores = strategy.scores(self.evidence).astype(float)
        if self.display.choice is not None:  # a later session may have set it aside
            choice = self.catalog.row(self.display.choice)
            ranked[choice], scores[choice] = True, np.inf
        return np.flatnonzero(ranked), scores[ranked]

    def ranking(self, top: int | None = None) -> list[str]:
        """Eligible items, best first."""
        rows, scores = self.scores()
        best = rows[largest(scores, len(rows) if top is None else top)]
        return [self.catalog.ids[row] for row in best.tolist()]

    def insight(self, steps: int | None = None) -> Insight | None:
        """What was learned so far, or from the first `steps` that stand. Not all strategies say."""
        frame = self._frames[-1 if steps is None else steps - 1]
        if frame.step.number not in self._insights:
            strategy = self._strategy(frame.progress, frame.step.display.mode)
            self._insights[frame.step.number] = strategy.insight(frame.progress.evidence)
        return self._insights[frame.step.number]

    def _advance(self, answer: Answer, seconds: float | None) -> None:
        progress = self._progress_after(answer)
        undoing = answer.action == "undo"
        step = Step(
            number=len(self.steps),
            answer=answer,
            display=self._frames[-2].step.display if undoing else self._next(answer, progress),
            context=dict(self.context if self._frames else self.options.context),
            seconds=seconds,
            undoes=self._frames[-1].step.number if undoing else None,
        )
        if self._save:
            self._save(self.header, step)
        self._take(step, progress)

    def _take(self, step: Step, progress: Progress) -> None:
        self.steps.append(step)
        if step.undoes is None:
            self._frames.append(_Frame(step, progress))
        else:
            self._frames.pop()

    def _progress_after(self, answer: Answer) -> Progress:
        if not self._frames:
            return Progress.at_start(self.catalog, self.options, self.background.set_aside)
        return self._frames[-1].progress.after(self.catalog, self.display, answer)

    def _next(self, answer: Answer, progress: Progress) -> Display:
        if not self._frames:
            return self._draw(progress, self.options.mode, "start")
        display, before = self.display, self._frames[-1].progress
        if answer.action == "accept":
            if not self.eligible[self.catalog.row(answer.item or "")]:
                raise UserError(f"{answer.item!r} is outside the limits. Accept another item.")
            return replace(display, done=True, choice=answer.item)
        if answer.action in ("focus", "steer") or answer.mode not in (None, display.mode):
            return self._draw(progress, answer.mode or display.mode, display.phase)
        if answer.action in SETTING_ASIDE and answer.item in display.shown:
            if display.mode == "find":
                return self._replace_card(progress, display.shown.index(answer.item))
            return self._draw(progress, display.mode, display.phase)
        if answer.action == "restore" and display.done:
            return self._draw(progress, display.mode, display.phase)
        if progress.cycle == before.cycle:
            self._within(progress.scope)  # refuses to set the last item aside
            return display
        is_new_pick = progress.leader not in (None, before.leader)
        carries = self._strategy(progress, display.mode).carries
        refining = is_new_pick or (answer.item is not None and not carries)
        return self._draw(progress, display.mode, "refine" if refining else "refocus")

    def _draw(self, progress: Progress, mode: Mode, phase: Phase) -> Display:
        turn = self._turn(progress, mode, phase)
        cards = self._select(progress, turn)
        done = not cards
        cards = [cards[at] for at in turn.rng.permutation(len(cards))]
        carried = None
        if turn.carried is not None:
            carried, were = self.catalog.ids[turn.carried], self.display.shown
            place = were.index(carried) if carried in were else 0
            cards.insert(place, Card(turn.carried, "carried"))
        shown = tuple(self.catalog.ids[card.row] for card in cards)
        reasons = tuple(card.reason for card in cards)
        return Display(mode, progress.cycle, phase, shown, reasons, carried, done)

    def _replace_card(self, progress: Progress, place: int) -> Display:
        """The display with one new card, or one fewer if none is left. The others stay put."""
        display = self.display
        rows = list(map(self.catalog.row, display.shown))
        turn = self._turn(progress, "find", display.phase, staying=rows)
        cards = list(map(Card, rows, display.reasons))
        cards[place : place + 1] = self._select(progress, turn)
        carried = None if display.shown[place] == display.carried else display.carried
        return replace(
            display,
            shown=tuple(self.catalog.ids[card.row] for card in cards),
            reasons=tuple(card.reason for card in cards),
            carried=carried,
            done=len(cards) == (carried is not None),
        )

    def _turn(
        self, progress: Progress, mode: Mode, phase: Phase, staying: Sequence[int] = ()
    ) -> Turn:
        available = self._within(progress.scope)[0].eligible.copy()
        leader, carried, count = progress.leader, None, 2
        if mode == "find":
            if self._strategy(progress, mode).carries and leader is not None and available[leader]:
                carried = leader
                available[carried] = False
            available[[*progress.seen, *staying]] = False
            count = 1 if staying else self.options.k - (carried is not None)
        rng = np.random.default_rng([(self.options.seed or 0) % 2**64, len(self._frames)])
        return Turn(mode, phase, count, carried, available, progress.asked, rng)

    def _select(self, progress: Progress, turn: Turn) -> list[Card]:
        strategy = self._strategy(progress, turn.mode)
        return strategy.select(progress.evidence, turn) if turn.available.any() else []

    def _strategy(self, progress: Progress, mode: Mode) -> Strategy:
        (setting, strategies), name = self._within(progress.scope), self.strategy_name(mode)
        if name not in strategies:
            kind = self._chosen if name == self.options.strategy else strategy_class(name)
            strategies[name] = kind(setting)
        return strategies[name]

    def _within(self, scope: Scope) -> tuple[Setting, dict[str, Strategy]]:
        """A scope's setting, and the strategies made for it so far."""
        is_kept = scope in self._scopes
        self._scopes[scope] = self._scopes.pop(scope) if is_kept else (self._setting(scope), {})
        if len(self._scopes) > _SCOPES_KEPT:
            del self._scopes[next(iter(self._scopes))]
        return self._scopes[scope]

    def _setting(self, scope: Scope) -> Setting:
        return Setting(
            self.catalog,
            scope.eligible(self.catalog),
            self.background.crowd,
            scope.options.context,
            self.options.traits,
            self.background.past,
            self.options.mode,
            self.background.last_shown,
        )
