"""Making a table out of raw columns: clean text, distinct headers, nothing past the limits."""

import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, time

from catalog.errors import UserError
from catalog.readers import bounds
from catalog.readers.table import Table
from catalog.text import plain

_MISSING = frozenset(
    """
    ? ?? ??? - -- --- – — . .. ... … n/a n.a. n.a na n/d n.d. k.a. nan null nil (null) <na> <null>
    \\n unknown missing undefined tbd tba (blank) (empty) #n/a #nv #value! #div/0! #ref! #name?
    #num! #null! #wert! unbekannt inconnu desconocido ukjent
    """.split()  # noqa: SIM905
) | {"", "not available", "not known", "no data", "not applicable"}
_LONGEST_MISSING = max(map(len, _MISSING))


def is_missing(text: str) -> bool:
    return len(text) <= _LONGEST_MISSING and text.lower() in _MISSING


def clean(text: str) -> str:
    if text.isascii():
        return plain(text)
    return plain(unicodedata.normalize("NFC", text).replace("\u200b", ""))


def as_text(value: object) -> str:
    """A workbook's or JSON's typed value, as a CSV would spell it.

    >>> [as_text(value) for value in (12.0, 0.5, True, None)]
    ['12', '0.5', 'true', '']
    """
    match value:
        case str():
            return value
        case None:
            return ""
        case float() | date() if value != value:  # NaN, and a data frame's missing date
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer() and abs(value) < 1e21:
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date():
            return value.isoformat().replace("T", " ")
    return str(value)


def distinct_headers(headers: Sequence[str]) -> list[str]:
    """
    >>> distinct_headers(["size", "", "size"])
    ['size', 'column 2', 'size (2)']
    """
    taken: dict[str, None] = {}
    for at, header in enumerate(headers, start=1):
        first = name = clean(header) or f"column {at}"
        copies = 1
        while name in taken:
            copies += 1
            name = f"{first} ({copies})"
        taken[name] = None
    return list(taken)


def make_table(
    headers: Sequence[str], columns: Sequence[Sequence[str]], rows: Sequence[int]
) -> Table:
    """A column with neither a header nor a value is dropped."""
    if not rows:
        raise UserError("It has no rows of data. Put some under a row of column names.")
    bounds.check_shape(len(rows), len(columns))
    if any(len(header) > bounds.CELL_CHARACTERS for header in headers):
        raise bounds.cell_too_long(rows[0] - 1)
    cleaned = [_clean_column(column, rows) for column in columns]
    kept = [at for at, header in enumerate(headers) if header.strip() or any(cleaned[at])]
    names = distinct_headers(headers)
    return Table([names[at] for at in kept], [cleaned[at] for at in kept], rows)


def _clean_column(column: Sequence[str], rows: Sequence[int]) -> list[str]:
    distinct = set(column)
    if len(longest := max(distinct, key=len)) > bounds.CELL_CHARACTERS:
        raise bounds.cell_too_long(rows[column.index(longest)])
    cleaned = {text: clean(text) for text in distinct}
    return list(map(cleaned.__getitem__, column))
