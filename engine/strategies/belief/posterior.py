"""What is believed of a person: that they have one of a few tastes, or are on a hunt."""

from dataclasses import dataclass, replace

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from catalog.situations import suitability
from engine.evidence import Critique, Evidence, SetAside
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.belief.hints import AGAINST_TWEAK, Hints
from engine.strategies.belief.hunt import Hunt
from engine.strategies.belief.likelihoods import Likelihood, clear_gain, observations
from engine.strategies.belief.opening import opening_tastes
from engine.strategies.belief.order import unfinished_order
from engine.strategies.belief.tastes import Tastes
from engine.strategies.critiquing import satisfying
from engine.strategies.protocol import Setting

_MOST_PAST = 60  # answers, but for a plain list, where each item needs its own
_HUNT_CAUTION = 3.0  # A wrong ranking or claim costs more than a wasted card.


@dataclass(frozen=True)
class Posterior:
    """Never changes: each piece of evidence makes a new one."""

    setting: Setting
    config: BeliefConfig
    hints: Hints
    fit: Floats  # by row: how well it meets the hints and suits the situation, as odds
    assumed: Tastes  # before any answer, in this session or an earlier one
    tastes: Tastes
    hunt: Hunt | None = None  # a list with no features has nothing to hunt by
    hunt_odds: float = 0.0

    @classmethod
    def opening(cls, setting: Setting, config: BeliefConfig, hints: Hints) -> "Posterior":
        catalog = setting.catalog
        suited = config.situation_pull * suitability(catalog, setting.context, hints.named)
        met, standing = hints.log_odds(catalog), unfinished_order(setting)
        tastes = opening_tastes(setting, config, hints, met, suited)
        logs = sum(met.values(), np.zeros(len(catalog)))
        fit = (np.exp(logs - logs.max()) + 1e-12) * np.exp(suited)
        posterior = cls(setting, config, hints, fit, tastes, tastes)
        recent = setting.past[-_MOST_PAST:] if catalog.compared else setting.past
        for evidence in standing or recent:
            posterior = posterior.after(evidence, 0.0 if standing else config.other_occasion)
        if not catalog.compared:
            return posterior
        hunt = Hunt.begin(catalog, config.viewpoints, setting.eligible * fit, hints.indifferent)
        odds = config.hinted_hunt_odds if hints.describe_an_item(catalog) else config.hunt_odds
        return replace(posterior, hunt=hunt, hunt_odds=odds)

    def after(self, evidence: Evidence, more_noise: float = 0.0) -> "Posterior":
        """`more_noise` is for an answer that was given on another occasion."""
        if evidence.context not in ({}, self.setting.context):
            more_noise = max(more_noise, self.config.other_occasion / 2)
        if isinstance(evidence, SetAside):
            eligible = self.setting.eligible.copy()
            eligible[evidence.item] = False
            hunt = self.hunt and self.hunt.weighed(eligible.astype(float))
            return replace(self, setting=replace(self.setting, eligible=eligible), hunt=hunt)
        if isinstance(evidence, Critique):
            return self._tweaked(evidence, more_noise)
        posterior = self
        for items, likelihood in observations(evidence, self.config.lapse):
            posterior = posterior._observed(np.array(items), likelihood, more_noise)
        return posterior

    def hunting(self, among: Mask) -> float:
        """The chance of a hunt, given that its target would be one of these rows."""
        odds = self.hunt_odds * float(self.hunt.chances @ among) if self.hunt else 0.0
        return odds / (1 + odds)

    @property
    def cautious_hunting(self) -> float:
        """The hunt's say in a ranking."""
        return self.hunt_odds / (_HUNT_CAUTION + self.hunt_odds)

    def _observed(self, rows: Ints, likelihood: Likelihood, more_noise: float) -> "Posterior":
        """A change of mind keeps every taste, and the hunt, from being ruled out for good."""
        change = self.config.change_of_mind
        tastes, by_taste = self.tastes.observed(rows, likelihood, more_noise)
        tastes = replace(
            tastes, shares=tastes.shares + change * (tastes.shares.mean() - tastes.shares)
        )
        if self.hunt is None:
            return replace(self, tastes=tastes)
        hunt, by_hunt = self.hunt.observed(rows, likelihood, change)
        odds = self.hunt_odds * by_hunt / by_taste
        odds = (odds + change / 2) / (1 + odds * change / 2)
        return replace(self, tastes=tastes, hunt=hunt, hunt_odds=odds)

    def _tweaked(self, tweak: Critique, more_noise: float) -> "Posterior":
        """In its one feature, the items that answer a tweak are clearly better than its item."""
        answering, basis = satisfying(self.setting.catalog, tweak), self.tastes.basis
        if not answering.any():
            return self
        gain = np.float32(answering / answering.sum()) @ basis.table - basis.table[tweak.item]
        contrast = (gain * basis.where(feature=tweak.feature))[None]
        tastes, _ = self.tastes.conditioned(contrast, clear_gain(self.config.lapse), more_noise)
        hunt = self.hunt and self.hunt.weighed(np.where(answering, 1, AGAINST_TWEAK))
        odds = max(self.hunt_odds, self.config.tweak_hunt_odds)
        return replace(self, tastes=tastes, hunt=hunt, hunt_odds=odds)
