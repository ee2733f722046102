"""Evaluation as Python calls that give one row for each dialog, ready for a data frame.

A strategy is a name, `file.py:Class` or a class. With more than one worker, a class must be one
that another process can import, and a script needs its `if __name__ == "__main__":`.
"""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from catalog.errors import UserError
from catalog.model import Catalog
from engine.crowd.opinions import Opinions
from engine.evidence import Mode
from engine.lab.evaluation import regret
from engine.lab.evaluation.contenders import check_importable, label
from engine.lab.evaluation.dialogs.experiments import Experiments
from engine.lab.evaluation.paired import Paired, paired
from engine.lab.evaluation.settings import Contender, DialogSettings, RegretSettings


def evaluate(
    catalog: Catalog,
    strategies: Sequence[Contender] = ("belief", "adaptive"),
    *,
    people: Sequence[str] = ("steady",),
    dialogs: int = 100,
    k: int = 3,
    hints: tuple[int, int] = (1, 2),
    cap: int = 200,
    seed: int = 0,
    workers: int | None = 1,
) -> list[dict[str, Any]]:
    """How many `cycles` and `items` simulated people need to find their item."""
    _check(strategies, workers, seed, dialogs=dialogs, cap=cap)
    settings = DialogSettings((), tuple(strategies), tuple(people), k, dialogs, hints, cap, seed)
    return [
        {
            "strategy": trial.label,
            "person": trial.person,
            "dialog": number,
            "target": catalog.ids[played.target],
            "cycles": played.cycles,
            "items": played.items,
            "found": played.found,
        }
        for trial, number, played in Experiments(catalog, settings, workers=workers).dialogs()
    ]


def evaluate_regret(
    catalog: Catalog,
    strategies: Sequence[Contender] = RegretSettings.strategies,
    *,
    people: Sequence[str] = ("buyer",),
    modes: Sequence[Mode] = ("find",),
    dialogs: int = 100,
    picks: int = 10,
    k: int = 3,
    seed: int = 0,
    workers: int | None = 1,
) -> list[dict[str, Any]]:
    """Simulated people's `regrets` after each pick, and their mean, `regret`."""
    _check(strategies, workers, seed, dialogs=dialogs, picks=picks)
    settings = RegretSettings(
        tuple(strategies), None, tuple(people), tuple(modes), ("none",), k, dialogs, picks, 1, seed
    )
    settings = regret.checked(catalog, Opinions(), settings)
    courses = regret.play_courses(catalog, Opinions(), settings, workers=workers)
    return [
        {
            "strategy": strategy,
            "person": condition.person,
            "mode": condition.mode,
            "dialog": number,
            "regret": statistics.fmean(course.regrets),
            "regrets": course.regrets,
        }
        for condition, by_strategy in courses.items()
        for strategy, own in by_strategy.items()
        for number, course in enumerate(own)
    ]


def compare(
    rows: Iterable[Mapping[str, Any]], baseline: Contender = "belief", measure: str = "cycles"
) -> dict[str, Paired]:
    """Each strategy's mean of a column, and its difference from the baseline's, dialog by dialog.

    Rows with the same `dialog` share a query or a seed, so they are averaged and count once.
    """
    values: dict[str, dict[tuple[Any, ...], float]] = {}
    for row in rows:
        if measure not in row:
            raise UserError(f"The rows have no {measure!r}. Choose from: {', '.join(row)}.")
        key = row["dialog"], row["person"], row.get("mode")
        values.setdefault(row["strategy"], {})[key] = row[measure]
    if (base := values.get(label(baseline))) is None:
        raise UserError(f"The rows have no {label(baseline)!r}. Choose from: {', '.join(values)}.")
    results = {}
    for strategy, own in values.items():
        shared: dict[int, list[tuple[Any, ...]]] = {}
        for key in sorted(own.keys() & base.keys()):
            shared.setdefault(key[0], []).append(key)
        ours, theirs = (
            [statistics.fmean(side[key] for key in keys) for keys in shared.values()]
            for side in (own, base)
        )
        results[strategy] = paired(ours, None if own is base else theirs)
    return results


def _check(strategies: Sequence[Contender], workers: int | None, seed: int, **counts: int) -> None:
    if workers != 1:
        check_importable(strategies)
    if seed < 0:
        raise UserError(f"seed is {seed}. Give 0 or more.")
    for name, count in counts.items():
        if count < 1:
            raise UserError(f"{name} is {count}. Give 1 or more.")
