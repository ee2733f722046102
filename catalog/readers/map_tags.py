"""From OpenStreetMap's tags to columns that a visitor can read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from catalog.errors import UserError
from catalog.readers.cells import as_text, make_table
from catalog.readers.table import Table
from catalog.text import counted

CREDIT = "© OpenStreetMap contributors, ODbL"

Tags = dict[str, str]

_KIND_KEYS = ("amenity", "tourism", "shop", "leisure", "historic", "craft", "natural", "building")
# These are what a place is, even if it has a restaurant too.
_VENUES = frozenset(
    """
    hotel guest_house hostel motel chalet alpine_hut camp_site apartment museum gallery zoo aquarium
    theme_park
    """.split()  # noqa: SIM905
)
_CATERING = ("restaurant", "cafe", "bar", "pub")
_OFFERED = ("yes", "only")
_SERVICES = {
    "takeaway": "takeaway",
    "delivery": "delivery",
    "drive_through": "drive-through",
    "internet_access": "internet",
    "organic": "organic",
    "air_conditioning": "air conditioning",
    "dog": "dogs welcome",
}
_SMOKING = {"no": "no smoking", "outside": "outside only", "yes": "allowed"} | dict.fromkeys(
    ("isolated", "separated"), "smoking area"
)


@dataclass(frozen=True)
class Element:
    id: str  # such as node/42
    tags: dict[str, Any]
    position: tuple[float, float] | None


def middle_longitude(longitudes: Sequence[float]) -> float:
    """Of the narrower box, which may lie across the antimeridian.

    >>> middle_longitude([10, 12]), middle_longitude([179, -177])
    (11.0, -179.0)
    """
    boxes = (longitudes, [degrees % 360 for degrees in longitudes])
    box = min(boxes, key=lambda box: round(max(box) - min(box), 7))
    middle = (min(box) + max(box)) / 2
    return middle - 360 if middle > 180 else middle


def _spaced(value: str) -> str:
    return value.replace("_", " ").strip().lower()


def _kind(tags: Tags) -> str:
    for key in ("tourism",) if tags.get("tourism") in _VENUES else _KIND_KEYS:
        if value := _spaced(tags.get(key, "").split(";")[0]):
            return key if value == "yes" else f"{value} shop" if key == "shop" else value
    return ""


def _cuisine(tags: Tags) -> str:
    return "|".join(map(_spaced, tags.get("cuisine", "").replace(",", ";").split(";")))


def _diets(tags: Tags) -> str:
    offered = (key for key in tags if key.startswith("diet:") and tags[key] in _OFFERED)
    return "|".join(sorted(_spaced(key.removeprefix("diet:")) for key in offered))


def _terrace(tags: Tags) -> str:
    """Any value but "no" says where the seats are, such as "garden"."""
    value = tags.get("outdoor_seating", "")
    return value if value in ("", "no") else "yes"


def _access(tags: Tags) -> str:
    value = tags.get("wheelchair", "").replace("designated", "yes")
    return value if value in ("no", "limited", "yes") else ""


def _services(tags: Tags) -> str:
    offered = (*_OFFERED, "wlan", "leashed")
    services = [word for key, word in _SERVICES.items() if tags.get(key) in offered]
    if tags.get("tourism") in _VENUES and tags.get("amenity") in _CATERING:
        services.append(tags["amenity"])
    return "|".join(services)


def _address(tags: Tags) -> str:
    street = tags.get("addr:street") or tags.get("addr:place")
    return f"{street} {tags.get('addr:housenumber', '')}" if street else ""


def _first(*keys: str) -> Callable[[Tags], str]:
    return lambda tags: next((tags[key] for key in keys if key in tags), "")


# Each column: how to get it, and its settings. Without a kind, it is inferred like any other.
_COLUMNS: dict[str, tuple[Callable[[Tags], str], dict[str, Any]]] = {
    "kind": (_kind, {"weight": 2}),
    "cuisine": (_cuisine, {"kind": "tags", "weight": 2}),
    "diets": (_diets, {"kind": "tags"}),
    "terrace": (_terrace, {"weight": 0.5}),
    "access": (_access, {"label": "Wheelchair", "weight": 0.5}),
    "services": (_services, {"kind": "tags", "weight": 0.5}),
    "smoking": (lambda tags: _SMOKING.get(tags.get("smoking", ""), ""), {"weight": 0.25}),
    "stars": (lambda tags: tags.get("stars", "").rstrip("Ss"), {}),
    "fee": (_first("fee"), {"label": "Entry fee", "weight": 0.5}),
    "town": (_first("addr:city"), {"weight": 0.25}),
    "address": (_address, {"kind": "text"}),
    "hours": (_first("opening_hours"), {"kind": "text", "label": "Open"}),
    "website": (_first("website", "contact:website"), {"kind": "text"}),
    "description": (_first("description"), {"kind": "text"}),
}


def places_table(elements: Sequence[Element]) -> Table:
    """The named elements, each once."""
    named = list({e.id: e for e in elements if as_text(e.tags.get("name")).strip()}.values())
    if not named:
        raise UserError("There are no named places in it. Try a larger place or another kind.")
    tagged = [{key: as_text(value) for key, value in e.tags.items()} for e in named]
    columns = {"id": [e.id for e in named], "name": [tags["name"] for tags in tagged]}
    features = {}
    for header, (read, settings) in _COLUMNS.items():
        if any(texts := list(map(read, tagged))):
            columns[header], features[header] = texts, settings
    for at, header in enumerate(("latitude", "longitude")):
        columns[header] = [f"{e.position[at]:.7f}" if e.position else "" for e in named]
    table = make_table(list(columns), list(columns.values()), range(1, len(named) + 1))
    spec = {
        "noun": "place",
        "plural": "places",
        "credit": CREDIT,
        "subtitle": [key for key in ("kind", "town") if key in features],
        "blurb": "description" if "description" in features else "",
        "features": features,
    }
    unnamed = len({element.id for element in elements}) - len(named)
    notes = unnamed_note(unnamed)
    return replace(table, notes=notes, spec=spec, exact=frozenset(columns), gaps_unknown=True)


def unnamed_note(count: int) -> list[str]:
    return [f"Left out {counted(count, 'map feature')} with no name."] if count else []
