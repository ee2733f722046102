"""The items that a ratings file speaks of: matched to a catalog, or made into one."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from catalog.inference.values import Values, spelling_key
from catalog.kinds.tags import Tags
from catalog.model import Catalog
from catalog.spec import Feature, Spec
from catalog.text import folded
from engine.ratings.columns import Roles
from engine.ratings.contexts import conditions_of

Match = Callable[[str], str | None]

_TRAVEL = {"distance", "transport", "crowdedness"}  # factors that only places have


def item_matcher(catalog: Catalog) -> Match:
    """Finds an item by its id, else by a name that only one item has. Never by a near miss."""
    lookups = [
        (simplify, _unique([simplify(text) for text in texts], catalog.ids))
        for simplify, texts in (
            (bare_id, catalog.ids),
            (str, catalog.names),
            (folded, catalog.names),
        )
    ]

    def match(typed: str) -> str | None:
        if typed in catalog.rows:
            return typed
        return next(filter(None, (known.get(key(typed)) for key, known in lookups)), None)

    return match


def share_of_items(cells: Sequence[str], match: Match) -> float:
    """Of the different values, those that are items."""
    distinct = set(cells)
    return sum(map(bool, map(match, distinct))) / len(distinct)


def bare_id(item: str) -> str:
    """An id as it survives a spreadsheet, which drops leading zeros and may add `.0`."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", spelling_key(item))


def _unique(keys: Sequence[str], ids: Sequence[str]) -> dict[str, str]:
    counts = Counter(keys)
    return {key: item for key, item in zip(keys, ids, strict=True) if key and counts[key] == 1}


def catalog_from(
    name: str,
    file: str,
    cells: dict[str, list[str]],
    roles: Roles,
    codebook: Mapping[str, Sequence[str]],
) -> Catalog:
    """A catalog of the rated items, known by their categories, with the file's context factors."""
    items = cells[roles.headers["item"]]
    tags: dict[str, dict[str, None]] = {item: {} for item in items if item}
    for header in roles.categories:
        known = Values(header, cells[header]).counts
        for item, text in dict.fromkeys(zip(items, cells[header], strict=True)):
            if item and text in known:
                for tag in Tags.read(text) or ():
                    tags[item][f"category {tag}" if tag.isdecimal() else tag] = None
    noun = "place" if _TRAVEL & roles.factors.keys() else "item"
    named = dict(zip(items, cells.get(roles.headers.get("name", ""), ()), strict=False))
    ids = sorted(tags, key=lambda item: (len(item), item))
    names = [named.get(i) or (f"{noun.title()} {i}" if i.isdecimal() else i) for i in ids]
    context = {f: tuple(conditions_of(h, cells[h], codebook)) for f, h in roles.factors.items()}
    spec = Spec(
        description=f"The {noun}s rated in {file}",
        noun=noun,
        plural=f"{noun}s",
        features={"categories": Feature("tags")},
        context={factor: conditions for factor, conditions in context.items() if conditions},
    )
    return Catalog(name, spec, ids, names, {"categories": [sorted(tags[i]) or None for i in ids]})
