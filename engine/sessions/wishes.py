"""Wishes as people give them: a value, `any`, or for an ordered feature `low` or `high`."""

from collections.abc import Mapping

import numpy as np

from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog
from engine.evidence import Wish

ANY = "any"  # the feature doesn't matter
_ENDS = {"low": -1, "high": 1}


def checked_query(catalog: Catalog, query: Mapping[str, object]) -> dict[str, Cell]:
    """The wishes, spelt as the catalog spells them. Raises UserError."""
    wishes = ((catalog.column(name), value) for name, value in query.items())
    return {c.name: _understood(c, value) for c, value in wishes if value not in (None, [])}


def wished_end(column: Column, wish: Cell) -> int | None:
    """-1 or 1 if a checked wish is for as low or as high as can be, and not for a value."""
    is_direction = isinstance(column, Ordered) and wish not in column.feature.levels
    return _ENDS.get(wish) if is_direction else None


def is_indifferent(column: Column, wish: Cell) -> bool:
    """Whether a checked wish says that the feature doesn't matter. A real value comes first."""
    if wish != ANY:
        return False
    if column.kind == "text":  # which understands every word, so only its cells can tell
        return not any(cell.casefold() == ANY for cell in column.cells if cell)
    try:
        column.understand(ANY)
    except UserError:
        return True
    return False


def as_wish(catalog: Catalog, query: Mapping[str, Cell]) -> Wish:
    """What checked wishes say."""
    values, ends, indifferent = {}, {}, []
    for name, wish in query.items():
        column = catalog.columns[name]
        if is_indifferent(column, wish):
            indifferent.append(name)
        elif isinstance(column, Ordered) and (end := wished_end(column, wish)):
            values[name] = column.cells[int(np.nanargmax(end * column.amounts))]
            ends[name] = end
        else:
            values[name] = wish
    return Wish(values, ends, tuple(indifferent))


def as_evidence(catalog: Catalog, query: Mapping[str, Cell]) -> tuple[Wish, ...]:
    return (as_wish(catalog, query),) if query else ()


def _understood(column: Column, value: object) -> Cell:
    alone = value[0] if isinstance(value, list) and len(value) == 1 else value  # tags come as lists
    if is_indifferent(column, str(alone).strip().lower()):
        return ANY
    try:
        return column.understand(value)  # first, so that a level called "low" keeps its meaning
    except UserError:
        if (end := str(value).strip().lower()) not in _ENDS:
            raise
    if not (isinstance(column, Ordered) and column.known.any()):
        raise UserError(f"{column.name} has no {end} end. Wish for one of its values.")
    return end
