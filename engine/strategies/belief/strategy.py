"""`belief`: keep one posterior over what this person wants, and show what will serve them best.

    u(item) = w · φ(item) + quirk(its name family) + quirk(item)        `basis`, `tastes`
    (w, quirks) ~ Σ_k share_k · N(mean_k, covariance_k)                 `outlooks`, `opening`
    P(i is picked from k cards) = λ/k + (1 − λ) softmax(u / noise)_i    `likelihoods`
    the next cards = argmax over sets S of E[max of u over S]           `displays`

φ has a slope z and a peak −z² for each number, and an indicator for each common value and tag.
Beside these tastes stands a `hunt`, in which u is the likeness to one unknown item. Every answer
updates them all through the same likelihood, and weighs each by how well it foresaw the answer.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from catalog.arrays import ALL, Floats, Mask
from catalog.twins import stand_ins
from engine.evidence import Choice, Critique, Evidence, Like, Mode, Wish, items_in, told
from engine.strategies.belief import claims, pairs
from engine.strategies.belief.cards import new_cards
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.displays import Displays
from engine.strategies.belief.hints import Hints
from engine.strategies.belief.opening import fit_crowd
from engine.strategies.belief.order import StatedOrder, unfinished_order
from engine.strategies.belief.outright import Outright
from engine.strategies.belief.posterior import Posterior
from engine.strategies.belief.timeline import Timeline
from engine.strategies.critiquing import satisfying
from engine.strategies.protocol import Card, Insight, Setting, Strategy, Turn

_LIKING_CELLS = 30_000  # items × the hunters whose likings are averaged
_WORST_FITS = 0.4  # the share of all fit whose items are kept off the first cards
_LEAST_HUNTING = 0.04  # a hunt with less of a say is not worth the time


class Belief(Strategy):
    modes: ClassVar[tuple[Mode, ...]] = ("find", "compare")
    carries = True
    fits = (fit_crowd,)
    revision = 3
    config: ClassVar[BeliefConfig] = BeliefConfig()

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._timeline: tuple[Hints, Timeline] | None = None

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        catalog, posterior = self._setting.catalog, self._posterior(evidence)
        outright, rows = self._outright(evidence), np.flatnonzero(self._on_offer(evidence, turn))
        if not len(rows):
            return []
        # Equal items are taken by lot, so that sessions differ.
        lure = 1e-5 * turn.rng.random(len(catalog))
        if opening := not (told(evidence) or self._setting.past):
            lure += (
                self.config.fame_pull * catalog.prominence * turn.rng.uniform(0.8, 1.2, len(lure))
            )
        if turn.mode == "find":
            displays = Displays(posterior, outright, rows, turn, lure)
            cards = new_cards(catalog, displays, turn, self.config.refocus_reach)
            return [card._replace(reason="varied") for card in cards] if opening else cards
        order = self._order(evidence)
        if posterior.tastes.fans > self.config.sure:  # A fan may well prefer the beaten item.
            outright = Outright(posterior, [])
        # A plain list is sorted whole, unless a crowd says where its best is likely to be.
        if catalog.compared or self._setting.crowd.model(fit_crowd).get("trust", 0) > 0.5:
            displays = Displays(posterior, outright, rows, turn, lure)
            if pair := pairs.about_the_best(displays, outright, order, turn):
                return pair
        return pairs.about_the_order(posterior, outright, order, rows, turn)

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        posterior = self._posterior(evidence)
        liking, hunting = posterior.tastes.liking, posterior.cautious_hunting
        if posterior.hunt and hunting > _LEAST_HUNTING:
            count = int(np.clip(_LIKING_CELLS // len(liking), 6, 96))
            people = posterior.hunt.drawn(
                count, posterior.setting.eligible, np.random.default_rng(0)
            )
            liking = liking + hunting * (
                posterior.hunt.utilities(ALL, *people).mean(axis=1) - liking
            )
        order = self._order(evidence)
        scores = order.honoured(self._outright(evidence).honoured(liking))
        return scores[stand_ins(self._setting.catalog, np.fromiter(order.place, int))]

    def insight(self, evidence: Sequence[Evidence]) -> Insight:
        posterior = self._posterior(evidence)
        eligible = posterior.setting.eligible
        favourite = int(np.argmax(np.where(eligible, self.scores(evidence), -np.inf)))
        return claims.insight(posterior, evidence, favourite, self._unseen(evidence))

    def _on_offer(self, evidence: Sequence[Evidence], turn: Turn) -> Mask:
        """What is available, less twins and what a tweak rules out.

        The first cards fit the hints and the situation well, and were not shown last time.
        """
        catalog, said, posterior = self._setting.catalog, told(evidence), self._posterior(evidence)
        speakers = stand_ins(catalog, np.flatnonzero(posterior.setting.eligible))
        distinct: Mask = turn.available & (speakers == np.arange(len(catalog)))
        offered = distinct.copy()
        if turn.mode == "find" and said and isinstance(critique := said[-1], Critique):
            offered &= satisfying(catalog, critique)
        elif turn.phase == "start" and not self._earlier and offered.any():
            fits = np.sort(posterior.fit[offered])
            least = np.searchsorted(fits.cumsum(), _WORST_FITS * fits.sum())
            offered &= posterior.fit >= fits[max(min(int(least), len(fits) - 2 * turn.count), 0)]
            offered[list(self._setting.last_shown)] = False
        return offered if offered.sum() >= turn.count else distinct

    @cached_property
    def _earlier(self) -> list[Evidence]:
        return unfinished_order(self._setting)

    def _order(self, evidence: Sequence[Evidence]) -> StatedOrder:
        tastes, is_plain = self._posterior(evidence).tastes, not self._setting.catalog.compared
        return StatedOrder.under(tastes, [*self._earlier, *evidence], ties=is_plain)

    def _outright(self, evidence: Sequence[Evidence]) -> Outright:
        picks = sum(isinstance(piece, Choice) for piece in evidence)
        return Outright.under(self._posterior(evidence), self._unseen(evidence), picks)

    def _unseen(self, evidence: Sequence[Evidence]) -> Mask:
        unseen = self._setting.eligible.copy()
        unseen[[row for piece in evidence for row in items_in(piece)]] = False
        return unseen

    def _posterior(self, evidence: Sequence[Evidence]) -> Posterior:
        """Hints shape the opening belief, whenever they were given."""
        hints = Hints.among(evidence)
        if self._timeline is None or self._timeline[0] != hints:
            self._timeline = hints, Timeline(Posterior.opening(self._setting, self.config, hints))
        return self._timeline[1].after([e for e in evidence if not isinstance(e, Wish | Like)])
