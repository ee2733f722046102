"""Names for items that have none, and for the many that share one."""

import math
from collections import Counter
from collections.abc import Sequence

from catalog import headers
from catalog.inference.placeholders import are_years
from catalog.inference.values import Values
from catalog.kinds.column import Column
from catalog.model import Catalog

_FEWEST_NAMESAKES = 20
_MANY_NAMESAKES = 1000
_SHARE_OF_NAMESAKES = 0.3
_LONGEST_ADDITION = 28
_SAMPLE = 5000


def stand_in_names(names: Sequence[str], key: Values | None, others: Sequence[Values]) -> list[str]:
    """An item with no name goes by its maker and model, its code, or its position."""
    code = key or next((column for column in others if headers.is_id(column.header)), None)
    header, ids = (code.header, code.texts) if code else ("", [""] * len(names))
    noun = " ".join(filter(headers.THING.has, headers.words(header))).title() or "Item"
    if not any(names):
        names = _models(others) or names
    return [
        name or (item if item and not item.isdecimal() else f"{noun} {item or at}")
        for at, (name, item) in enumerate(zip(names, ids, strict=True), start=1)
    ]


def told_apart(catalog: Catalog) -> tuple[list[str], list[str]]:
    """Where many items share names, with another column's value after each; and a note."""
    names, columns = list(catalog.names), catalog.columns.values()
    counts = Counter(names)
    rows = [row for row, name in enumerate(names) if counts[name] > 1]
    if len(rows) < max(_FEWEST_NAMESAKES, min(_SHARE_OF_NAMESAKES * len(names), _MANY_NAMESAKES)):
        return names, []
    sample = sorted(rows, key=names.__getitem__)[:_SAMPLE]
    fitness = {column: _fitness(column, names, sample) for column in columns}
    if (best := max(filter(fitness.get, columns), key=fitness.__getitem__, default=None)) is None:
        return names, []
    for row in rows:
        if (cell := best.cells[row]) is not None:
            names[row] += f" ({best.show(cell)})"
    return names, [
        f"Added {best.name} to the names that items share. --name-column keeps them bare."
    ]


def _models(columns: Sequence[Values]) -> list[str]:
    """Such as Ford Fiesta, which recurs too often to be the name column and no feature."""
    worded = [c for c in columns if c.share(lambda text: any(map(str.isalpha, text))) > 0.5]
    if not (model := next((c for c in worded if headers.THING.names(c.header)), None)):
        return []
    models = [text if text in model.counts else "" for text in model.texts]
    if not (maker := next((c for c in worded if headers.MAKER.ends(c.header)), None)):
        return models
    return [
        f"{make} {name}" if name and make in maker.counts and not name.startswith(make) else name
        for make, name in zip(maker.texts, models, strict=True)
    ]


def _fitness(column: Column, names: list[str], rows: list[int]) -> float:
    """How many namesakes it tells apart, counting most what people would add: a maker or a year."""
    header = column.name
    telling = any(hint.within(header) for hint in (headers.MAKER, headers.PEOPLE, headers.TOWN))
    cells = [column.cells[row] for row in rows]
    if column.kind == "number":
        year = are_years(header, set(cells) - {None})
        liking = 1 if year else 0.3 if column.feature.unit else 0
    elif column.kind in ("category", "ordinal", "date"):
        liking = 1.2 if telling else 0.6
    else:
        liking = 1.2 if column.kind == "text" and telling and not headers.ID.ends(header) else 0
    shown = [column.show(cell) for cell in cells if cell is not None] if liking else []
    if not shown or sum(map(len, shown)) > _LONGEST_ADDITION * len(shown):
        return 0
    before = len({names[row] for row in rows})
    after = len({(names[row], cell) for row, cell in zip(rows, cells, strict=True)})
    return liking * math.sqrt((after - before) / max(len(rows) - before, 1))
