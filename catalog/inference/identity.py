"""Ids for items that have none, which stay the same when rows come, go, change or move."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from catalog.kinds.column import Cell
from catalog.model import Catalog

Cells = Mapping[str, Sequence[Cell]]

_LONGEST = 80
_MOST_PAIRS = 10_000_000  # among one name's rows; past this, only unchanged rows are matched


@dataclass(frozen=True)
class Items:
    """A file's rows, as far as they tell which item each is."""

    ids: Sequence[str]  # "" where the file gives none
    ids_guessed: bool  # only a header such as `gameid` says that they are ids
    names: Sequence[str]
    cells: Cells
    texts: Sequence[Sequence[str]]  # every column, since another may have named them before


def make_ids(items: Items, previous: Catalog | None) -> list[str]:
    """Fills each empty id: with the one that the item had before, or else with its name.

    Items that share a name get a digest of their cells after it.
    """
    names, cells = items.names, items.cells
    ids = _inherited(items, previous) if previous else list(items.ids)
    # An item that left must not hand its ratings to a new one.
    taken = {*ids, *(previous.ids if previous else ())}
    repeats = Counter(names)
    copies: Counter[str] = Counter()
    for row in range(len(ids)):
        if ids[row]:
            continue
        item = name = names[row]
        if not name or repeats[name] > 1 or name in taken or len(name) > _LONGEST:
            item = stem = f"{name[:_LONGEST].rstrip()} #{_digest(name, cells, row)}".strip()
            while item in taken:
                copies[stem] += 1
                item = f"{stem}-{copies[stem] + 1}"
        taken.add(item)
        ids[row] = item
    return ids


def _digest(name: str, cells: Cells, row: int) -> str:
    known = (column[row] for column in cells.values() if column[row] is not None)
    content = b"\n".join([name.encode(), *sorted(map(msgspec.json.encode, known))])
    return hashlib.sha256(content).hexdigest()[:6]


def _inherited(items: Items, previous: Catalog) -> list[str]:
    """The file's ids, with the previous version's where it gives none or where they are new."""
    ids = list(items.ids)
    kept = sum(item in previous.rows for item in ids)
    wanting = [row for row, item in enumerate(ids) if not item]
    if items.ids_guessed and kept < len(previous) / 2:
        wanting = [row for row, item in enumerate(ids) if item not in previous.rows]
    matches = _matches(wanting, items, previous) if wanting else {}
    taken = set(ids)
    for row, old in matches.items():
        # With many ids in common, a new id is a new item, whatever its name.
        if previous.ids[old] not in taken and (not ids[row] or len(matches) > 2 * kept):
            ids[row] = previous.ids[old]
    return ids


def _matches(rows: Sequence[int], items: Items, previous: Catalog) -> dict[int, int]:
    """For each row that was in the previous version, its row there."""
    names, old_names = _comparable_names(items, previous)
    groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for row in rows:
        groups[names[row].casefold()][0].append(row)
    for row, name in enumerate(old_names):
        groups[name.casefold()][1].append(row)
    shared = [key for key in items.cells if key in previous.columns]
    now = [names, *(items.cells[key] for key in shared)]
    before = [old_names, *(previous.columns[key].cells for key in shared)]
    matches = {}
    for name, (new, old) in groups.items():
        if name and len(new) == len(old) == 1:
            matches[new[0]] = old[0]
        elif new and old:
            matches |= _closest(
                {row: tuple(repr(column[row]) for column in now) for row in new},
                {row: tuple(repr(column[row]) for column in before) for row in old},
            )
    return matches


def _comparable_names(items: Items, previous: Catalog) -> tuple[Sequence[str], list[str]]:
    """The column that named the items before, and the names as it had them; "" for none."""
    stored = [
        "" if item.startswith("#") and item != name else name
        for item, name in zip(previous.ids, previous.names, strict=True)
    ]

    def as_in(column: Sequence[str]) -> tuple[int, Sequence[str], list[str]]:
        present = set(column)
        old = [
            name if name in present else next(filter(present.__contains__, _bare(name)), name)
            for name in stored
        ]
        found = present.intersection(old) - {""}
        return len(found), column, old

    if not any(stored):
        return [""] * len(items.ids), stored
    best = as_in(items.names)
    if best[0] < len(set(stored)) / 2:
        wanted = set(stored)
        other = as_in(max(items.texts, key=lambda texts: len(wanted.intersection(texts))))
        best = other if other[0] > best[0] else best
    return best[1:]


def _bare(name: str) -> list[str]:
    """Without what tells namesakes apart, or the Markdown or formula that was once left on it."""
    cells = name.strip("| ").split("|")
    unmarked = [
        re.sub(r'\[([^\[\]]*)\]\(\S*\)|^="(.*)"$|\*\*|`', r"\1\2", c).strip() for c in cells
    ]
    return [*(name[: found.start()] for found in re.finditer(r" \(", name))][::-1] + unmarked


def _closest(new: dict[int, tuple[str, ...]], old: dict[int, tuple[str, ...]]) -> dict[int, int]:
    """Pairs rows off, unchanged ones first, then those that kept most of their cells."""
    unchanged = defaultdict(list)
    for row, content in reversed(old.items()):
        unchanged[content].append(row)
    matches = {row: unchanged[content].pop() for row, content in new.items() if unchanged[content]}
    left, free = sorted(new.keys() - matches.keys()), sorted(old.keys() - set(matches.values()))
    if not 0 < len(left) * len(free) <= _MOST_PAIRS:
        return matches
    now = np.array([list(map(hash, new[row])) for row in left]).T
    before = np.array([list(map(hash, old[row])) for row in free]).T
    changes = np.zeros((len(left), len(free)), dtype=np.int16)
    for cells, old_cells in zip(now, before, strict=True):
        changes += cells[:, None] != old_cells
    for at in np.argsort(changes.min(axis=1), kind="stable"):
        if changes[at, nearest := changes[at].argmin()] <= len(now) / 2:
            matches[left[at]] = free[nearest]
            changes[:, nearest] = len(now)
    return matches
