"""A report's tables as LaTeX, in which people's text stays text."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template

from catalog.text import plain
from engine.lab.studies.report.cells import Cell, Numeral, ReportTable
from engine.lab.studies.report.findings import StudyReport
from engine.lab.studies.report.tables import heading

_SYMBOLS = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {symbol: "{" + symbol + "}" for symbol in "[]*"}  # or they would be options of a \\
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "α": r"$\alpha$",
        "δ": r"$\delta$",
        "η": r"$\eta$",
        "ρ": r"$\rho$",
    }
)
_LONGEST_FLOAT = 40  # rows; a longer table runs over pages
_LONGEST_WORDS = 13  # characters; a column or header with more wraps


def escaped(text: str) -> str:
    r"""
    >>> print(escaped(r"50% \input{x} --"))
    50\% \textbackslash{}input\{x\} -{}-
    """
    return re.sub(r"([-,'])(?=\1)", r"\1{}", plain(text).translate(_SYMBOLS))  # no ligatures


def latex_table(table: ReportTable, label: str) -> str:
    """For the packages booktabs, tabularx and longtable."""
    wraps = [
        not is_number and max(len(str(cell)) for cell in column) > _LONGEST_WORDS
        for is_number, column in zip(table.numeric, zip(*table.rows, strict=True), strict=True)
    ]
    is_long = len(table.rows) > _LONGEST_FLOAT or table.part == "texts"
    # A longtable can't stretch a column, so its prose shares what the others roughly leave.
    room = max(0.9 - 0.1 * wraps.count(False), 0.2) / max(sum(wraps), 1)
    prose = r">{\raggedright\arraybackslash}" + (rf"p{{{room:.2f}\linewidth}}" if is_long else "X")
    kinds = zip(table.numeric, wraps, strict=True)
    columns = "".join("r" if is_number else prose if wrap else "l" for is_number, wrap in kinds)
    title = table.title if table.title.endswith((".", "?", "!")) else f"{table.title}."
    caption = rf"\caption{{{escaped(f'{title} {table.caption}')}}}\label{{tab:{label}}}"
    head = [r"\toprule", " & ".join(map(_header, table.headers)) + r" \\", r"\midrule"]
    body = [*map(_row, table.shown), r"\bottomrule"]
    small = r"\footnotesize\setlength{\tabcolsep}{4pt}"
    if is_long:
        lines = [rf"{{{small}\begin{{longtable}}{{{columns}}}", caption + r"\\", *head]
        lines += [r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}}"]
    else:
        name, width = ("tabularx", r"{\linewidth}") if any(wraps) else ("tabular", "")
        lines = [rf"\begin{{table}}\centering{small}", caption]
        lines += [rf"\begin{{{name}}}{width}{{{columns}}}", *head, *body]
        lines += [rf"\end{{{name}}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def latex_document(report: StudyReport, figures: Iterable[str], tables: Iterable[str]) -> str:
    """One that shows these files, and the preamble that they need."""
    frame = Template(Path(__file__).with_name("document.tex").read_text(encoding="utf-8"))
    return frame.substitute(
        title=escaped(report.titled(report.title)),
        notes="\n\n".join(map(escaped, [heading(report), *report.notes])),
        tables="\n".join(rf"\input{{{name}}}" for name in tables),
        figures="\n".join(rf"\includegraphics[scale=0.75]{{{name}}}" for name in figures),
    )


def _header(text: str) -> str:
    lines = [escaped(line) for line in textwrap.wrap(text, _LONGEST_WORDS)]
    return r"\shortstack[r]{" + r"\\".join(lines) + "}" if lines[1:] else escaped(text)


def _row(cells: Sequence[Cell]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: Cell) -> str:
    text = escaped(str(cell))
    return text.replace("-", "$-$") if isinstance(cell, Numeral) else text
