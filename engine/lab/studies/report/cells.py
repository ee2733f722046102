"""A report's tables, whose numbers are rounded for people and kept whole for CSV."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.lab.studies.report.statistics import Descriptives, Interval, Test

_NOTHING = "–"


@dataclass(frozen=True)
class Numeral:
    text: str = _NOTHING
    value: float | None = None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return self.text


Cell = str | Numeral


@dataclass(frozen=True)
class ReportTable:
    part: str  # of the report; its figures stand before the first such table
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    @property
    def shown(self) -> list[list[Cell]]:
        """The rows for people to read: a label that repeats the one above is left blank."""
        above = [None, *(row[0] for row in self.rows)]
        pairs = zip(self.rows, above, strict=False)
        return [["" if label == last else label, *rest] for (label, *rest), last in pairs]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(cell, Numeral) for cell in column) for column in columns]


def number(value: float | None, digits: int = 2) -> Numeral:
    return Numeral() if value is None else Numeral(f"{value:z.{digits}f}", value)


def count(value: int) -> Numeral:
    return number(value, 0)


def interval(found: Interval | None, digits: int = 2) -> Numeral:
    if found is None or found.low is None:
        return number(found.value if found else None, digits)
    ends = found.value, found.low, found.high
    return Numeral("{} ({}, {})".format(*(number(end, digits) for end in ends)), *ends)


def mean(found: Descriptives, digits: int) -> Numeral:
    if found.mean is None:
        return Numeral()
    return interval(Interval(found.mean, found.low, found.high), digits)


def percent_change(before: Descriptives, after: Descriptives) -> Numeral:
    if not before.mean or after.mean is None:
        return Numeral()
    percent = 100 * (after.mean / before.mean - 1)
    return Numeral(f"{percent:+z.1f}", percent)


def p_value(p: float, mark: str = "") -> Numeral:
    return Numeral(("<0.001" if p < 0.001 else f"{p:.3f}") + mark, p)


def p_values(test: Test | None) -> tuple[Cell, Cell]:
    """As it is, and after Holm's correction."""
    if test is None:
        return "", ""
    if test.p is None or test.p_holm is None:
        return Numeral(test.note), Numeral()
    return p_value(test.p), p_value(test.p_holm, "*" if test.p_holm < 0.05 else "")
