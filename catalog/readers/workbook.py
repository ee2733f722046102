"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from catalog.errors import UserError
from catalog.readers import bounds
from catalog.readers.cells import as_text, clean
from catalog.readers.grid import table_from_rows
from catalog.readers.header import filled
from catalog.readers.names import table_from_names
from catalog.readers.package import Looks, Position, inspect
from catalog.readers.table import Layout, Table
from catalog.text import counted, match_name

_Grid = list[list[Any]]


def read_workbook(content: bytes, layout: Layout) -> Table:
    from python_calamine import CalamineError, PasswordError

    try:
        looks = inspect(content)
        name, grid, notes = _sheet(content, layout.sheet)
    except PasswordError:
        raise UserError("It is locked with a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UserError(
            "It is damaged, or is not a workbook. Save it again as Excel, ODS or CSV."
        ) from None
    except OverflowError:
        raise UserError("It has a date or a duration that is too large. Mend that cell.") from None
    rows, fractions = _as_shown(grid, looks.get(name, Looks()))
    notes += _unsaved_note(looks.get(name, Looks()))
    if name in looks and not layout.with_hidden:
        notes += _hide(rows, looks[name])
    if all(len(filled(row)) < 2 for row in rows):
        table = table_from_names(["".join(row) for row in rows], layout)
    else:
        table = table_from_rows(rows, layout)
    exact = frozenset(
        header
        for header, column in zip(table.headers, table.columns, strict=True)
        if next((cell for cell in column if "." in cell), "") in fractions
    )
    return replace(table, notes=notes + table.notes, exact=exact)


def _sheet(content: bytes, wanted: str) -> tuple[str, _Grid, list[str]]:
    """The named sheet, or else the first visible one that holds a table, or else a list."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    merges = b"content.xml" not in content  # the library can't list OpenDocument's
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = []
        for name in [match_name("sheet", wanted, book.sheet_names)] if wanted else names:
            sheets.append(sheet := book.get_sheet_by_name(name, load_merged_cells=merges))
            if sheet.width > 1 and sheet.height > 2:
                break
        else:
            sheets.sort(key=lambda sheet: sheet.height)
        if not sheets or not (end := sheets[-1].end):
            raise UserError("It is empty. List one item on each row.")
        bounds.check_shape(end[0] - bounds.HEAD_ROWS, end[1] + 1)
        grid = sheets[-1].to_python(skip_empty_area=False, preserve_errors=True)
        _fill_merged(grid, sheets[-1].merged_cell_ranges if merges else ())
    chosen = sheets[-1].name
    if wanted or len(names) < 2:
        return chosen, grid, []
    others = ", ".join(clean(name) for name in names if name != chosen)
    return chosen, grid, [f"Read the sheet {chosen!r}. --sheet chooses another: {others[:200]}."]


def _fill_merged(grid: _Grid, ranges: Iterable[tuple[Position, Position]]) -> None:
    """A cell that is merged down a column holds for each of its rows."""
    for (top, left), (bottom, right) in ranges:
        if left == right < len(grid[0]):
            for row in grid[top + 1 : bottom + 1]:
                if any(cell != "" for cell in row):
                    row[left] = grid[top][left]


def _as_shown(grid: _Grid, looks: Looks) -> tuple[list[list[str]], set[str]]:
    """The cells as text, and those texts that are fractions which the sheet stores as numbers."""
    from python_calamine import CellError

    rows = [["#N/A" if type(cell) is CellError else as_text(cell) for cell in row] for row in grid]
    for (row, column), sign in looks.signs.items():
        if _holds(grid, row, column) and type(amount := grid[row][column]) in (int, float):
            shown = as_text(float(f"{amount * 100:.12g}") if sign == "%" else amount)
            rows[row][column] = shown + sign
    for row, column in looks.unsaved:
        if _holds(grid, row, column) and any(rows[row]):
            rows[row][column] = "?"
    cells = zip(chain.from_iterable(grid), chain.from_iterable(rows), strict=True)
    return rows, {text for cell, text in cells if type(cell) is float and "." in text}


def _holds(grid: _Grid, row: int, column: int) -> bool:
    return 0 <= row < len(grid) and column < len(grid[0])


def _unsaved_note(looks: Looks) -> list[str]:
    if not looks.unsaved:
        return []
    row, column = min(looks.unsaved)
    return [
        f"No value is saved for {counted(len(looks.unsaved), 'formula')}, the first in row "
        f"{row + 1}, column {column + 1}. Open the file in a spreadsheet and save it again."
    ]


def _hide(rows: list[list[str]], looks: Looks) -> list[str]:
    """Empties hidden rows and columns, so that the others keep their numbers. Gives a note."""
    width = len(rows[0])
    gone = {at for span in looks.hidden_rows for at in span[: len(rows)] if at < len(rows)}
    gone = {at for at in gone if any(rows[at])}
    columns = {at for span in looks.hidden_columns for at in span[:width] if at < width}
    columns = {at for at in columns if any(row[at] for row in rows)}
    for at, row in enumerate(rows):
        for column in range(width) if at in gone else columns:
            row[column] = ""
    found = [(len(gone), "hidden row"), (len(columns), "hidden column")]
    what = " and ".join(counted(*each) for each in found if each[0])
    return [f"Left out {what}. --with-hidden reads them."] if what else []
