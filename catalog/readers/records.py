"""From JSON objects to a table: nested keys join with dots, and lists become tags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from catalog.errors import UserError
from catalog.readers import bounds
from catalog.readers.cells import as_text, distinct_headers, make_table
from catalog.readers.table import Table

Record = dict[str, Any]


def table_from_objects(rows: Any) -> Table:
    """Python's own rows: dicts, named tuples, dataclasses, names, or columns by their headers."""
    if hasattr(rows, "to_pylist"):  # Arrow
        rows = rows.to_pylist()
    elif hasattr(rows, "to_dicts"):  # Polars
        rows = rows.to_dicts()
    elif hasattr(rows, "reset_index"):  # pandas, whose index may hold the names
        counts_rows = rows.index.names == [None] and rows.index.dtype.kind in "iu"
        rows = rows.reset_index(drop=counts_rows).to_dict("records")
    elif hasattr(rows, "to_dict"):
        rows = rows.to_dict("records")
    try:
        if isinstance(rows, Mapping):
            rows = [dict(zip(rows, row, strict=True)) for row in zip(*rows.values(), strict=True)]
        records = [
            {str(key): _builtin(value) for key, value in _as_mapping(row).items()}
            for row in islice(rows, bounds.ROWS + 1)
        ]
    except (TypeError, ValueError):
        raise UserError(
            "Give the items as a list of dicts or names, a dict of equally long columns, or a "
            "data frame."
        ) from None
    return table_from_records(records)


def _as_mapping(row: Any) -> dict[Any, Any]:
    if isinstance(row, str):
        return {"name": row}
    if is_dataclass(row):
        return {field.name: getattr(row, field.name) for field in fields(row)}
    return dict(row._asdict() if hasattr(row, "_asdict") else row)


def _builtin(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, Decimal):
        return float(value)
    return list(value) if isinstance(value, tuple) else value


def table_from_records(records: Sequence[Record]) -> Table:
    columns: dict[str, list[str]] = {}
    exact, lists = set(), set()
    for row, record in enumerate(records):
        for key, value in _flattened(record, "", 1):
            if key not in columns:
                bounds.check_shape(len(records), len(columns) + 1)
                columns[key] = [""] * len(records)
            if type(value) is list:
                # The last bar keeps a lone tag whole, commas and all.
                if value := "".join(f"{_label(tag)}|" for tag in value):
                    lists.add(key)
            elif type(value) is float:
                exact.add(key)
            columns[key][row] = as_text(value)
    table = make_table(list(columns), list(columns.values()), range(1, len(records) + 1))
    names = dict(zip(columns, distinct_headers(list(columns)), strict=True))
    tags = {names[key]: {"kind": "tags"} for key in lists}
    return replace(table, exact=frozenset(map(names.__getitem__, exact)), spec={"features": tags})


def _flattened(record: Record, prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > bounds.NESTING:
        raise bounds.too_deep()
    for key, value in record.items():
        if type(value) is dict:
            yield from _flattened(value, f"{prefix}{key}.", depth + 1)
        elif type(value) is list and not all(map(_is_tag, value)):
            _check_depth(value, depth + 1)
            yield prefix + key, str(value)[: bounds.CELL_CHARACTERS]
        else:
            yield prefix + key, value


def _is_tag(value: object) -> bool:
    if isinstance(value, dict):
        return isinstance(value.get("name"), str)
    return not isinstance(value, list | float)


def _label(value: Any) -> str:
    return as_text(value["name"] if isinstance(value, dict) else value)


def _check_depth(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > bounds.NESTING:
            raise bounds.too_deep()
        for inner in value.values() if isinstance(value, dict) else value:
            _check_depth(inner, depth + 1)
