"""From a sheet's rows to a table, without the titles, units, totals and footnotes around it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product, zip_longest

from catalog.errors import UserError
from catalog.readers import bounds
from catalog.readers.cells import clean, distinct_headers, is_missing, make_table
from catalog.readers.header import Row, Start, figure_columns, filled, find_start, is_figure
from catalog.readers.table import Layout, Table
from catalog.text import counted
from catalog.units import is_unit

_TOTAL = re.compile(
    r"(?:grand |sub)?(?:totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|gesamt(?:summe)?"
    r"|razem|итого|合計|合计)(?: \(.*\))?:?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"[*#©†].*|[^:]{2,20}: .*|(?:\S+ ){6}.*")
_RULE = re.compile(r"\s*(?::?-{3,}:?|:-+:?|-+:)\s*")
_SAMPLE = 50


def table_from_rows(rows: Sequence[Row], layout: Layout, *, ragged: bool = True) -> Table:
    """Unless `ragged`, a value past the last column name is an error: a separator went astray."""
    start = _start(rows, layout)
    header = rows[start.at] if start.is_header else []
    first = start.at + start.is_header
    body = [at for at in range(first, len(rows)) if "".join(rows[at]).strip()]
    if header and any(_heads(rows, at - 1) for at in body if rows[at] == header):
        body = [start.at - 1, *body] if _heads(rows, start.at - 1) else body  # the first section
    body = [at for at in body if rows[at] != header]  # as repeated on each printed page
    notes = []
    if above := sum(map(bool, map(filled, rows[: min([start.at, *body[:1]])]))):
        notes.append(f"Passed over {counted(above, 'row')} above the table.")
    if not header:
        notes.append("The first row is data, not column names. --header-row 1 says otherwise.")
    if body and all(map(_RULE.fullmatch, filled(rows[body[0]]))):
        del body[0]
    if header and body and _completes(header, rows[body[0]], [rows[at] for at in body[1:_SAMPLE]]):
        notes.append(f"Row {body[0] + 1} gives more column names.")
        header = [low or high for high, low in zip_longest(header, rows[body.pop(0)], fillvalue="")]
    units: Row = ()
    if header and body and _is_units(rows[body[0]], [rows[at] for at in body[1:_SAMPLE]]):
        notes.append(f"Row {body[0] + 1} gives units.")
        units = rows[body.pop(0)]
    while len(body) > 1 and (what := _footer(rows, body, len(filled(header)))):
        notes.append(f"Left out row {body.pop() + 1}, which is {what}.")
    if header and not ragged:
        _check_widths(rows, body, len(header))
    bounds.check_shape(len(body), max((len(rows[at]) for at in body), default=0))
    columns = list(zip_longest(*(rows[at] for at in body), fillvalue=""))
    columns += [("",) * len(body)] * (len(header) - len(columns))
    headers = [*header, *[""] * (len(columns) - len(header))]
    table = make_table(headers, columns, [at + 1 for at in body])
    features = {
        name: {"unit": clean(unit).strip("()[]")}
        for name, unit in zip(distinct_headers(headers), units, strict=False)
        if is_unit(clean(unit).strip("()[]")) and name in table.headers
    }
    return replace(table, notes=notes, spec={"features": features})


def _start(rows: Sequence[Row], layout: Layout) -> Start:
    if layout.header_row is None:
        return find_start(rows)
    if layout.header_row > len(rows):
        raise UserError(f"It has no row {layout.header_row}. Name another --header-row.")
    return Start(max(layout.header_row - 1, 0), layout.header_row > 0)


def _heads(rows: Sequence[Row], at: int) -> bool:
    return at >= 0 and len(filled(rows[at])) == 1


def _completes(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """Whether a row names the columns of figures that a heading above spans."""
    if any(map(is_figure, row)):
        return False
    unnamed = (at for at in figure_columns(below, len(row)) if not filled(header[at : at + 1]))
    return any(at and not is_missing(clean(row[at])) and row[at - 1] for at in unnamed)


def _is_units(row: Row, below: Sequence[Row]) -> bool:
    over_figures = filled([row[at] for at in figure_columns(below, len(row))])
    cells = [clean(cell) for cell in filled(row)]
    return bool(over_figures) and all(
        is_unit(cell) or cell == "-" or cell[:1] + cell[-1:] in ("()", "[]") for cell in cells
    )


def _footer(rows: Sequence[Row], body: list[int], width: int) -> str:
    at = body[-1]
    label, *rest = (cell.strip() for cell in filled(rows[at]))
    if _TOTAL.fullmatch(label) and rest and all(map(is_figure, rest)):
        # With no cell left empty, it may be an item called Total.
        return "a total" if len(rest) + 1 < width or _adds_up([rows[at] for at in body]) else ""
    if rest or width < 2 or not _FOOTNOTE.fullmatch(label):
        return ""
    while at and len(filled(rows[at])) == 1:
        at -= 1
    return "" if filled(rows[at]) else "a footnote"


def _adds_up(rows: Sequence[Row]) -> bool:
    for column, mark in product(zip_longest(*rows, fillvalue=""), ".,"):
        *parts, total = (_amount(cell, mark) for cell in column)
        if total and math.isclose(sum(parts), total, rel_tol=1e-3):
            return True
    return False


def _amount(cell: str, mark: str) -> float:
    try:
        return float(re.sub(rf"[^-\d{mark}]", "", cell).replace(",", "."))
    except ValueError:
        return 0.0


def _check_widths(rows: Sequence[Row], body: list[int], width: int) -> None:
    for at in body:
        if len(rows[at]) > width and filled(rows[at][width:]):
            raise UserError(
                f"Row {at + 1} has {len(rows[at])} cells, but the header has {width}. "
                "Put quotes around a cell that holds the separator, or add the missing header."
            )
