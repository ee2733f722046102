"""The one protocol behind every strategy: evidence in, next display and ranking out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from catalog.arrays import Floats, Mask
from catalog.kinds.column import Cell
from catalog.model import Catalog
from engine.crowd.opinions import Crowd, Fit
from engine.evidence import Context, Evidence, Mode, Traits

CLEARLY_BETTER = 0.2  # the lead, on the scale of regret, that "good enough" rules out

Phase = Literal["start", "refine", "refocus"]
Reason = Literal["carried", "varied", "similar", "likely", "contrast", "leader", "challenger"]


@dataclass(frozen=True)
class Setting:
    """What holds for a whole stretch of a session."""

    catalog: Catalog
    eligible: Mask
    crowd: Crowd
    context: Context = field(default_factory=dict)
    traits: Traits = field(default_factory=Traits)
    past: Sequence[Evidence] = ()  # from this profile's earlier sessions, oldest first
    last_shown: Sequence[int] = ()  # every item of this profile's previous session


@dataclass(frozen=True)
class Turn:
    """What the session needs next."""

    mode: Mode
    phase: Phase
    count: int  # how many cards to choose, besides the carried one
    carried: int | None
    available: Mask  # find: eligible and not shown before; compare: eligible
    asked: frozenset[frozenset[int]]  # compare: the displays answered or skipped so far
    rng: np.random.Generator  # the only source of chance, so that a seed fixes the dialog


class Card(NamedTuple):
    row: int
    reason: Reason


class Leaning(NamedTuple):
    """A taste: for the high or low end of an ordered feature, or for one value or tag."""

    feature: str
    towards: Literal["high", "low", "value"]
    value: Cell = None


@dataclass(frozen=True)
class Insight:
    """What a strategy has learned, for telling the person."""

    leanings: tuple[Leaning, ...]  # strongest first
    indifferent: tuple[str, ...]  # features that don't seem to matter
    fitting: int  # about how many items still fit
    favourite: int  # the row likeliest to be the one
    confidence: float  # the chance that it is
    settled: bool  # more questions are unlikely to change the top of the ranking
    good_enough: bool = False  # nothing unseen is likely to be clearly better than the favourite
    priorities: tuple[str, ...] = ()  # the features that seem to matter most, in that order


class Strategy(Protocol):
    """Answers depend only on the setting and the arguments, so undo and resume need no help."""

    modes: ClassVar[tuple[Mode, ...]]
    carries: ClassVar[bool] = False  # whether find mode keeps the pick on screen
    fits: ClassVar[tuple[Fit, ...]] = ()  # the crowd models that it reads, to be trained ahead
    revision: ClassVar[int] = 1  # raised when its behaviour changes, so that studies can tell

    def __init__(self, setting: Setting) -> None: ...

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        """Up to `turn.count` available items; none when there is nothing left to ask."""

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        """A score for every catalog row; the ranking goes from highest to lowest."""

    def insight(self, evidence: Sequence[Evidence]) -> Insight | None:
        return None
