"""Reading TOML that people write by hand, with each mistake named in one line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

import msgspec
from msgspec import inspect

from catalog.errors import UserError, unknown
from catalog.text import plain
from engine.store.errors import StoreError

T = TypeVar("T")
LARGEST_FILE = 1_000_000  # bytes
_SYNTAX = {
    "Invalid value": 'Text goes in straight "double quotes"; true and false in lower case.',
    "Cannot declare": "A header that repeats takes two brackets, as in [[steps]].",
    "Cannot overwrite": "That key is given twice: is a [[steps]] line missing above it?",
}
_WORDS = {
    "Object missing required field": "Missing key",
    " | null": "",
    "`str` of length": "text with a length",
    "`array` of length": "a list with a length",
    "`int | str`": "a whole number or text",
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "got `float`": "got a fraction",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a list in [brackets]",
    "`object`": "a table of keys",
    ">=": "of at least",
    "<=": "of at most",
}


def read_toml(path: Path, shape: type[T], mend: str) -> T:
    """`mend` ends a complaint about the shape, when there is no better advice."""
    with within(str(path)):
        if path.stat().st_size > LARGEST_FILE:
            raise UserError(f"It may have at most {LARGEST_FILE:,} bytes. Check the path.")
        return parse_toml(path.read_bytes(), shape, mend)


def parse_toml(content: bytes, shape: type[T], mend: str) -> T:
    try:
        data = _tidied(tomllib.loads(content.decode("utf-8-sig")))
        return msgspec.convert(data, shape)
    except UnicodeError:
        raise UserError("It is not UTF-8 text. Save it as UTF-8.") from None
    except msgspec.ValidationError as error:
        raise _explained(str(error), shape, data, mend) from None
    except (ValueError, RecursionError) as error:
        advice = next(
            (say for sign, say in _SYNTAX.items() if sign in str(error)), "Mend that line."
        )
        raise UserError(f"It is not valid TOML: {error}. {advice}") from None


@contextmanager
def within(place: str) -> Iterator[None]:
    """Says where in a file a mistake lies."""
    try:
        yield
    except StoreError:
        raise
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def _tidied(value: Any) -> Any:
    """The same data with no text that could steer a terminal. Line breaks stay."""
    if isinstance(value, str):
        return "\n".join(map(plain, normalize("NFC", value).splitlines())).strip()
    if isinstance(value, dict):
        return {plain(key): _tidied(inner) for key, inner in value.items()}
    return [_tidied(inner) for inner in value] if isinstance(value, list) else value


def _explained(message: str, shape: type, data: Any, mend: str) -> UserError:
    """msgspec's complaint in a writer's terms: keys, choices, and places counted from 1."""
    problem, _, path = message.partition(" - at `$.")
    path = path.rstrip("`")
    if key := re.fullmatch(r"Object contains unknown field `(.*)`", problem):
        if key[1] in _keys(shape, data, "") and key[1] not in data:
            problem = f"{key[1]} is for the whole file. Move it above the first line in [brackets]."
        else:
            problem = str(unknown("key", key[1], _keys(shape, data, path)))
    elif value := re.fullmatch(r"Invalid (?:enum )?value '(.*)'", problem):
        problem = str(unknown("value", value[1], _values(shape, data, path)))
    else:
        for theirs, ours in _WORDS.items():
            problem = problem.replace(theirs, ours)
        problem = f"{problem[:200]}. {mend}"
    place = re.sub(r"s?\[(\d+)\]", lambda at: f" {int(at[1]) + 1}", path)
    place = place.replace("s[...]", "s").replace(".", ", ")
    return UserError(f"{place}: {problem}" if place else problem)


def _keys(shape: type, data: Any, path: str) -> list[str]:
    return [field.name for table in _types_at(shape, data, path) for field in table.fields]


def _values(shape: type, data: Any, path: str) -> list[str]:
    """Those of a Literal, or else the tags that tell a union's tables apart."""
    values = [value for choice in _types_at(shape, data, path) for value in choice.values]
    return values or [table.tag for table in _types_at(shape, data, path.rpartition(".")[0])]


def _types_at(shape: type, data: Any, path: str) -> list[Any]:
    """What may stand at one of msgspec's paths, such as `steps[2].do`."""
    types: list[Any] = [inspect.type_info(shape)]
    for part in re.findall(r"\w+|\[\.\.\.\]", path):
        if part.isdecimal():
            types, data = [each.item_type for each in types], data and data[int(part)]
        elif part == "[...]":  # msgspec does not say which entry
            types, data = [each.value_type for each in types], None
        else:
            types = [field.type for each in types for field in each.fields if field.name == part]
            data = data and data[part]
        types = [inner for each in types for inner in getattr(each, "types", [each])]
        types = [each for each in types if not isinstance(each, inspect.NoneType)]
        tagged = (each for each in types if getattr(each, "tag", None))
        types = [each for each in tagged if each.tag == data.get(each.tag_field)] or types
    return types
