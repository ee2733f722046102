"""Dates as people write them, turned into ISO text: 2024, 2024-03 or 2024-03-05."""

import re
from contextlib import suppress
from datetime import date

from catalog.text import folded

# How each month's name starts, in English, German, French, Italian, Spanish, Portuguese, Dutch and
# the Scandinavian languages.
_MONTHS = [
    re.compile(names)
    for names in (
        "jan(uar[yi]?|ner|v|vier|eiro)?|gen(naio)?|ene(ro)?",
        "feb(ruar[yi]?|braio|rero|r)?|fev(r|rier|ereiro)?",
        "mar(ch|z|s|zo|co|ts)?|mrz|mrt|maart",
        "apr(il|ile)?|avr(il)?|abr(il)?",
        "may|mai|mag(gio)?|mayo|maio|mei|maj",
        "jun(e|i|io|ho)?|juin|giu(gno)?",
        "jul(y|i|io|ho)?|juil(l|let)?|lug(lio)?",
        "aug(ust|ustus|usti)?|aout|ago(sto)?",
        "sep(t|tember|tembre|tiembre)?|set(tembre|embro)?",
        "o[ck]t(ober|obre|ubre)?|ott(obre)?|out(ubro)?",
        "nov(ember|embre|iembre|embro)?",
        "de[czs](ember|embre|embro)?|dic(embre|iembre)?",
    )
]
_CLOCK = re.compile(r"(?:T|,? (?:at |um )?)\d\d?:\d\d.*")
_FIGURE = re.compile(r"\d\d")
_PIECES = re.compile(r"\d+|[a-z]+")
_FILLERS = re.compile(
    r"st|nd|rd|th|er|of|de|del|the|from|ab|(mon|tues?|wed(nes)?|thur?s?|fri|sat(ur)?|sun)(day)?"
    r"|montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag"
)
_IN_FIGURES = re.compile(r"\d+(?:([-/.]) ?\d+(?:\1 ?\d+\.?)?)?|\d{4}年.*")
_LONGEST = 50
_YEARS = range(1000, 2200)
_FIRST_SHORT_YEAR = 1950  # 49 is 2049, and 50 is 1950


def readings(text: str) -> dict[str, str]:
    """What a text means if days come before months ("dmy"), and if after ("mdy").

    >>> readings("5. März 2024"), readings("soon")
    ({'dmy': '2024-03-05', 'mdy': '2024-03-05'}, {})
    >>> readings("01/02/24"), readings("12/31/2024")
    ({'dmy': '2024-02-01', 'mdy': '2024-01-02'}, {'mdy': '2024-12-31'})
    """
    if len(text) > _LONGEST or not _FIGURE.search(text):
        return {}
    text = _CLOCK.sub("", text)
    pieces = [p for p in _PIECES.findall(folded(text)) if not _FILLERS.fullmatch(p)]
    numbers = [piece for piece in pieces if piece.isdecimal()]
    names = [_month(piece) for piece in pieces if not piece.isdecimal()]
    if not names and not _IN_FIGURES.fullmatch(text):
        return {}
    match names, numbers:
        case [], [packed] if len(packed) == 8:
            both = _iso(packed[:4], packed[4:6], packed[6:])
        case [], [year, *rest] if len(year) == 4 and len(rest) < 3:
            both = _iso(year, *rest)
        case [], [month, year] if len(year) == 4:
            both = _iso(year, month)
        case [], [first, second, year] if len(year) == 4 or len(year) == 2:
            # Nobody writes the month first with dots.
            orders = {"dmy": _iso(year, second, first), "mdy": _iso(year, first, second)}
            if "." in text and orders["dmy"]:
                del orders["mdy"]
            return {order: found for order, found in orders.items() if found}
        case [month], [year] if month and len(year) in (
            (2, 4) if re.search(r"\D['-]", text) else (4,)
        ):
            both = _iso(year, month)
        case [month], [first, last] if month:
            both = _iso(first, month, last) if len(first) == 4 else _iso(last, month, first)
        case _:
            return {}
    return {"dmy": both, "mdy": both} if both else {}


def _month(word: str) -> str:
    return next((str(at) for at, names in enumerate(_MONTHS, 1) if names.fullmatch(word)), "")


def _iso(year: str, *month_and_day: str) -> str:
    """Empty if there is no such date."""
    number = int(year)
    if len(year) == 2:
        number = _FIRST_SHORT_YEAR + (number - _FIRST_SHORT_YEAR) % 100
    month, day, *_ = *map(int, month_and_day), 1, 1
    with suppress(ValueError, OverflowError):
        if number in _YEARS:
            return date(number, month, day).isoformat()[: 4 + 3 * len(month_and_day)]
    return ""
