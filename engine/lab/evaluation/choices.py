"""Replaying real choices: told some of a person's picks, can a strategy foresee the others?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats
from catalog.model import Catalog
from engine.crowd.opinions import Opinions
from engine.evidence import Choice
from engine.lab.evaluation.contenders import class_of, label, resolved
from engine.lab.evaluation.crowds import choices_by_person, crowd_without
from engine.lab.evaluation.paired import Paired, paired
from engine.lab.evaluation.parallel import OnProgress, parallel_map
from engine.lab.evaluation.settings import ChoiceSettings, Contender, CrowdUse
from engine.strategies.protocol import Setting


class Split(NamedTuple):
    """One person's picks."""

    number: int
    given: list[Choice]
    hidden: list[Choice]

    def foreseen(self, scores: Floats) -> float:
        """The share of hidden picks that went to the highest score. A tie counts as a guess."""
        shown = (scores[[choice.winner, *choice.over]] for choice in self.hidden)
        return float(np.mean([(s[0] == s.max()) / np.sum(s == s.max()) for s in shown]))


@dataclass(frozen=True)
class ChoiceResults:
    people: int
    hidden_picks: int
    chance: float
    baseline: str
    foreseen: dict[CrowdUse, dict[str, Paired]]  # a mean over people, by crowd and strategy


def evaluate_choices(
    catalog: Catalog,
    opinions: Opinions,
    settings: ChoiceSettings,
    report: OnProgress | None = None,
    workers: int | None = None,
) -> ChoiceResults:
    folds = draw_folds(catalog, opinions, settings)
    shares = foreseen_shares(catalog, opinions, settings, folds, report, workers)
    baseline = label(*resolved([settings.baseline]))
    splits = [split for fold in folds for split in fold]
    return ChoiceResults(
        len(splits),
        sum(len(split.hidden) for split in splits),
        float(np.mean([split.foreseen(np.zeros(len(catalog))) for split in splits])),
        baseline,
        {
            use: {s: paired(own, None if s == baseline else by[baseline]) for s, own in by.items()}
            for use, by in shares.items()
        },
    )


def draw_folds(catalog: Catalog, opinions: Opinions, settings: ChoiceSettings) -> list[list[Split]]:
    """Which of a person's picks are given is drawn at random."""
    rng = np.random.default_rng(settings.seed)
    people = choices_by_person(catalog, opinions, settings.given + 1)
    splits = []
    for number in rng.permutation(list(people))[: settings.people].tolist():
        choices = [people[number][at] for at in rng.permutation(len(people[number]))]
        splits.append(Split(number, choices[: settings.given], choices[settings.given :]))
    return [splits[at :: settings.folds] for at in range(min(settings.folds, len(splits)))]


def foreseen_shares(
    catalog: Catalog,
    opinions: Opinions,
    settings: ChoiceSettings,
    folds: Sequence[Sequence[Split]],
    report: OnProgress | None = None,
    workers: int | None = None,
) -> dict[CrowdUse, dict[str, list[float]]]:
    """By crowd and strategy, each person's share, fold after fold."""
    strategies = resolved([*settings.strategies, settings.baseline])
    jobs = list(product(dict.fromkeys(settings.crowds), strategies, folds))
    done = parallel_map(partial(_replay, catalog, opinions), jobs, report, workers)
    shares: dict[CrowdUse, dict[str, list[float]]] = {}
    for (use, strategy, _), own in zip(jobs, done, strict=True):
        shares.setdefault(use, {}).setdefault(label(strategy), []).extend(own)
    return shares


def _replay(
    catalog: Catalog, opinions: Opinions, job: tuple[CrowdUse, Contender, Sequence[Split]]
) -> list[float]:
    """The survey chose the cards, so the strategy is asked directly and not through a session."""
    use, strategy, fold = job
    crowd = crowd_without(catalog, opinions, [split.number for split in fold], use)
    everything, shares = np.ones(len(catalog), dtype=bool), []
    for split in fold:
        setting = Setting(crowd.catalog, everything, crowd, traits=opinions.traits[split.number])
        shares.append(split.foreseen(class_of(strategy)(setting).scores(split.given)))
    return shares
