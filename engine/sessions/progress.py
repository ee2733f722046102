"""What the steps so far add up to: the evidence, and what must not be shown again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from catalog.arrays import Mask
from catalog.errors import UserError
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
    Tie,
    Wish,
)
from engine.sessions.log import Answer, Display, Options
from engine.sessions.scope import eligible_items, focused
from engine.sessions.wishes import as_evidence


@dataclass(frozen=True, eq=False)
class Scope:
    """What is asked for at present. A new one is made whenever the eligible items may change."""

    options: Options  # with the limits, wishes, goal and context that are in force
    limits: tuple[str, ...]  # those of the start or the last steer, which outlast a focus
    set_aside: Mapping[str, Answer]  # by id, the answer that did it

    def after(self, answer: Answer) -> "Scope":
        match answer:
            case Answer(action="focus"):
                base = structs.replace(self.options, only=self.limits)
                return replace(self, options=focused(base, answer))
            case Answer(action="steer", only=only, query=query):
                options = structs.replace(self.options, only=only, query=query)
                return replace(self, options=options, limits=only)
            case Answer(action="dismiss" | "had", item=str(item)):
                return replace(self, set_aside={**self.set_aside, item: answer})
            case Answer(action="restore", item=item):
                kept = {other: why for other, why in self.set_aside.items() if other != item}
                return replace(self, set_aside=kept)
        return self

    def eligible(self, catalog: Catalog) -> Mask:
        mask = eligible_items(catalog, self.options)
        mask[[catalog.rows[item] for item in self.set_aside if item in catalog.rows]] = False
        if not mask.any():
            raise UserError(
                "Everything within the limits would be set aside. Loosen them, or restore an item."
            )
        return mask


@dataclass(frozen=True)
class Progress:
    evidence: tuple[Evidence, ...]
    scope: Scope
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
        return cls(evidence, Scope(options, options.only, set_aside))

    def ends_cycle(self, display: Display, answer: Answer) -> bool:
        """Whether an answer is done with the display, so that a new one is due."""
        if answer.action == "rate":
            unrated = set(display.shown) - self.rated_here
            return display.mode == "compare" and not display.done and unrated == {answer.item}
        if answer.action == "prefer":
            return display.mode == "compare" and not display.done
        return answer.action in ("pick", "critique", "tie", "skip", "none")

    def after(self, catalog: Catalog, display: Display, answer: Answer) -> "Progress":
        scope = self.scope.after(answer)
        new = evidence_from(catalog, display.mode, display.shown, answer, scope.options.context)
        changes: dict[str, Any] = {"evidence": self.evidence + new, "scope": scope}
        if new and isinstance(choice := new[0], Choice):
            picked = display.mode == "find" and answer.action != "prefer"
            if picked or (display.mode == "compare" and choice.winner not in self.seen):
                changes["leader"] = choice.winner
        if answer.action == "none":
            changes["leader"] = None
        if scope.options.query != self.scope.options.query:
            kept = (piece for piece in self.evidence if not isinstance(piece, Wish))
            changes["evidence"] = (*kept, *as_evidence(catalog, answer.query))
        if answer.action == "focus":
            changes["seen"] = ()
        if answer.action == "steer" and self.leader is not None:
            # With the pick ruled out, the items that it beat deserve another look.
            keeps_pick = eligible_items(catalog, scope.options)[self.leader]
            changes["seen"] = self.seen if keeps_pick else ()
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
        return replace(self, answers=self.answers + 1, **changes)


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
