"""The words for a scale's two ends and two directions, whether or not its catalog gives any."""

import re
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from catalog.kinds.column import Column
from catalog.kinds.number import Number
from catalog.words import is_english, tr


class Words(NamedTuple):
    high: str
    low: str
    more: str
    less: str


class Grammar(Enum):
    """How a feature's words fit into a sentence."""

    ADJECTIVE = auto()  # cheaper
    COUNT = auto()  # fewer rooms
    NOUN = auto()  # higher altitude, more RAM
    UNKNOWN = auto()  # only its figures are sure to read well


_ACRONYMS = re.compile(r"\b(ram|cpu|gpu|ssd|hdd|abv|mpg|imdb|usb|gps|os)\b", re.IGNORECASE)
_COUNT = re.compile(r"(?:number|num|no\.?) of (.+)|((?:[a-z]+ )?[a-z]+[^\Wisu\d]s)")
_SCORE = re.compile(r"\b(score|rating|level|grade)\b")
# Nouns that can be high or low.
_LEVEL = re.compile(
    r"\b(\w*score|rating|level|grade|price|cost|fee|rent|rate|tax|salary|income|altitude|elevation"
    r"|mileage|speed|weight|resolution|capacity|power|torque|temperature|pressure|consumption"
    r"|efficiency|quality|popularity|difficulty|complexity|density|frequency|value|content)$"
)
_CALENDAR = re.compile(r"\b(year|released?|built|published|vintage|founded|\w*jahr\w*|anno)\b")


def label(column: Column) -> str:
    return _ACRONYMS.sub(lambda letters: letters[0].upper(), column.label)


def noun(column: Column) -> str:
    """A feature's label as it reads inside a sentence."""
    name = label(column)
    return name.lower() if name[1:].islower() and is_english() else name


def is_plural(name: str) -> bool:
    return bool(re.search(r"[a-hj-rtv-z]s$", name)) and " of " not in name


def words(column: Column) -> Words:
    given, usual = column.feature, _usual(column)[0]
    return Words(
        given.high or usual.high,
        given.low or (tr("not {quality}", quality=given.high) if given.high else usual.low),
        given.more or usual.more,
        given.less or usual.less,
    )


def grammar(column: Column) -> Grammar:
    given = column.feature
    return Grammar.ADJECTIVE if given.high or given.more or given.less else _usual(column)[1]


def is_absence(column: Column, high: bool) -> bool:
    """Whether this end is only the lack of the other, as "not salty" is."""
    feature = column.feature
    return bool(feature.high) and not (high or feature.low or feature.levels)


def is_year(column: Column) -> bool:
    if not isinstance(column, Number) or not column.known.any():
        return False
    named = _CALENDAR.search(f"{column.label} {column.feature.unit}".lower())
    return bool(named and np.nanmin(column.amounts) > 1000 and np.nanmax(column.amounts) < 2200)


def _usual(column: Column) -> tuple[Words, Grammar]:
    name, feature = noun(column), column.feature
    if column.kind == "date":
        return Words(tr("recent"), tr("early"), tr("later"), tr("earlier")), Grammar.ADJECTIVE
    if everyday := _everyday("year" if is_year(column) else column.label.lower()):
        return everyday, Grammar.ADJECTIVE
    if feature.range and not _SCORE.search(name):
        name = tr("{name} score", name=name)  # which reads well after a noun or an adjective
    more, less = tr("more {name}", name=name), tr("less {name}", name=name)
    if feature.range or _LEVEL.search(name.lower()):
        ends = tr("high {name}", name=name), tr("low {name}", name=name)
        steps = tr("higher {name}", name=name), tr("lower {name}", name=name)
        return Words(*ends, *steps), Grammar.NOUN
    if column.kind == "number" and not feature.unit and (count := _COUNT.fullmatch(name)):
        name = count[1] or count[2]
        ends = tr("many {things}", things=name), tr("few {things}", things=name)
        steps = tr("more {name}", name=name), tr("fewer {things}", things=name)
        return Words(*ends, *steps), Grammar.COUNT
    if feature.unit not in ("", "%"):
        ends = tr("plenty of {name}", name=name), tr("little {name}", name=name)
        return Words(*ends, more, less), Grammar.NOUN
    ends = tr("{name} on the high side", name=name), tr("{name} on the low side", name=name)
    steps = tr("{name} higher", name=name), tr("{name} lower", name=name)
    return Words(*ends, *steps), Grammar.UNKNOWN


def _everyday(measure: str) -> Words | None:
    match measure:
        case "price" | "cost" | "rent" | "fare" | "preis" | "prezzo" | "prix" | "precio":
            return Words(tr("pricey"), tr("affordable"), tr("pricier"), tr("cheaper"))
        case "duration" | "length" | "runtime" | "running time":
            return Words(tr("long"), tr("short"), tr("longer"), tr("shorter"))
        case "weight":
            return Words(tr("heavy"), tr("light"), tr("heavier"), tr("lighter"))
        case "size" | "screen size" | "screen" | "inches" | "area":
            return Words(tr("large"), tr("small"), tr("larger"), tr("smaller"))
        case "distance":
            return Words(tr("far away"), tr("nearby"), tr("farther"), tr("nearer"))
        case "age":
            return Words(tr("old"), tr("young"), tr("older"), tr("younger"))
        case "year":
            return Words(tr("recent"), tr("old"), tr("newer"), tr("older"))
        case "speed":
            return Words(tr("fast"), tr("slow"), tr("faster"), tr("slower"))
        case "rating" | "stars":
            return Words(
                tr("highly rated"), tr("poorly rated"), tr("better rated"), tr("lower rated")
            )
    return None
