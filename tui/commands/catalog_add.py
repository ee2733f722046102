"""`pickwise catalog add`."""

from pathlib import Path
from typing import Any, get_args

import click

from catalog.errors import UserError
from catalog.text import match_name
from tui.commands.catalog_output import save_and_report
from tui.commands.layout_options import layout_options
from tui.commands.options import assignments, database_option, json_option, open_workspace
from tui.commands.output import progress_bar

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=_FILE)
@click.option("--name", help="What to call it. Default: the file's name without its suffix.")
@click.option("--dry-run", is_flag=True, help="Show how it is understood, and add nothing.")
@click.option("--spec", type=_FILE, help="A TOML of corrections. Default: the one beside FILE.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    metavar="COLUMN=KIND",
    help="number, date, ordinal, category, flag, tags, place or text.",
)
@click.option("--levels", multiple=True, metavar="COLUMN=A,B,C", help="An order, lowest first.")
@click.option("--better", multiple=True, metavar="COLUMN=END", help="lower, higher or neither.")
@click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out.")
@click.option(
    "--missing",
    multiple=True,
    metavar="COLUMN=A|B",
    help="The values that mean none, such as rating=0. With rating=, every value counts.",
)
@click.option("--id-column", metavar="COLUMN", help="The column that identifies the items.")
@click.option("--name-column", metavar="COLUMN", help="The column that names the items.")
@layout_options
@json_option
@database_option
def add(
    file: Path,
    name: str | None,
    dry_run: bool,
    spec: Path | None,
    kinds: tuple[str, ...],
    levels: tuple[str, ...],
    better: tuple[str, ...],
    missing: tuple[str, ...],
    as_json: bool,
    **layout: Any,
) -> None:
    """Add a spreadsheet, CSV, JSON, Markdown table, map or plain list, or a new version of one.

    Prints how each column was understood. The options correct it.
    """
    from catalog.inference.corrections import Corrections
    from catalog.spec import Better

    features: dict[str, dict[str, Any]] = {}
    for column, kind in assignments("--kind", kinds).items():
        features[column] = {"kind": kind.lower()}
    for column, order in assignments("--levels", levels).items():
        steps = [step.strip() for step in order.split("|" if "|" in order else ",")]
        features[column] = {"kind": "ordinal", "levels": steps}
    for column, end in assignments("--better", better).items():
        features.setdefault(column, {})["better"] = match_name("direction", end, get_args(Better))
    given = {key: value for key, value in layout.items() if value not in (None, ())}
    if not all("=" in typed for typed in missing):
        raise UserError("--missing takes a column and its values, such as rating=0.")
    given["missing"] = {
        column: values.split("|") for column, _, values in (m.partition("=") for m in missing)
    }
    corrections = Corrections(spec, {"file": given, "features": features})
    workspace = open_workspace(create=not dry_run)
    name = workspace.catalogs.free_name(file.stem if name is None else name)
    with progress_bar("Reading") as report:
        imported = workspace.catalogs.read(file, name, report, corrections)
    save_and_report(workspace, imported, as_json, dry_run)
