"""What a person asked for at the start, said back in plain words."""

import re
from collections.abc import Iterable

from catalog.directions import roles
from catalog.errors import UserError
from catalog.kinds.column import Cell, Column
from catalog.kinds.ordered import Ordered
from catalog.kinds.ordinal import Ordinal
from catalog.limits import place_column
from catalog.model import Catalog
from catalog.spec import Goal
from catalog.words import tr
from engine.evidence import Context
from engine.sessions.log import Options
from engine.sessions.wishes import is_indifferent, wished_end
from tui.phrases.items import extreme, having, listed
from tui.phrases.vocabulary import is_plural, noun

BOUND = re.compile(r"([^<>=!]+?) *(<=|>=|!=|[<>=]) *([^<>=].*)")
_BAND = re.compile(r"(\D*)(\d[\d.,]*) ?[–-] ?\D?(\d[\d.,]*)(\D*)")  # such as €35–70
_NEAR_AN_END = 0.15  # the share of items that lie beyond a value


def wish(catalog: Catalog, name: str, cell: Cell) -> str:
    """ "smoky" for a wish near one end of a scale, and else the value itself."""
    column = catalog.columns[name]
    if is_indifferent(column, cell):
        if is_plural(said := noun(column)):
            return tr("{name} don't matter", name=said)
        return tr("{name} doesn't matter", name=said)
    if end := wished_end(column, cell):
        return extreme(column, end > 0)
    if isinstance(column, Ordered):
        below = float((column.amounts[column.known] < column.amount(cell)).mean())
        above = float((column.amounts[column.known] > column.amount(cell)).mean())
        if min(below, above) <= _NEAR_AN_END:
            return extreme(column, below > above)
    return having(column, cell)


def limit(catalog: Catalog, text: str) -> str:
    """ "price: up to €70" for price<=moderate. One that has no words stays as it was typed."""
    if not (bound := BOUND.fullmatch(text)):
        return text
    try:
        column, sign, value = catalog.column(bound[1]), bound[2], bound[3]
        if isinstance(column, Ordinal):
            figure, (sign, value) = value, column.in_steps(sign, value)
            if figure != value and (budget := _budget(column, sign, figure, value)):
                return f"{noun(column)}: {budget}"
        cells = [column.understand(option.strip()) for option in value.split("|")]
    except UserError:
        return text
    if column.feature.levels and sign[0] in "<>":
        return f"{noun(column)}: {_steps(column, sign, cells[0])}"
    shown = listed([column.show(cell) for cell in cells], tr("or"))
    return f"{noun(column)}: {_bound(sign, shown)}"


def _bound(sign: str, value: str) -> str:
    return {
        "<=": tr("up to {value}", value=value),
        ">=": tr("at least {value}", value=value),
        "<": tr("under {value}", value=value),
        ">": tr("over {value}", value=value),
        "!=": tr("not {value}", value=value),
    }.get(sign, value)


def _budget(column: Ordinal, sign: str, typed: str, band: str) -> str:
    """A bound in figures that falls inside a band keeps all of it, and says so."""
    figure = float(re.sub(r"[^\d.]", "", typed))
    edge = column.edges(upper=sign == "<=").get(band)
    if edge == figure:
        return ""
    bands = (_BAND.fullmatch(column.show(level)) for level in column.feature.levels)
    before, after = next(((found[1], found[4]) for found in bands if found), ("", ""))
    bound = _bound(sign, f"{before}{figure:,.10g}{after}")
    if edge is None:
        return tr("{bound} (rules none out)", bound=bound)
    return tr("{bound} (some may be {edge})", bound=bound, edge=f"{before}{edge:,.10g}{after}")


def _steps(column: Column, sign: str, level: Cell) -> str:
    """A bound on an ordinal, by the last step that it lets in."""
    levels, down = column.feature.levels, sign[0] == "<"
    at = levels.index(level) + (0 if "=" in sign else -1 if down else 1)
    if not 0 <= at < len(levels):
        return _bound(sign, column.show(level))
    said = column.show(levels[at])
    if at == (0 if down else len(levels) - 1):
        return said
    if band := _BAND.fullmatch(said):
        said = band[1] + band[3 if down else 2] + band[4]
    return _bound(f"{sign[0]}=", said)


def limits(catalog: Catalog, options: Options) -> str:
    return ", ".join(limit(catalog, text) for text in options.only)


def wishes(catalog: Catalog, options: Options) -> str:
    return ", ".join(wish(catalog, *wished) for wished in options.query.items())


def scope(catalog: Catalog, options: Options, goal: str | None, context: Context) -> str:
    occasion = catalog.spec.goals[goal] if goal else Goal("")
    like = None if options.like is None else catalog.names[catalog.row(options.like)]
    parts = [
        occasion.label,
        *(limit(catalog, text) for text in options.only),
        *(f"{f}: {it}" for f, it in context.items() if occasion.context.get(f) != it),
        like and tr("like {name}", name=like),
        *(wish(catalog, *wished) for wished in options.query.items()),
    ]
    return " · ".join(filter(None, parts))


def price_first(catalog: Catalog, columns: Iterable[Column]) -> list[Column]:
    """A budget is what people ask for most."""
    prices = {name for name, (role, _) in catalog.derived(roles).items() if role == "price"}
    return sorted(columns, key=lambda column: column.name not in prices)


def limit_example(catalog: Catalog) -> str:
    """ "price, age…": what this catalog can be limited by."""
    ordered = [column for column in catalog.compared if column.positions is not None]
    columns = price_first(catalog, ordered) or catalog.compared
    near = ["near a town"] if catalog.spec.locality and place_column(catalog) else []
    return ", ".join([*near, *map(noun, columns)][:2]) + "…"
