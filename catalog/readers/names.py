"""A plain list of names, one a line."""

import re
from collections.abc import Sequence
from dataclasses import replace

from catalog.headers import is_list_heading
from catalog.readers.cells import clean, make_table
from catalog.readers.table import Layout, Table

_BULLET = re.compile(r"^[-*•] (?:\[[ xX]\] )?")
_NUMBER = re.compile(r"^(\d+)[.)] ")
_RULE = re.compile(r"[-=_*]{3,}")


def table_from_names(lines: Sequence[str], layout: Layout) -> Table:
    named = [(row, name) for row, line in enumerate(lines, start=1) if (name := clean(line))]
    if layout.header_row is None:
        skipped = _heading_lines([name for _, name in named[:4]])
    else:
        skipped = sum(row <= layout.header_row for row, _ in named)
    notes = [f"Took {name[:60]!r} for a heading, not a name." for _, name in named[:skipped]]
    names = {row: name for row, name in named[skipped:] if not _RULE.fullmatch(name)}
    return replace(make_table(["name"], [_unmarked([*names.values()])], [*names]), notes=notes)


def _heading_lines(first: list[str]) -> int:
    """A name that is mistaken for a heading would be lost, so only plain cases count."""
    for at, line in enumerate(first[:2]):
        if line.lower() == "name" or (at == 0 and is_list_heading(line)):
            return at + 1
    if len(first) < 2:
        return 0
    top, second = first[:2]
    over_bullets = len(first) > 2 and not _BULLET.match(top) and all(map(_BULLET.match, first[1:]))
    return int(
        top.endswith(":") or top.startswith("# ") or second.startswith("===") or over_bullets
    )


def _unmarked(names: list[str]) -> list[str]:
    """Without bullets; and, if every line has one, numbers that count them or a last comma."""
    numbers = map(_NUMBER.match, names)
    if all(number and number[1] == str(at) for at, number in enumerate(numbers, start=1)):
        return [_NUMBER.sub("", name) for name in names]
    if all(name.endswith((",", ";")) for name in names):
        names = [name.rstrip(",; ") or name for name in names]
    return [_BULLET.sub("", name) for name in names]
