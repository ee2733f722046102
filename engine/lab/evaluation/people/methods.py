"""The methods under test: strategies through the real session, and the plain baselines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

from msgspec.structs import replace

from catalog.arrays import Floats
from catalog.model import Catalog
from engine.crowd.opinions import Crowd
from engine.evidence import Traits
from engine.lab.evaluation.people.panel import popularity
from engine.sessions.log import Answer, Options
from engine.sessions.session import Background, Session
from engine.strategies import strategies_for

POPULARITY, WINNER_STAYS = "popularity", "winner-stays"


class Fold:
    """The crowd that one group of held-out people meets."""

    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd
        self.catalog: Catalog = crowd.catalog

    @cached_property
    def popularity(self) -> Floats:
        return popularity(self.crowd.opinions, len(self.catalog))

    def by_popularity(self, items: Sequence[str]) -> list[str]:
        return sorted(items, key=lambda item: -self.popularity[self.catalog.rows[item]])


@dataclass(frozen=True)
class Visit:
    """All that a method is told about a person beforehand."""

    fold: Fold
    among: tuple[str, ...]
    traits: Traits
    seed: int

    def session(self, options: Options) -> Session:
        options = replace(options, among=self.among, traits=self.traits, seed=self.seed)
        return Session.unsaved(self.fold.catalog, options, Background(self.fold.crowd))


class Dialog(Protocol):
    def question(self) -> Sequence[str]:
        """One item to rate or two to compare; none when there is nothing left to ask."""

    def hear(self, answer: Answer) -> None: ...

    def ranking(self, items: Sequence[str]) -> list[str]:
        """These items, best first. They need not be among those that it may ask about."""


Method = Callable[[Visit], Dialog]


class StrategyDialog:
    def __init__(self, strategy: str, visit: Visit) -> None:
        self._visit = visit
        self._session = visit.session(Options(mode="compare", strategy=strategy))

    def question(self) -> Sequence[str]:
        return () if self._session.display.done else self._session.display.shown

    def hear(self, answer: Answer) -> None:
        self._session.answer(answer)

    def ranking(self, items: Sequence[str]) -> list[str]:
        session = self._session
        if tuple(items) != self._visit.among:
            # The same log, read by a session that may rank the other items too.
            options = replace(session.options, among=(*self._visit.among, *items))
            header, crowd = replace(session.header, options=options), self._visit.fold.crowd
            session = Session(session.catalog, header, Background(crowd), session.steps)
        wanted = set(items)
        return [item for item in session.ranking() if item in wanted]


class WinnerStays:
    """The winner meets the next item down the popularity list, and heads the ranking."""

    def __init__(self, visit: Visit) -> None:
        self._fold = visit.fold
        self._winner, *self._waiting = visit.fold.by_popularity(visit.among)

    def question(self) -> Sequence[str]:
        return (self._winner, self._waiting[0]) if self._waiting else ()

    def hear(self, answer: Answer) -> None:
        self._waiting.pop(0)
        self._winner = answer.item or self._winner

    def ranking(self, items: Sequence[str]) -> list[str]:
        return sorted(self._fold.by_popularity(items), key=lambda item: item != self._winner)


class Popularity(WinnerStays):
    """The same list, with no questions."""

    def question(self) -> Sequence[str]:
        return ()


def known_methods() -> dict[str, Method]:
    strategies = {name: partial(StrategyDialog, name) for name in strategies_for("compare")}
    return {**strategies, POPULARITY: Popularity, WINNER_STAYS: WinnerStays}
