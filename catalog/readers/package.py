"""What python-calamine does not tell about a zipped workbook: its size, and how it looks.

Sheets load as full rectangles, so a tiny file with one far-off cell could take all memory.
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from catalog.errors import UserError
from catalog.readers import bounds
from catalog.sources import MEGABYTE

Position = tuple[int, int]  # a row and a column, from 0

_CELL = rb"""<(?:\w+:)?c(?=\s)(?=[^<>]*?\sr=["']([A-Za-z]+)(\d{1,12})["'])"""
_FILLED_CELL = re.compile(_CELL + rb"[^<>]*(?<!/)>")
_UNSAVED_CELL = re.compile(
    _CELL + rb"""(?![^<>]*\st=["']str)[^<>]*>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</[\w:]+>)\s*"""
    rb"(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></[\w:]+>)?\s*</"
)
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)(\s[^<>]*?\bhidden=["'](?:1|true)["'][^<>]*)>""")
_SPAN = re.compile(rb"""\s(r|min|max)=["'](\d{1,9})""")
_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # those that Excel builds in
_PIECE = 4 * MEGABYTE


@dataclass
class Looks:
    """How a sheet's owner sees it."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    signs: dict[Position, str] = field(default_factory=dict)  # % or a currency, by a cell's format
    unsaved: set[Position] = field(default_factory=set)  # formulas with no saved value


def inspect(content: bytes) -> dict[str, Looks]:
    """Each sheet's looks, by its name. Raises UserError if the workbook is too large."""
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        if sum(part.file_size for part in package.infolist()) > bounds.UNPACKED_BYTES:
            most = bounds.UNPACKED_BYTES // MEGABYTE
            raise UserError(f"It unpacks past the limit of {most} MB. Save the table as CSV.")
        looks: dict[str, Looks] = {}
        try:
            sheets, signs = _sheet_names(package), _signs_of_styles(package)
            for part in package.namelist():
                # Reading a part to its end also proves that it is no larger than it claims.
                with package.open(part) as file:
                    if part == "content.xml":
                        looks |= _OpenDocument().read(file)
                    else:
                        looks[sheets.get(part.rpartition("/")[2], "")] = _excel_sheet(file, signs)
        except (expat.ExpatError, ElementTree.ParseError, ValueError) as error:
            raise zipfile.BadZipFile from error
        return looks


def _elements(package: zipfile.ZipFile, part: str, path: str) -> list[dict[str, str]]:
    """The attributes of a small part's elements, without their namespaces."""
    if part not in package.namelist():
        return []
    bounds.check_markup(package.getinfo(part).file_size)
    found = ElementTree.fromstring(package.read(part)).iterfind(path)
    return [defaultdict(str, {k.rpartition("}")[2]: v for k, v in e.items()}) for e in found]


def _sheet_names(package: zipfile.ZipFile) -> dict[str, str]:
    """By the name of the file that holds each."""
    links = _elements(package, "xl/_rels/workbook.xml.rels", "*")
    files = {link["Id"]: link["Target"].rpartition("/")[2] for link in links}
    sheets = _elements(package, "xl/workbook.xml", "{*}sheets/*")
    return {files.get(sheet["id"], ""): sheet["name"] for sheet in sheets}


def _signs_of_styles(package: zipfile.ZipFile) -> dict[bytes, str]:
    """The percent or currency sign that each style shows, by the style's number."""
    own = _elements(package, "xl/styles.xml", "{*}numFmts/*")
    formats = _PERCENT_FORMATS | {format["numFmtId"]: format["formatCode"] for format in own}
    signs = {}
    for number, style in enumerate(_elements(package, "xl/styles.xml", "{*}cellXfs/*")):
        code = re.sub(r"_.|\[\$", "", formats.get(style["numFmtId"], ""))
        # A quoted or escaped % is only text, and does not multiply.
        found = re.search("%", re.sub(r'"[^"]*"|\\.', "", code))
        if found := found or re.search("(?<![A-Z])[$€£¥₹]", code):
            signs[b"%d" % number] = found[0]
    return signs


def _excel_sheet(file: IO[bytes], signs: dict[bytes, str]) -> Looks:
    looks, rows, columns = Looks(), 0, 0
    signed = re.compile(_CELL + rb"""(?=[^<>]*?\ss=["'](%b)["'])[^<>]*(?<!/)>""" % b"|".join(signs))
    for piece in _pieces(file):
        if cells := _FILLED_CELL.findall(piece):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            bounds.check_shape(rows - bounds.HEAD_ROWS, columns)
        for tag, attributes in _HIDDEN.findall(piece) if b"hidden" in piece else ():
            if ends := [int(number) for _, number in _SPAN.findall(attributes)]:
                hidden = looks.hidden_rows if tag == b"row" else looks.hidden_columns
                hidden.append(range(min(ends) - 1, max(ends)))
        for *cell, style in signed.findall(piece) if signs else ():
            looks.signs[_position(*cell)] = signs[style]
        if re.search(rb"[<:]f[ >]", piece):
            looks.unsaved.update(_position(*cell) for cell in _UNSAVED_CELL.findall(piece))
    return looks


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    """They overlap, so that no cell is cut in both."""
    tail = b""
    while piece := file.read(_PIECE):
        yield tail + piece
        tail = piece[-10_000:]


def _position(letters: bytes, number: bytes) -> Position:
    return int(number) - 1, _column_number(letters) - 1


def _column_number(letters: bytes) -> int:
    """
    >>> _column_number(b"AB")
    28
    """
    return sum(26**at * (code - 64) for at, code in enumerate(letters.upper()[::-1][:5]))


class _OpenDocument:
    """Rows and cells carry repeat counts. Empty ones count only if a value follows them."""

    def __init__(self) -> None:
        self._sheets: dict[str, Looks] = {}
        self._looks = Looks()
        self._rows = self._columns = range(0)  # those of the latest element
        self._width = 0

    def read(self, file: IO[bytes]) -> dict[str, Looks]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(file)
        return self._sheets

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table:table":
            self._looks = self._sheets[attributes.get("table:name", "")] = Looks()
            self._rows = self._columns = range(0)
            self._width = 0
        elif tag == "table:table-row":
            self._rows = _after(self._rows, attributes.get("table:number-rows-repeated", "1"))
            self._columns = range(0)
            if hidden:
                self._looks.hidden_rows.append(self._rows)
        elif tag in ("table:table-column", "table:table-cell", "table:covered-table-cell"):
            repeats = attributes.get("table:number-columns-repeated", "1")
            self._columns = _after(self._columns, repeats)
            if hidden:
                self._looks.hidden_columns.append(self._columns)
            self._cell(attributes)
        elif tag == "text:s" and int(attributes.get("text:c", 1)) > bounds.CELL_CHARACTERS:
            raise bounds.cell_too_long(self._rows.stop)

    def _cell(self, attributes: dict[str, str]) -> None:
        kind = attributes.get("office:value-type", attributes.get("office:value"))
        if kind is not None:
            self._width = max(self._width, self._columns.stop)
            bounds.check_shape(self._rows.stop - bounds.HEAD_ROWS, self._width)
        elif "table:formula" in attributes:
            self._looks.unsaved.add((self._rows.start, self._columns.start))
        if kind in ("percentage", "currency"):
            sign = "%" if kind == "percentage" else attributes.get("office:currency", "")
            self._looks.signs |= {(r, c): sign for r in self._rows for c in self._columns}


def _after(span: range, repeats: str) -> range:
    return range(span.stop, span.stop + int(repeats))
