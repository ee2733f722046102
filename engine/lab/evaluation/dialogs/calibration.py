"""Is "I think this is it" right as often as it says?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from catalog.model import Catalog
from engine.lab.evaluation.dialogs.plan import Plan
from engine.lab.evaluation.dialogs.play import Job, open_dialog
from engine.lab.intervals import Estimate, ratio_interval, share_interval

PICKS = 15
SURE = 0.8
_EDGES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


class Claim(NamedTuple):
    picks: int
    confidence: float
    right: bool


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
class Calibration:
    bands: dict[str, Agreement]
    by_picks: dict[int, Agreement]
    first_sure: dict[str, FirstSure]  # by person, then "all"


def hear_claims(catalog: Catalog, plan: Plan, job: Job) -> list[Claim]:
    """The person never accepts: they go on picking, their target too once it is shown."""
    session, person = open_dialog(catalog, plan, job)
    claims: list[Claim] = []
    while len(claims) < min(PICKS, plan.cap) and not session.display.done:
        session.pick(catalog.ids[person.choose(person.look_at(session.display))])
        if (insight := session.insight()) is None:
            break
        right = person.is_content_with(insight.favourite)
        claims.append(Claim(len(claims) + 1, float(insight.confidence), right))
    return claims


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
        for at in range(max(map(len, dialogs)))
    }
    firsts = {name: _first_sure(own) for name, own in {**by_person, "all": dialogs}.items()}
    return Calibration(bands, by_picks, firsts)


def _band(confidence: float) -> float:
    return max(edge for edge in _EDGES[:-1] if edge <= confidence)


def _first_sure(dialogs: Sequence[Sequence[Claim]]) -> FirstSure:
    firsts = [[claim for claim in dialog if claim.confidence >= SURE][:1] for dialog in dialogs]
    picks = [claim.picks for first in firsts for claim in first]
    return FirstSure(len(dialogs), float(np.mean(picks or math.nan)), _agreement(firsts))


def _agreement(dialogs: Sequence[Sequence[Claim]]) -> Agreement:
    dialogs = [dialog for dialog in dialogs if dialog]
    stated = [claim.confidence for dialog in dialogs for claim in dialog]
    share = ratio_interval([sum(c.right for c in d) for d in dialogs], [len(d) for d in dialogs])
    # One dialog's claims are right or wrong together, so the interval counts dialogs.
    right = share_interval(share.mean, len(dialogs))
    return Agreement(len(stated), float(np.mean(stated or math.nan)), right)
