"""GeoJSON (RFC 7946): each feature is an item, placed at the middle of its geometry."""

import re
from dataclasses import replace
from typing import Any

import msgspec

from catalog.errors import UserError
from catalog.headers import NAME
from catalog.readers import bounds
from catalog.readers.map_tags import Element, middle_longitude, places_table, unnamed_note
from catalog.readers.records import table_from_records
from catalog.readers.table import Table

_OSM_ID = re.compile(r"(?:node|way|relation)/\d+")


class _GeoFeature(msgspec.Struct):
    id: str | int | float | None = None
    properties: dict[str, Any] | None = None
    geometry: dict[str, Any] | None = None


def is_geojson(document: Any) -> bool:
    first = document[0] if isinstance(document, list) and document else document
    return isinstance(first, dict) and (
        first.get("type") == "FeatureCollection"
        or (first.get("type") == "Feature" and "geometry" in first)
    )


def read_geojson(document: Any) -> Table:
    listed = document if isinstance(document, list) else document.get("features", [document])
    try:
        features = msgspec.convert(listed, list[_GeoFeature])
    except msgspec.ValidationError as error:
        raise UserError(f"It is not valid GeoJSON: {error}. Export it again.") from None
    elements = [
        Element(str(tags.get("@id", "" if f.id is None else f.id)), tags, middle(f.geometry))
        for f in features
        for tags in [f.properties or {}]
    ]
    if elements and all(_OSM_ID.fullmatch(element.id) for element in elements):
        return places_table(elements)
    return located_table(elements)


def located_table(elements: list[Element]) -> Table:
    """Without the elements that have no name, if others have one."""
    if not elements:
        raise UserError("It has no places. Export a map with some on it.")
    table = table_from_records([_record(element) for element in elements])
    spec = {**table.spec, "noun": "place", "plural": "places"}
    table = replace(table, spec=spec, gaps_unknown=True)
    columns = dict(zip(table.headers, table.columns, strict=True))
    names = [cells for header, cells in columns.items() if NAME.ends(header)]
    names = [columns["name"]] if any(columns.get("name", ())) else names
    named = [at for at, cells in enumerate(zip(*names, strict=True)) if any(cells)]
    if 0 < len(named) < len(elements):
        return table.keeping(named, *unnamed_note(len(elements) - len(named)))
    return table


def _record(element: Element) -> dict[str, Any]:
    record = {"id": element.id, **element.tags} if element.id else dict(element.tags)
    if element.position:
        record["latitude"], record["longitude"] = element.position
    return record


def middle(geometry: Any) -> tuple[float, float] | None:
    """The centre of the box around a geometry. GeoJSON puts longitude first."""
    if not (points := _points(geometry, 1)):
        return None
    east, north = zip(*points, strict=True)
    return round((min(north) + max(north)) / 2, 7), round(middle_longitude(east), 7)


def _points(shape: Any, depth: int) -> list[tuple[float, float]]:
    if depth > bounds.NESTING:
        raise bounds.too_deep()
    if isinstance(shape, dict):
        return _points(shape.get("coordinates", shape.get("geometries")), depth + 1)
    if not isinstance(shape, list | tuple):
        return []
    if len(shape) > 1 and not isinstance(shape[0], list | tuple | dict):
        try:
            return [msgspec.convert(shape[:2], tuple[float, float], strict=False)]
        except msgspec.ValidationError:
            return []
    return [point for part in shape for point in _points(part, depth + 1)]
