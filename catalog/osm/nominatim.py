"""Finding a town by its name, at a Nominatim server that the user has named."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlencode

import msgspec
import platformdirs

from catalog.errors import UserError
from catalog.kinds.place import Place
from catalog.osm.client import Client

_MOST_MATCHES = 5
_KEPT_SECONDS = 30 * 86_400
_NO_GEOCODER = (
    "Give the town's centre with --at LAT,LON, or name a geocoder with --nominatim-url: Pickwise "
    "comes with none. Before you name OpenStreetMap's public one, read its usage policy, "
    "https://operations.osmfoundation.org/policies/nominatim/ (at most 1 request a second for all "
    "of an app's users together, no systematic queries, no personal data, and credit given)."
)


class Match(msgspec.Struct):
    display_name: str
    lat: Annotated[float, msgspec.Meta(ge=-90, le=90)]
    lon: Annotated[float, msgspec.Meta(ge=-180, le=180)]
    osm_type: Literal["node", "way", "relation", ""] = ""
    osm_id: int = 0
    category: str = "place"
    addresstype: str = ""

    @property
    def has_border(self) -> bool:
        return self.osm_type in ("way", "relation")

    def __str__(self) -> str:
        return (
            f"{self.display_name} ({self.addresstype})" if self.addresstype else self.display_name
        )


def town_at(name: str, centre: str) -> Match:
    try:
        latitude, longitude = Place.read(centre)
    except ValueError:
        raise UserError(
            f"Can't read --at {centre[:80]!r}. Give latitude and longitude, such as 46.498,11.354."
        ) from None
    return Match(name, latitude, longitude)


def find_town(client: Client, address: str, town: str) -> list[Match]:
    """The likeliest first. Answers are cached, as the usage policy demands."""
    if not address:
        raise UserError(_NO_GEOCODER)
    query = urlencode(
        {"q": town, "featureType": "settlement", "format": "jsonv2", "limit": _MOST_MATCHES}
    )
    url = f"{address.rstrip('/').removesuffix('/search')}/search?{query}"
    cached = _cache_file(url)
    with suppress(OSError, msgspec.MsgspecError):
        if time.time() - cached.stat().st_mtime < _KEPT_SECONDS:
            return _matches(cached.read_bytes())
    reply = client.fetch("Nominatim", url)
    try:
        matches = _matches(reply)
    except (msgspec.MsgspecError, UnicodeError):
        raise UserError("Nominatim's reply is not a list of places. Check its address.") from None
    if not matches:
        raise UserError(
            f"OpenStreetMap has no town called {town[:80]!r}. "
            "Check the spelling, or give its centre with --at LAT,LON."
        )
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        cached.write_bytes(reply)
    return matches


def _matches(reply: bytes) -> list[Match]:
    """Only settlements: not every server honours `featureType`."""
    found = msgspec.json.decode(reply, type=list[Match], strict=False)  # numbers come as strings
    return [match for match in found if match.category in ("boundary", "place")]


def _cache_file(url: str) -> Path:
    name = hashlib.sha256(url.encode()).hexdigest()[:32]
    return platformdirs.user_cache_path("pickwise") / "nominatim" / f"{name}.json"
