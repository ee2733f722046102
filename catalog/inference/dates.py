"""Columns of dates, with day and month told apart by the column as a whole."""

import re
from datetime import date, timedelta

from catalog import headers
from catalog.dates import readings
from catalog.errors import AmbiguousFile
from catalog.inference.values import Understood, Values
from catalog.spec import Feature

SETTLE = "Say which comes first: --dates dmy or --dates mdy"

_MOSTLY = 0.7
_NOW = frozenset(["now", "immediately", "available now", "asap", "sofort", "ab sofort", "subito"])
_EPOCHS = ("1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01")  # what programs make of no date
_AMOUNT_OR_VERSION = re.compile(r"\d+(\.\d+)?|\d\d?\.\d\.\d+")
_SECONDS = re.compile(r"\d:\d\d:(?!00)")
_DESCRIBING = headers.Hint(
    "release released premiere launch launched available start starts departure born built"
)
_RECORDING = headers.Hint(
    "*added created creation updated update modified edited changed scraped scan scanned saved "
    "logged synced imported exported timestamp checked check read rated watched viewed played "
    "finished started review reviewed wishlisted since *acquisitiondate acquired acquisition "
    "purchase purchased bought entered erstellt geändert hinzugefügt gelesen ajouté modifié"
)
_SERIAL = re.compile(r"[1-6]\d{4}")  # a spreadsheet's count of days, from 1927 to 2091
_SERIAL_START = date(1899, 12, 30)


def holds_dates(values: Values) -> bool:
    """Years alone are numbers."""
    dated = values.share(lambda text: _readings(values, text) or text.lower() in _NOW)
    if dated < _MOSTLY or values.share(lambda t: len(t) > 4 and _readings(values, t)) < 0.05:
        return False
    could_be_amounts = values.share(_AMOUNT_OR_VERSION.fullmatch) >= _MOSTLY
    return not could_be_amounts or headers.MOMENT.within(values.header)


def are_records(values: Values) -> bool:
    """Whether dates tell when something was noted, and nothing about the item."""
    header = values.header
    if _DESCRIBING.within(header):
        return False
    to_the_second = values.share(_SECONDS.search) >= 0.5
    return to_the_second or _RECORDING.within(header)


def possible_orders(values: Values) -> list[str]:
    """Both "dmy" and "mdy" only if they give different dates, and nothing favours either."""
    return _orders([_readings(values, text) for text in values.sample])


def read_dates(values: Values, order: str) -> Understood:
    """`order` is the file's, which settles a column that could be read either way."""
    found = {text: _readings(values, text) for text in values.counts}
    orders = _orders(list(found.values()))
    if len(orders) > 1 and not order:
        doubtful = next(text for text in found if len(set(found[text].values())) > 1)
        raise AmbiguousFile(
            f"Column {values.header!r} is ambiguous: {values.cite(doubtful)} may have the day or "
            f"the month first. {SETTLE}.",
            {f"{doubtful} is {day}": {"dates": order} for order, day in found[doubtful].items()},
        )
    order = order if len(orders) > 1 else orders[0]
    meanings = {text: dates[order] for text, dates in found.items() if order in dates}
    days = set(meanings.values())
    if values.missing is None and len(days) > 2 and _is_epoch(*sorted(days)[:2]):
        meanings = {text: day for text, day in meanings.items() if day != min(days)}
    now = [text for text in values.counts if text.lower() in _NOW] if meanings else []
    meanings |= dict.fromkeys(now, min(meanings.values(), default=""))
    remarks = [values.unread(meanings), *(f"took {text!r} as the earliest" for text in now[:1])]
    return Understood(Feature("date"), values.cells(meanings), "; ".join(filter(None, remarks)))


def proven_order(values: Values) -> str:
    """The order that a column can only be read in; "" if there is none."""
    only = {next(iter(found)) for found in map(readings, values.sample) if len(found) == 1}
    return only.pop() if len(only) == 1 else ""


def _is_epoch(earliest: str, following: str) -> bool:
    return earliest in _EPOCHS and int(following[:4]) - int(earliest[:4]) > 10


def _orders(found: list[dict[str, str]]) -> list[str]:
    if not any(dates.get("dmy") != dates.get("mdy") for dates in found):
        return ["dmy"]
    read = {order: sum(order in dates for dates in found) for order in ("dmy", "mdy")}
    return [order for order in read if read[order] == max(read.values())]


def _readings(values: Values, text: str) -> dict[str, str]:
    if _SERIAL.fullmatch(text) and headers.DATE.within(values.header):
        text = (_SERIAL_START + timedelta(int(text))).isoformat()
    return readings(text)
