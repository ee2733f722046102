"""What to run. Light enough for the command line's help to import.

A strategy is a name, `file.py:Class` or a class. The baseline runs whether it is listed or not.
"""

from dataclasses import dataclass
from typing import Literal

Contender = str | type
CrowdUse = Literal["none", "score", "all"]  # score: only as a column of mean ratings

EXPERIMENTS = (
    *("efficiency", "noise", "noise-simple", "noise-difficult", "stopping", "critiquing"),
    *("carrying", "trace", "people", "refocus", "calibration"),
)


@dataclass(frozen=True)
class DialogSettings:
    experiments: tuple[str, ...] = EXPERIMENTS
    strategies: tuple[Contender, ...] = ("belief", "adaptive", "mlt")
    people: tuple[str, ...] = ()  # none named: all
    k: int = 3
    queries: int = 1250
    hints: tuple[int, int] = (1, 2)  # the fewest and most features in a query
    cap: int = 200  # cycles
    seed: int = 0
    baseline: Contender | None = None  # none named: each experiment's own


@dataclass(frozen=True)
class RegretSettings:
    strategies: tuple[Contender, ...] = ("belief", "logit", "sorted")
    baseline: Contender | None = "logit"
    people: tuple[str, ...] = ("buyer",)  # simulated kinds, "survey" or "raters"
    modes: tuple[Literal["find", "compare"], ...] = ("find", "compare")
    crowds: tuple[CrowdUse, ...] = ("none",)
    k: int = 3
    dialogs: int = 200  # of real people, at most
    picks: int = 10
    folds: int = 5
    seed: int = 0


@dataclass(frozen=True)
class ChoiceSettings:
    strategies: tuple[Contender, ...] = ("belief", "logit")
    baseline: Contender = "logit"
    crowds: tuple[CrowdUse, ...] = ("none", "all")
    given: int = 6  # picks that a strategy is told
    people: int = 500  # at most
    folds: int = 5
    seed: int = 0
