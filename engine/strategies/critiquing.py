"""Which items answer a critique such as "like this, but less smoky"."""

import numpy as np

from catalog.arrays import Mask
from catalog.errors import UserError
from catalog.kinds.column import Column
from catalog.model import Catalog
from engine.evidence import Critique, Direction


def directions(column: Column, row: int) -> tuple[Direction, ...]:
    """The critiques that make sense for one of an item's features."""
    if column.cells[row] is None or column.kind == "text":
        return ()
    return ("other",) if column.positions is None else ("more", "less", "other")


def check(catalog: Catalog, critique: Critique) -> None:
    possible = directions(catalog.columns[critique.feature], critique.item)
    if critique.direction not in possible:
        mend = "Use other." if possible else "Critique another feature."
        raise UserError(
            f"Can't ask for {critique.direction} {critique.feature} "
            f"than {catalog.names[critique.item]} has. {mend}"
        )


def satisfying(catalog: Catalog, critique: Critique) -> Mask:
    column = catalog.columns[critique.feature]
    if critique.direction == "other" or column.positions is None:
        return np.asarray(column.likeness(column.cells[critique.item]) < 1)
    gaps = column.positions - column.positions[critique.item]
    return np.asarray(gaps > 0 if critique.direction == "more" else gaps < 0)
