"""`pickwise catalog osm`."""

import click

from catalog.errors import UserError
from catalog.osm.choices import OVERPASS, PLACE_KINDS, USUAL_KINDS
from catalog.text import folded, plain
from tui.commands.catalog_output import save_and_report
from tui.commands.options import database_option, json_option, open_workspace


@click.command()
@click.argument("town")
@click.option("--at", metavar="LAT,LON", help="The town's centre, which needs no geocoder.")
@click.option("--name", help="What to call the catalog. Default: the town's name.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(list(PLACE_KINDS), case_sensitive=False),
    help=f"What to fetch; may be repeated. Default: {', '.join(USUAL_KINDS)}.",
)
@click.option(
    "--match",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Which of the places with this name. Default: the likeliest.",
)
@click.option(
    "--radius",
    type=click.FloatRange(0.05, 50),
    metavar="KM",
    help="Look this far from its centre, not within its border.",
)
@click.option(
    "--nominatim-url",
    default="",
    envvar="PICKWISE_NOMINATIM_URL",
    show_envvar=True,
    metavar="URL",
    help="A geocoder that finds the town by its name. There is no default.",
)
@click.option(
    "--overpass-url",
    default=OVERPASS,
    envvar="PICKWISE_OVERPASS_URL",
    show_envvar=True,
    metavar="URL",
    help="The service that lists its places.",
)
@click.option("--contact", default="", metavar="EMAIL", help="Sent along, so they can reach you.")
@json_option
@database_option
def osm(
    town: str,
    at: str | None,
    name: str | None,
    kinds: tuple[str, ...],
    match: int,
    radius: float | None,
    nominatim_url: str,
    overpass_url: str,
    contact: str,
    as_json: bool,
) -> None:
    """Fetch a town's named places from OpenStreetMap. Nothing else uses the network."""
    from dataclasses import replace

    from catalog.importing import import_table
    from catalog.osm.client import Client
    from catalog.osm.nominatim import find_town, town_at
    from catalog.osm.overpass import fetch_places, query, radius_for

    def say(line: str) -> None:
        click.echo(plain(line), err=as_json)

    if not folded(town):
        raise UserError("Name a town, such as Bolzano.")
    workspace = open_workspace()
    short = folded(town.split(",")[0]).replace(" ", "-")
    name = workspace.catalogs.free_name(short if name is None else name)
    client = Client(say, contact)
    matches = [town_at(town, at)] if at is not None else find_town(client, nominatim_url, town)
    if match > len(matches):
        raise UserError(f"There is no match {match} for {town!r}. Give 1 to {len(matches)}.")
    found = matches[match - 1]
    radius = radius_for(found, radius)
    place = f"Matched {found}" if at is None else f"Looking at {found.lat:g}, {found.lon:g}"
    say(f"{place}, and {radius:g} km around it." if radius else f"{place}.")
    for number, other in enumerate(matches, start=1):
        if other is not found:
            say(f"  --match {number} would be {other}")
    table = fetch_places(client, overpass_url, query(found, kinds or USUAL_KINDS, radius))
    table = replace(table, spec=table.spec | {"description": plain(found.display_name)})
    save_and_report(
        workspace, import_table(table, name, known=workspace.catalogs.known(name)), as_json
    )
