"""Reading a file of any known format as a table of text. A new format is one line here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catalog.collector import collector_paused
from catalog.errors import UserError
from catalog.readers.delimited import read_delimited
from catalog.readers.documents import read_json
from catalog.readers.sideways import upright
from catalog.readers.source import read_bytes
from catalog.readers.table import Layout, Table
from catalog.readers.workbook import read_workbook

__all__ = ["SUFFIXES", "Layout", "Table", "about", "read_table"]

_FORMATS = {
    read_delimited: (".csv", ".tsv", ".tab", ".txt"),
    read_workbook: (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    read_json: (".json", ".jsonl", ".ndjson", ".geojson"),
}
_SIGNATURES = {read_workbook: rb"PK\x03\x04|\xd0\xcf\x11\xe0", read_json: rb'\s*(\[\s*)?\{\s*"'}
SUFFIXES = {suffix: reader for reader, suffixes in _FORMATS.items() for suffix in suffixes}


def read_table(path: Path, layout: Layout | None = None) -> Table:
    """A file with any other suffix is read as text, unless its first bytes give it away."""
    content, layout = read_bytes(path), layout or Layout()
    signed = (reader for reader, start in _SIGNATURES.items() if re.match(start, content))
    read = next(signed, SUFFIXES.get(path.suffix.lower(), read_delimited))
    with about(path), collector_paused():
        return upright(read(content, layout), layout.sideways)


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Puts the file's name before the message of a mistake."""
    try:
        yield
    except UserError as error:
        error.args = (f"{path.name}: {error}",)
        raise
