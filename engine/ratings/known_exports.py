"""The habits of particular sources, which no header or cell gives away."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from catalog.readers import Table
from catalog.text import plain
from engine.ratings.columns import header_key, role_of
from engine.ratings.items import Match, share_of_items

_MOVIELENS_ORDER = ("user", "item", "rating", "timestamp")
_MOST_STEPS = 21  # 0 to 10, in halves
_STARS = 5
_SHORTEST_DATE = 4

_LARGEST_CODEBOOK = 100_000  # bytes
_MOST_CODEBOOKS = 20


def with_movielens_header(table: Table, match: Match) -> Table:
    """MovieLens and its like have no header. Gives them one, unless the cells say otherwise."""
    if not 2 < len(table.headers) <= len(_MOVIELENS_ORDER):
        return table
    users, items, marks, *times = table.columns
    steps = len(set(marks))
    matrix = role_of(users[0]) or any(len(time[0]) < _SHORTEST_DATE for time in times)
    swapped = share_of_items(users, match) > max(share_of_items(items, match), 0.5)
    pairs = (
        steps > _STARS and share_of_items(marks, match) == 1 and all(map(str.__ne__, items, marks))
    )
    if matrix or swapped or pairs or steps > _MOST_STEPS:
        return table
    headers = list(_MOVIELENS_ORDER[: len(table.headers)])
    exact = frozenset(["rating"] if table.headers[2] in table.exact else [])
    note = f"Took the columns for {', '.join(headers)}."
    return replace(table, headers=headers, exact=exact, notes=[*table.notes, note])


def sts_codebook(path: Path) -> dict[str, Sequence[str]]:
    """South Tyrol Suggests names its codes in a text file beside the data: `mood: happy, sad`."""
    codebook: dict[str, Sequence[str]] = {}
    for notes in islice(sorted(path.parent.glob("*.txt")), _MOST_CODEBOOKS):
        if notes != path and notes.is_file() and notes.stat().st_size <= _LARGEST_CODEBOOK:
            text = notes.read_text(encoding="utf-8", errors="replace")
            for factor, listed in re.findall(r"(?m)^([\w ]+):(.+,.+)$", text):
                names = [re.sub("^(with|a) ", "", plain(name)) for name in listed.split(",")]
                codebook[header_key(factor)] = names
    return codebook
