"""A report as files for a paper: each figure as PDF and SVG, each table as CSV and LaTeX."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from catalog.export import write_csv
from catalog.text import folded
from engine.lab.charts import save_figure
from engine.lab.studies.report.cells import Numeral, ReportTable
from engine.lab.studies.report.figures import figures
from engine.lab.studies.report.findings import StudyReport
from engine.lab.studies.report.latex import latex_document, latex_table
from engine.lab.studies.report.tables import tables

_LONGEST_NAME = 80


def write_files(report: StudyReport, folder: Path) -> None:
    drawn = [figure for part in figures(report).values() for figure in part]
    listed = tables(report)
    figure_names = list(_names(report, "figure", (figure.title for figure in drawn)))
    table_names = list(_names(report, "table", (table.title for table in listed)))
    folder.mkdir(parents=True, exist_ok=True)
    for figure, name in zip(drawn, figure_names, strict=True):
        for form in ("pdf", "svg"):
            save_figure(figure, folder / f"{name}.{form}")
    for table, name in zip(listed, table_names, strict=True):
        (folder / f"{name}.tex").write_text(latex_table(table, name), encoding="utf-8")
        with (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            headers, *rows = zip(*_columns(table), strict=True)
            write_csv(file, headers, rows)
    whole = folder / f"{'-'.join([*report.caveats, 'tables-and-figures'])}.tex"
    whole.write_text(latex_document(report, figure_names, table_names), encoding="utf-8")


def _names(report: StudyReport, kind: str, titles: Iterable[str]) -> Iterator[str]:
    """From the titles, so that a paper's references outlast more participants."""
    uses: Counter[str] = Counter()
    for title in titles:
        words = folded(title.removesuffix(report.titled(""))).encode("ascii", "ignore").decode()
        name = "-".join([*report.caveats, kind, *words[:_LONGEST_NAME].split()])
        uses[name] += 1
        yield name if uses[name] == 1 else f"{name}--{uses[name]}"


def _columns(table: ReportTable) -> Iterator[list[Any]]:
    """Each under its header. Numbers are not rounded, and an interval's ends get columns too."""
    for header, cells in zip(table.headers, zip(*table.rows, strict=True), strict=True):
        yield [header, *(cell if isinstance(cell, str) else cell.value for cell in cells)]
        if any(isinstance(cell, Numeral) and cell.low is not None for cell in cells):
            for end in ("low", "high"):
                yield [f"{header} {end}", *(getattr(cell, end, None) for cell in cells)]
