"""Choosing each display: the carried pick and the phase here, the new cards by a strategy."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from catalog.arrays import Mask
from catalog.errors import UserError
from catalog.model import Catalog
from engine.evidence import Mode
from engine.sessions.answers import (
    AboutItem,
    Accept,
    AnyAnswer,
    Focus,
    Restore,
    SettingAside,
    Steer,
    Switch,
)
from engine.sessions.log import Display, Options
from engine.sessions.progress import Progress, Scope
from engine.sessions.scope import without
from engine.strategies import DEFAULT, strategy_class
from engine.strategies.protocol import Card, Phase, Setting, Strategy, Turn

_SCOPES_KEPT = 3  # with their strategies, so that undoing a change of scope is instant


class Dealer:
    def __init__(
        self, catalog: Catalog, options: Options, setting: Callable[[Scope], Setting]
    ) -> None:
        self._catalog = catalog
        self._options = options
        self._classes = {name: strategy_class(name) for name in (options.strategy, DEFAULT)}
        # A scope's setting, and the strategies made for it so far.
        self._within = lru_cache(_SCOPES_KEPT)(
            lambda scope: (setting(scope), dict[str, Strategy]())
        )

    def setting(self, progress: Progress) -> Setting:
        return self._within(progress.scope)[0]

    def eligible(self, progress: Progress) -> Mask:
        """A mask that the caller may change. Raises UserError if nothing is eligible."""
        return without(self._catalog, self.setting(progress).eligible, progress.set_aside)

    def strategy_name(self, mode: Mode) -> str:
        chosen = self._options.strategy
        return chosen if mode in self._classes[chosen].modes else DEFAULT

    def strategy(self, progress: Progress, mode: Mode) -> Strategy:
        (setting, strategies), name = self._within(progress.scope), self.strategy_name(mode)
        if name not in strategies:
            strategies[name] = self._classes[name](setting)
        return strategies[name]

    def first(self, progress: Progress) -> Display:
        return self._draw(progress, self._options.mode, "start")

    def after(
        self, display: Display, before: Progress, answer: AnyAnswer, progress: Progress
    ) -> Display:
        """The display that follows an answer, which led from `before` to `progress`."""
        eligible = self.eligible(progress)
        mode = answer.mode if isinstance(answer, Switch) else display.mode
        if isinstance(answer, Accept):
            if not eligible[self._catalog.row(answer.item)]:
                raise UserError(
                    f"{answer.item!r} is outside the limits, or set aside. Accept another item."
                )
            return replace(display, done=True, choice=answer.item)
        if progress.cycle > before.cycle:
            is_new_pick = progress.leader not in (None, before.leader)
            carries = self.strategy(progress, mode).carries
            refining = is_new_pick or (isinstance(answer, AboutItem) and not carries)
            return self._draw(progress, mode, "refine" if refining else "refocus", display.shown)
        if isinstance(answer, SettingAside) and answer.item in display.shown:
            if mode == "find":
                return self._replace_card(progress, display, display.shown.index(answer.item))
            return self._draw(progress, mode, display.phase)
        reopens = isinstance(answer, Restore) and display.done
        if reopens or isinstance(answer, Focus | Steer) or mode != display.mode:
            return self._draw(progress, mode, display.phase, display.shown)
        return display

    def _draw(
        self, progress: Progress, mode: Mode, phase: Phase, previous: Sequence[str] = ()
    ) -> Display:
        turn = self._turn(progress, mode, phase)
        cards = self._select(progress, turn)
        cards = [cards[at] for at in turn.rng.permutation(len(cards))]
        if turn.carried is not None:
            carried = self._catalog.ids[turn.carried]
            place = previous.index(carried) if carried in previous else 0
            cards.insert(place, Card(turn.carried, "carried"))
        return self._display(progress, turn, cards)

    def _replace_card(self, progress: Progress, display: Display, place: int) -> Display:
        """The display with one new card, or one fewer if none is left. The others stay put."""
        rows = list(map(self._catalog.row, display.shown))
        turn = self._turn(progress, "find", display.phase, staying=rows)
        cards = list(map(Card, rows, display.reasons))
        cards[place : place + 1] = self._select(progress, turn)
        return self._display(progress, turn, cards)

    def _display(self, progress: Progress, turn: Turn, cards: Sequence[Card]) -> Display:
        shown = tuple(self._catalog.ids[card.row] for card in cards)
        reasons = tuple(card.reason for card in cards)
        carried = shown[reasons.index("carried")] if "carried" in reasons else None
        done = len(cards) == (carried is not None)
        return Display(turn.mode, progress.cycle, turn.phase, shown, reasons, carried, done)

    def _turn(
        self, progress: Progress, mode: Mode, phase: Phase, staying: Sequence[int] = ()
    ) -> Turn:
        available = self.eligible(progress)
        leader, carried, count = progress.leader, None, 2
        if mode == "find":
            if self.strategy(progress, mode).carries and leader is not None and available[leader]:
                carried = leader
                available[carried] = False
            available[[*progress.seen, *staying]] = False
            count = 1 if staying else self._options.k - (carried is not None)
        # Seeded by the answers that stand, so that undo and resume repeat the same draws.
        rng = np.random.default_rng([(self._options.seed or 0) % 2**64, progress.answers])
        return Turn(mode, phase, count, carried, available, progress.asked, rng)

    def _select(self, progress: Progress, turn: Turn) -> list[Card]:
        strategy = self.strategy(progress, turn.mode)
        return strategy.select(progress.evidence, turn) if turn.available.any() else []
