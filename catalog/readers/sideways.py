"""A comparison sheet, which has an item in each column and a feature in each row."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from catalog import headers
from catalog.errors import UserError
from catalog.readers.cells import is_missing, make_table
from catalog.readers.table import Table

_CORNER = headers.Hint(
    "feature features spec specs specification specifications attribute attributes property "
    "criterion criteria parameter characteristic aspect merkmal eigenschaft kriterium critère"
)
_UNITS = headers.Hint("unit units einheit unité")
_AMOUNT = re.compile(r"[~<>≈]? ?([^\w\s]?) ?-?(\d[\d.,]*) ?([^\d\s]{0,8})")
_TICK = re.compile(r"yes|no|y|n|true|false|ja|nein|oui|non|[x✓✔✅✗✘❌]\ufe0f?", re.IGNORECASE)
_MOST_FEATURES = 300
_MOST_ITEMS = 100
_LEAST_LEAD = 0.2  # how much more alike the cells of a row must be than those of a column


def upright(table: Table, sideways: bool | None) -> Table:
    """With an item in each row. If `sideways` is None, the cells decide."""
    if not (_looks_sideways(table) if sideways is None else sideways):
        return table
    if len(table.headers) < 2:
        raise UserError("It has one column, so its items can't be in columns. Drop --sideways.")
    labels, first = table.columns[0], 1
    if len(table.headers) > 2 and _UNITS.names(table.headers[1]):
        units, first = table.columns[1], 2
        labels = [
            f"{label} ({unit})" if not is_missing(unit) else label
            for label, unit in zip(labels, units, strict=True)
        ]
    rows = zip(labels, zip(*table.columns[first:], strict=True), strict=True)
    features = [(label, cells) for label, cells in rows if any(cells)]  # the rest are headings
    named_below = any(label.lower() == "name" for label, _ in features)
    turned = make_table(
        ["heading" if named_below else "name", *(label for label, _ in features)],
        [table.headers[first:], *(cells for _, cells in features)],
        range(first + 1, len(table.headers) + 1),
    )
    note = "Took each column for an item. --no-sideways takes the rows."
    return replace(
        turned,
        notes=[*table.notes, note] if sideways is None else table.notes,
        sideways=True,
        separator=table.separator,
        exact=frozenset(turned.headers if table.exact else ()),
    )


def _looks_sideways(table: Table) -> bool:
    if not 2 < len(table.headers) <= _MOST_ITEMS or not 1 < len(table.rows) <= _MOST_FEATURES:
        return False
    labels, *columns = table.columns
    if not all(any(map(str.isalpha, label)) for label in labels if label):
        return False
    worded = [sum(map(headers.is_usual, names)) for names in (labels, table.headers[1:])]
    if worded[1] > worded[0]:
        return False
    forms = [list(map(_form, column)) for column in columns]
    gain = _alikeness(zip(*forms, strict=True)) - _alikeness(forms)
    if _CORNER.names(table.headers[0]):
        return gain > 0 or (gain == 0 and (worded[0] > worded[1] or "tick" in forms[0]))
    if worded[0] >= max(2, len(labels) / 3) and not worded[1]:  # rows called Price and Weight
        return gain >= 0
    return gain >= _LEAST_LEAD and len(labels) > 2


def _form(cell: str) -> str:
    """What cells of one feature have in common, such as their unit."""
    if is_missing(cell):
        return ""
    if amount := _AMOUNT.fullmatch(cell):
        return f"0{amount[1]}{amount[3].lower().rstrip('s')}"
    return "tick" if _TICK.fullmatch(cell) else "words"


def _alikeness(lines: Iterable[Sequence[str]]) -> float:
    """The share of pairs of cells in one line that have the same form."""
    counts = [Counter(filter(None, line)) for line in lines]
    alike = sum(n * (n - 1) for count in counts for n in count.values())
    return alike / max(sum(count.total() * (count.total() - 1) for count in counts), 1)
