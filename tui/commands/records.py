"""`pickwise export`, `merge` and `forget`."""

from dataclasses import asdict
from pathlib import Path

import click

from catalog.text import plain
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table, progress_bar


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--simulated", is_flag=True, help="Also export simulated people, marked as such.")
@json_option
@database_option
def export(folder: Path, simulated: bool, as_json: bool) -> None:
    """Write sessions and studies as tidy CSV files, with a codebook."""
    from engine.lab.records import exporting

    counts = exporting.export(open_workspace(), folder, simulated)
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

    with progress_bar("Merging") as progress:
        results = merging.merge(open_workspace(), sources, progress)
    if as_json:
        print_json(results)
        return
    rows = [{k: v for k, v in asdict(result).items() if k != "notes"} for result in results]
    headers = [key.replace("_", " ").capitalize() for key in rows[0]]
    print_table(headers, [list(row.values()) for row in rows], "Added")
    for result in results:
        for note in result.notes:
            click.echo(plain(f"{result.source}: {note}"))


@click.command()
@click.argument("user")
@database_option
def forget(user: str) -> None:
    """Erase a person from the database, for good.

    USER is a profile's name, a participant's code or an imported rater's name.
    """
    from engine.lab.records import erasing

    with progress_bar("Erasing") as progress:
        erased = asdict(erasing.forget(open_workspace(), user, progress))
    counts = [f"{key.replace('_', ' ')}: {count:,}" for key, count in erased.items() if count]
    click.echo(f"Erased ({', '.join(counts) or 'what an earlier erasure had left'}).")
    click.echo("Exports, backups and other kiosks' databases keep their own copies.")
