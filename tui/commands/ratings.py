"""`pickwise ratings`: other people's ratings and comparisons."""

from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from catalog.errors import UserError
from catalog.text import counted, match_name, plain
from tui.commands.layout_options import layout_options
from tui.commands.options import assignments, database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table, progress_bar
from tui.commands.training import train

if TYPE_CHECKING:
    from engine.ratings.adding import ImportReport
    from engine.workspace.workspace import Workspace

_EXAMPLES = 5


@click.group()
@database_option
def ratings() -> None:
    """Add, list or remove other people's ratings and comparisons."""


@ratings.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--catalog", required=True, metavar="NAME", help="The catalog that was rated.")
@click.option("--user", metavar="COLUMN", help="Who gave the opinion.")
@click.option("--by", default="", metavar="NAME", help="The one person who gave them all.")
@click.option("--people-across", is_flag=True, help="Each row is an item, each column a person.")
@click.option("--item", metavar="COLUMN", help="The rated item's id or name.")
@click.option("--rating", metavar="COLUMN", help="The rating, on any scale.")
@click.option("--winner", metavar="COLUMN", help="In a comparison, the preferred item.")
@click.option("--loser", metavar="COLUMN", help="In a comparison, the other item.")
@click.option(
    "--outcome", metavar="COLUMN", help="Which of those two won, if not always the first."
)
@click.option("--task", metavar="COLUMN", help="In survey choices, what groups the alternatives.")
@click.option("--chosen", metavar="COLUMN", help="In survey choices, 1 or yes for the chosen one.")
@click.option("--context", multiple=True, metavar="COLUMN", help="A context factor. Repeatable.")
@click.option(
    "--attribute",
    multiple=True,
    metavar="NAME=COLUMN",
    help="A person's birth, age_band, gender or a personality trait. Repeatable.",
)
@click.option(
    "--scale",
    nargs=2,
    type=float,
    metavar="WORST BEST",
    help="The scale's ends. Default: told from the ratings.",
)
@click.option("--with-forgotten", is_flag=True, help="Also take people whom `forget` erased.")
@layout_options
@json_option
@database_option
def add(
    file: Path,
    catalog: str,
    by: str,
    people_across: bool,
    context: tuple[str, ...],
    attribute: tuple[str, ...],
    scale: tuple[float, float] | None,
    with_forgotten: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Add a file of ratings, comparisons or survey choices.

    The columns user,item,rating or user,winner,loser or user,task,item,chosen need no flags, in
    any usual spelling. Adding a file again counts nothing twice.
    """
    from catalog.readers import Layout
    from engine.ratings.adding import add_ratings
    from engine.ratings.columns import ATTRIBUTES, Naming

    if scale and not 0 < abs(scale[1] - scale[0]) < inf:
        raise UserError("--scale needs two different numbers, such as --scale 1 10.")
    named = {flag: value for flag, value in flags.items() if value is not None}
    layout = Layout(**{key: named.pop(key) for key in Layout.__struct_fields__ if key in named})
    for name, header in assignments("--attribute", attribute).items():
        named[match_name("attribute", name, ATTRIBUTES)] = header
    naming = Naming(named, context, scale, plain(by), people_across, layout, with_forgotten)
    workspace = open_workspace()
    with progress_bar("Reading"):
        report = add_ratings(workspace, file, catalog, naming)
    if as_json:
        print_json(report)
    else:
        click.echo("\n".join(map(plain, _sentences(report))))
    train(workspace, [report.catalog], f"The {report.kind} are saved")


@ratings.command("list")
@click.option("--catalog", metavar="NAME", help="Only this catalog's files.")
@json_option
@database_option
def list_files(catalog: str | None, as_json: bool) -> None:
    """List the files that were added, and what each contributes."""
    workspace = open_workspace(create=False)
    files = workspace.ratings.listings(catalog and _stored_name(workspace, catalog))
    if as_json:
        print_json(files)
    elif not files:
        click.echo("No ratings yet. `pickwise ratings add FILE --catalog NAME` adds some.")
    else:
        print_table(
            ("No.", "Catalog", "File", "Added", "Ratings", "Comparisons", "People", "Scale"),
            (
                (
                    *(f.number, f.catalog, f.name, f.added[:10]),
                    *(f"{count:,}" for count in (f.ratings, f.comparisons, f.people)),
                    None if f.low is None else f"{f.low:g} to {f.high:g}",
                )
                for f in files
            ),
        )


@ratings.command()
@click.argument("file", required=False)
@click.option("--catalog", required=True, metavar="NAME", help="The catalog that was rated.")
@click.option("--all", "everything", is_flag=True, help="Remove all of the catalog's files.")
@database_option
def remove(file: str | None, catalog: str, everything: bool) -> None:
    """Take back what FILE added: its name or its number in `ratings list`."""
    if everything == (file is not None):
        raise UserError("Name one FILE, or give --all. `pickwise ratings list` shows the files.")
    workspace = open_workspace(create=False)
    name = _stored_name(workspace, catalog)
    removed = workspace.ratings.remove(name, file and Path(file).name)
    counts = sum(f.ratings for f in removed), sum(f.comparisons for f in removed)
    click.echo(plain(f"Removed {counts[0]:,} ratings and {counts[1]:,} comparisons from {name}."))
    train(workspace, [name], "They are removed")


def _stored_name(workspace: "Workspace", catalog: str) -> str:
    """Ratings outlive their catalog, so their own records are asked first."""
    return catalog if workspace.ratings.files(catalog) else workspace.catalogs.open(catalog).name


def _sentences(report: "ImportReport") -> Iterator[str]:
    yield from report.notes
    if report.made_catalog:
        yield f"Made the catalog {report.catalog} from the file's categories."
    yield (
        f"Added {report.new:,} {report.kind} to {report.catalog}."
        + (f" {report.changed:,} replaced earlier ones." if report.changed else "")
        + (f" {report.known:,} were there already." if report.known else "")
    )
    if report.none_chosen:
        tasks = counted(report.none_chosen, "task")
        yield f'Took {tasks} with no chosen row as answered "none", which ranks no item.'
    scale = f", on a scale of {report.scale}" if report.scale else ""
    yield f"People: {report.people:,}. Items: {report.items:,}{scale}."
    if report.outside_scale:
        yield f"Outside that scale, and counted as its nearer end: {report.outside_scale:,}."
    read = (role if role == h else f"{role} = {h}" for role, h in report.columns.items())
    yield f"Columns: {', '.join(read)}."
    if report.context:
        yield f"Context: {', '.join(report.context)}."
    if report.unused:
        yield f"Not used: {', '.join(report.unused[:20])}. --context COLUMN takes one as context."
    for left in report.left_out:
        more = f" and {left.distinct - _EXAMPLES:,} more" if left.distinct > _EXAMPLES else ""
        values = ", ".join(map(repr, left.examples[:_EXAMPLES])) + more
        rows = f"{left.rows:,} rows, from row" if left.rows > 1 else "row"
        why = f"{left.reason}: {values}" if values else left.reason
        yield f"Left out {rows} {left.first_row}, for {why}."
