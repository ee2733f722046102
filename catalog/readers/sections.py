"""Rows such as "Starters", which head the items below them and are not items."""

import re
from dataclasses import replace
from itertools import pairwise

from catalog.readers.cells import distinct_headers
from catalog.readers.table import Table
from catalog.text import counted

_MOST_ROWS = 20_000  # nobody lays out a longer table by hand
_DECORATION = "#*=-–—_:[] "
_PLURAL = re.compile(r"(?:s|en|te|ke|i)\W*$", re.IGNORECASE)  # Mains, Suppen, Getränke, Primi
_MARKED = re.compile(r"[#*=\-–—_\[].*|.*:")


def with_sections(table: Table) -> Table:
    """Such rows become a column."""
    if len(table.rows) > _MOST_ROWS or len(table.headers) < 2:
        return table
    if not (headings := _headings(table)):
        return table
    sections, current = [], ""
    for at in range(len(table.rows)):
        sections.append(current := headings.get(at, current).strip(_DECORATION))
    header = distinct_headers([*table.headers, "Section"])[-1]
    first = next(iter(headings.values()))[:40]
    note = f"Took {counted(len(headings), 'row')} such as {first!r} for sections, not items."
    whole = replace(table, headers=[*table.headers, header], columns=[*table.columns, sections])
    return whole.keeping([at for at in range(len(sections)) if at not in headings], note)


def _headings(table: Table) -> dict[int, str]:
    """An item with nothing but a name looks the same, so the layout must speak for them."""
    rows = list(zip(*table.columns, strict=True))
    lone = {
        at: text
        for at, row in enumerate(rows)
        if row.count("") == len(row) - 1 and any(map(str.isalpha, text := "".join(row[:2])))
    }
    headings = {at: text for at, text in lone.items() if at + 1 not in lone and at + 1 < len(rows)}
    if not 1 < len(headings) <= len(rows) / 3 or len(headings) < 0.8 * len(lone):
        return {}
    items = [next(filter(None, row), "") for at, row in enumerate(rows) if at not in lone]
    shouting = sum(map(str.isupper, items)) > len(items) / 2
    after_gap = [True, *(b - a > 1 for a, b in pairwise(table.rows))]
    marked = all(
        _MARKED.fullmatch(text) or (text.isupper() and not shouting) for text in headings.values()
    )
    set_apart = sum(after_gap) < len(rows) / 2 and all(after_gap[at] for at in headings)
    in_own_column = not any(row[0] for at, row in enumerate(rows) if at not in lone)
    # Beside only one other column, an item often has nothing but a name.
    plural = sum(bool(_PLURAL.search(text)) for text in headings.values()) > len(headings) / 2
    opens = min(lone) == 0 and (len(table.headers) > 2 or plural)
    return headings if opens or marked or set_apart or in_own_column else {}
