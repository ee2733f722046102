"""Hierarchical Bayes from R's bayesm (Rossi, Allenby and McCulloch), on the replay's own folds."""

import hashlib
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from catalog.arrays import Floats
from catalog.model import Catalog
from engine.crowd.opinions import Opinions
from engine.lab.evaluation.choices import Split
from engine.lab.evaluation.crowds import all_choices
from engine.lab.evaluation.logit import feature_table

CACHE = user_cache_path("pickwise-benchmarks")
_SCRIPT = Path(__file__).with_suffix(".R")


def foreseen_by_bayesm(
    catalog: Catalog, opinions: Opinions, folds: Sequence[Sequence[Split]], rscript: str
) -> list[float]:
    """Each chain sees all the picks of the crowd, and only the given ones of a fold."""
    table, shares = _independent_axes(feature_table(catalog)), []
    rng = np.random.default_rng(0)
    for fold in folds:
        people = all_choices(opinions) | {split.number: split.given for split in fold}
        if len({len(choice.over) for choices in people.values() for choice in choices}) > 1:
            raise SystemExit("bayesm needs as many cards in every task. Run with --rscript ''.")
        rows = [
            [person, task, row == choice.winner, *table[row]]
            for person, choices in people.items()
            for task, choice in enumerate(choices)
            for row in rng.permutation([choice.winner, *choice.over])
        ]
        weights = dict(zip(sorted(people), _fit(np.array(rows).round(6), rscript), strict=True))
        shares += [split.foreseen(table @ weights[split.number]) for split in fold]
    return shares


def _independent_axes(table: Floats) -> Floats:
    """bayesm needs full rank, and its priors suit axes with the spread of a yes or no."""
    _, sizes, axes = np.linalg.svd(table, full_matrices=False)
    kept = table @ axes[sizes > 1e-4 * sizes[0]].T
    return 0.5 * kept / kept.std(axis=0).mean()


def _fit(rows: Floats, rscript: str) -> Floats:
    """A chain takes a minute, so its result is kept."""
    kept = CACHE / f"{hashlib.sha256(rows.tobytes() + _SCRIPT.read_bytes()).hexdigest()}.csv"
    if not kept.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            np.savetxt(file.name, rows, "%.8g", ",")
            subprocess.run([rscript, _SCRIPT, file.name, kept], check=True)
    return np.loadtxt(kept, delimiter=",", ndmin=2)
