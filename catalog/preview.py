"""Saying in a line what each column holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from catalog.directions import directions
from catalog.kinds.column import Cell, Column
from catalog.kinds.flag import Flag
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog
from catalog.spec import Better

# Offered in place of "date" where 01/02/2024 could be either.
DATE_ORDERS: dict[str, Literal["dmy", "mdy"]] = {
    "date, day first": "dmy",
    "date, month first": "mdy",
}

_EXAMPLES = 3
_LEVELS = 16
_EXAMPLE_LENGTH = 28
_ENDS = {"flag": ("no", "yes"), "date": ("earlier", "later")}


@dataclass(frozen=True)
class Reading:
    column: str
    role: str  # "id", "name", a feature kind, or "left out"
    detail: str  # its values in brief, what was assumed, or why it is not compared
    headers: tuple[str, ...]  # in the file; a place may have two
    better: Better | None = None  # None: its kind has no ends
    kinds: tuple[str, ...] = ()  # those that its values could be read as

    @property
    def better_end(self) -> str:
        """The better end in a word, such as "lower", "yes" or "later"; "" if it has none."""
        low, high = _ENDS.get(self.role, ("lower", "higher"))
        return {"lower": low, "higher": high}.get(self.better or "", "")


def reading(catalog: Catalog, column: Column, remark: str = "") -> Reading:
    known = [cell for cell in column.cells if cell is not None]
    parts = [remark]
    if known and (column.kind == "text" or not column.feature.weight):
        parts = [f"not compared: {remark}" if remark else "not compared"]
    elif known:
        parts.insert(0, _in_brief(column, known))
    if missing := len(column.cells) - len(known):
        parts.append(f"{missing:,} missing")
    detail = "; ".join(filter(None, parts))
    return Reading(
        ", ".join(column.headers), column.kind, detail, column.headers, better(catalog, column)
    )


def better(catalog: Catalog, column: Column) -> Better | None:
    """Which way most people want it, stated or inferred; None if its kind has no ends."""
    if not isinstance(column, Ordered | Flag):
        return None
    sign = directions(catalog).get(column.name, 0)
    return "higher" if sign > 0 else "lower" if sign else "neither"


def examples(values: Sequence[str]) -> str:
    shown = [
        value if len(value) <= _EXAMPLE_LENGTH else value[: _EXAMPLE_LENGTH - 1] + "…"
        for value in values[:_EXAMPLES]
    ]
    return ", ".join([*shown, "…"] if len(values) > _EXAMPLES else shown)


def _in_brief(column: Column, known: list[Cell]) -> str:
    match column.kind:
        case "number" | "date":
            return f"{column.show(min(known))} to {column.show(max(known))}"
        case "ordinal":
            levels = column.feature.levels
            return " < ".join(levels if len(levels) <= _LEVELS else (*levels[:2], "…", levels[-1]))
        case "flag":
            return f"{sum(known):,} yes, {len(known) - sum(known):,} no"
        case "place":
            return f"such as {column.show(known[0])}"
    counts = Counter(chain.from_iterable(known) if column.kind == "tags" else known)
    common = [value for value, _ in counts.most_common(_EXAMPLES + 1)]
    return f"{len(counts):,} different: {examples(common)}"
