"""The Overpass API's JSON reply."""

from typing import Any

import msgspec

from catalog.errors import UserError
from catalog.readers.map_tags import Element, middle_longitude, places_table
from catalog.readers.table import Table


class _Point(msgspec.Struct, kw_only=True):
    lat: float | None = None
    lon: float | None = None


class _Box(msgspec.Struct):
    minlat: float
    minlon: float
    maxlat: float
    maxlon: float


class _ReplyElement(_Point):
    type: str
    id: int
    center: _Point | None = None
    bounds: _Box | None = None
    tags: dict[str, Any] = {}

    @property
    def position(self) -> tuple[float, float] | None:
        point = self.center or self
        if point.lat is not None and point.lon is not None:
            return point.lat, point.lon
        if box := self.bounds:
            return (box.minlat + box.maxlat) / 2, middle_longitude([box.minlon, box.maxlon])
        return None


class _Reply(msgspec.Struct):
    elements: list[_ReplyElement]
    remark: str = ""


def is_overpass(document: Any) -> bool:
    if not isinstance(document, dict) or not isinstance(document.get("elements"), list):
        return False
    first = next(iter(document["elements"]), None)
    typed = isinstance(first, dict) and first.get("type") in ("node", "way", "relation")
    return typed or "osm3s" in document or "remark" in document


def read_overpass(document: Any) -> Table:
    try:
        reply = msgspec.convert(document, _Reply, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(f"The Overpass reply is not valid: {error}. Fetch it again.") from None
    # A query that runs out of time or memory still answers 200, with what it had so far.
    if "error" in reply.remark.lower():
        raise UserError(
            f"The Overpass reply is incomplete ({reply.remark[:200]}). "
            "Try again later, or ask for a smaller place."
        )
    return places_table(
        [Element(f"{e.type}/{e.id}", e.tags, e.position) for e in reply.elements if e.tags]
    )
