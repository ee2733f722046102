"""Which column identifies the items, and which names them."""

from collections.abc import Sequence

from catalog import headers
from catalog.errors import UserError
from catalog.inference import codes, scales
from catalog.inference.kinds import is_prose
from catalog.inference.numbers import parse
from catalog.inference.values import Values

_MOSTLY = 0.6
_ENOUGH_NAMES = 30  # names, however often each recurs
_ASIDE = headers.Hint("user file image photo sort seo alt type")  # a name, but not the item's


def id_column(columns: Sequence[Values]) -> Values | None:
    """`id` itself, or else a column of distinct values with a name like `placeID` or `SKU`."""
    if exact := _called("id", columns):
        return exact
    unique = [c for c in columns if c.is_unique and not headers.ROW_NUMBER.names(c.header)]
    fitting = [column for column in unique if headers.is_id(column.header)]
    fitting += [column for column in unique if _is_stock_code(column.header)]
    fitting += [column for column in unique if _is_glued_id(column)]
    if not fitting:
        return None
    fitting[0].texts = [text if text in fitting[0].counts else "" for text in fitting[0].texts]
    return fitting[0]


def name_column(columns: Sequence[Values], ids: Values | None) -> Values | None:
    """`name` itself, or else the column that best tells the items apart in words."""
    others = [column for column in columns if column is not ids]
    if (exact := _called("name", others)) and any(exact.texts):
        return exact
    worded = (c for c in columns if c.share(_is_worded) >= _MOSTLY and not codes.shape(c))
    leading = next(worded, None)
    fitness = {column: _fitness_as_name(column, column is leading, bool(ids)) for column in others}
    return max(filter(fitness.get, others), key=fitness.__getitem__, default=None)


def check_distinct(ids: Values, rows: Sequence[int]) -> None:
    first: dict[str, int] = {}
    for row, item in zip(rows, ids.texts, strict=True):
        if item and first.setdefault(item, row) != row:
            raise UserError(
                f"Rows {first[item]} and {row} have the same {ids.header}, {item[:40]!r}. "
                "Give each item its own, or name another --id-column."
            )


def _is_glued_id(values: Values) -> bool:
    return values.header.lower().endswith("id") and codes.is_identifier(values)


def _is_stock_code(header: str) -> bool:
    otherwise = headers.CONTACT.within(header) or headers.AMOUNT.within(header)
    return headers.STOCK_CODE.within(header) and not otherwise


def _called(name: str, columns: Sequence[Values]) -> Values | None:
    alike = [column for column in columns if column.header.lower() == name]
    return min(alike, key=lambda column: column.header != name, default=None)


def _is_worded(text: str) -> bool:
    return not parse(text) and any(map(str.isalpha, text))


def _is_quality(values: Values) -> bool:
    ordered = None not in map(scales.truth, values.sample) or scales.in_order(values.sample)
    return bool(ordered) or headers.QUALITY.ends(values.header)


def _fitness_as_name(values: Values, leads: bool, has_ids: bool) -> float:
    """`leads`: it is the first column of words."""
    header = values.header
    telling = len(values.counts) / len(values.texts)
    if codes.shape(values) in ("links", "file names", "e-mail addresses"):
        return 0
    many = len(values.counts) > _ENOUGH_NAMES
    if headers.NAME.names(header) and (many or telling > 0.2):
        return (2 if header.lower() == "label" else 3) + telling
    if values.share(_is_worded) < _MOSTLY or values.share(lambda text: "|" in text) > 0.3:
        return 0
    if headers.NAME.within(header):
        of_another = any(hint.within(header) for hint in (headers.PEOPLE, headers.MAKER, _ASIDE))
        of_the_thing = headers.NAME.ends(header) and headers.THING.within(header)
        if telling > 0.4 or (of_the_thing and (many or telling >= 0.1)):
            return (2.2 if of_the_thing else 1 if of_another else 2) + telling
    if telling > 0.4 and headers.THING.names(header):
        return 1.5 + telling
    if telling < 0.5 or codes.shape(values) or codes.is_machine_code(values):
        return 0
    if _is_quality(values) and (has_ids or not leads or telling < 1):
        return 0  # as the name, it would be lost as a feature
    if telling < 0.7 and not leads:
        return 0
    initials = not leads and max(map(len, values.sample)) < 3
    doubtful = initials or is_prose(values) or codes.why_not_compared(values)
    return 0.1 if doubtful else 0.5 if telling < 0.7 else 1  # among equals, the leftmost wins
