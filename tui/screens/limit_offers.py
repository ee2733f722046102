"""The limits worth offering for what a person has typed so far."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.kinds.number import Number
from catalog.kinds.ordered import Ordered
from catalog.kinds.ordinal import Ordinal
from catalog.limits import allowed, place_column
from catalog.model import Catalog
from catalog.text import folded
from tui.phrases import requests
from tui.screens.chooser import Alternative, among

_MOST_VALUES = 500
_FIGURE = r"\d+(?:\.\d+)?"
_SAID = {
    "<=": r"[<≤]|\b(under|below|up to|less|max|at most)",
    ">=": r"[>≥]|\b(over|above|from|more|min|at least)",
}


def common_values(column: Column) -> list[Cell]:
    """A category's values or a column's tags, commonest first."""
    if column.kind not in ("category", "flag", "tags"):
        return []
    cells = (cell for cell in column.cells if cell is not None)
    counts = Counter(chain.from_iterable(cells) if column.kind == "tags" else cells)
    return [value for value, _ in counts.most_common(_MOST_VALUES)]


def with_limit(catalog: Catalog, only: tuple[str, ...], text: str) -> tuple[str, ...]:
    """A new budget or town replaces the old one, and a second region joins the first."""
    rivals = [old for old in only if _subject(old) == _subject(text)]
    if rivals and (bound := requests.BOUND.fullmatch(text)) and bound[2][0] not in "<>":
        if bound[2] == "!=" or catalog.column(bound[1]).kind == "tags":
            return (*only, text)
        text = text if bound[3] in re.split("[=|]", rivals[0]) else f"{rivals[0]}|{bound[3]}"
    return (*(old for old in only if old not in rivals), text)


def _subject(limit: str) -> tuple[str, str]:
    """The feature and the side that a limit bounds; all distances count as one."""
    if bound := requests.BOUND.fullmatch(limit):
        return folded(bound[1]), bound[2][0]
    return "near" if limit.lower().startswith(("near ", "within ")) else limit, ""


def limits_matching(catalog: Catalog, typed: str) -> Iterator[str]:
    if typed.lower().startswith("within "):
        yield typed
        return
    amount = re.search(_FIGURE, typed)
    around = list(_around(catalog, amount[0], typed)) if amount else []
    usual = among(catalog.derived(_usual_limits))
    if re.search(r"[<>=≤≥≠].", typed):
        try:
            allowed(catalog, [typed])
        except UserError:  # it may be half typed
            if not (meant := around or [choice.value for choice in usual(typed)]):
                raise
            yield from meant
        else:  # a budget in figures falls between two bands, so offer both
            said = [requests.limit(catalog, text) for text in around]
            yield from around if requests.limit(catalog, typed) in said else [typed]
        return
    matching = [choice.value for choice in usual(typed)]
    yield from dict.fromkeys([*around, *matching])
    if not matching and typed.lower().startswith("near "):
        yield typed


def _around(catalog: Catalog, amount: str, typed: str) -> Iterator[str]:
    """For "50" or "price under 50": budgets on bands, then that bound on each number."""
    columns = [
        Alternative(column.label, column, column.name) for column in catalog.columns.values()
    ]
    named = [found for word in re.findall(r"[^\W\d]{3,}", typed) for found in among(columns)(word)]
    meant = [
        choice.value for choice in named or columns if named or not re.match(r"\w+ *[<>=]", typed)
    ]
    signs = [sign for sign, said in _SAID.items() if re.search(said, typed.lower())] or [*_SAID]
    for column in meant:
        if isinstance(column, Ordinal):
            yield from _budgets(column, amount, signs[0])
    for column in meant:
        if isinstance(column, Number) and column.varies:
            amounts = column.amounts[column.known]
            if amounts.min() <= float(amount) <= amounts.max():
                yield from (f"{column.name}{sign}{amount}" for sign in signs)


def _budgets(column: Ordinal, amount: str, sign: str) -> list[str]:
    """Where steps are bands such as €35–70: the bound as typed, then the bands wholly within it."""
    upper = sign == "<="
    if not (edges := column.edges(upper)):
        return []
    bound = float(amount)
    within = [step for step, edge in edges.items() if (edge < bound if upper else edge > bound)]
    stricter = [] if bound in edges.values() else within[-1:]
    return [f"{column.name}{sign}{value}" for value in (amount, *stricter)]


def _usual_limits(catalog: Catalog) -> list[Alternative[str]]:
    usable = (c for c in catalog.columns.values() if not re.search(r"[<>=!≤≥≠]", c.name))
    columns = requests.price_first(catalog, usable)
    texts = []
    for column in columns:
        texts += [f"{column.name}{bound}" for bound in _usual_bounds(column)]
    towns = catalog.columns.get(catalog.spec.locality)
    if towns and place_column(catalog):
        texts += [f"near {town}" for town in common_values(towns)]
    for column in columns:
        values = (
            column.write([v] if column.kind == "tags" else v)[0] for v in common_values(column)
        )
        texts += [f"{column.name}={value}" for value in values]
    return [Alternative(requests.limit(catalog, text), text, text) for text in texts]


def _usual_bounds(column: Column) -> list[str]:
    """Every step of an ordinal, and the quartiles of a number or a date."""
    if levels := column.feature.levels:
        return [*(f"<={level}" for level in levels[:-1]), *(f">={level}" for level in levels[1:])]
    if not (isinstance(column, Ordered) and column.varies):
        return []
    rows = np.flatnonzero(column.known)
    rows = rows[np.argsort(column.amounts[rows])]
    quartiles = (column.cells[rows[(len(rows) - 1) * quarter // 4]] for quarter in (1, 2, 3))
    marks = dict.fromkeys(column.write(cell)[0] for cell in quartiles)
    return [f"{sign}{mark}" for sign in ("<=", ">=") for mark in marks]
