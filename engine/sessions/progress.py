"""What the steps so far add up to: the evidence, and what must not be shown again."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from catalog.model import Catalog
from engine.evidence import (
    Accepted,
    Choice,
    Context,
    Critique,
    Evidence,
    Like,
    Mode,
    NoneOfThese,
    Rating,
    SetAside,
    Tie,
    Wish,
    told,
)
from engine.sessions.log import Answer, Display, Options
from engine.sessions.scope import eligible_items, focused
from engine.sessions.wishes import as_evidence


@dataclass(frozen=True, eq=False)
class Scope:
    """What strategies are set up for. They are made anew for each scope."""

    options: Options  # with the limits, wishes, goal and context that are in force
    limits: tuple[str, ...]  # those of the start or the last steer, which outlast a focus
    left_out: Collection[str]  # what was set aside by then

    def after(self, answer: Answer, set_aside: Collection[str]) -> "Scope":
        if answer.action == "focus":
            options = focused(structs.replace(self.options, only=self.limits), answer)
            return Scope(options, self.limits, set_aside)
        if answer.action == "steer":
            options = structs.replace(self.options, only=answer.only, query=answer.query)
            return Scope(options, answer.only, set_aside)
        return replace(self, left_out=set_aside) if answer.action == "restore" else self


@dataclass(frozen=True)
class Progress:
    evidence: tuple[Evidence, ...]
    scope: Scope
    set_aside: Mapping[str, Answer]  # by id, the answer that did it
    seen: tuple[int, ...] = ()  # in find mode
    asked: frozenset[frozenset[int]] = frozenset()  # in compare mode
    rated_here: frozenset[str] = frozenset()  # on the display that is up
    leader: int | None = None  # the latest winner that find mode has not turned down
    cycle: int = 1
    answers: int = 0  # that stand

    @classmethod
    def at_start(
        cls, catalog: Catalog, options: Options, set_aside: Mapping[str, Answer]
    ) -> "Progress":
        like = () if options.like is None else (Like(catalog.row(options.like)),)
        evidence = (*like, *as_evidence(catalog, options.query))
        return cls(evidence, Scope(options, options.only, set_aside), set_aside)

    def ends_cycle(self, display: Display, answer: Answer) -> bool:
        """Whether an answer is done with the display, so that a new one is due."""
        if answer.action == "rate":
            unrated = set(display.shown) - self.rated_here
            return display.mode == "compare" and not display.done and unrated == {answer.item}
        if answer.action == "prefer":
            return display.mode == "compare" and not display.done
        return answer.action in ("pick", "critique", "tie", "skip", "none")

    def after(self, catalog: Catalog, display: Display, answer: Answer) -> "Progress":
        context = self.scope.options.context
        new = evidence_from(catalog, display.mode, display.shown, answer, context)
        changes: dict[str, Any] = {"evidence": self.evidence + new, "answers": self.answers + 1}
        if new and isinstance(choice := new[0], Choice):
            picked = display.mode == "find" and answer.action != "prefer"
            if picked or (display.mode == "compare" and choice.winner not in self.seen):
                changes["leader"] = choice.winner
        if answer.action == "none":
            changes["leader"] = None
        if self.ends_cycle(display, answer):
            shown = tuple(map(catalog.row, display.shown))
            changes |= {"cycle": self.cycle + 1, "rated_here": frozenset()}
            if display.mode == "find":
                changes["seen"] = self.seen + shown
            elif answer.action != "prefer":
                changes["asked"] = self.asked | {frozenset(shown)}
        elif answer.action == "rate":
            changes["rated_here"] = self.rated_here | {answer.item}
        if answer.action == "prefer":
            pair = frozenset(catalog.rows[item] for item in (answer.item, answer.over) if item)
            changes["asked"] = self.asked | {pair}
        return replace(self, **changes)._rescoped(catalog, answer)

    def _rescoped(self, catalog: Catalog, answer: Answer) -> "Progress":
        """With what an answer changes of the limits, the wishes and the items set aside."""
        if answer.action in ("dismiss", "had") and answer.item:
            # As evidence, so that strategies need not start again.
            evidence = (*self.evidence, SetAside(catalog.row(answer.item)))
            return replace(
                self, evidence=evidence, set_aside={**self.set_aside, answer.item: answer}
            )
        if answer.action not in ("focus", "steer", "restore"):
            return self
        set_aside = {item: why for item, why in self.set_aside.items() if item != answer.item}
        scope, evidence = self.scope.after(answer, set_aside), tuple(told(self.evidence))
        if scope.options.query != self.scope.options.query:
            kept = (piece for piece in evidence if not isinstance(piece, Wish))
            evidence = (*kept, *as_evidence(catalog, answer.query))
        # With the pick ruled out, the items that it beat deserve another look.
        keeps_pick = self.leader is None or eligible_items(catalog, scope.options)[self.leader]
        seen = self.seen if keeps_pick and answer.action != "focus" else ()
        return replace(self, evidence=evidence, scope=scope, set_aside=set_aside, seen=seen)


def evidence_from(
    catalog: Catalog, mode: Mode, cards: Sequence[str], answer: Answer, context: Context
) -> tuple[Evidence, ...]:
    """What an answer to a display says. Items that the catalog no longer has are passed over."""
    rows = catalog.rows
    given: dict[str, Any] = {"mode": mode, "context": context}
    shown = tuple(rows[item] for item in cards if item in rows)
    if answer.action == "tie" and len(shown) > 1:
        return (Tie(shown, **given),)
    if answer.action == "none" and shown:
        return (NoneOfThese(shown, **given),)
    if answer.item not in rows:
        return ()
    item = rows[answer.item]
    pick = Choice(item, tuple(row for row in shown if row != item), **given)
    match answer:
        case Answer(action="critique", feature=str(feature), direction=direction) if (
            direction and feature in catalog.columns
        ):
            return (pick, Critique(item, feature, direction, **given))
        case Answer(action="pick" | "critique"):
            return (pick,)
        case Answer(action="prefer", over=str(over)) if over in rows:
            return (Choice(item, (rows[over],), **given),)
        case Answer(action="rate" | "had", stars=int(stars)):
            return (Rating(item, stars, **given),)
        case Answer(action="accept"):
            return (Accepted(item, **given),)
    return ()
