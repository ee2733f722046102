"""From a file to a catalog, with an account of how each column was understood."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from catalog.collector import collector_paused
from catalog.edits import Edits
from catalog.export import inherited_spec
from catalog.inference import keys
from catalog.inference.corrections import (
    Corrections,
    Settings,
    checked,
    combined,
    layout_of,
    overlaid,
    read_toml,
)
from catalog.inference.features import Features, Progress, read_features
from catalog.inference.identity import Items, make_ids
from catalog.inference.kinds import possible_kinds
from catalog.inference.naming import stand_in_names, told_apart
from catalog.inference.presentation import card_settings
from catalog.inference.rules import checked_rules
from catalog.inference.values import Values
from catalog.model import Catalog
from catalog.preview import Reading, examples, reading
from catalog.readers import Layout, Table, about, read_table
from catalog.readers.cells import clean, distinct_headers
from catalog.readers.records import table_from_objects
from catalog.readers.sideways import upright
from catalog.sources import toml_beside
from catalog.spec import Spec
from catalog.text import counted, match_name


@dataclass(frozen=True)
class Imported:
    catalog: Catalog
    readings: list[Reading]  # one for each column, in the file's order
    notes: list[str]  # sentences about the file as a whole, such as rows passed over
    sideways: bool = False  # whether the items were in columns


@dataclass(frozen=True)
class Known:
    """Catalogs that a file may have come from."""

    previous: Catalog | None = None  # the version that it replaces, whose ids are kept
    exporting: Callable[[list[str]], Iterable[Catalog]] = lambda _: ()  # those with these headers


def import_file(
    path: Path,
    name: str | None = None,
    *,
    corrections: Corrections | None = None,
    edits: Edits | None = None,
    known: Known | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Flags go over edits, and edits over the TOML. Stores nothing.

    With no `name`, the catalog is named by the file's resolved path.
    """
    corrections, edits = corrections or Corrections(), edits or Edits()
    toml = corrections.toml or toml_beside(path)
    written, flags = read_toml(toml) if toml else {}, checked(corrections.flags, "The options")
    table = read_table(path, layout_of(written, edits.settings(()), flags))
    if name is None:
        table = replace(table, spec={"title": clean(path.stem), **table.spec})
    with about(path):
        said = combined(table.headers, written, edits.settings(table.headers), flags)
        return import_table(table, name or str(path.resolve()), said, known, progress)


def import_rows(rows: object, name: str = "rows", settings: Settings | None = None) -> Imported:
    """From dicts, names, a dict of columns or a data frame. `settings` are as in a TOML."""
    settings = checked(settings or {}, "The settings")
    table = upright(table_from_objects(rows), bool(layout_of(settings).sideways))
    return import_table(table, name, settings)


@collector_paused()
def import_table(
    table: Table,
    name: str,
    settings: Settings | None = None,
    known: Known | None = None,
    progress: Progress | None = None,
) -> Imported:
    said, known = combined(table.headers, settings or {}), known or Known()
    layout, notes = layout_of(said), list(table.notes)
    del said["file"]
    source, inherited = inherited_spec(table, known.exporting(table.headers))
    if source:
        notes.append(f"It matches the catalog {source}, so unchanged columns are read as there.")
    settings = overlaid(overlaid(table.spec, _uncorrected(inherited, said)), said)
    every = _columns(table, layout, inherited)
    columns = [values for header, values in every.items() if header not in layout.ignore]
    declared = settings.pop("features")
    ids, names = _key_columns(columns, layout, declared)
    if ids:
        keys.check_distinct(ids, table.rows)
    others = _renamed([column for column in columns if column not in (ids, names)], declared)
    features = read_features(table, others, declared, layout, progress or _quiet)
    features.left_out |= dict.fromkeys(layout.ignore, "as asked")

    cells = {key: understood.cells for key, understood in features.understood.items()}
    given_ids, given_names = (c.texts if c else [""] * len(table.rows) for c in (ids, names))
    guessed = bool(ids and not layout.id_column and ids.header.lower() != "id")
    items = Items(given_ids, guessed, given_names, cells, table.columns)
    spec = _spec(features, settings if source else card_settings(features.understood) | settings)
    item_names = stand_in_names(given_names, ids, others)
    catalog = Catalog(name, spec, make_ids(items, known.previous), item_names, cells)
    if not layout.name_column and table.headers[:2] != ["id", "name"]:  # as an export begins
        item_names, more = told_apart(catalog)
        notes += more
    catalog = Catalog(name, checked_rules(catalog, said), catalog.ids, item_names, cells)

    readings = _readings(every, catalog, features, ids, names)
    return Imported(catalog, readings, notes + _key_notes(ids, names, catalog), table.sideways)


def _columns(table: Table, layout: Layout, inherited: Settings) -> dict[str, Values]:
    """In an export of a known catalog, no number is a placeholder."""
    exported = [key for key, f in inherited.get("features", {}).items() if f["kind"] == "number"]
    missing = dict.fromkeys(exported, ()) | layout.missing
    return {
        header: Values(header, texts, table.rows, missing.get(header), table.gaps_unknown)
        for header, texts in zip(table.headers, table.columns, strict=True)
    }


def _quiet(done: int, total: int) -> None:
    """Progress that nobody watches."""


def _uncorrected(inherited: Settings, said: Settings) -> Settings:
    """Without the features that the user gives another kind."""
    features = {
        key: feature
        for key, feature in inherited.get("features", {}).items()
        if said["features"].get(key, {}).get("kind", feature["kind"]) == feature["kind"]
    }
    return {**inherited, "features": features}


def _key_columns(
    columns: list[Values], layout: Layout, declared: Settings
) -> tuple[Values | None, Values | None]:
    by_header = {column.header: column for column in columns}
    ids, names = (
        by_header[match_name("column", typed, by_header)] if typed else None
        for typed in (layout.id_column, layout.name_column)
    )
    free = [
        column
        for column in columns
        if column.header.lower() in ("id", "name") or "kind" not in declared.get(column.header, {})
    ]
    ids = ids or keys.id_column(free)
    return ids, names or keys.name_column(free, ids)


def _renamed(columns: list[Values], declared: Settings) -> list[Values]:
    """`id` and `name` are taken in an export, even if other columns play those parts."""
    free = distinct_headers(["id", "name", *(column.header for column in columns)])[2:]
    for column, header in zip(columns, free, strict=True):
        if column.header in declared:
            declared[header] = declared.pop(column.header)
        column.header = header
    return columns


def _spec(features: Features, settings: Settings) -> Spec:
    known = features.understood
    for key in ("blurb", "prominence", "locality"):
        if settings.get(key) in features.left_out:
            del settings[key]
        elif settings.get(key):
            settings[key] = match_name(f"feature for {key}:", settings[key], known)
    for key in ("subtitle", "chosen_by"):
        settings[key] = [
            match_name(f"feature for {key}:", name, known)
            for name in settings.get(key, ())
            if name not in features.left_out
        ]
    own = {key: understood.feature for key, understood in known.items()}
    return msgspec.structs.replace(msgspec.convert(settings, Spec), features=own)


def _key_notes(ids: Values | None, names: Values | None, catalog: Catalog) -> list[str]:
    notes = []
    if not names:
        notes.append(
            "No column names the items, so they go by model, id or number. See --name-column."
        )
    elif unnamed := names.texts.count(""):
        notes.append(f"Gave a stand-in name to {counted(unnamed, 'row')} with none.")
    if ids and (without := ids.texts.count("")):
        notes.append(f"Made an id for {counted(without, 'row')} with none.")
    if repeated := len(catalog) - len(set(catalog.names)):
        notes.append(f"Kept {counted(repeated, 'item')} whose name another item has too.")
    if not catalog.compared:
        notes.append("No feature tells the items apart: `pickwise compare` ranks them.")
    return notes


def _readings(
    columns: dict[str, Values],
    catalog: Catalog,
    features: Features,
    ids: Values | None,
    names: Values | None,
) -> list[Reading]:
    """`columns` are by the file's headers, which a feature called `id` or `name` has lost."""
    found = {key: Reading(key, "left out", why, (key,)) for key, why in features.left_out.items()}
    for role, values in (("id", ids), ("name", names)):
        if values:
            shown = examples(catalog.names[:4] if role == "name" else catalog.ids[:4])
            found[values.header] = Reading(values.header, role, shown, (values.header,))
    for key, column in catalog.columns.items():
        found[column.headers[0]] = reading(catalog, column, features.understood[key].remark)
    return [
        line
        if len(line.headers) > 1 or line.role == header.lower() in ("id", "name")
        else replace(line, headers=(header,), kinds=possible_kinds(values))
        for header, values in columns.items()
        if (line := found.get(values.header))
    ]
