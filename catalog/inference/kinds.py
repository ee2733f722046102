"""Reading one column as the kind that it appears to be, or that the user says it is."""

import html
import re
from collections.abc import Sequence

from catalog import headers
from catalog.dates import readings
from catalog.errors import AmbiguousFile, UserError, unknown
from catalog.inference import codes, dates, scales
from catalog.inference.numbers import Amounts, Habit, is_free, parse, read_amounts
from catalog.inference.placeholders import are_years, placeholders
from catalog.inference.places import holds_places, read_places
from catalog.inference.tags import holds_tags, read_tags
from catalog.inference.values import Understood, Values, spelling_key, usual_spellings
from catalog.kinds import KINDS
from catalog.preview import DATE_ORDERS
from catalog.spec import Feature
from catalog.text import plain
from catalog.units import is_money

_MOSTLY = 0.8
_PROSE_WORDS = 5.0
_ENOUGH_TO_REPEAT = 12  # rows among which a category's values would recur
_MOST_WORDED = 40
_HTML = re.compile(
    r"</?(?:p|br|div|span|a|b|i|u|em|strong|ul|ol|li|h\d|img|meta|font|table|tbody|t[rdh])"
    r"(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)


def infer(values: Values, habit: Habit) -> Understood:
    if flag := _flag(values):
        return flag
    if values.is_constant:
        return as_text(values, "the same wherever it is given")
    if holds_places(values):
        return read_places(values)
    if dates.holds_dates(values):
        return _dates(values, habit)
    if reason := codes.why_not_compared(values):
        return as_text(values, reason)
    if levels := _known_order(values):
        return _as_ordinal(values, levels)
    if not codes.is_label(values) and (number := _number(values, habit)):
        return number
    if holds_tags(values):
        return read_tags(values)
    if is_prose(values):
        return as_text(values, "free text")
    if values.known >= _ENOUGH_TO_REPEAT and values.variety > 0.9:
        return as_text(values, "different for nearly every item")
    return _as_category(values)


def read_as(kind: str, values: Values, habit: Habit, levels: Sequence[str] = ()) -> Understood:
    match kind:
        case "number":
            understood = _as_number(values, read_amounts(values, habit))
        case "ordinal":
            understood = _as_ordinal(values, tuple(levels) or _own_order(values, habit))
        case "date":
            understood = dates.read_dates(values, habit.dates)
        case "flag":
            understood = _as_flag(values)
        case "category" | "tags" | "place" | "text":
            simple = {"category": _as_category, "tags": read_tags, "place": read_places}
            understood = simple.get(kind, as_text)(values)
        case _:
            raise unknown(f"kind for {values.header}:", kind, KINDS)
    if values.counts and all(cell is None for cell in understood.cells):
        example = values.cite(values.sample[0])
        raise UserError(
            f"Column {values.header!r} can't be a {kind}: see {example}. Change its kind."
        )
    return understood


def possible_kinds(values: Values) -> tuple[str, ...]:
    """The kinds that a column could be read as without an error, judged by a sample."""
    numbers = values.share(parse)
    dated = ["date"] if values.share(readings) >= 0.5 else []
    if dated and len(dates.possible_orders(values)) > 1:
        dated = list(DATE_ORDERS)
    few = len(values.counts) <= scales.MOST_BANDS
    fits = {
        "number": numbers > 0,
        **dict.fromkeys(dated, True),
        "ordinal": few and (numbers == 1 or bool(_known_order(values))),
        "category": True,
        "flag": few and values.share(lambda text: scales.truth(text) is not None) > 0,
        "tags": True,
        "place": holds_places(values),
        "text": True,
    }
    return tuple(kind for kind in fits if fits[kind])


def as_text(values: Values, reason: str = "") -> Understood:
    meanings = {text: _without_html(text) if "<" in text else text for text in values.counts}
    return Understood(Feature("text"), values.cells(meanings), reason)


def _without_html(text: str) -> str | None:
    """Shops and maps keep descriptions as web pages."""
    bare, tags = _HTML.subn(" ", text)
    return (plain(html.unescape(bare)) or None) if tags else text


def _dates(values: Values, habit: Habit) -> Understood:
    if dates.are_records(values):
        return as_text(values, "dates of record-keeping")
    try:
        return dates.read_dates(values, habit.dates)
    except AmbiguousFile:
        return as_text(values, f"dates whose day and month can't be told apart. {dates.SETTLE}")


def is_prose(values: Values) -> bool:
    mean_words = sum(text.count(" ") + 1 for text in values.sample) / max(len(values.sample), 1)
    if headers.PROSE.ends(values.header):
        return values.variety > 0.5 or mean_words > 3
    return mean_words > _PROSE_WORDS and (values.variety > 0.3 or len(values.counts) > 50)


def _spellings(values: Values) -> dict[str, str]:
    return usual_spellings(values.counts.items())


def _as_category(values: Values) -> Understood:
    usual = _spellings(values)
    words = {}
    if len(usual) <= _MOST_WORDED:
        joined = (text for text in usual.values() if re.fullmatch(r"[^\W_]+(?:_[^\W_]+)+", text))
        words = {text: text.replace("_", " ") for text in joined}
    return Understood(Feature("category", words=words), values.cells(usual))


def _flag(values: Values) -> Understood | None:
    if len(values.counts) > scales.MOST_LEVELS:
        return None
    truths = {scales.truth(text) for text in values.counts if text.lower() != "none"}
    if truths == {True, False}:
        return _as_flag(values)
    ticked = truths == {True} and values.has_blanks and not values.sample[0][0].isdigit()
    return _as_flag(values) if ticked else None


def _as_flag(values: Values) -> Understood:
    meanings = {text: truth for text in values.counts if (truth := scales.truth(text)) is not None}
    remark = values.unread(meanings)
    if set(meanings.values()) == {True} and values.has_blanks:
        meanings[""], remark = False, "took empty cells as no"
    return Understood(Feature("flag"), values.cells(meanings), remark)


def _number(values: Values, habit: Habit) -> Understood | None:
    if values.share(lambda text: parse(text) or is_free(text)) < 0.5:
        return None
    amounts = read_amounts(values, habit)
    strays = [text for text in values.counts if text not in amounts.meanings]
    read = 1 - sum(map(values.counts.__getitem__, strays)) / values.known
    other_units = {found.unit for found in map(parse, strays) if found}
    if other_units and is_money(amounts.unit) and any(map(is_money, other_units)):
        return as_text(values, "amounts in more than one currency")
    if amounts.unit.isupper() and any(t.endswith(amounts.unit) and t.isalpha() for t in strays):
        return None  # 2WD, 4WD and AWD
    worded = not any(map(str.isdigit, "".join(strays)))  # "ask", "sold out"
    if read >= _MOSTLY or (read >= 0.5 and worded and len(strays) < min(4, len(amounts.meanings))):
        return _as_number(values, amounts)
    return None


def _as_number(values: Values, amounts: Amounts) -> Understood:
    none = placeholders(values, amounts.meanings)
    meanings = {text: amount for text, amount in amounts.meanings.items() if amount not in none}
    unit = amounts.unit or headers.wording(values.header).unit
    if unit and headers.YEAR.within(unit) and are_years(unit, set(meanings.values())):
        unit = ""
    remarks = [values.unread(amounts.meanings)]
    if none:
        remarks.append(f"took {' and '.join(f'{n:.0f}' for n in sorted(none))} for no value")
    feature = Feature("number", unit=unit)
    return Understood(feature, values.cells(meanings), "; ".join(filter(None, remarks)))


def _known_order(values: Values) -> tuple[str, ...]:
    few = len(values.counts) <= scales.MOST_BANDS
    return scales.in_order(set(_spellings(values).values())) if few else ()


def _own_order(values: Values, habit: Habit) -> tuple[str, ...]:
    if levels := _known_order(values):
        return levels
    amounts = read_amounts(values, habit).meanings
    if len(amounts) < len(values.counts):
        raise UserError(
            f"The order of {values.header!r} is unknown. "
            f"List its values, lowest first: --levels '{values.header}=low,high'."
        )
    return tuple(sorted(amounts, key=amounts.__getitem__))


def _as_ordinal(values: Values, levels: tuple[str, ...]) -> Understood:
    by_key = {spelling_key(level): level for level in levels}
    for text in values.counts:
        if spelling_key(text) not in by_key:
            raise UserError(
                f"Column {values.header!r} has {values.cite(text)}, which is not among its levels. "
                "Add it to them."
            )
    meanings = {text: by_key[spelling_key(text)] for text in values.counts}
    return Understood(Feature("ordinal", levels=levels), values.cells(meanings))
