"""Is "I think this is it" right as often as it says, and "good enough" true?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.lab.intervals import Estimate, ratio_interval, share_interval

LIKELY, SURE = 0.5, 0.8
_EDGES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


class Claim(NamedTuple):
    picks: int
    confidence: float
    right: bool
    good_enough: bool = False  # as stated
    nothing_better: bool = False  # in truth: no unseen item is clearly better than the favourite


@dataclass(frozen=True)
class Agreement:
    claims: int
    stated: float  # their mean confidence
    right: Estimate  # the share of them that were right


@dataclass(frozen=True)
class FirstSure:
    """Each dialog's first claim of 80% or more, where it made one."""

    dialogs: int
    picks: float  # on average, before the claim
    agreement: Agreement


@dataclass(frozen=True)
class FirstGoodEnough:
    """Each dialog's first "good enough", where a person would stop."""

    dialogs: int
    signals: int  # the dialogs that had one
    picks: float
    right: Estimate


@dataclass(frozen=True)
class Calibration:
    bands: dict[str, Agreement]
    by_picks: dict[int, Agreement]
    first_sure: dict[str, FirstSure]  # by person, then "all"
    likely: dict[str, Agreement]  # all claims of 50% or more
    good_enough: dict[str, FirstGoodEnough]


def calibrate(by_person: Mapping[str, Sequence[Sequence[Claim]]]) -> Calibration:
    """Takes each person's dialogs, as lists of claims."""
    dialogs = [dialog for own in by_person.values() for dialog in own]
    bands = {
        f"{100 * low:.0f}-{high:.0%}": _agreement(
            [[c for c in dialog if _band(c.confidence) == low] for dialog in dialogs]
        )
        for low, high in pairwise(_EDGES)
    }
    by_picks = {
        at + 1: _agreement([dialog[at : at + 1] for dialog in dialogs])
        for at in range(max(map(len, dialogs), default=0))
    }
    people = {**by_person, "all": dialogs}
    return Calibration(
        bands,
        by_picks,
        {name: _first_sure(own) for name, own in people.items()},
        {
            name: _agreement([[c for c in dialog if c.confidence >= LIKELY] for dialog in own])
            for name, own in people.items()
        },
        {name: _first_good_enough(own) for name, own in people.items()},
    )


def _band(confidence: float) -> float:
    return max(edge for edge in _EDGES[:-1] if edge <= confidence)


def _first_sure(dialogs: Sequence[Sequence[Claim]]) -> FirstSure:
    firsts = [[claim for claim in dialog if claim.confidence >= SURE][:1] for dialog in dialogs]
    picks = [claim.picks for first in firsts for claim in first]
    return FirstSure(len(dialogs), float(np.mean(picks or math.nan)), _agreement(firsts))


def _first_good_enough(dialogs: Sequence[Sequence[Claim]]) -> FirstGoodEnough:
    firsts = [first for d in dialogs if (first := next((c for c in d if c.good_enough), None))]
    picks = float(np.mean([claim.picks for claim in firsts] or math.nan))
    share = float(np.mean([claim.nothing_better for claim in firsts] or math.nan))
    return FirstGoodEnough(len(dialogs), len(firsts), picks, share_interval(share, len(firsts)))


def _agreement(dialogs: Sequence[Sequence[Claim]]) -> Agreement:
    dialogs = [dialog for dialog in dialogs if dialog]
    stated = [claim.confidence for dialog in dialogs for claim in dialog]
    share = ratio_interval([sum(c.right for c in d) for d in dialogs], [len(d) for d in dialogs])
    # One dialog's claims are right or wrong together, so the interval counts dialogs.
    right = share_interval(share.mean, len(dialogs))
    return Agreement(len(stated), float(np.mean(stated or math.nan)), right)
