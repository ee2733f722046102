"""The report as one web page that loads nothing and runs nothing."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template

from engine.lab.studies.report.charts import charts
from engine.lab.studies.report.findings import Report
from engine.lab.studies.report.tables import Table, heading, tables


def web_page(report: Report) -> str:
    figures = charts(report)
    sections = []
    for table in tables(report):
        # A subject's charts stand before the first of its tables.
        if drawn := "".join(figures.pop(table.key, [])):
            sections.append(f'<div class="charts">{drawn}</div>')
        sections.append(_table(table))
    frame = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return frame.substitute(
        title=escape(("Simulated pilot: " if report.simulated else "") + report.title),
        heading=escape(heading(report)),
        notes="".join(f'<p class="note">{escape(note)}</p>' for note in report.notes),
        sections="\n".join(sections),
    )


def _table(table: Table) -> str:
    body = "".join(_row("td", row) for row in table.rows)
    return (
        f'<section class="{table.key}"><h2>{escape(table.title)}</h2><div class="scroll"><table>'
        f"<thead>{_row('th', table.headers)}</thead><tbody>{body}</tbody></table></div>"
        f'<p class="caption">{escape(table.caption)}</p></section>'
    )


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
