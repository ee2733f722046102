"""Text files: CSV, TSV and the like, or a plain list where no separator makes a table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from catalog.errors import AmbiguousFile, UserError
from catalog.formulas import GUARD, restored, unwrapped
from catalog.headers import is_key, is_usual
from catalog.readers import bounds
from catalog.readers.grid import table_from_rows
from catalog.readers.header import Row, figure_columns, filled, find_start, is_figure
from catalog.readers.known_exports import with_plain_separator
from catalog.readers.names import table_from_names
from catalog.readers.source import decode
from catalog.readers.table import Layout, Table

_SEPARATORS = ",;\t|"
_SPELLED = {"tab": "\t", "\\t": "\t"}
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # the line that tells Excel
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*')
_SAMPLE_LINES = 200
_HEAD = bounds.LINE_BYTES  # characters, among which the sample's lines are
_SNIFFED = 4000  # characters
_MOST_UNSPLIT = 0.3  # the share of a table's lines that may lack its separator


def read_delimited(content: bytes, layout: Layout) -> Table:
    bounds.check_lines(content)
    text, notes = decode(content, layout.encoding)
    text = _trimmed(with_plain_separator(text))
    head = _lines(text[:_HEAD], _SAMPLE_LINES)
    separator = _SPELLED.get(layout.separator, layout.separator)
    if declared := _DECLARED.fullmatch(head[0]):
        separator, text = separator or declared[1], text.removeprefix(head[0][:-1])
    separator = separator or _separator(head)
    if separator in ("", "none"):
        table = table_from_names(_unquoted(_lines(text)), layout)
    elif len(separator) > 1 or separator in '"\r\n ':
        raise UserError(f"The separator {separator!r} won't do. Give one character, tab or none.")
    else:
        _check_cells(text, head, separator)
        rows = _rows(_lines(text), separator)
        if '="' in text:
            rows = [list(map(unwrapped, row)) if '="' in "".join(row) else row for row in rows]
        if GUARD in text:
            rows = [[restored(c) for c in row] if GUARD in "".join(row) else row for row in rows]
        table = table_from_rows(rows, layout, ragged=False)
    return replace(table, notes=notes + table.notes, separator=separator)


def _trimmed(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    end = text.find("\n", len(text.rstrip(_SEPARATORS + " \n\x00\x1a")))
    text = text if end < 0 else text[:end]
    if not re.search(f"[^{_SEPARATORS} \n]", text):
        raise UserError("It is empty. List one item on each row.")
    if re.match(r"\s*<(?:!doctype|\?xml|html|table)", text, re.IGNORECASE):
        raise UserError("It is a web page or XML, not a table. Save it as CSV, Excel or JSON.")
    return text


def _lines(text: str, most: int | None = None) -> list[str]:
    return ["\n" if line.startswith("```") else line + "\n" for line in text.split("\n")[:most]]


def _check_cells(text: str, head: list[str], separator: str) -> None:
    """Separators may be inside quotes, so the first rows must bear their number out."""
    if (separators := text.count(separator)) > bounds.CELLS:
        with suppress(csv.Error):
            cells = sum(map(len, _parse(head, separator)))
            parting = min(cells / max("".join(head).count(separator), 1), 1)
            bounds.check_shape(int(separators * parting) // bounds.COLUMNS, bounds.COLUMNS)


def _unquoted(lines: list[str]) -> list[str]:
    """A spreadsheet puts quotes around a name that holds a separator or a quote."""
    quoted = [_QUOTED.fullmatch(line) for line in lines]
    always = all(found or line.isspace() for found, line in zip(quoted, lines, strict=True))
    return [
        found[1].replace('""', '"') if found and (always or re.search('[,;"]', found[1])) else line
        for found, line in zip(quoted, lines, strict=True)
    ]


def _parse(lines: Sequence[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    if separator == "\t" and _has_bare_quotes(lines):
        split = ([cell.strip() for cell in line.split("\t")] for line in lines)
        return [_unquoted(row) if '"' in "".join(row) else row for row in split]
    # Only a quote left open at the end of a line can swallow the rows after it.
    strict = any(line.count('"') % 2 for line in lines)
    rows: list[list[str]] = []
    try:
        for row in _parse(lines, separator, strict):
            rows.append(row)
            if len(row) > bounds.COLUMNS or not len(rows) % 1000:
                bounds.check_shape(len(rows) if strict else len(lines) - bounds.HEAD_ROWS, len(row))
    except csv.Error as error:
        if "field limit" in str(error):
            raise bounds.cell_too_long(len(rows) + 1) from None
        raise UserError(
            f"Row {len(rows) + 1} has a quote that is out of place or never closed. "
            'Write a quote inside a quoted cell as "".'
        ) from None
    return rows


def _has_bare_quotes(lines: list[str]) -> bool:
    """Whether a quote is only a letter, as in most TSV: each line with one is a whole row."""
    if not (tabs := {line.count("\t") for line in lines if '"' in line}):
        return False
    usual = Counter(line.count("\t") for line in lines[:_SAMPLE_LINES]).most_common(1)[0][0]
    opening = (cell for line in lines if '"' in line for cell in line.split("\t"))
    return tabs == {usual} and any(c[:1] == '"' and not _QUOTED.fullmatch(c) for c in opening)


def _separator(lines: list[str]) -> str:
    """The separator, or "" for a plain list."""
    headers = {s: header for s in _SEPARATORS if (header := _header_under(s, lines))}
    possible = [s for s in headers if any(map(is_usual, headers[s]))] or list(headers)
    if len(possible) < 2:
        return "".join(possible)
    try:
        return csv.Sniffer().sniff("".join(lines)[:_SNIFFED], "".join(possible)).delimiter
    except csv.Error:
        either = " or ".join(map(repr, possible))
        raise AmbiguousFile(
            f"Its cells may be split by {either}. Say which with --separator.",
            {f"Split by {separator!r}": {"separator": separator} for separator in possible},
        ) from None


def _header_under(separator: str, lines: list[str]) -> Row:
    """The table's first row if this separator makes a table of the lines, else nothing."""
    rows: list[list[str]] = []
    if separator == "\t" and _has_bare_quotes(lines):
        lines = [line.replace('"', "'") for line in lines]
    with suppress(csv.Error):  # reported, with its row, when the whole file is read
        rows.extend(row[: bounds.COLUMNS + 1] for row in _parse(lines, separator))
    if not any(len(row) > 1 and filled(row) for row in rows):
        return ()
    start = find_start(rows)
    header, body = rows[start.at], [row for row in rows[start.at + 1 :] if filled(row)]
    if len(filled(header)) > 1 and (any(map(is_key, header)) or sum(map(is_usual, header)) > 1):
        return header
    titled = any(map(filled, rows[: start.at]))
    if titled and not body:
        return ()
    unsplit = sum(len(row) < 2 for row in body)
    if len(header) > 2 and sum(len(row) == len(header) for row in body) == len(body) - unsplit > 1:
        unsplit //= 2  # they may head sections
    if len(header) < 2 or unsplit > _MOST_UNSPLIT * len(body) or (titled and not start.is_header):
        return ()
    unspaced = re.search(rf"{re.escape(separator)}\S", lines[start.at])
    if separator == "\t" or unspaced:
        return header
    return header if start.is_header and _names_columns(header, body, titled) else ()


def _names_columns(first: Row, body: Sequence[Row], titled: bool) -> bool:
    """Whether a line such as "Paris, France" is a header, and not one more name with a comma."""
    if any(len(row) != len(first) for row in body):
        return False
    over_figures = any(not is_figure(first[at]) for at in figure_columns(body, len(first)))
    recurs = any(cell == row[at] for row in body for at, cell in enumerate(first))
    return any(map(is_usual, first)) or over_figures or (len(first) > 3 and not (recurs or titled))
