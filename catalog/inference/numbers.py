"""Numbers as people write them: with units, currency signs, groups and either decimal mark."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from catalog.errors import AmbiguousFile
from catalog.inference.values import Values
from catalog.units import CURRENCY, factor, is_unit

_PLAIN = re.compile(r"-?\d{1,15}(?:\.\d+)?", re.ASCII)
_WRITTEN = re.compile(
    r"(?:[~≈<>≤≥] ?|(?i:about|approx|from|ab|circa|ca|c)\.? )?"
    rf"(?P<sign>[-+]?)(?P<before>{CURRENCY})? ?"
    r"(?P<inner_sign>-?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<power>[eE][-+]?\d{1,3})?"
    r"(?:[.,]-|\+|(?P<last_sign>-$))?"
    r" ?(?P<after>/(?:5|10|20|100|[a-zA-Z]{1,9})|[^\d\s\-+:/,.()&|;][^\d,;|()]{0,14}[23]?)?"
)
_WITH_MARK = {  # groups of three, or India's groups of two
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}]\d+)?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_OUT_OF = re.compile(r" ?(?:/|out of) ?(?=\d+$)")
_TWO_UNITS = re.compile(r"(\d{1,4}) ?([a-z]+|') ?(\d\d?) ?([a-z]+|\")")
_FREE = frozenset(["free", "gratis", "gratuit", "gratuito", "kostenlos", "frei"])
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "bn": 1e9}
_LONGEST = 60


class Written(NamedTuple):
    digits: str  # with its sign
    mark: str  # "." or "," if the digits prove it, "?" if either would do, "" if it has none
    power: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Habit:
    """What the rest of a file says about its decimal mark, and the order of day and month."""

    mark: str = ""
    certain: bool = False  # the user or the format said so
    dates: str = ""


@dataclass(frozen=True)
class Amounts:
    meanings: dict[str, float]
    unit: str


def parse(text: str) -> Written | None:
    """
    >>> parse("€ 1.234,50")
    Written(digits='1.234,50', mark=',', power='', unit='€')
    """
    if _PLAIN.fullmatch(text):
        return Written(
            text, "" if "." not in text else "?" if _AMBIGUOUS_NUMBER.fullmatch(text) else "."
        )
    if len(text) > _LONGEST:
        return None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(
            {0x2212: "-", 0x2013: "-", 0x2019: "'"}
        )
    if (parts := _TWO_UNITS.fullmatch(text)) and (joined := _joined(*parts.groups())):
        return joined
    text = _OUT_OF.sub("/", text)
    owed = text[:1] + text[-1:] == "()"  # an accountant's minus
    if not (found := _WRITTEN.fullmatch(text[1:-1] if owed else text)):
        return None
    digits = found["digits"]
    marks = [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(digits)]
    if not marks:
        return None
    mark = marks[0] if len(marks) == 1 else "?" if _AMBIGUOUS_NUMBER.fullmatch(digits) else ""
    if mark == "?" and found["power"]:
        mark = "." if "." in digits else ","
    unit, power = (found["after"] or "").strip(), found["power"] or ""
    if " " in unit and unit.istitle():  # 5 Main Street
        return None
    if found["before"] and unit in _MULTIPLES:
        power = f"e{math.log10(_MULTIPLES[unit]):.0f}"
        unit = ""
    sign = "-" if owed or "-" in found.group("sign", "inner_sign", "last_sign") else ""
    return Written(
        sign + digits, mark, power, f"{found['before'] or ''} {unit}".strip().replace(" /", "/")
    )


def proven_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some of these values can only be read with."""
    return {written.mark for written in map(parse, texts) if written} - {"", "?"}


def read_amounts(values: Values, habit: Habit) -> Amounts:
    """Every value that is a number in the column's usual unit, or converts to it."""
    written = {text: found for text in values.counts if (found := parse(text))}
    mark = _mark(values, written, habit)
    units: Counter[str] = Counter()
    for text, found in written.items():
        units[found.unit] += values.counts[text]
    bare = units.pop("", 0)
    multiples = _MULTIPLES if bare and units.keys() <= _MULTIPLES.keys() else {}
    unit = "" if multiples else max(units, key=units.__getitem__, default="")
    if units[unit] < bare / 2 and not is_unit(unit):
        unit = ""  # "5a" among plain numbers is a stray, not a unit
    factors = {other: multiples.get(other) or factor(other, unit) for other in units}
    if "m" in factors and (minute := factor("min", unit)):
        factors["m"] = minute
    factors[""] = 1.0 if set(factors.values()) <= {1.0, None} or multiples else None
    meanings = {}
    for text, found in written.items():
        if (scale := factors[found.unit]) is not None:
            amount = _amount(found, mark if found.mark == "?" else found.mark)
            if math.isfinite(amount * scale):
                meanings[text] = amount if scale == 1 else float(f"{amount * scale:.12g}")
    if meanings and len(meanings) < len(values.counts):
        meanings |= dict.fromkeys(filter(is_free, values.counts), 0.0)
    return Amounts(meanings, unit)


def is_free(text: str) -> bool:
    """Among prices, it means 0."""
    return text.lower() in _FREE


def unmistakable(texts: list[str]) -> list[str]:
    """Plain numbers, with a zero added where 1.234 could be read as a thousand and more."""
    if _looks_grouped({text: found for text in set(texts) if (found := parse(text))}):
        return [text + "0" if _AMBIGUOUS_NUMBER.fullmatch(text) else text for text in texts]
    return texts


def _joined(large: str, large_unit: str, small: str, unit: str) -> Written | None:
    """2h 22m or 5'11", in the smaller unit."""
    unit = "min" if unit == "m" and factor(large_unit, "min") else unit
    size = round(factor(large_unit, unit) or 0)
    return Written(str(int(large) * size + int(small)), "", unit=unit) if size > 1 else None


def _amount(written: Written, mark: str) -> float:
    digits = written.digits
    if mark == ",":
        digits = digits.replace(".", "").replace(",", ".")
    return float(digits.replace(",", "").replace("'", "").replace(" ", "") + written.power)


def _mark(values: Values, written: dict[str, Written], habit: Habit) -> str:
    """The decimal mark for values such as 1.234: by the column, else by the file."""
    doubtful = [text for text, found in written.items() if found.mark == "?"]
    if not doubtful or habit.certain:
        return habit.mark
    proven = {found.mark for found in written.values()} - {"", "?"}
    if len(proven) == 1:
        return proven.pop()
    if not proven and len({"." in written[text].digits for text in doubtful}) == 1:
        if all(written[text].unit in ("$", "£") for text in doubtful) and habit.mark != ",":
            return "."
        if habit.mark == "," or (habit.mark and not _looks_grouped(written)):
            return habit.mark
    one = written[doubtful[0]]
    readings = sorted(_amount(one, mark) for mark in ".,")
    raise AmbiguousFile(
        f"Column {values.header!r} is ambiguous: {values.cite(doubtful[0])} may be "
        f"{readings[0]:g} or {readings[1]:g}. Name the decimal mark: --decimal . or --decimal ,",
        {f"{doubtful[0]} is {_amount(one, mark):g}": {"decimal": mark} for mark in ".,"},
    )


def _looks_grouped(written: dict[str, Written]) -> bool:
    """Whether points come only as in 1.200, and beside whole hundreds such as 950."""
    found = written.values()
    return (
        any(one.mark == "?" and "." in one.digits for one in found)
        and not any(one.mark == "." for one in found)
        and max((len(one.digits.lstrip("-")) for one in found if not one.mark), default=0) == 3
    )
