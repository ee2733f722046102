"""What a user says about a file: a TOML, and edits or command-line flags in the same shape."""

import tomllib
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

import msgspec

from catalog.errors import UserError
from catalog.readers.source import read_bytes
from catalog.readers.table import Layout
from catalog.spec import Spec
from catalog.text import match_name, plain

Settings = dict[str, Any]  # any part of a `Spec`, and of a `Layout` under "file"

_EXAMPLE = "`pickwise catalog show whisky --toml` prints an example."


@dataclass(frozen=True)
class Corrections:
    toml: Path | None = None  # in place of the one beside the file
    flags: Settings = field(default_factory=dict)


def read_toml(path: Path) -> Settings:
    try:
        settings: Settings = _plain(tomllib.loads(read_bytes(path).decode("utf-8-sig")))
    except UnicodeError:
        raise UserError(f"{path.name} is not UTF-8, as TOML must be. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path.name} can't be used: {error}. {_EXAMPLE}") from None
    return checked(settings, path.name)


def checked(settings: Settings, source: str) -> Settings:
    """Raises UserError for an unknown key, or a value of the wrong type."""
    try:
        msgspec.convert(settings.get("file", {}), Layout)
        features = msgspec.convert(settings.get("features", {}), dict[str, Settings])
        kinds = {"features": {key: {"kind": ""} for key in features}}
        msgspec.convert(overlaid(kinds, {k: v for k, v in settings.items() if k != "file"}), Spec)
    except msgspec.ValidationError as error:
        raise UserError(f"{source} can't be used: {error}. {_EXAMPLE}") from None
    return settings


def layout_of(*layers: Settings) -> Layout:
    """Later layers go over earlier ones."""
    return msgspec.convert(reduce(overlaid, layers).get("file", {}), Layout)


def combined(headers: list[str], *layers: Settings) -> Settings:
    """The layers as one, with columns spelled as in the file.

    A column stays ignored unless a later layer says something about it.
    """
    whole: Settings = {"file": {}, "features": {}}
    ignored: set[str] = set()
    for layer in layers:
        features = {
            key if _is_pair(key, given) else match_name("column", key, headers): given
            for key, given in layer.get("features", {}).items()
        }
        ignored -= features.keys()
        ignored |= {match_name("column", typed, headers) for typed in layout_of(layer).ignore}
        missing = {match_name("column", k, headers): v for k, v in layout_of(layer).missing.items()}
        file = layer.get("file", {}) | {"missing": missing}
        whole = overlaid(whole, {**layer, "features": features, "file": file})
    return overlaid(whole, {"file": {"ignore": sorted(ignored)}})


def overlaid(below: Settings, above: Settings) -> Settings:
    """
    >>> overlaid({"a": {"b": 1, "c": 2}}, {"a": {"c": 3}})
    {'a': {'b': 1, 'c': 3}}
    """
    merged = dict(below)
    for key, value in above.items():
        both = isinstance(value, dict) and isinstance(below.get(key), dict)
        merged[key] = overlaid(below[key], value) if both else value
    return merged


def _is_pair(key: str, given: Settings) -> bool:
    """Whether a feature is a place made of two columns, and so is not named after one."""
    return bool(given.get("columns")) or (key, given.get("kind", "place")) == ("position", "place")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {plain(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return plain(value) if isinstance(value, str) and value != "\t" else value
