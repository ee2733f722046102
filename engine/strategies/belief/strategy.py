"""`belief`: keep one posterior over what this person wants, and show what will serve them best."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from catalog.arrays import Floats, Mask
from engine.evidence import Critique, Evidence, Mode, Wish, items_in, told
from engine.strategies.belief import learned, pairs
from engine.strategies.belief.cards import new_cards
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.crowd_prior import fit_crowd_prior
from engine.strategies.belief.opening import opening_posterior
from engine.strategies.belief.order import StatedOrder, unfinished_order
from engine.strategies.belief.outright import Outright
from engine.strategies.belief.posterior import Posterior
from engine.strategies.critiquing import satisfying
from engine.strategies.protocol import Card, Insight, Setting, Strategy, Turn

_SORTED_WHOLE = 200  # a longer plain list with a crowd is searched for its best first


class Belief(Strategy):
    modes: ClassVar[tuple[Mode, ...]] = ("find", "compare")
    carries = True
    fits = (fit_crowd_prior,)
    revision = 2
    config: ClassVar[BeliefConfig] = BeliefConfig()

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._evidence: list[Evidence] = []
        self._posteriors: dict[int, Posterior] = {}  # by how much of that evidence each has seen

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
        best_first = (
            catalog.compared or self._setting.crowd.model(fit_crowd_prior).get("trust", 0) > 0.5
        )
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
        return learned.insight(posterior, evidence, favourite, self._unseen(evidence))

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
        liking, is_plain = (
            self._posterior(evidence).taste.liking,
            not self._setting.catalog.compared,
        )
        return StatedOrder([*self._earlier, *evidence], liking, ties=is_plain)

    def _outright(self, evidence: Sequence[Evidence]) -> Outright:
        wishes = [piece for piece in evidence if isinstance(piece, Wish)]
        wished = {name for wish in wishes for name in wish.values if name not in wish.ends}
        return Outright.under(self._posterior(evidence), self._unseen(evidence), wished)

    def _unseen(self, evidence: Sequence[Evidence]) -> Mask:
        unseen = self._setting.eligible.copy()
        unseen[[row for piece in evidence for row in items_in(piece)]] = False
        return unseen

    def _posterior(self, evidence: Sequence[Evidence]) -> Posterior:
        """Worked out from the nearest one kept. They thin out with age, so any undo is quick."""
        wishes = [piece for piece in evidence if isinstance(piece, Wish)]
        # A wish shapes the opening belief, whenever it was made.
        evidence = [*wishes, *(piece for piece in evidence if not isinstance(piece, Wish))]
        if evidence != self._evidence[: len(evidence)]:
            same = (a == b for a, b in zip(evidence, self._evidence, strict=False))
            shared = [*same, False].index(False)
            self._posteriors = {
                n: p for n, p in self._posteriors.items() if len(wishes) <= n <= shared
            }
            self._evidence = evidence
        usable = [n for n in self._posteriors if len(wishes) <= n <= len(evidence)]
        known = max(usable, default=0)
        if not usable:
            wished = {name for wish in wishes for name in wish.values}
            self._posteriors = {0: opening_posterior(self._setting, self.config, wished)}
        posterior = self._posteriors[known]
        for length in range(known + 1, len(evidence) + 1):
            posterior = posterior.after(evidence[length - 1])
            # Of those that are multiples of 2ⁿ, the last one or two stay.
            kept = self._posteriors.items()
            self._posteriors = {n: p for n, p in kept if abs(length - n) <= 2 * (n & -n)}
            self._posteriors[length] = posterior
        return posterior
