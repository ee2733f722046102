"""Reading a file of any known format as a table of text. A new format is one line here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catalog.collector import collector_paused
from catalog.errors import UserError
from catalog.readers.delimited import read_delimited
from catalog.readers.documents import read_json
from catalog.readers.known_exports import tidied
from catalog.readers.markdown import RULE, read_markdown
from catalog.readers.sections import with_sections
from catalog.readers.sideways import upright
from catalog.readers.source import read_bytes
from catalog.readers.table import Layout, Table
from catalog.readers.waypoints import read_gpx, read_kml, read_kmz
from catalog.readers.workbook import read_workbook

__all__ = ["SUFFIXES", "Layout", "Table", "about", "read_table"]

_FORMATS = {
    read_delimited: (".csv", ".tsv", ".tab", ".txt"),
    read_workbook: (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    read_json: (".json", ".jsonl", ".ndjson", ".geojson"),
    read_markdown: (".md", ".markdown"),
    read_kml: (".kml",),
    read_kmz: (".kmz",),
    read_gpx: (".gpx",),
}
_SIGNATURES = {
    read_kmz: rb"(?s)PK\x03\x04.{26}[\w ./-]+\.kml",
    read_workbook: rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    read_json: rb'\s*(\[\s*)?\{\s*"',
    read_kml: rb"\s*(<[?!][^>]*>\s*)*<kml\b",
    read_gpx: rb"\s*(<[?!][^>]*>\s*)*<gpx\b",
    read_markdown: rb'([^"\n]*\n){0,30}?.*\n' + RULE,
}
_SIGNED_BYTES = 10_000
SUFFIXES = {suffix: reader for reader, suffixes in _FORMATS.items() for suffix in suffixes}


def read_table(path: Path, layout: Layout | None = None) -> Table:
    """A file with any other suffix is read as text, unless its first bytes give it away."""
    content, layout = read_bytes(path), layout or Layout()
    read, start = SUFFIXES.get(path.suffix.lower(), read_delimited), content[:_SIGNED_BYTES]
    if read is not read_kmz:  # which may start with any of its files
        read = next((r for r, sign in _SIGNATURES.items() if re.match(sign, start)), read)
    with about(path), collector_paused():
        table = upright(tidied(read(content, layout)), layout.sideways)
        return table if table.gaps_unknown or read is read_json else with_sections(table)


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Puts the file's name before the message of a mistake."""
    try:
        yield
    except UserError as error:
        error.args = (f"{path.name}: {error}",)
        raise
    except MemoryError:
        raise UserError(f"{path.name} needs more memory than is free. Keep fewer rows.") from None
