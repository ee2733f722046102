"""The one session object behind screens, `drive`, demos, simulated people and kiosks."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import numpy as np
from msgspec.structs import asdict

from catalog.arrays import Floats, Ints, Mask, largest
from catalog.errors import UserError
from catalog.model import Catalog
from engine.crowd.opinions import Crowd
from engine.evidence import Context, Direction, Evidence, Mode
from engine.sessions import answers
from engine.sessions.answers import AnyAnswer, SettingAside
from engine.sessions.checking import checked_answer
from engine.sessions.dealer import Dealer
from engine.sessions.log import Answer, Display, Header, Options, Origin, Step, answer_from
from engine.sessions.progress import Progress, Scope
from engine.sessions.scope import checked, eligible_items, options_from, without
from engine.strategies import DEFAULT
from engine.strategies.protocol import Insight, Setting

Save = Callable[[Header, Step], None]


@dataclass(frozen=True)
class Background:
    """What was known before the session began."""

    crowd: Crowd
    past: Sequence[Evidence] = ()
    set_aside: Mapping[str, SettingAside] = field(default_factory=dict)
    last_shown: Sequence[int] = ()

    def setting(self, catalog: Catalog, scope: Scope) -> Setting:
        return Setting(
            catalog=catalog,
            eligible=without(catalog, eligible_items(catalog, scope.options), scope.left_out),
            crowd=self.crowd,
            context=scope.options.context,
            traits=scope.options.traits,
            past=self.past,
            last_shown=self.last_shown,
        )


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
        self._dealer = Dealer(catalog, self.options, partial(self.background.setting, catalog))
        self._save = save
        self._frames: list[_Frame] = []  # one for each step that still stands
        self._insights: dict[int, Insight | None] = {}  # by step number
        for step in steps:
            self._take(step, self._progress_after(step.answer))
        if not steps:
            self._advance(answers.Start(), None)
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
        return self._progress.evidence

    @property
    def eligible(self) -> Mask:
        return self._dealer.eligible(self._progress)

    @property
    def setting(self) -> Setting:
        return self._dealer.setting(self._progress)

    @property
    def wanted(self) -> Options:
        """The options with the limits, wishes, goal and context that are in force now."""
        return self._progress.scope.options

    @property
    def set_aside(self) -> Mapping[str, SettingAside]:
        """The `dismiss` or `had` that keeps each item out, from this session or its profile."""
        return self._progress.set_aside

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
        return self._dealer.strategy_name(mode)

    def answer(self, answer: Answer | AnyAnswer, seconds: float | None = None) -> Display:
        """Record an answer and give the next display. `seconds` overrides the session's clock."""
        if seconds is None:
            seconds = round(time.monotonic() - self._shown_at, 3)
        # Built anew, because a kind's own constructor does not check the types that it is given.
        given = answer_from(answer.action, asdict(cast(AnyAnswer, answer)))
        if isinstance(given, answers.Undo) and not self.can_undo:
            raise UserError("There is nothing to undo: this is the first display.")
        self._advance(checked_answer(self.catalog, self.display, self.set_aside, given), seconds)
        self._shown_at = time.monotonic()
        return self.display

    def pick(self, item: str) -> Display:
        return self.answer(answers.Pick(item))

    def prefer(self, item: str, over: str) -> Display:
        return self.answer(answers.Prefer(item, over))

    def rate(self, item: str, stars: int) -> Display:
        return self.answer(answers.Rate(item, stars))

    def critique(self, item: str, feature: str, direction: Direction) -> Display:
        return self.answer(answers.Tweak(item, feature, direction))

    def tie(self) -> Display:
        return self.answer(answers.CallEqual())

    def accept(self, item: str) -> Display:
        return self.answer(answers.Accept(item))

    def dismiss(self, item: str) -> Display:
        return self.answer(answers.Dismiss(item))

    def had(self, item: str, stars: int | None = None) -> Display:
        return self.answer(answers.Had(item, stars))

    def steer(
        self, only: Sequence[str] | None = None, query: Mapping[str, Any] | None = None
    ) -> Display:
        """Replace the limits, the wishes or both. What is None stays as it is."""
        only = self.wanted.only if only is None else only
        query = self.wanted.query if query is None else query
        return self.answer(answers.Steer(tuple(only), dict(query)))

    def undo(self) -> Display:
        return self.answer(answers.Undo())

    def scores(self) -> tuple[Ints, Floats]:
        """The eligible rows and the score of each. The choice's is infinite."""
        ranked = self.eligible
        strategy = self._dealer.strategy(self._progress, self.display.mode)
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
            strategy = self._dealer.strategy(frame.progress, frame.step.display.mode)
            self._insights[frame.step.number] = strategy.insight(frame.progress.evidence)
        return self._insights[frame.step.number]

    def _advance(self, answer: AnyAnswer, seconds: float | None) -> None:
        progress, undoes = self._progress_after(answer), None
        if not self._frames:
            display = self._dealer.first(progress)
        elif isinstance(answer, answers.Undo):
            display, undoes = self._frames[-2].step.display, self._frames[-1].step.number
        else:
            display = self._dealer.after(self.display, self._progress, answer, progress)
        context = dict(self.context if self._frames else self.options.context)
        step = Step(len(self.steps), answer, display, context, seconds, undoes)
        if self._save:
            self._save(self.header, step)
        self._take(step, progress)

    def _take(self, step: Step, progress: Progress) -> None:
        self.steps.append(step)
        if step.undoes is None:
            self._frames.append(_Frame(step, progress))
        else:
            self._frames.pop()

    @property
    def _progress(self) -> Progress:
        return self._frames[-1].progress

    def _progress_after(self, answer: AnyAnswer) -> Progress:
        if not self._frames:
            return Progress.at_start(self.catalog, self.options, self.background.set_aside)
        return self._progress.after(self.catalog, self.display, answer)
