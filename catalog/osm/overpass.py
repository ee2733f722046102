"""Fetching a town's places."""

from collections.abc import Iterable

import msgspec

from catalog.errors import UserError
from catalog.osm.choices import PLACE_KINDS
from catalog.osm.client import Client
from catalog.osm.nominatim import Match
from catalog.readers.overpass import read_overpass
from catalog.readers.table import Table

_SECONDS = 120
_USUAL_RADIUS_KM = 5.0


def radius_for(town: Match, asked: float | None) -> float | None:
    """How far from its centre to look, in km; None for inside its border."""
    return asked or (None if town.has_border else _USUAL_RADIUS_KM)


def query(town: Match, kinds: Iterable[str], radius: float | None) -> str:
    """Only numbers and our own words go into it, so a place's name can't change its meaning."""
    if radius:
        area, within = "", f"(around:{radius * 1000:.0f},{town.lat:.7f},{town.lon:.7f})"
    else:
        area, within = f"{town.osm_type}({town.osm_id});map_to_area->.town;", "(area.town)"
    wanted = "".join(
        f'nwr["{key}"~"^({values})$"]["name"]{within};'
        for kind in kinds
        for key, values in PLACE_KINDS[kind].items()
    )
    return f"[out:json][timeout:{_SECONDS}];{area}({wanted});out center;"


def fetch_places(client: Client, address: str, text: str) -> Table:
    reply = client.fetch("Overpass", address, {"data": text})
    try:
        document = msgspec.json.decode(reply)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UserError(
            "The reply from Overpass was cut short or is not JSON. Try again later."
        ) from None
    return read_overpass(document)
