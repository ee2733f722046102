"""Writing CSV in which no cell can become a formula, and knowing such a file when it returns."""

import csv
from collections.abc import Iterable, Sequence
from typing import IO

import msgspec

from catalog.formulas import defused
from catalog.inference.corrections import Settings
from catalog.inference.numbers import unmistakable
from catalog.inference.scales import truth
from catalog.kinds.column import Column
from catalog.model import Catalog
from catalog.readers.table import Table
from catalog.spec import Spec


def write_csv(file: IO[str], headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None is an empty cell. Open `file` with `newline=""`."""
    writer = csv.writer(file)
    writer.writerow(map(defused, headers))
    writer.writerows([defused(c) if isinstance(c, str) else c for c in row] for row in rows)


def export_catalog(catalog: Catalog, file: IO[str]) -> None:
    columns = written_columns(catalog)
    write_csv(file, list(columns), zip(*columns.values(), strict=True))


def written_columns(catalog: Catalog) -> dict[str, Sequence[str]]:
    """`id`, `name` and each feature's columns, as text that reads back as the same cells."""
    columns = {"id": catalog.ids, "name": catalog.names}
    for column in catalog.columns.values():
        blank = ("",) * len(column.headers)
        pieces = (blank if cell is None else column.write(cell) for cell in column.cells)
        for header, texts in zip(column.headers, zip(*pieces, strict=True), strict=True):
            columns[header] = _readable_back(column, list(texts))
    return columns


def _readable_back(column: Column, texts: list[str]) -> list[str]:
    if column.kind == "number":
        return unmistakable(texts)
    if column.kind == "tags" and any(texts) and not any("|" in text for text in texts):
        texts[texts.index(next(filter(None, texts)))] += "|"  # or they would be a category
    if column.kind == "text" and any(texts) and all(truth(text) for text in texts if text):
        return [text or "?" for text in texts]  # beside nothing but "yes", empty would mean no
    return texts


def exported_headers(spec: Spec) -> list[str]:
    own = (header for key, f in spec.features.items() for header in f.columns or (key,))
    return ["id", "name", *own]


def inherited_spec(table: Table, candidates: Iterable[Catalog]) -> tuple[str, Settings]:
    """The catalog that this table is an export of, and its spec for the unchanged columns."""
    given = dict(zip(table.headers, table.columns, strict=True))
    for catalog in candidates:
        if not catalog.rows.keys() >= set(given["id"]):
            continue
        rows = [catalog.rows[item] for item in given["id"]]
        same = {
            header
            for header, texts in written_columns(catalog).items()
            if [texts[row] for row in rows] == given[header]
        }
        if "name" in same:
            spec = msgspec.to_builtins(catalog.spec)
            spec.pop("title", None)
            # Every key is spelled out, so that inference adds nothing where the catalog is silent.
            spec["features"] = {
                key: msgspec.structs.asdict(column.feature)
                for key, column in catalog.columns.items()
                if same.issuperset(column.headers)
            }
            return catalog.name, spec
    return "", {}
