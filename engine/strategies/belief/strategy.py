"""`belief`: keep one posterior over what this person wants, and show what will serve them best."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from catalog.arrays import Floats, Mask
from engine.evidence import Choice, Critique, Evidence, Like, Mode, Wish, items_in, told
from engine.strategies.belief import learned, pairs
from engine.strategies.belief.cards import new_cards
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.crowd_prior import fit_crowd_prior
from engine.strategies.belief.opening import opening_posterior
from engine.strategies.belief.order import StatedOrder, unfinished_order
from engine.strategies.belief.outright import Outright
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.timeline import Timeline
from engine.strategies.critiquing import satisfying
from engine.strategies.protocol import Card, Insight, Setting, Strategy, Turn


class Belief(Strategy):
    modes: ClassVar[tuple[Mode, ...]] = ("find", "compare")
    carries = True
    fits = (fit_crowd_prior,)
    revision = 2
    config: ClassVar[BeliefConfig] = BeliefConfig()

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._timelines: list[tuple[list[Wish | Like], Timeline]] = []

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        catalog, posterior = self._setting.catalog, self._posterior(evidence)
        outright, rows = self._outright(evidence), np.flatnonzero(self._on_offer(evidence, turn))
        # Equal chances are settled by lot, so that sessions differ.
        lure = 1e-3 * turn.rng.random(len(rows))
        if opening := not (told(evidence) or self._setting.past):
            lure += self.config.fame_pull * catalog.prominence[rows]
            lure += 0.3 * turn.rng.gumbel(size=len(rows))
        if turn.mode == "find":
            cards = new_cards(posterior, outright, rows, turn, lure)
            return [card._replace(reason="varied") for card in cards] if opening else cards
        # A plain list is sorted whole, unless a crowd says where its best is likely to be.
        trust = self._setting.crowd.model(fit_crowd_prior).get("trust", 0)
        best_first = catalog.compared or trust > 0.5
        if best_first and (pair := pairs.about_the_best(posterior, outright, rows, turn, lure)):
            return pair
        return pairs.about_the_order(posterior, outright, self._order(evidence), rows, turn)

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        posterior = self._posterior(evidence)
        accounts = posterior.accounts(posterior.cautious_hunting)
        merit = sum(share * account.liking for share, account in accounts)
        return self._order(evidence).honoured(self._outright(evidence).honoured(np.asarray(merit)))

    def insight(self, evidence: Sequence[Evidence]) -> Insight:
        posterior = self._posterior(evidence)
        eligible = posterior.setting.eligible
        favourite = int(np.argmax(np.where(eligible, self.scores(evidence), -np.inf)))
        # A wish may describe a near miss, which then keeps winning. So only answers make it sure.
        answered = self._posterior(evidence, hinted=False)
        return learned.insight(posterior, answered, evidence, favourite, self._unseen(evidence))

    def _on_offer(self, evidence: Sequence[Evidence], turn: Turn) -> Mask:
        """What is available, less what a critique rules out or the profile saw last time."""
        offered, said = turn.available.copy(), told(evidence)
        if turn.mode == "find" and said and isinstance(critique := said[-1], Critique):
            offered &= satisfying(self._setting.catalog, critique)
        elif turn.phase == "start" and not self._earlier:
            offered[list(self._setting.last_shown)] = False
        return offered if offered.sum() >= turn.count else turn.available

    @cached_property
    def _earlier(self) -> list[Evidence]:
        return unfinished_order(self._setting)

    def _order(self, evidence: Sequence[Evidence]) -> StatedOrder:
        liking = self._posterior(evidence).taste.liking
        is_plain = not self._setting.catalog.compared
        return StatedOrder([*self._earlier, *evidence], liking, ties=is_plain)

    def _outright(self, evidence: Sequence[Evidence]) -> Outright:
        wishes = [piece for piece in evidence if isinstance(piece, Wish)]
        wished = {name for wish in wishes for name in wish.values if name not in wish.ends}
        picks = sum(isinstance(piece, Choice) for piece in evidence)
        return Outright.under(self._posterior(evidence), self._unseen(evidence), wished, picks)

    def _unseen(self, evidence: Sequence[Evidence]) -> Mask:
        unseen = self._setting.eligible.copy()
        unseen[[row for piece in evidence for row in items_in(piece)]] = False
        return unseen

    def _posterior(self, evidence: Sequence[Evidence], hinted: bool = True) -> Posterior:
        """Hints shape the opening belief, whenever they were given."""
        hints = [piece for piece in evidence if hinted and isinstance(piece, Wish | Like)]
        timeline = next((known for given, known in self._timelines if given == hints), None)
        if timeline is None:
            timeline = Timeline(opening_posterior(self._setting, self.config, hints))
            self._timelines.append((hints, timeline))
        return timeline.after([piece for piece in evidence if not isinstance(piece, Wish | Like)])
