"""KML, KMZ and GPX, as map and hiking apps export them."""

import io
import logging
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from catalog.errors import UserError
from catalog.readers import bounds
from catalog.readers.geojson import located_table, middle
from catalog.readers.map_tags import Element
from catalog.readers.source import decode
from catalog.readers.table import Layout, Table

_KML_ROOT = b'<kml xmlns="http://www.opengis.net/kml/2.2">'  # some apps leave the namespace out
_DAMAGED = (SyntaxError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def read_kmz(content: bytes, layout: Layout) -> Table:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            name = next(name for name in package.namelist() if name.lower().endswith(".kml"))
            with package.open(name) as file:
                inner = file.read(bounds.MARKUP_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, StopIteration):
        raise UserError("It is damaged, or holds no KML. Export it again.") from None
    return read_kml(inner, layout)


def read_kml(content: bytes, layout: Layout) -> Table:
    with warnings.catch_warnings(action="ignore"):  # that it could print prettier with lxml
        from fastkml import KML
        from fastkml.exceptions import FastKMLError

    logging.getLogger("fastkml").setLevel(logging.CRITICAL)  # it quotes each fault that it skips
    bounds.check_markup(len(content))
    try:
        content = content.lstrip().replace(b"<kml>", _KML_ROOT, 1)
        document = KML.parse(io.BytesIO(content), strict=False)
        elements = list(_placemarks(document, ""))
    except (FastKMLError, *_DAMAGED) as error:
        raise UserError(f"It is not valid KML ({str(error)[:80]}). Export it again.") from None
    return located_table(elements)


def _placemarks(container: Any, folder: str) -> Iterator[Element]:
    for feature in container.features:
        if hasattr(feature, "features"):
            inner = feature.name if type(feature).__name__ == "Folder" else ""
            yield from _placemarks(feature, inner or folder)
        elif hasattr(feature, "geometry"):
            tags = {"name": feature.name, "folder": folder, "description": feature.description}
            tags["address"] = feature.address
            for data in feature.extended_data.elements if feature.extended_data else ():
                tags |= {entry.name: entry.value for entry in getattr(data, "data", [data])}
            yield _element(tags, getattr(feature.geometry, "__geo_interface__", None))


def read_gpx(content: bytes, layout: Layout) -> Table:
    import gpxpy.gpx

    bounds.check_markup(len(content))
    try:
        document = gpxpy.parse(decode(content, layout.encoding)[0].lstrip())
    except (gpxpy.gpx.GPXException, *_DAMAGED) as error:
        raise UserError(f"It is not valid GPX ({str(error)[:80]}). Export it again.") from None
    elements = [
        _outing(point, [point], {"symbol": point.symbol, "elevation (m)": point.elevation})
        for point in document.waypoints
    ]
    for route in document.routes:
        elements.append(_outing(route, route.points, {"length (km)": _km(route.length())}))
    for track in document.tracks:
        climb = round(track.get_uphill_downhill().uphill) if track.has_elevations() else None
        figures = {"length (km)": _km(track.length_2d()), "climb (m)": climb}
        elements.append(_outing(track, list(track.walk(only_points=True)), figures))
    return located_table(elements)


def _km(metres: float) -> float:
    return round(metres / 1000, 1)


def _outing(entry: Any, points: list[Any], figures: dict[str, Any]) -> Element:
    """A waypoint, route or track."""
    tags = {"name": entry.name, "type": entry.type, **figures}
    tags |= {"description": entry.description or entry.comment, "link": entry.link}
    return _element(tags, [[point.longitude, point.latitude] for point in points])


def _element(tags: dict[str, Any], geometry: Any) -> Element:
    given = {key: value for key, value in tags.items() if key and value not in (None, "")}
    return Element("", given, middle(geometry))
