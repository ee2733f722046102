"""The most that a table may hold."""

import numpy as np

from catalog.errors import UserError
from catalog.sources import MEGABYTE

UNPACKED_BYTES = 500 * MEGABYTE
MARKUP_BYTES = 50 * MEGABYTE  # of Markdown, KML or GPX, which are parsed whole
LINE_BYTES = 10 * MEGABYTE
ROWS = 2_000_000
COLUMNS = 1_000
CELLS = 20_000_000
CELL_CHARACTERS = 100_000
NESTING = 20
HEAD_ROWS = 30  # where the header is looked for

_PIECE = 4 * MEGABYTE
_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{},'))


def check_shape(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (rows * columns, CELLS, "cells"),
    ):
        if count > most:
            raise UserError(f"It has more than the limit of {most:,} {what}. Keep fewer.")


def check_markup(size: int) -> None:
    if size > MARKUP_BYTES:
        most = MARKUP_BYTES // MEGABYTE
        raise UserError(f"It is past the limit of {most} MB for its format. Save it as CSV.")


def check_lines(content: bytes) -> None:
    """Before a text file is decoded and split, which takes many times its size."""
    check_shape(max(content.count(b"\n"), content.count(b"\r")) - HEAD_ROWS, 1)
    at = 0
    while at + LINE_BYTES < len(content):
        at = max(content.rfind(end, at, at + LINE_BYTES) for end in (b"\n", b"\r")) + 1
        if not at:
            most = LINE_BYTES // MEGABYTE
            raise UserError(f"It has a line past the limit of {most} MB. Put each item on its own.")


def check_json(content: bytes) -> None:
    """Counts values by the brackets and commas outside strings, before any is built."""
    if len(content) < 2 * ROWS:
        return
    marks, values, in_string = [], 0, False
    content = content.replace(b"\\\\", b"").replace(b'\\"', b"")
    for at in range(0, len(content), _PIECE):
        piece = np.frombuffer(content[at : at + _PIECE].translate(None, _NOT_MARKS), np.uint8)
        quotes = piece == ord('"')
        quoted = np.logical_xor.accumulate(quotes) ^ in_string
        in_string ^= bool(quotes.sum() % 2)
        marks.append(piece[~quoted & ~quotes].tobytes())
        values += max(marks[-1].count(b","), len(marks[-1]) // 4)
        if values > CELLS:
            raise UserError(f"It has more than the limit of {CELLS:,} values. Keep fewer.")
    outline = b"".join(marks).translate(bytes.maketrans(b"{}", b"[]"))
    steps = np.frombuffer(outline.translate(bytes.maketrans(b"[],", b"\1\xff\0")), np.int8)
    depths = np.cumsum(steps, dtype=np.int8)
    check_shape(int(np.count_nonzero((depths == 1) & (steps > 0))), 1)  # one value a line
    for depth in (1, 2, 3):
        if bytes(ROWS) in steps[(depths == depth) & (steps >= 0)].tobytes():  # one list's commas
            check_shape(ROWS + 1, 1)


def cell_too_long(row: int) -> UserError:
    return UserError(
        f"Row {row} has a cell past the limit of {CELL_CHARACTERS:,} characters. Shorten it."
    )


def too_deep() -> UserError:
    return UserError(f"It is nested past the limit of {NESTING} levels. Flatten it.")
