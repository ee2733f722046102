"""Bringing a matrix, or a file with no header, into rows under telling column names."""

import re
from dataclasses import replace

from catalog.inference.values import Values
from catalog.readers import Table
from catalog.readers.cells import distinct_headers
from catalog.text import counted, match_name
from engine.ratings.columns import Naming, role_of
from engine.ratings.items import Match, share_of_items
from engine.ratings.known_exports import with_movielens_header

_OF_A_ROW = {"rating", "winner", "loser"}  # roles that a matrix has no column for
_OF_AN_ITEM = {"item", "name", "date", "rating"}
_QUESTION = re.compile(r".*\[(.+)\]")  # a form's grid: "How was it? [Talisker 10]"


def in_rows(table: Table, naming: Naming, match: Match) -> Table:
    """The same table, if it is in rows already or can't be told to be anything else."""
    roles = {header: role_of(header) for header in table.headers}
    if naming.people_across:
        key = _key(roles, naming, "item")
        people = {h: h for h, role in roles.items() if h != key and role not in _OF_AN_ITEM}
        return _unfolded(table, key, "item", people)
    if table.headers == distinct_headers([""] * len(table.headers)):
        return table if naming.columns else with_movielens_header(table, match)
    if {"item", *_OF_A_ROW} & {*roles.values(), *naming.columns}:
        return table
    key = _key(roles, naming, "user")
    items = {h: h if match(h) else _QUESTION.sub(r"\1", h) for h in roles if h != key}
    if sum(map(bool, map(match, items.values()))) < 2:
        return table
    if "first" in roles.values() and any(share_of_items(c, match) == 1 for c in table.columns):
        return table  # pairs under a and b, in a catalog that has such ids
    items = {header: item for header, item in items.items() if match(item) or not roles[header]}
    return _unfolded(table, key, "user", items)


def _key(roles: dict[str, str | None], naming: Naming, role: str) -> str:
    """The column that says whose, or which item's, each row of a matrix is."""
    if role in naming.columns:
        return match_name("column", naming.columns[role], roles)
    spelt = (header for wanted in (role, "name") for header in roles if roles[header] == wanted)
    return next(spelt, next(iter(roles)))


def _unfolded(table: Table, key: str, role: str, across: dict[str, str]) -> Table:
    """A row for each filled cell. `across` says what each column stands for."""
    columns = dict(zip(table.headers, table.columns, strict=True))
    known = {header: Values(header, columns[header]).counts for header in across}
    cells = [
        (at, header)
        for at in range(len(table.rows))
        for header in across
        if columns[header][at] in known[header]
    ]
    if not cells:
        return table
    other, noun = ("item", "an item") if role == "user" else ("user", "a person")
    notes = [f"Took each of {counted(len(across), 'column')} for {noun}."]
    if unused := [header for header in columns if header != key and header not in across]:
        notes.append(f"Not used: {', '.join(unused)}.")
    return replace(
        table,
        headers=[role, other, "rating"],
        columns=[
            [columns[key][at] for at, _ in cells],
            [across[header] for _, header in cells],
            [columns[header][at] for at, header in cells],
        ],
        rows=[table.rows[at] for at, _ in cells],
        notes=[*table.notes, *notes],
        exact=frozenset(["rating"] if table.exact else []),
    )
