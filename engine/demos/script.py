"""What a demo script says."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from engine.evidence import Direction, Mode
from engine.sessions.log import MOST_CARDS, Options, Seed

MOST_STEPS = 300
PLACEHOLDER = re.compile(r"\{(\w+)\}")

Words = Annotated[str, Meta(max_length=200)]
Place = Annotated[int, Meta(ge=1, le=MOST_CARDS)]
Move = Literal[
    "pick", "prefer", "rate", "tie", "skip", "none", "critique", "undo", "accept", "mode", "focus",
    "details", "play", "say",
]  # fmt: skip


class Cue(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One step of a script."""

    do: Move = "say"
    say: Words = ""
    seconds: Annotated[float, Meta(ge=0, le=600)] | None = None  # none: time to read the caption
    card: Place | None = None
    item: Words | None = None
    over: Place | Words | None = None
    stars: Annotated[int, Meta(ge=1, le=5)] | None = None
    feature: Words | None = None
    direction: Direction | None = None
    mode: Mode | None = None
    goal: Words | None = None
    only: tuple[str, ...] = ()
    context: dict[str, str] = {}
    rounds: Annotated[int, Meta(ge=1, le=100)] | None = None


class Actor(Struct, frozen=True, forbid_unknown_fields=True):
    """The simulated person who makes whichever choices the steps leave open."""

    target: Words | None = None  # none: one by chance
    kind: Words = "steady"


class Script(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    title: Words = "Demo"
    catalog: str = "whisky"
    mode: Mode = "find"
    strategy: Words = "belief"
    k: int = 3
    seed: Seed = 1
    like: Words | None = None
    want: dict[str, Any] = {}
    only: tuple[str, ...] = ()
    goal: Words | None = None
    context: dict[str, str] = {}
    person: Actor | None = None
    steps: Annotated[tuple[Cue, ...], Meta(max_length=MOST_STEPS)] = ()

    def options(self) -> Options:
        return Options(
            mode=self.mode,
            strategy=self.strategy,
            k=self.k,
            seed=self.seed,
            like=self.like,
            query=self.want,
            only=self.only,
            goal=self.goal,
            context=self.context,
            learn=False,
            crowd="none",
        )
