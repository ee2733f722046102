"""What a file adds to the opinions already stored, so that none is counted twice."""

from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from engine.crowd.collecting import Other, as_items
from engine.ratings.raters import rater_key
from engine.ratings.reading import Opinion, OpinionFile
from engine.ratings.scale import ENOUGH_FOR_A_SCALE, Scale, scale_of
from engine.store.ratings import EarlierFile, StoredOpinion

QuestionKey = tuple[str, ...]  # the context, the person, and the items in order of id


def question_key(user: str, item: str, other: Other, context: str) -> QuestionKey:
    if other is None:
        return context, rater_key(user), item
    return context, rater_key(user), *sorted((item, *as_items(other)))


class Changes:
    """A new answer to a question that the person has answered before replaces the old one."""

    def __init__(self, read: OpinionFile, earlier: Sequence[EarlierFile]) -> None:
        self._given: dict[QuestionKey, list[Opinion]] = {}
        for g in read.opinions if earlier else ():  # a first file needs no matching
            self._given.setdefault(question_key(g.user, g.item, g.other, g.context), []).append(g)
        self._stored: dict[QuestionKey, list[StoredOpinion]] = {}
        repeated = [self._match(file, read.roles.factors.keys() - file.factors) for file in earlier]
        ratings = np.array([g.rating for g in read.opinions if g.rating is not None])
        self.scale = read.scale
        self.outside = 0  # ratings that count as the nearer end of the scale
        self.stars: dict[float | None, float | None] = {None: None}
        if len(ratings):
            few = len(ratings) < ENOUGH_FOR_A_SCALE
            related = [
                Scale(file.low, file.high)
                for file, again in zip(earlier, repeated, strict=True)
                if file.low is not None and (few or again)
            ]
            self.scale = read.scale or _scale(ratings, related)
            self.outside = int((~self.scale.holds(ratings)).sum())
            distinct = np.unique(ratings)
            self.stars |= zip(distinct.tolist(), self.scale.stars(distinct).tolist(), strict=True)
        self.fresh: list[Opinion] = []
        self.replaced: list[int] = []
        self.new = self.changed = self.known = 0
        if not earlier:
            self._reconcile(read.opinions, [])
        for asked, answers in self._given.items():
            self._reconcile(answers, self._stored.pop(asked, []))

    def _reconcile(self, answers: list[Opinion], old: list[StoredOpinion]) -> None:
        if old and {
            (g.item, g.tie, g.context, self.stars[g.rating], g.rating) for g in answers
        } <= {(s.item, s.tie, s.context, s.stars, s.rating) for s in old}:
            self.known += len(answers)
            return
        repeats = min(len(old), len(answers))
        self.changed += repeats
        self.new += len(answers) - repeats
        self.fresh += answers
        self.replaced += (stored.row for stored in old)

    def _match(self, file: EarlierFile, unread: set[str]) -> bool:
        """Find the file's answers to our questions, and say whether most of them are ours too."""

        @cache
        def narrowed(context: str) -> str:
            kept = {f: c for f, c in msgspec.json.decode(context).items() if f not in unread}
            return msgspec.json.encode(kept).decode()

        # The earlier file may be this one, read without some of its context columns.
        wider = {
            (question_key(g.user, g.item, g.other, narrowed(g.context)), g.rating): asked
            for asked, answers in (self._given.items() if unread else ())
            for g in answers
        }
        agreement = 0
        for stored in file.opinions:
            asked = question_key(stored.user, stored.item, stored.other, stored.context)
            if asked not in self._given:
                asked = wider.get((asked, stored.rating), asked)
            if answers := self._given.get(asked):
                self._stored.setdefault(asked, []).append(stored)
                agreement += 1 if any(g.rating == stored.rating for g in answers) else -1
        return agreement > 0


def _scale(ratings: np.ndarray, earlier: Sequence[Scale]) -> Scale:
    """The latest of the earlier scales that holds the ratings, else their own."""
    own = scale_of(ratings)
    bulk = ratings[own.holds(ratings)]
    return next((s for s in reversed(earlier) if s.holds(bulk).all()), own)
