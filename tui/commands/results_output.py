"""A ranking as a table, CSV, Markdown or JSON. In each, people's text stays text."""

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import IO
from urllib.parse import quote

import click

from catalog.export import write_csv
from catalog.kinds.column import Column
from catalog.model import Catalog
from catalog.readers.cells import distinct_headers
from catalog.text import plain
from engine.sessions.results import ResultRow, Results, Shortlisted
from tui.commands.catalog_output import utf8_stdout
from tui.commands.output import print_json, print_table
from tui.phrases.items import full_name, listed, title, value

_NO_BREAK = "\N{NO-BREAK SPACE}"
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$]")


def print_results(catalog: Catalog, results: Results, form: str) -> None:
    if form == "json":
        print_json(results)
    elif form == "table" and results.columns and sys.stdout.isatty():
        _print_list(catalog, results)
    elif form == "table":
        _print_table(catalog, results)
    else:
        with utf8_stdout() as out:
            (_write_csv if form == "csv" else _write_markdown)(out, catalog, results)


def _print_table(catalog: Catalog, results: Results) -> None:
    headers = ["Rank", "Name", "", *_fact_headers(catalog, results), "Why"]
    rows = [
        [
            r.rank,
            _name(catalog, r),
            _part(r),
            *_facts(catalog, results, r),
            f"{r.reason} {r.link or ''}",
        ]
        for r in results.ranking
    ]
    print_table(headers, rows, _title(catalog, results), results.credit)


def _print_list(catalog: Catalog, results: Results) -> None:
    """For a terminal, which is too narrow for the table."""
    headers, width = _fact_headers(catalog, results), shutil.get_terminal_size().columns
    indent = " " * (len(str(max(result.rank or 0 for result in results.ranking))) + 2)
    click.secho(plain(_title(catalog, results)), bold=True)
    for result in results.ranking:
        rank = str(result.rank or "-").rjust(len(indent) - 2)
        name = click.style(plain(_name(catalog, result)), bold=True)
        click.echo(f"\n{rank}  {name}  {click.style(_part(result), fg='green')}")
        facts = zip(headers, _facts(catalog, results, result), strict=True)
        said = (
            plain(f"{header}: {fact}").replace(" ", _NO_BREAK) for header, fact in facts if fact
        )
        for text in filter(None, (" · ".join(said), plain(result.reason))):
            lines = textwrap.wrap(text, max(width - len(indent), 20), break_on_hyphens=False)
            click.echo(textwrap.indent("\n".join(lines), indent).replace(_NO_BREAK, " "))
        if result.link:
            click.echo(indent + plain(result.link))  # unbroken, so that it can be clicked
    if results.credit:
        click.secho(f"\n{plain(results.credit)}", dim=True)


def _write_markdown(out: IO[str], catalog: Catalog, results: Results) -> None:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(_escaped(str(cell or "")) for cell in cells) + " |"

    has_links = any(result.link for result in results.ranking)
    headers = ["Rank", "Name", "Chosen", *_fact_headers(catalog, results), "Why"]
    if has_links:
        headers.append("Link")
    out.write(f"# {_escaped(_title(catalog, results))}\n\n{line(headers)}\n")
    out.write(f"| ---: |{' --- |' * (len(headers) - 1)}\n")
    for r in results.ranking:
        part = "yes" if r.chosen else _part(r)
        out.write(line([r.rank, _name(catalog, r), part, *_facts(catalog, results, r), r.reason]))
        link = f"<{quote(r.link, safe='%/:?#=&+,;@!~')}>" if r.link else ""
        out.write(f" {link} |\n" if has_links else "\n")
    if results.credit:
        out.write(f"\n{_escaped(results.credit)}\n")


def _write_csv(out: IO[str], catalog: Catalog, results: Results) -> None:
    """Numbers stay numbers, with their unit in the header."""
    columns = [catalog.columns[name] for name in results.columns]
    people = [f"place for {name}" for name in _people(results)]
    is_shortlist = isinstance(results.ranking[0], Shortlisted)
    own = ["rank", "id", "name", "chosen", "reason", "link", *people, "role"]
    features = distinct_headers([*own, *map(_with_unit, columns)])[len(own) :]
    headers = [*own[:4], *people, *features, "reason", "link"]
    rows = (
        [
            *(r.rank, r.id, r.name, "yes" if r.chosen else "no"),
            *r.places[: len(people)],
            *(_for_spreadsheet(column, catalog.rows[r.id]) for column in columns),
            *(r.reason, r.link),
            *([r.role] if isinstance(r, Shortlisted) else []),
        ]
        for r in results.ranking
    )
    write_csv(out, [*headers, "role"] if is_shortlist else headers, rows)


def _with_unit(column: Column) -> str:
    unit = column.feature.unit
    is_said = not unit or unit.casefold() in column.name.casefold() or column.kind != "number"
    return column.name if is_said else f"{column.name} ({unit})"


def _for_spreadsheet(column: Column, row: int) -> str:
    cell = column.cells[row]
    is_plain = cell is not None and column.kind in ("number", "date")
    return column.write(cell)[0] if is_plain else value(column, row)


def _people(results: Results) -> list[str]:
    """Their names, if there are several."""
    return [voice.name for voice in results.people] if len(results.people) > 1 else []


def _fact_headers(catalog: Catalog, results: Results) -> list[str]:
    return [*_people(results), *(title(catalog.columns[name]) for name in results.columns)]


def _facts(catalog: Catalog, results: Results, result: ResultRow) -> list[object]:
    """Each person's place, then the columns that matter."""
    row, places = catalog.rows[result.id], result.places if len(result.places) > 1 else ()
    return [*places, *(value(catalog.columns[name], row) for name in results.columns)]


def _name(catalog: Catalog, result: ResultRow) -> str:
    return full_name(catalog, catalog.rows[result.id])


def _part(result: ResultRow) -> str:
    if result.chosen:
        return "chosen"
    return "bookmark" if isinstance(result, Shortlisted) and result.bookmarked else ""


def _title(catalog: Catalog, results: Results) -> str:
    people = _people(results)
    whose = f"{listed(people)} together" if people else f"session {results.session}"
    return f"{catalog.title}: {whose}{'' if results.done else ', not finished'}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", plain(text))
