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
from engine.lab.evaluation.contenders import class_of, label, open_session, resolved
from engine.lab.evaluation.crowds import popularity
from engine.sessions.answers import AnyAnswer, Pick
from engine.sessions.log import Options
from engine.sessions.session import Background, Session
from engine.strategies import strategies_for

POPULARITY, WINNER_STAYS = "popularity", "winner-stays"
FINDERS = ("belief", "adaptive")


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
class Briefing:
    """All that a method is told about a person beforehand."""

    fold: Fold
    among: tuple[str, ...]
    traits: Traits
    seed: int

    def session(self, strategy: str, options: Options) -> Session:
        options = replace(options, among=self.among, traits=self.traits, seed=self.seed)
        return open_session(self.fold.catalog, strategy, options, self.fold.crowd)


class Interview(Protocol):
    def question(self) -> Sequence[str]:
        """One item to rate or two to compare; none when there is nothing left to ask."""

    def hear(self, answer: AnyAnswer) -> None: ...

    def ranking(self, items: Sequence[str]) -> list[str]:
        """These items, best first. They need not be among those that it may ask about."""


Method = Callable[[Briefing], Interview]


class StrategyInterview:
    def __init__(self, strategy: str, briefing: Briefing) -> None:
        self._briefing = briefing
        self._session = briefing.session(strategy, Options(mode="compare"))

    def question(self) -> Sequence[str]:
        return () if self._session.display.done else self._session.display.shown

    def hear(self, answer: AnyAnswer) -> None:
        self._session.answer(answer)

    def ranking(self, items: Sequence[str]) -> list[str]:
        session = self._session
        if tuple(items) != self._briefing.among:
            # The same log, read by a session that may rank the other items too.
            options = replace(session.options, among=(*self._briefing.among, *items))
            header, crowd = replace(session.header, options=options), self._briefing.fold.crowd
            session = Session(session.catalog, header, Background(crowd), session.steps)
        wanted = set(items)
        return [item for item in session.ranking() if item in wanted]


class WinnerStays:
    """The winner meets the next item down the popularity list, and heads the ranking."""

    def __init__(self, briefing: Briefing) -> None:
        self._fold = briefing.fold
        self._winner, *self._waiting = briefing.fold.by_popularity(briefing.among)

    def question(self) -> Sequence[str]:
        return (self._winner, self._waiting[0]) if self._waiting else ()

    def hear(self, answer: AnyAnswer) -> None:
        self._waiting.pop(0)
        if isinstance(answer, Pick):
            self._winner = answer.item

    def ranking(self, items: Sequence[str]) -> list[str]:
        return sorted(self._fold.by_popularity(items), key=lambda item: item != self._winner)


class Popularity(WinnerStays):
    """The same list, with no questions."""

    def question(self) -> Sequence[str]:
        return ()


def choose_methods(typed: Sequence[str] = ()) -> tuple[dict[str, Method], list[str]]:
    """The methods of compare mode, and the strategies to try in find mode. Raises UserError."""
    baselines: dict[str, Method] = {POPULARITY: Popularity, WINNER_STAYS: WinnerStays}
    methods: dict[str, Method] = {}
    finders = []
    for given in typed or [*strategies_for("compare"), *baselines, *FINDERS]:
        name = label(*resolved([given], also=baselines))
        modes = () if name in baselines else class_of(name).modes
        if name in baselines or "compare" in modes:
            methods[name] = baselines.get(name) or partial(StrategyInterview, name)
        if "find" in modes and name not in finders:
            finders.append(name)
    return methods, finders
