"""`pickwise catalog`: listing, showing, exporting and removing. Adding has modules of its own."""

import click

from catalog.text import counted, plain
from tui.commands.catalog_add import add
from tui.commands.catalog_osm import osm
from tui.commands.catalog_output import print_readings, summary, utf8_stdout
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table


@click.group(commands=[add, osm])
@database_option
def catalog() -> None:
    """List, add, export and remove catalogs."""


@catalog.command("list")
@json_option
@database_option
def list_catalogs(as_json: bool) -> None:
    """List the bundled catalogs and those that were added."""
    rows = [
        {
            "name": listing.name,
            "items": listing.items,
            "features": sum(
                f.kind != "text" and f.weight > 0 for f in listing.spec.features.values()
            ),
            "source": "bundled" if listing.bundled else "added",
            "description": listing.spec.description or listing.spec.credit,
        }
        for listing in open_workspace(create=False).catalogs.listings()
    ]
    if as_json:
        print_json(rows)
    else:
        print_table([key.title() for key in rows[0]], [list(row.values()) for row in rows])


@catalog.command()
@click.argument("name")
@click.option("--toml", "as_toml", is_flag=True, help="Print its settings, to edit for --spec.")
@json_option
@database_option
def show(name: str, as_toml: bool, as_json: bool) -> None:
    """Show the columns of a catalog, given its name or a file's path."""
    import msgspec

    from catalog.preview import better, reading

    opened = open_workspace(create=False).catalogs.open(name)
    if as_toml:
        settings = msgspec.to_builtins(opened.spec)
        for key, column in opened.columns.items():
            if (end := better(opened, column)) in ("lower", "higher"):
                settings["features"][key]["better"] = end
        with utf8_stdout() as out:
            out.write(msgspec.toml.encode(settings).decode())
    elif as_json:
        print_json(summary(opened))
    else:
        print_readings(opened, [reading(opened, column) for column in opened.columns.values()])


@catalog.command()
@click.argument("name")
@database_option
def export(name: str) -> None:
    """Write a catalog to stdout as CSV, which `catalog add` reads back."""
    from catalog.export import export_catalog

    opened = open_workspace(create=False).catalogs.open(name)
    with utf8_stdout() as out:
        export_catalog(opened, out)
    if opened.spec.credit:
        click.echo(f"Keep this credit with the data: {opened.spec.credit}", err=True)


@catalog.command()
@click.argument("name")
@click.option("--with-ratings", is_flag=True, help="Also erase the ratings imported for it.")
@click.option(
    "--erase",
    is_flag=True,
    help="Erase its content for good, with its sessions and ratings. NAME may be a file's path.",
)
@database_option
def remove(name: str, with_ratings: bool, erase: bool) -> None:
    """Take an added catalog off the list. People's sessions stay, and still open."""
    workspace = open_workspace(create=False)
    if erase:
        from engine.lab.records.erasing import erase_catalog

        erased = erase_catalog(workspace, name).summary
        click.echo(plain(f"Erased {name} ({erased})." if erased else f"Erased {name}."))
        return
    with workspace.database.writing():
        name, sessions = workspace.catalogs.remove(name)
        files = workspace.ratings.remove(name) if with_ratings else workspace.ratings.listings(name)
    imported = counted(sum(file.ratings + file.comparisons for file in files), "imported answer")
    kept = [counted(sessions, "session")] if sessions else []
    if files and not with_ratings:
        kept.append(imported)
    erased = f", and erased {imported}" if with_ratings else ""
    click.echo(plain(f"Removed {name}{erased}."))
    if kept:
        click.echo(f"Kept {' and '.join(kept)}, which count again if you add this name again.")
