"""The records that make up a session. Items are ids, so that a log reads without a catalog."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from engine.evidence import Direction, Mode, Traits
from engine.strategies.protocol import Phase, Reason

FEWEST_CARDS, MOST_CARDS = 2, 6

Action = Literal[
    "start", "pick", "prefer", "rate", "tie", "skip", "none", "critique",
    "undo", "accept", "mode", "focus", "steer", "dismiss", "had", "restore",
]  # fmt: skip
# "profile" only takes back what was set aside, from outside any dialog.
Origin = Literal["person", "kiosk", "study", "simulated", "profile"]
CrowdScope = Literal["all", "imported", "none"]
Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


def now() -> str:
    """The time in UTC, in a form that sorts as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Options(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a session starts."""

    mode: Mode = "find"
    strategy: str = "belief"
    k: int = 3
    seed: Seed | None = None
    user: str | None = None  # none: a new anonymous person
    like: str | None = None  # an item's id or name
    query: dict[str, Any] = {}  # wishes: a value, or "low" or "high"
    only: tuple[str, ...] = ()  # hard limits, such as age<=15
    among: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    goal: str | None = None
    context: dict[str, str] = {}
    traits: Traits = Traits()
    learn: bool = True  # false: stored, but never affects another session
    crowd: CrowdScope = "all"  # whose opinions this session learns from


class Header(Struct, frozen=True):
    catalog: str
    version: str
    options: Options
    origin: Origin = "person"
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    started: str = field(default_factory=now)


class Answer(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    action: Action = field(name="do")
    item: str | None = None
    over: str | None = None
    stars: int | None = None
    feature: str | None = None
    direction: Direction | None = None
    mode: Mode | None = None
    goal: str | None = None  # with `only` and `context`: what a `focus` turns to
    only: tuple[str, ...] = ()
    context: dict[str, str] = {}
    query: dict[str, Any] = {}  # with `only`: all the wishes and limits after a `steer`


class Display(Struct, frozen=True):
    mode: Mode
    cycle: int
    phase: Phase
    shown: tuple[str, ...]  # left to right
    reasons: tuple[Reason, ...]  # why each is there
    carried: str | None = None
    done: bool = False  # accepted, or nothing is left to ask
    choice: str | None = None  # the accepted item


class Step(Struct, frozen=True):
    """An answer and the display that followed it. Step 0 is the start."""

    number: int
    answer: Answer
    display: Display
    context: dict[str, str] = {}  # in force when the answer was given
    seconds: float | None = None  # how long the person took
    undoes: int | None = None
    at: str = field(default_factory=now)


def standing(steps: Iterable[Step]) -> list[Step]:
    """The steps that have not been undone, without the undos themselves."""
    kept: list[Step] = []
    for step in steps:
        if step.undoes is None:
            kept.append(step)
        else:
            kept.pop()
    return kept
