"""Finding the row of column names among titles, export details and data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from catalog.headers import is_key, is_usual
from catalog.readers import bounds

Row = Sequence[str]

_FIGURE = re.compile(r"\s*[-+−(]?[$€£¥]? ?\.?\d[\d.,:/'’ \xa0\u202f-]*(?:[eE][-+]?\d+)?[$€£%)]?\s*")
_AMOUNT = re.compile(r"\d[\d.,]* ?([^\W\d]{1,5})")
_SAMPLE = 200
_MOSTLY = 0.6


@dataclass(frozen=True)
class Start:
    """Where a table begins."""

    at: int
    is_header: bool  # or else the first item


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or the like, as few column names are."""
    return len(cell) < 40 and bool(_FIGURE.fullmatch(cell))


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell.strip()]


def find_start(rows: Sequence[Row]) -> Start:
    first = next((at for at, row in enumerate(rows) if filled(row)), 0)
    sample = rows[first : first + _SAMPLE]
    counts = [len(filled(row)) for row in sample]
    head = range(min(len(sample), bounds.HEAD_ROWS))
    keyed = [at for at in head if counts[at] > 1 and any(map(is_key, sample[at]))]
    wide = [at for at in head if counts[at] > max(1, _MOSTLY * max(counts))]
    if _is_indexed(sample):
        wide.insert(0, 0)
    at = wide[0] if wide else 0
    if keyed and keyed[0] < at and all(counts[keyed[0] : at]) and _has_figures(sample[at]):
        at = keyed[0]  # a header that leaves many columns unnamed
    for later in wide[1:]:
        if _is_preamble(sample, counts, at, later):
            at = later
            break
    return Start(first + at, _is_header(sample[at], sample[at + 1 :]))


def figure_columns(body: Sequence[Row], width: int) -> list[int]:
    """The columns in which most values are figures."""
    columns = (filled([row[at] for row in body if at < len(row)]) for at in range(width))
    return [
        at for at, cells in enumerate(columns) if sum(map(is_figure, cells)) > _MOSTLY * len(cells)
    ]


def _is_indexed(sample: Sequence[Row]) -> bool:
    """A data frame's export: an unnamed column of row numbers, then one of names."""
    return [row[0] for row in sample[:2] if len(row) == 2] in (["", "0"], ["", "1"])


def _has_figures(row: Row) -> bool:
    return any(map(is_figure, row))


def _is_preamble(sample: Sequence[Row], counts: list[int], at: int, later: int) -> bool:
    """Whether the rows from `at` only lead up to a better header at `later`."""
    if _has_figures(sample[later]):
        return False
    if sample[at][0].startswith("# ") and not any(map(is_usual, sample[at])):  # a comment
        return any(map(is_usual, sample[later]))
    narrower = max(counts[at:later]) < counts[later]
    apart = counts[later - 1] == 0
    named = any(map(is_key, sample[at]))
    if any(map(is_key, sample[later])):
        return narrower or (apart and not named)
    captioned = sample[at][0].strip().endswith(":")
    return apart and not named and (narrower or captioned or _has_figures(sample[at]))


def _has_empty_corner(row: Row, body: Sequence[Row]) -> bool:
    return not "".join(row[:1]).strip() and all(other[0].strip() for other in body if filled(other))


def _unit(cell: str) -> str:
    amount = _AMOUNT.fullmatch(cell.strip())
    return amount[1] if amount else ""


def _is_like_the_rest(row: Row, body: Sequence[Row]) -> bool:
    """Whether most of its cells come again below, or one is an amount in its column's unit."""
    columns = zip(
        *(other for other in body if len(other) == len(row) and other != row), strict=True
    )
    below = [set(filled(column)) for column in columns]
    for cell, cells in zip(row, below, strict=False):
        if _unit(cell) and set(map(_unit, cells)) == {_unit(cell)}:
            return True
    return sum({cell} < cells for cell, cells in zip(row, below, strict=False)) > len(row) / 2


def _is_header(row: Row, body: Sequence[Row]) -> bool:
    """Not if it has a figure wherever the rows below have, unless they count up, as years do."""
    if any(map(is_usual, row)) or _has_empty_corner(row, body):
        return True
    if not _has_figures(row):
        return not _is_like_the_rest(row, body)
    figures = [row[at].strip() for at in figure_columns(body, len(row)) if row[at].strip()]
    if not figures or not all(map(is_figure, figures)):
        return True
    years = len(figures) > 1 and all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in figures)
    return years and all(a < b for a, b in pairwise(figures))
