"""What stands out about an item, and how it differs from another, in a sentence."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from catalog.directions import directions
from catalog.kinds.column import Column
from catalog.kinds.number import Number
from catalog.kinds.ordered import Ordered
from catalog.limits import place_column
from catalog.model import Catalog
from catalog.words import tr
from engine.sessions.concerns import Concerns, rise
from tui.phrases.items import (
    capital,
    change,
    extreme,
    having,
    is_towards,
    leads_in,
    length_of,
    listed,
    prefixes,
    value,
)
from tui.phrases.vocabulary import Grammar, grammar, is_absence, is_year, noun

# Shares of a feature's whole span.
NOTICEABLE = 0.09
_WORTH_SAYING = 0.14
_LARGE = 0.45
_MOST_TRAITS = 3
_NO_CONCERNS = Concerns()


class Trait(NamedTuple):
    force: float
    text: str
    grammar: Grammar = Grammar.ADJECTIVE
    graded: str = ""  # with "very", "much" or "slightly", which only the first trait says


def summary(
    catalog: Catalog,
    row: int,
    reference: int | None,
    called: str,
    room: int,
    far: bool = True,
    concerns: Concerns = _NO_CONCERNS,
) -> str:
    """An item against the reference, or else on its own, in about `room` characters.

    `far` is whether to say how far apart the two are. What the person cares about takes
    precedence, and what doesn't matter to them goes unsaid.
    """
    columns = concerns.heeded(catalog.compared)
    if reference is None or reference == row:
        own = qualities(catalog, columns, row)
        return _within(room, [_described(part) for part in prefixes(own)])
    differing = _differing(columns, row, reference)
    traits = _strongest(_comparatives(catalog, differing, row, reference, concerns.features))
    worded = [trait for trait in traits if trait.grammar is not Grammar.UNKNOWN]
    besides = [trait.text for trait in traits if trait.grammar is Grammar.UNKNOWN]
    besides += _extras(differing, row, reference)
    far = far and not any(catalog.columns[name].kind == "place" for name in concerns.indifferent)
    if far and (away := distance(catalog, row, reference)):
        place = tr("it") if worded else called
        besides.insert(0, tr("{distance} from {place}", distance=away, place=place))
    ways = []
    for part in prefixes(worded):
        than = _described(part, called)
        ways += ["; ".join([than, *some]) for some in prefixes(besides[: _MOST_TRAITS - len(part)])]
        ways += [than, _described(part)]
    if not ways:
        unlike = prefixes(_unlike(differing)[: 1 if besides else None])
        ways = ["; ".join([*besides[:2], tr("different {name}", name=listed(p))]) for p in unlike]
        ways += ["; ".join(part) for part in prefixes(besides[:_MOST_TRAITS])]
    if not ways and any(c.known[row] and c.known[reference] for c in catalog.compared):
        ways = [tr("much like {other}", other=called)]
    return _within(room, ways)


def trade_off(catalog: Catalog, row: int, against: int, features: Sequence[str]) -> list[str]:
    """For each feature, how an item differs from another: "€160 cheaper", "SSD instead of HDD"."""
    return [_contrast(catalog, catalog.columns[name], row, against) for name in features]


def _contrast(catalog: Catalog, column: Column, row: int, other: int) -> str:
    mine, theirs = column.cells[row], column.cells[other]
    if mine is None:
        return f"{noun(column)} unknown"
    if theirs is None or column.kind in ("flag", "text"):
        return having(column, mine)
    if isinstance(column, Ordered):
        return _comparative(column, row, other).text
    if column.kind == "place":
        return f"{distance(catalog, row, other) or '0 m'} away"
    if column.kind == "tags":
        mine, theirs = (
            [t for t in a if t not in b][:2] for a, b in ((mine, theirs), (theirs, mine))
        )
        if not (mine and theirs):
            return f"with {having(column, mine)}" if mine else f"without {having(column, theirs)}"
    return f"{having(column, mine)} instead of {column.show(theirs)}"


def gap(column: Column, row: int, other: int) -> float:
    """How far `row` is above `other`, from -1 to 1; with no order, 1 if they differ at all."""
    mine, theirs = column.cells[row], column.cells[other]
    if column.positions is None or mine is None or theirs is None:
        return float(mine != theirs)
    step = float(column.positions[row] - column.positions[other])
    if isinstance(column, Number) and not column.feature.range:
        # A few dear items must not make 500 and 1,100 look alike, so rank counts too.
        return (step + float(column.percentiles[row] - column.percentiles[other])) / 2
    return step


def qualities(catalog: Catalog, columns: Sequence[Column], row: int) -> list[Trait]:
    """What stands out about an item and has a word, most striking first."""
    found = []
    for column in columns:
        if column.positions is None or column.cells[row] is None:
            continue
        at = float(column.positions[row])
        unusual = at - catalog.derived(_means)[column.name]
        high = unusual > 0
        if abs(unusual) < _WORTH_SAYING or not is_towards(column, row, high):
            continue
        word, kind = extreme(column, high), grammar(column)
        adjective = kind is Grammar.ADJECTIVE
        # A step's own name is on the card already.
        repeats = column.feature.levels and (not adjective or word == value(column, row))
        if not (repeats or kind is Grammar.UNKNOWN or is_absence(column, high)):
            very = at >= 0.85 and column.kind == "number" and adjective
            # What an item has says more than what it lacks.
            force = abs(unusual) * column.feature.weight * (1 if high else 0.6)
            found.append(Trait(force, word, kind, tr("very {word}", word=word) if very else ""))
    return _strongest(found)


def distance(catalog: Catalog, row: int, other: int) -> str:
    """ "12 km", or "" unless both have positions, and different ones."""
    places = place_column(catalog)
    if places is None or places.cells[row] is None or places.cells[other] is None:
        return ""
    nearness = places.nearness
    km = float(nearness.distance(nearness.points[:, row], slice(other, other + 1))[0])
    return length_of(km) if km >= 0.005 else ""


def _differing(columns: Sequence[Column], row: int, other: int) -> list[Column]:
    pairs = ((column, column.cells[row], column.cells[other]) for column in columns)
    return [c for c, mine, theirs in pairs if None not in (mine, theirs) and mine != theirs]


def _comparatives(
    catalog: Catalog, differing: Sequence[Column], row: int, other: int, first: Collection[str]
) -> list[Trait]:
    """The largest differences; slight ones only if there are no others."""
    directed, sizes = directions(catalog), {}
    for column in differing:
        if isinstance(column, Ordered):
            # A figure that the person watches is worth saying, however small the difference.
            watched = column.name in first and not column.feature.range
            sizes[column] = abs(gap(column, row, other)) + (_WORTH_SAYING if watched else 0)
    least = _WORTH_SAYING if max(sizes.values(), default=0) >= _WORTH_SAYING else NOTICEABLE
    forces = {
        column: size * column.feature.weight * (1.5 if column.name in directed else 1)
        for column, size in sizes.items()
        if size >= least
    }
    largest = sorted(forces, key=lambda column: -forces[column])[:_MOST_TRAITS]
    return [_comparative(column, row, other)._replace(force=forces[column]) for column in largest]


def _comparative(column: Ordered, row: int, other: int) -> Trait:
    """ "€160 cheaper", "much smokier", or failing any word, "load 127 vs 111"."""
    kind, size = grammar(column), abs(gap(column, row, other))
    word = change(column, "more" if rise(column, row, other) > 0 else "less")
    feature = column.feature
    amount = _difference(column, abs(float(column.amounts[row] - column.amounts[other])))
    has_scale = feature.range or feature.levels or feature.more or feature.less
    too_fine = size < NOTICEABLE and not (amount or has_scale)  # for even "slightly" to be of use
    if too_fine or kind is Grammar.UNKNOWN or (feature.levels and kind is not Grammar.ADJECTIVE):
        mine, theirs = value(column, row), value(column, other)
        text = tr("{name} {mine} vs {theirs}", name=noun(column), mine=mine, theirs=theirs)
        return Trait(size, text, Grammar.UNKNOWN)
    if amount:
        return Trait(size, tr("{amount} {more}", amount=amount, more=word), kind)
    if size >= _LARGE and column.kind == "number" and kind is not Grammar.COUNT:
        return Trait(size, word, kind, tr("much {word}", word=word))
    slight = tr("slightly {word}", word=word) if size < _WORTH_SAYING else ""
    return Trait(size, word, kind, slight)


def _difference(column: Column, amount: float) -> str:
    """A difference in its unit, or "" if a figure would say less than the word alone."""
    feature = column.feature
    amount = round(amount) if amount >= 20 else float(f"{amount:.3g}")
    if column.kind == "date":
        return _period(amount)
    if is_year(column):
        return _period(amount * 365.25)
    if column.kind != "number" or feature.range or feature.more or feature.unit == "%":
        return ""
    if column.label.lower() == "inches":
        return f"{amount:g}″"
    countable = grammar(column) is Grammar.COUNT and 1 < amount < 1000
    return column.show(amount) if feature.unit or countable else ""


def _period(days: float) -> str:
    if days < 60:
        return tr("1 day") if round(days) == 1 else tr("{count} days", count=round(days))
    if days < 360:
        return tr("{count} months", count=round(days / 30.44))
    years = round(days / 365.25)
    return tr("1 year") if years == 1 else tr("{count} years", count=years)


def _extras(differing: Sequence[Column], row: int, other: int) -> list[str]:
    """What only `row` offers, where that makes a phrase: "good for wine", "with terrace"."""
    found = []
    for column in differing:
        mine, weight = column.cells[row], column.feature.weight
        if column.kind == "flag":
            found.append(Trait(weight, having(column, mine)))
        elif column.kind == "tags" and leads_in(column):
            new = [column.show([tag]) for tag in mine if tag not in column.cells[other]]
            if new:
                found.append(Trait(weight, f"{noun(column)} {listed(new[:2])}"))
    return [trait.text for trait in _strongest(found)]


def _unlike(differing: Sequence[Column]) -> list[str]:
    """The features with no order on which two items differ."""
    found = [
        Trait(column.feature.weight, noun(column))
        for column in differing
        if column.kind in ("category", "tags") and not leads_in(column)
    ]
    return [trait.text for trait in _strongest(found)]


def _means(catalog: Catalog) -> dict[str, float]:
    ordered = ((column, column.positions) for column in catalog.compared)
    return {c.name: float(at[c.known].mean()) for c, at in ordered if at is not None}


def _strongest(found: list[Trait]) -> list[Trait]:
    kept = sorted(found, key=lambda trait: -trait.force)[:_MOST_TRAITS]
    return [trait._replace(text=trait.graded or trait.text) for trait in kept[:1]] + kept[1:]


def _described(traits: Sequence[Trait], than: str = "") -> str:
    """ "longer than your pick, with 2 fewer rooms"."""
    adjectives = listed([trait.text for trait in traits if trait.grammar is Grammar.ADJECTIVE])
    nouns = listed([trait.text for trait in traits if trait.grammar is not Grammar.ADJECTIVE])
    text = adjectives or nouns
    if than:
        text = tr("{more} than {other}", more=text, other=than)
    return tr("{some}, with {more}", some=text, more=nouns) if adjectives and nouns else text


def _within(room: int, ways: list[str]) -> str:
    """The first way of saying it that fits, allowing for line breaks, or else the last."""
    fits = (way for way in ways if len(way) <= 0.85 * room)
    return capital(next(fits, ways[-1] if ways else ""))
