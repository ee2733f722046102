"""Leave-one-out queries: a base item is set aside, and the item most like it is the target."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from catalog.errors import UserError
from catalog.kinds.column import Cell
from catalog.model import Catalog
from catalog.similarity import between
from engine.lab.evaluation.settings import DialogSettings


@dataclass(frozen=True)
class HeldOutQuery:
    base: int
    target: int
    hint: dict[str, Cell]  # some of the base's features
    session_seed: int
    person_seed: int


def draw_queries(catalog: Catalog, settings: DialogSettings) -> list[HeldOutQuery]:
    """No base comes twice until all have come once. More queries only add to the list."""
    described = np.flatnonzero(np.any([column.known for column in catalog.compared], axis=0))
    if len(described) < 2:
        raise UserError(
            f"{catalog.title} has too little to compare. Use a catalog whose items differ."
        )
    rng = np.random.default_rng(settings.seed)
    bases = cycle(rng.permutation(described).tolist())
    return [_query(catalog, next(bases), settings.hints, rng) for _ in range(settings.queries)]


def _query(
    catalog: Catalog, base: int, sizes: tuple[int, int], rng: np.random.Generator
) -> HeldOutQuery:
    alike = between(catalog, np.array([base]))[0]
    alike[base] = -np.inf
    target = int(rng.choice(np.flatnonzero(alike == alike.max())))
    cells = list(catalog.cells(base).items())
    fewest, most = (min(size, len(cells)) for size in sizes)
    size = rng.integers(fewest, most, endpoint=True)
    hint = dict(cells[at] for at in rng.permutation(len(cells))[:size])
    session_seed, person_seed = rng.integers(2**62, size=2).tolist()
    return HeldOutQuery(base, target, hint, session_seed, person_seed)
