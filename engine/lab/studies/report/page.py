"""The report as one web page that loads nothing and runs nothing."""

from collections.abc import Iterable
from html import escape
from io import BytesIO
from pathlib import Path
from string import Template

from catalog.text import plain
from engine.lab.charts import Drawable, save_figure
from engine.lab.studies.report.cells import Cell, ReportTable
from engine.lab.studies.report.figures import figures
from engine.lab.studies.report.findings import StudyReport
from engine.lab.studies.report.tables import heading, tables

_PIXELS_AN_INCH = 96


def web_page(report: StudyReport) -> str:
    waiting = figures(report)
    sections = []
    for table in tables(report):
        if drawn := "".join(map(_figure, waiting.pop(table.part, []))):
            sections.append(f'<div class="figures">{drawn}</div>')
        sections.append(_table(table))
    frame = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return frame.substitute(
        title=_text(report.titled(report.title)),
        heading=_text(heading(report)),
        notes="".join(f'<p class="note">{_text(note)}</p>' for note in report.notes),
        sections="\n".join(sections),
    )


def _figure(figure: Drawable) -> str:
    """matplotlib's drawing, without the preamble that only a file needs."""
    save_figure(figure, file := BytesIO(), "svg")
    drawing = file.getvalue().decode().partition("</metadata>")[2]
    width, height = figure.size
    return (
        f'<svg viewBox="0 0 {width * 72:g} {height * 72:g}" width="{width * _PIXELS_AN_INCH:g}" '
        f'role="img" aria-label="{_text(figure.title)}">{drawing}'
    )


def _table(table: ReportTable) -> str:
    numeric = table.numeric
    body = "".join(_row("td", row, numeric) for row in table.shown)
    return (
        f'<section><h2>{_text(table.title)}</h2><div class="scroll"><table>'
        f"<thead>{_row('th', table.headers, numeric)}</thead><tbody>{body}</tbody></table></div>"
        f'<p class="caption">{_text(table.caption)}</p></section>'
    )


def _row(tag: str, cells: Iterable[Cell], numeric: Iterable[bool]) -> str:
    starts = (f'<{tag} class="number">' if is_number else f"<{tag}>" for is_number in numeric)
    pairs = zip(starts, cells, strict=True)
    return f"<tr>{''.join(f'{start}{_text(cell)}</{tag}>' for start, cell in pairs)}</tr>"


def _text(cell: Cell) -> str:
    return escape(plain(str(cell)))
