"""Positions: a latitude column with a longitude column, or both in one."""

import re
from collections.abc import Sequence

from catalog.headers import LATITUDE, LONGITUDE, POSITION, Hint, words
from catalog.inference.values import Understood, Values
from catalog.spec import Feature

_PART = r"\d{1,3}(?:[.,]\d+)?"
_DEGREES = re.compile(
    rf"([NSEW]?) ?([-+−]?)({_PART}) ?°? ?(?:({_PART}) ?['′’] ?)?(?:({_PART}) ?(?:\"|″|''|”) ?)?"
    r"([NSEW]?)"
)
_BETWEEN = re.compile(r" ?; ?|, |(?<=[NS]) |,(?=[-+]?\d+\.)| (?=[-+]?\d+[.,]\d+$)")
_POINT = re.compile(r"POINT ?\((\S+) (\S+)\)", re.IGNORECASE)  # longitude first
_PRECISE = re.compile(r"[.,]\d{3}|°")
_MOSTLY = 0.7


def coordinate_pairs(headers: Sequence[str]) -> list[tuple[str, str]]:
    """
    >>> coordinate_pairs(["lng", "start_lat", "lat", "start_lon", "long name"])
    [('start_lat', 'start_lon'), ('lat', 'lng')]
    """
    longitudes = _by_other_words(LONGITUDE, headers)
    return [
        (latitude, longitudes[rest])
        for rest, latitude in _by_other_words(LATITUDE, headers).items()
        if rest in longitudes
    ]


def read_pair(latitudes: Values, longitudes: Values) -> Understood | None:
    """None unless most rows that say anything hold degrees."""
    north, east = (
        values.cells({text: _degrees(text) for text in values.counts})
        for values in (latitudes, longitudes)
    )
    cells = list(map(_position, north, east))
    stated = min(latitudes.known, longitudes.known)
    lost = stated - sum(cell is not None for cell in cells)
    if not stated or lost > stated / 2:
        return None
    remark = f"took {lost:,} that can't be on a map as missing" if lost > 0 else ""
    return Understood(
        Feature("place", columns=(latitudes.header, longitudes.header)), cells, remark
    )


def holds_places(values: Values) -> bool:
    named = POSITION.within(values.header)
    placed = values.share(lambda t: _both(t) and (named or len(_PRECISE.findall(t)) > 1))
    return placed >= _MOSTLY


def read_places(values: Values) -> Understood:
    meanings = {text: cell for text in values.counts if (cell := _both(text))}
    return Understood(Feature("place"), values.cells(meanings), values.unread(meanings))


def _by_other_words(hint: Hint, headers: Sequence[str]) -> dict[tuple[str, ...], str]:
    return {
        tuple(word for word in words(header) if not hint.has(word)): header
        for header in headers
        if hint.within(header)
    }


def _degrees(text: str) -> float | None:
    if not (found := _DEGREES.fullmatch(text)):
        exponent = re.fullmatch(r"-?\d(?:\.\d+)?[eE][-+]?\d\d?", text)
        return float(text) if exponent else None
    before, sign, *parts, after = found.groups("0")
    whole, minutes, seconds = (float(part.replace(",", ".")) for part in parts)
    degrees = round(whole + minutes / 60 + seconds / 3600, 7) if minutes or seconds else whole
    return -degrees if sign in ("-", "−") or before + after in ("S", "W") else degrees


def _position(latitude: float | None, longitude: float | None) -> list[float] | None:
    if latitude is None or longitude is None or abs(latitude) > 90 or abs(longitude) > 180:
        return None
    return [latitude, longitude] if latitude or longitude else None  # 0, 0 stands for "unknown"


def _both(text: str) -> list[float] | None:
    if len(text) > 80 or text.startswith("["):  # a JSON pair may have either one first
        return None
    point = _POINT.fullmatch(text)
    parts = [point[2], point[1]] if point else _BETWEEN.split(text.strip("() "))
    return _position(*map(_degrees, parts)) if len(parts) == 2 else None
