"""JSON and JSON Lines, in the shapes that programs write lists of things in."""

import json
import re
from typing import Any

from catalog.errors import UserError
from catalog.readers import bounds
from catalog.readers.cells import as_text
from catalog.readers.geojson import is_geojson, read_geojson
from catalog.readers.grid import table_from_rows
from catalog.readers.overpass import is_overpass, read_overpass
from catalog.readers.records import table_from_records
from catalog.readers.source import decode
from catalog.readers.table import Layout, Table

_DIALECTS = ((is_geojson, read_geojson), (is_overpass, read_overpass))
_BETWEEN = re.compile(r"(?:[\s\x1e]|```.*)*")


def read_json(content: bytes, layout: Layout) -> Table:
    bounds.check_json(content)
    values = _values(decode(content, layout.encoding)[0])
    document = values[0] if len(values) == 1 else values
    for recognises, read in _DIALECTS:
        if recognises(document):
            return read(document)
    items = [item for item in _items(document, 1) if item not in (None, {}, [], "")]
    if all(isinstance(item, dict) for item in items):
        return table_from_records(items)
    if not any(isinstance(item, dict | list) for item in items):
        return table_from_records([{"name": item} for item in items])
    if all(_is_row(item) for item in items):
        return table_from_rows([list(map(as_text, row)) for row in items], layout)
    odd = next((at for at, item in enumerate(items) if type(item) is not type(items[0])), 0)
    raise UserError(f'Entry {odd + 1} is not like an item. Write each as {{"name": "…", …}}.')


def _values(text: str) -> list[Any]:
    """Every JSON value in the text: one, or one a line."""
    decoder, values, at = json.JSONDecoder(strict=False), [], 0
    try:
        while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
            value, at = decoder.raw_decode(text, gap.end())
            values.append(value)
            bounds.check_shape(len(values), 1)
    except RecursionError:
        raise bounds.too_deep() from None
    except json.JSONDecodeError as error:
        raise UserError(
            f"Line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). "
            "Mend it, or fetch the file again if it was cut short."
        ) from None
    except ValueError:
        raise UserError("It has a number with thousands of digits. Put it in quotes.") from None
    return values


def _is_row(item: object) -> bool:
    return isinstance(item, list) and not any(isinstance(cell, dict | list) for cell in item)


def _items(document: Any, depth: int) -> list[Any]:
    """The list of items, wherever a wrapper keeps it."""
    if depth > bounds.NESTING:
        raise bounds.too_deep()
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    inner = [value for value in values if value and isinstance(value, dict | list)]
    if len(values) > 1 and all(map(_is_row, values)) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if len(values) > 1 and all(isinstance(value, dict) for value in values):
        if all(key.isdecimal() for value in values for key in value):  # a data frame's columns
            return [{name: cells.get(row) for name, cells in document.items()} for row in values[0]]
        if values[0].keys() & values[1].keys():
            return [{"id": key, **value} for key, value in document.items()]
    if not inner or ("name" in document and not any(map(_lists_objects, inner))):
        return [document]
    lists = [_items(value, depth + 1) for value in inner]
    return max(lists, key=lambda items: (_lists_objects(items) and len(items) > 1, len(items)))


def _lists_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
