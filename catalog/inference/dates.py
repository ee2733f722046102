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
_SERIAL = re.compile(r"[1-6]\d{4}")  # a spreadsheet's count of days, from 1927 to 2091
_SERIAL_START = date(1899, 12, 30)


def holds_dates(values: Values) -> bool:
    """Years alone are numbers."""
    exact = values.share(lambda text: len(text) > 4 and _readings(values, text))
    if exact < 0.3 or values.share(lambda text: _readings(values, text)) < _MOSTLY:
        return False
    could_be_amounts = values.share(lambda text: re.fullmatch(r"\d+(\.\d+)?|\d\d?\.\d\.\d+", text))
    return could_be_amounts < _MOSTLY or headers.MOMENT.within(values.header)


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
    return Understood(Feature("date"), values.cells(meanings), values.unread(meanings))


def proven_order(values: Values) -> str:
    """The order that a column can only be read in; "" if there is none."""
    only = {next(iter(found)) for found in map(readings, values.sample) if len(found) == 1}
    return only.pop() if len(only) == 1 else ""


def _orders(found: list[dict[str, str]]) -> list[str]:
    if not any(dates.get("dmy") != dates.get("mdy") for dates in found):
        return ["dmy"]
    read = {order: sum(order in dates for dates in found) for order in ("dmy", "mdy")}
    return [order for order in read if read[order] == max(read.values())]


def _readings(values: Values, text: str) -> dict[str, str]:
    if _SERIAL.fullmatch(text) and headers.DATE.within(values.header):
        text = (_SERIAL_START + timedelta(int(text))).isoformat()
    return readings(text)
