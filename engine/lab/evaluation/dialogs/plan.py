"""What to run. Light enough for the command line's help to import."""

from dataclasses import dataclass

EXPERIMENTS = ("efficiency", "noise", "stopping", "critiquing", "trace", "people", "calibration")


@dataclass(frozen=True)
class Plan:
    experiments: tuple[str, ...] = EXPERIMENTS
    strategies: tuple[str, ...] = ("belief", "adaptive", "mlt")
    people: tuple[str, ...] = ()  # none named: all that suit the experiment
    k: int = 3
    queries: int = 1250
    hints: tuple[int, int] = (1, 2)  # the fewest and most features in a query
    cap: int = 200  # cycles
    seed: int = 0
