"""What a strategy gets to know about a person. Items are catalog rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta, Struct

from catalog.kinds.column import Cell

Mode = Literal["find", "compare"]
Direction = Literal["more", "less", "other"]
Context = Mapping[str, str]

_Agreement = Annotated[float, Meta(ge=1, le=7)] | None

AGE_BANDS = ("under 18", "18-24", "25-34", "35-44", "45-54", "55-64", "65+")
GENDERS = ("female", "male", "other")
PERSONALITY = ("openness", "conscientiousness", "extraversion", "agreeableness", "stability")


class Traits(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a person chose to say about themselves. Personality answers run from 1 to 7."""

    age_band: str | None = None
    gender: str | None = None
    openness: _Agreement = None
    conscientiousness: _Agreement = None
    extraversion: _Agreement = None
    agreeableness: _Agreement = None
    stability: _Agreement = None


@dataclass(frozen=True)
class _InContext:
    mode: Mode = field(default="find", kw_only=True)
    context: Context = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class Wish(_InContext):
    """Soft hints: feature values that the person would like."""

    values: Mapping[str, Cell]
    # Wishes for as low (-1) or as high (1) as can be. `values` has the extreme cell for each.
    ends: Mapping[str, int] = field(default_factory=dict)
    indifferent: tuple[str, ...] = ()  # features that don't matter, which `values` leaves out


@dataclass(frozen=True)
class Like(_InContext):
    """The person asked for something like this item."""

    item: int


@dataclass(frozen=True)
class Choice(_InContext):
    winner: int
    over: tuple[int, ...]


@dataclass(frozen=True)
class Tie(_InContext):
    items: tuple[int, ...]


@dataclass(frozen=True)
class Rating(_InContext):
    item: int
    stars: float  # 1 to 5


@dataclass(frozen=True)
class Critique(_InContext):
    """Like this item, but with more, less or another value of one feature."""

    item: int
    feature: str
    direction: Direction


@dataclass(frozen=True)
class NoneOfThese(_InContext):
    items: tuple[int, ...]


@dataclass(frozen=True)
class Accepted(_InContext):
    """The person ended a session with this item, and so preferred it to the cards beside it."""

    item: int
    over: tuple[int, ...] = ()


@dataclass(frozen=True)
class SetAside(_InContext):
    """The item is out from here on, though the setting has it. That says nothing of taste."""

    item: int


Evidence = Wish | Like | Choice | Tie | Rating | Critique | NoneOfThese | Accepted | SetAside


def told(evidence: Iterable[Evidence]) -> list[Evidence]:
    """The pieces that say something about the person's taste."""
    return [piece for piece in evidence if not isinstance(piece, SetAside)]


def with_accepting_as_choice(evidence: Iterable[Evidence]) -> list[Evidence]:
    """The same pieces, but an item that was accepted over other cards is that choice."""
    return [
        Choice(piece.item, piece.over, mode=piece.mode, context=piece.context)
        if isinstance(piece, Accepted) and piece.over
        else piece
        for piece in evidence
    ]


def items_in(evidence: Evidence) -> tuple[int, ...]:
    match evidence:
        case Wish():
            return ()
        case Choice(winner, over) | Accepted(winner, over):
            return (winner, *over)
        case Tie(items) | NoneOfThese(items):
            return items
    return (evidence.item,)
