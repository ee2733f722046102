"""The records that make up a session. Items are ids, so that a log reads without a catalog."""

import secrets
from abc import ABCMeta
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, TypeVar, cast

from msgspec import Meta, Struct, ValidationError, convert, field, to_builtins

from catalog.errors import UserError, unknown
from catalog.text import plain
from engine.evidence import Mode, Traits
from engine.sessions.answers import KINDS, Action, AnyAnswer
from engine.strategies.protocol import Phase, Reason

FEWEST_CARDS, MOST_CARDS = 2, 6

# "profile" only takes back what was set aside, from outside any dialog.
Origin = Literal["person", "kiosk", "study", "simulated", "profile"]
CrowdScope = Literal["all", "imported", "none"]
Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Record = TypeVar("Record")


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
    query: dict[str, Any] = {}  # wishes: a value, "low", "high" or "any"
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
    answer: AnyAnswer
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


class Answer(metaclass=ABCMeta):
    """Any answer, by the action and the fields that `drive` takes. Raises UserError.

    What it makes is one of the kinds in `answers.py`, each of which counts as an instance.

    >>> Answer("rate", "oban-14", stars=4)
    Rate(item='oban-14', stars=4)
    """

    action: Action

    def __new__(
        cls, action: Action, item: str | None = None, over: str | None = None, **fields: Any
    ) -> "Answer":
        return cast(Answer, answer_from(action, {"item": item, "over": over, **fields}))


for _kind in KINDS.values():
    Answer.register(_kind)


def answer_from(action: str, fields: Mapping[str, object]) -> AnyAnswer:
    """A field that is None or empty counts as left out. Raises UserError."""
    if (kind := KINDS.get(str(action))) is None:
        raise unknown("answer", action, KINDS)
    typed = well_typed(dict(fields), dict[str, Any])
    given = {name: value for name, value in typed.items() if value not in (None, (), [], {})}
    names = kind.__struct_fields__
    for name in names[: len(names) - len(kind.__struct_defaults__)]:  # those with no default
        if name not in given:
            raise UserError(f"The answer {action!r} needs a field {name!r}. Add one.")
    for name in given:
        if name not in names:
            raise UserError(f"{action} takes no {plain(name)[:80]}. Leave it out.")
    return well_typed(given, kind)


def well_typed(given: object, kind: type[Record]) -> Record:
    """A record as it will be read back from the log, whatever types Python code put in it."""

    def builtin(value: Any) -> object:
        return value.tolist() if hasattr(value, "tolist") else str(value)

    try:
        return convert(to_builtins(given, enc_hook=builtin), kind)
    except ValidationError as error:
        raise UserError(f"{error}.") from None
