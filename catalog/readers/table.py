"""What every reader takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct


class Layout(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What a user says about a file where Pickwise would otherwise work it out."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    header_row: Annotated[int, Meta(ge=0)] | None = None  # 0: there is no header
    sideways: bool | None = None  # whether the items are in columns
    with_hidden: bool = False  # whether a workbook's hidden rows and columns are read
    decimal: Literal["", ".", ","] = ""
    dates: Literal["", "dmy", "mdy"] = ""
    id_column: str = ""
    name_column: str = ""
    ignore: tuple[str, ...] = ()
    missing: dict[str, tuple[str, ...]] = {}  # by column: the only values that count as empty


@dataclass(frozen=True)
class Table:
    headers: list[str]
    columns: list[list[str]]  # one line of plain text a cell, "" if it is empty
    rows: Sequence[int]  # each row's number in the file
    notes: list[str] = field(default_factory=list)  # what was passed over or assumed
    sideways: bool = False  # whether the file had the items in columns
    gaps_unknown: bool = False  # on a map, an empty cell among "yes" is no "no": nobody has looked
    separator: str = ""  # of a text file, which hints at its decimal mark
    exact: frozenset[str] = frozenset()  # columns whose fractions came as numbers, not as text
    spec: dict[str, Any] = field(default_factory=dict)  # what the format knows, as in a TOML

    def keeping(self, kept: Sequence[int], note: str) -> Self:
        """With only the rows at these positions, and a note on the others."""
        columns = [[column[at] for at in kept] for column in self.columns]
        rows = [self.rows[at] for at in kept]
        return replace(self, columns=columns, rows=rows, notes=[*self.notes, note])
