"""The situation that each opinion was given in."""

import re
from collections.abc import Mapping, Sequence

import msgspec

from catalog.inference.values import Values, spelling_key
from catalog.text import by_code, folded
from engine.ratings.columns import header_key


def read_contexts(
    cells: Mapping[str, Sequence[str]], declared: Mapping[str, Sequence[str]], count: int
) -> list[str]:
    """Each row's context as JSON, from each factor's column."""
    factors = sorted(cells)
    if not factors:
        return ["{}"] * count
    rows = list(zip(*(cells[factor] for factor in factors), strict=True))
    known = {factor: Values(factor, cells[factor]).counts for factor in factors}
    written = {}
    for row in set(rows):
        given = ((f, text) for f, text in zip(factors, row, strict=True) if text in known[f])
        context = {f: _condition(text, declared.get(f, ())) for f, text in given}
        written[row] = msgspec.json.encode(context).decode()
    return [written[row] for row in rows]


def _condition(text: str, declared: Sequence[str]) -> str:
    """The catalog's spelling if it has one."""
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", text)
    spellings = {folded(condition): condition for condition in declared} | by_code(declared)
    return spellings.get(folded(text), spelling_key(text))


def conditions_of(
    header: str, cells: Sequence[str], codebook: Mapping[str, Sequence[str]]
) -> Sequence[str]:
    """A column's conditions: the codebook's names if it holds codes, else its own values."""
    values = sorted({_condition(text, ()) for text in Values(header, cells).counts})
    names = codebook.get(header_key(header), [])
    codes = {str(code) for code in range(1, len(names) + 1)}
    return names if codes.issuperset(values) else values
