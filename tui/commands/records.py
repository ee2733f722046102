"""`pickwise export`, `merge` and `forget`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from catalog.text import plain
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table, progress_bar
from tui.commands.training import train

if TYPE_CHECKING:
    from engine.lab.records.merging import Merged


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--simulated", is_flag=True, help="Also export simulated people, marked as such.")
@json_option
@database_option
def export(folder: Path, simulated: bool, as_json: bool) -> None:
    """Write sessions and studies as tidy CSV files, with a codebook."""
    from engine.lab.records import exporting

    counts = exporting.export(open_workspace(create=False), folder, simulated)
    if as_json:
        print_json(counts)
    else:
        print_table(["File", "Rows"], counts.items(), f"Exported to {folder}")


@click.command()
@click.argument(
    "sources",
    metavar="DB...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@json_option
@database_option
def merge(sources: tuple[Path, ...], as_json: bool) -> None:
    """Add other kiosks' databases to this one.

    They are only read. Merging again adds only what is new.
    """
    from engine.lab.records import merging

    workspace = open_workspace()
    with progress_bar("Merging"):
        results = merging.merge(workspace, sources)
    if as_json:
        print_json(results)
    else:
        _print_merged(results)
    train(workspace, [name for result in results for name in result.grown], "The merge is saved")


def _print_merged(results: "list[Merged]") -> None:
    rows = [{k: v for k, v in asdict(r).items() if not isinstance(v, list)} for r in results]
    headers = [key.replace("_", " ").capitalize() for key in rows[0]]
    print_table(headers, [list(row.values()) for row in rows], "Added")
    for result in results:
        for note in result.notes:
            click.echo(plain(f"{result.source}: {note}"))


@click.command()
@click.argument("who")
@click.option(
    "--as",
    "kind",
    type=click.Choice(["name", "code", "lab-id", "session"]),
    help="What WHO is, if it could be two of these.",
)
@database_option
def forget(who: str, kind: str | None) -> None:
    """Erase a person or one session from the database, for good.

    WHO is the name of a profile or an imported rater, a participant's code or lab id, or a
    session's id.
    """
    from engine.lab.records import erasing

    workspace = open_workspace(create=False)
    with progress_bar("Erasing"):
        erased = erasing.forget(workspace, who, kind)
    click.echo(f"Erased ({erased.summary or 'what an earlier erasure had left'}).")
    click.echo("Exports, backups and other kiosks' databases keep their own copies.")
    train(workspace, erased.catalogs, "The erasure is complete")
