"""What a file adds to the opinions already stored, so that none is counted twice."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from engine.ratings.items import bare_id
from engine.ratings.reading import Given, OpinionFile
from engine.ratings.scale import ENOUGH_FOR_A_SCALE, Scale, scale_of

_Question = tuple[str, str, str | None, str]  # who, about which item or pair, in which context


class Stored(NamedTuple):
    row: int
    user: str
    item: str
    other: str | None
    tie: bool
    context: str
    stars: float | None
    rating: float | None


class Earlier(NamedTuple):
    """A file that was added before."""

    scale: Scale | None
    factors: set[str]
    opinions: Iterable[Stored]


class Changes:
    """A new answer to a question that the person has answered before replaces the old one."""

    def __init__(self, read: OpinionFile, earlier: Sequence[Earlier]) -> None:
        self._given: dict[_Question, list[Given]] = {}
        for opinion in read.opinions if earlier else ():  # a first file needs no matching
            self._given.setdefault(_question(opinion), []).append(opinion)
        self._stored: dict[_Question, list[Stored]] = {}
        repeated = [self._match(file, read.roles.factors.keys() - file.factors) for file in earlier]
        ratings = np.array([g.rating for g in read.opinions if g.rating is not None])
        self.scale = read.scale
        self.outside = 0  # ratings that count as the nearer end of the scale
        self.stars: dict[float | None, float | None] = {None: None}
        if len(ratings):
            few = len(ratings) < ENOUGH_FOR_A_SCALE
            related = [f.scale for f, again in zip(earlier, repeated, strict=True) if few or again]
            self.scale = read.scale or _scale(ratings, related)
            self.outside = int((~self.scale.holds(ratings)).sum())
            distinct = np.unique(ratings)
            self.stars |= zip(distinct.tolist(), self.scale.stars(distinct).tolist(), strict=True)
        self.fresh: list[Given] = []
        self.replaced: list[int] = []
        self.new = self.changed = self.known = 0
        if not earlier:
            self._weigh(read.opinions, [])
        for question, answers in self._given.items():
            self._weigh(answers, self._stored.pop(question, []))

    def _weigh(self, answers: list[Given], old: list[Stored]) -> None:
        if old and {(*g[1:5], self.stars[g.rating], g.rating) for g in answers} <= {
            stored[2:] for stored in old
        }:
            self.known += len(answers)
            return
        repeats = min(len(old), len(answers))
        self.changed += repeats
        self.new += len(answers) - repeats
        self.fresh += answers
        self.replaced += (stored.row for stored in old)

    def _match(self, file: Earlier, unread: set[str]) -> bool:
        """Find the file's answers to our questions, and say whether most of them are ours too."""

        @cache
        def narrowed(context: str) -> str:
            kept = {f: c for f, c in msgspec.json.decode(context).items() if f not in unread}
            return msgspec.json.encode(kept).decode()

        # The earlier file may be this one, read without some of its context columns.
        wider = {
            (*question[:3], narrowed(question[3]), given.rating): question
            for question, answers in (self._given.items() if unread else ())
            for given in answers
        }
        agreement = 0
        for stored in file.opinions:
            question = _question(stored)
            if question not in self._given:
                question = wider.get((*question, stored.rating), question)
            if answers := self._given.get(question):
                self._stored.setdefault(question, []).append(stored)
                agreement += 1 if any(g.rating == stored.rating for g in answers) else -1
        return agreement > 0


_person = lru_cache(100_000)(bare_id)  # a re-saved file may have 7 for 007


def _question(opinion: Given | Stored) -> _Question:
    item, other = opinion.item, opinion.other
    if other is not None and other < item:
        item, other = other, item
    return _person(opinion.user), item, other, opinion.context


def _scale(ratings: np.ndarray, earlier: Sequence[Scale | None]) -> Scale:
    """The latest of the earlier scales that holds the ratings, else their own."""
    own = scale_of(ratings)
    bulk = ratings[own.holds(ratings)]
    return next((s for s in reversed(earlier) if s and s.holds(bulk).all()), own)
