"""What the steps so far add up to: the evidence, and what must not be shown again."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from catalog.model import Catalog
from engine.evidence import Choice, Evidence, Like, SetAside, Wish, told
from engine.sessions.answers import (
    AboutDisplay,
    AnyAnswer,
    Focus,
    Prefer,
    Rate,
    Reject,
    Restore,
    SettingAside,
    Steer,
)
from engine.sessions.log import Display, Options
from engine.sessions.reading import Trial, evidence_from
from engine.sessions.scope import eligible_items, focused
from engine.sessions.wishes import as_evidence


@dataclass(frozen=True, eq=False)
class Scope:
    """What strategies are set up for. They are made anew for each scope."""

    options: Options  # with the limits, wishes, goal and context that are in force
    limits: tuple[str, ...]  # those of the start or the last steer, which outlast a focus
    left_out: Collection[str]  # what was set aside by then

    def after(self, answer: Focus | Steer | Restore, set_aside: Collection[str]) -> "Scope":
        if isinstance(answer, Focus):
            options = focused(structs.replace(self.options, only=self.limits), answer)
            return Scope(options, self.limits, set_aside)
        if isinstance(answer, Steer):
            options = structs.replace(self.options, only=answer.only, query=answer.query)
            return Scope(options, answer.only, set_aside)
        return replace(self, left_out=set_aside)


@dataclass(frozen=True)
class Progress:
    evidence: tuple[Evidence, ...]
    scope: Scope
    set_aside: Mapping[str, SettingAside]  # by id, the answer that did it
    seen: tuple[int, ...] = ()  # in find mode
    asked: frozenset[frozenset[int]] = frozenset()  # in compare mode
    rated_here: frozenset[str] = frozenset()  # on the display that is up
    leader: int | None = None  # the latest winner that find mode has not turned down
    cycle: int = 1
    answers: int = 0  # that stand

    @classmethod
    def at_start(
        cls, catalog: Catalog, options: Options, set_aside: Mapping[str, SettingAside]
    ) -> "Progress":
        like = () if options.like is None else (Like(catalog.row(options.like)),)
        evidence = (*like, *as_evidence(catalog, options.query))
        return cls(evidence, Scope(options, options.only, set_aside), set_aside)

    def ends_cycle(self, display: Display, answer: AnyAnswer) -> bool:
        """Whether an answer is done with the display, so that a new one is due."""
        if isinstance(answer, Rate):
            unrated = set(display.shown) - self.rated_here
            return display.mode == "compare" and not display.done and unrated == {answer.item}
        if isinstance(answer, Prefer):
            return display.mode == "compare" and not display.done
        return isinstance(answer, AboutDisplay)

    def after(self, catalog: Catalog, display: Display, answer: AnyAnswer) -> "Progress":
        context = self.scope.options.context
        new = evidence_from(catalog, Trial(display.mode, display.shown, answer, context))
        changes: dict[str, Any] = {"evidence": self.evidence + new, "answers": self.answers + 1}
        if new and isinstance(choice := new[0], Choice):
            picked = display.mode == "find" and not isinstance(answer, Prefer)
            if picked or (display.mode == "compare" and choice.winner not in self.seen):
                changes["leader"] = choice.winner
        if isinstance(answer, Reject):
            changes["leader"] = None
        if self.ends_cycle(display, answer):
            shown = tuple(map(catalog.row, display.shown))
            changes |= {"cycle": self.cycle + 1, "rated_here": frozenset()}
            if display.mode == "find":
                changes["seen"] = self.seen + shown
            elif not isinstance(answer, Prefer):
                changes["asked"] = self.asked | {frozenset(shown)}
        elif isinstance(answer, Rate):
            changes["rated_here"] = self.rated_here | {answer.item}
        if isinstance(answer, Prefer):
            pair = frozenset(map(catalog.row, (answer.item, answer.over)))
            changes["asked"] = self.asked | {pair}
        return replace(self, **changes)._rescoped(catalog, answer)

    def _rescoped(self, catalog: Catalog, answer: AnyAnswer) -> "Progress":
        """With what an answer changes of the limits, the wishes and the items set aside."""
        if isinstance(answer, SettingAside):
            # As evidence, so that strategies need not start again.
            evidence = (*self.evidence, SetAside(catalog.row(answer.item)))
            return replace(
                self, evidence=evidence, set_aside={**self.set_aside, answer.item: answer}
            )
        if not isinstance(answer, Focus | Steer | Restore):
            return self
        set_aside = dict(self.set_aside)
        if isinstance(answer, Restore):
            set_aside.pop(answer.item, None)  # another session may have restored it since
        scope, evidence = self.scope.after(answer, set_aside), tuple(told(self.evidence))
        if scope.options.query != self.scope.options.query:
            kept = (piece for piece in evidence if not isinstance(piece, Wish))
            evidence = (*kept, *as_evidence(catalog, scope.options.query))
        # With the pick ruled out, the items that it beat deserve another look.
        keeps_pick = self.leader is None or eligible_items(catalog, scope.options)[self.leader]
        seen = self.seen if keeps_pick and not isinstance(answer, Focus) else ()
        return replace(self, evidence=evidence, scope=scope, set_aside=set_aside, seen=seen)
