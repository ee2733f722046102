"""What the `catalog` commands print."""

import io
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

import click

from catalog.text import counted, plain
from tui.commands.output import print_json, print_table
from tui.commands.training import train

if TYPE_CHECKING:
    from catalog.importing import Imported
    from catalog.model import Catalog
    from catalog.preview import Reading
    from engine.workspace.workspace import Workspace


@contextmanager
def utf8_stdout() -> Iterator[IO[str]]:
    """For a file's content, which must not depend on the terminal's locale or line ends."""
    sys.stdout.flush()
    out = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    try:
        yield out
    finally:
        out.detach()


def summary(catalog: "Catalog") -> dict[str, Any]:
    from catalog.preview import better

    columns = catalog.columns.values()
    return {
        "name": catalog.name,
        "items": len(catalog),
        "features": {header: column.kind for column in columns for header in column.headers},
        "better": {column.name: end for column in columns if (end := better(catalog, column))},
        "context": _situations(catalog),
        "version": catalog.version,
        "credit": catalog.spec.credit,
    }


def print_readings(catalog: "Catalog", readings: Sequence["Reading"]) -> None:
    spec = catalog.spec
    title = f"{catalog.title}: {counted(len(catalog), spec.noun, spec.plural)}"
    rows = [(line.column, line.role, line.better_end, line.detail) for line in readings]
    headers = ["Column", "Read as", "Better", "Values"]
    print_table(headers, rows, title, f"{spec.credit} {spec.notice}")
    if situations := _situations(catalog):
        click.echo()
        conditions = [(factor, ", ".join(names)) for factor, names in situations.items()]
        print_table(["--context", "Conditions"], conditions)


def _situations(catalog: "Catalog") -> dict[str, tuple[str, ...]]:
    """The context factors for which the catalog says what suits."""
    spec = catalog.spec
    return {factor: names for factor, names in spec.context.items() if spec.suits.get(factor)}


def save_and_report(
    workspace: "Workspace", imported: "Imported", as_json: bool, dry_run: bool = False
) -> None:
    catalog = imported.catalog
    previous = workspace.catalogs.known(catalog.name).previous
    notes = [*imported.notes, *([_changes(previous, catalog)] if previous else [])]
    if not dry_run:
        workspace.catalogs.add(catalog)
    if as_json:
        print_json(summary(catalog) | {"columns": imported.readings, "notes": notes})
    else:
        _print_report(imported, notes, dry_run)
    if not dry_run:
        train(workspace, [catalog.name], "The catalog is saved")


def _print_report(imported: "Imported", notes: list[str], dry_run: bool) -> None:
    catalog = imported.catalog
    print_readings(catalog, imported.readings)
    mode = "find" if catalog.compared else "compare"
    outcome = f"Added. Try it: pickwise {mode} {shlex.quote(catalog.name)}"
    click.echo()
    for line in [*notes, "Nothing was added." if dry_run else outcome]:
        click.echo(plain(line))


def _changes(previous: "Catalog", catalog: "Catalog") -> str:
    if previous.version == catalog.version:
        return "Nothing has changed since the last version."
    kept = len(previous.rows.keys() & catalog.rows.keys())
    return (
        f"Since the last version: {kept:,} kept, with their ratings and history; "
        f"{len(catalog) - kept:,} new; {len(previous) - kept:,} gone."
    )
