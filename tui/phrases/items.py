"""An item's name and values, and one feature's ends and directions, in plain words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from catalog.kinds.column import Cell, Column
from catalog.model import Catalog
from catalog.text import counted, folded
from catalog.words import tr
from engine.evidence import Direction
from tui.phrases.vocabulary import Grammar, grammar, is_absence, is_year, label, noun, words

T = TypeVar("T")

_VAGUE = ("other", "some", "all", "any", "low", "medium", "high", "limited", "small", "large")
_LEADS_IN = re.compile(r".+ (for|with|to|in|on|at)")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(parts: Sequence[str], last: str = "") -> str:
    """
    >>> listed(["smoky", "dry", "light"])
    'smoky, dry and light'
    """
    return f" {last or tr('and')} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def prefixes(parts: Sequence[T]) -> list[Sequence[T]]:
    """
    >>> prefixes("abc")
    ['abc', 'ab', 'a']
    """
    return [parts[:count] for count in range(len(parts), 0, -1)]


def items(catalog: Catalog, count: int) -> str:
    return counted(count, catalog.spec.noun, catalog.spec.plural)


def full_name(catalog: Catalog, row: int) -> str:
    """An item's name, with its id if others have the same name."""
    name = catalog.names[row]
    if name in catalog.derived(_shared_names):
        return tr("{name} (id {id})", name=name, id=catalog.ids[row])
    return name


def title(column: Column) -> str:
    """A feature's label at the start of a row."""
    return capital(label(column))


def shown(column: Column, cell: Cell) -> str:
    if column.kind == "flag":
        return tr("yes") if cell else tr("no")
    return f"{cell:g}" if column.feature.unit and is_year(column) else column.show(cell)


def value(column: Column, row: int) -> str:
    return "" if column.cells[row] is None else shown(column, column.cells[row])


def stated(column: Column, cell: Cell) -> str:
    """ "Smoke: 4 of 5"."""
    text = shown(column, cell)
    if scale := column.feature.range:
        text = tr("{value} of {most}", value=text, most=f"{scale[1]:g}")
    return f"{title(column)}: {text}"


def is_in_name(catalog: Catalog, column: Column, row: int) -> bool:
    """Whether an item's name gives this value already, as it often does its maker."""
    if column.kind != "category" or len(text := value(column, row)) < 4:
        return False
    return f" {folded(text)} " in f" {folded(catalog.names[row])} "


def subtitle(catalog: Catalog, row: int, room: int = 1000) -> str:
    """Where room is short, it closes up and then leaves out the last facts whole."""
    columns = (catalog.columns[name] for name in catalog.spec.subtitle)
    values = [text for c in columns if (text := value(c, row)) and not is_in_name(catalog, c, row)]
    ways = [joint.join(part) for part in prefixes(values) for joint in (" · ", ", ")]
    return next((way for way in ways if len(way) <= room), ways[-1] if ways else "")


def blurb(catalog: Catalog, row: int) -> str:
    column = catalog.columns.get(catalog.spec.blurb)
    return value(column, row) if column else ""


def length_of(km: float) -> str:
    """
    >>> length_of(0.347), length_of(2.46), length_of(12.4)
    ('350 m', '2.5 km', '12 km')
    """
    metres = round(km * 1000, -1)
    return f"{metres:.0f} m" if metres < 1000 else f"{km:.2g} km" if km < 10 else f"{km:,.0f} km"


def extreme(column: Column, high: bool) -> str:
    """ "smoky", or failing a word for it, "high altitude"."""
    if column.feature.levels and grammar(column) is not Grammar.ADJECTIVE:
        return having(column, column.feature.levels[-high])
    if column.kind == "flag":
        return having(column, high)
    return words(column).high if high else words(column).low


def change(column: Column, direction: Direction) -> str:
    """ "smokier", or failing a word for it, "higher altitude"."""
    if direction != "other":
        return words(column).more if direction == "more" else words(column).less
    if column.kind == "place":
        return tr("somewhere else")
    if leads_in(column):
        return tr("{name} something else", name=noun(column))
    return tr("different {name}", name=noun(column))


def leads_in(column: Column) -> bool:
    """Whether its label is the start of a phrase, as "good for" is."""
    return bool(_LEADS_IN.fullmatch(noun(column)))


def having(column: Column, cell: Cell) -> str:
    """One value or tag as a quality: "Islay", "sherry cask", "with terrace", "4wd drive"."""
    name = noun(column)
    if column.kind == "tags":
        text = listed([column.show([tag]) for tag in ([cell] if isinstance(cell, str) else cell)])
        is_minor = column.feature.weight < 1  # and so needs its name to make sense
        return tr("{value} {name}", value=text, name=name) if is_minor else text
    text = column.show(cell).rstrip(".")
    if text.lower() == "yes":
        return tr("with {name}", name=name)
    if text.lower() in ("no", "none"):
        return tr("no {name}", name=name)
    if column.positions is not None or leads_in(column):
        return f"{name} {shown(column, cell)}"
    if sum(map(str.isalpha, text)) > 3 and text.lower() not in _VAGUE:
        return text
    return tr("{value} {name}", value=text, name=name)


def is_towards(column: Column, row: int, high: bool) -> bool:
    """Whether the word for one end of a scale is true of an item. The middle step has neither."""
    if column.kind == "flag":
        return column.cells[row] is high
    at = math.nan if column.positions is None else float(column.positions[row])
    if not high:
        return at <= 0.35
    return at >= 0.5 if is_absence(column, high=False) else at > 0.5  # half a flavour is plenty


def _shared_names(catalog: Catalog) -> set[str]:
    return {name for name, count in Counter(catalog.names).items() if count > 1}
