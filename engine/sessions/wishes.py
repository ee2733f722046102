"""Wishes as people give them: a value, or for an ordered feature `low` or `high`."""

from collections.abc import Mapping

import numpy as np

from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog
from engine.evidence import Wish

_ENDS = {"low": -1, "high": 1}


def checked_query(catalog: Catalog, query: Mapping[str, object]) -> dict[str, Cell]:
    """The wishes, spelt as the catalog spells them. Raises UserError."""
    wishes = ((catalog.column(name), value) for name, value in query.items())
    return {c.name: _understood(c, value) for c, value in wishes if value not in (None, [])}


def wished_end(column: Column, wish: Cell) -> int | None:
    """-1 or 1 if a checked wish is for as low or as high as can be, and not for a value."""
    is_direction = isinstance(column, Ordered) and wish not in column.feature.levels
    return _ENDS.get(wish) if is_direction else None


def as_evidence(catalog: Catalog, query: Mapping[str, Cell]) -> tuple[Wish, ...]:
    values, ends = dict(query), {}
    for name, wish in query.items():
        column = catalog.columns[name]
        if isinstance(column, Ordered) and (end := wished_end(column, wish)):
            values[name] = column.cells[int(np.nanargmax(end * column.amounts))]
            ends[name] = end
    return (Wish(values, ends),) if query else ()


def _understood(column: Column, value: object) -> Cell:
    try:
        return column.understand(value)  # first, so that a level called "low" keeps its meaning
    except UserError:
        if (end := str(value).strip().lower()) not in _ENDS:
            raise
    if not (isinstance(column, Ordered) and column.known.any()):
        raise UserError(f"{column.name} has no {end} end. Wish for one of its values.")
    return end
