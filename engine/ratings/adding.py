"""`ratings add`, from a path to a report."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from catalog.collector import collector_paused
from catalog.errors import UserError
from catalog.model import Catalog
from catalog.readers import Table, read_table
from catalog.text import plain
from engine.crowd.collecting import as_items
from engine.crowd.opinions import name_key
from engine.ratings.changes import Changes
from engine.ratings.columns import Naming, is_category, understand_columns
from engine.ratings.items import catalog_from, item_matcher
from engine.ratings.known_exports import sts_codebook
from engine.ratings.raters import UNNAMED_FILE, is_named_after
from engine.ratings.reading import OpinionFile
from engine.ratings.scale import Scale
from engine.ratings.shapes import in_rows
from engine.store.database import as_json
from engine.store.erased import Tombstones
from engine.workspace.workspace import Workspace

_MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Omission:
    reason: str
    rows: int
    first_row: int
    distinct: int  # how many different values
    examples: list[str]


@dataclass(frozen=True)
class ImportReport:
    catalog: str
    made_catalog: bool
    kind: str  # ratings, comparisons or choices
    new: int
    changed: int
    known: int  # there already
    none_chosen: int  # tasks that were answered "none"
    people: int
    items: int
    scale: Scale | None
    outside_scale: int
    columns: dict[str, str]  # role: header
    context: dict[str, str]  # factor: header
    unused: list[str]
    left_out: list[Omission]
    notes: list[str]  # what the reader passed over or assumed


@collector_paused()
def add_ratings(workspace: Workspace, path: Path, reference: str, naming: Naming) -> ImportReport:
    """All or nothing. The caller trains the crowd's models afterwards."""
    # A matrix of ratings can look like a comparison sheet, so it is turned only on request.
    layout = msgspec.structs.replace(naming.reading, sideways=bool(naming.reading.sideways))
    table = read_table(path, layout)
    if len(table.headers) < 2:
        raise UserError(
            f"{path.name} has no rows of several columns, such as user, item and rating."
            " Add them, or name its --separator."
        )
    catalog, made = _catalog(workspace, reference, path, table, naming)
    match = item_matcher(catalog)
    if (reshaped := in_rows(table, naming, match)) is not table:
        table, naming = reshaped, replace(naming, columns={})
    factors = [*workspace.ratings.factors(catalog.name), *catalog.spec.context]
    roles = understand_columns(table.headers, naming, factors, catalog.spec.noun)
    erased = () if naming.with_forgotten else Tombstones(workspace.database)
    read = OpinionFile(table, roles, catalog, match, naming, erased)
    with workspace.database.writing():
        if made:
            workspace.catalogs.add(catalog)
        changes = _store(workspace, plain(path.name), read)
    used = roles.used | set(roles.categories if made else ())
    return _report(read, changes, made, [h for h in table.headers if h not in used], table.notes)


def _store(workspace: Workspace, name: str, read: OpinionFile) -> Changes:
    catalog, ratings = read.catalog, workspace.ratings
    changes = Changes(read, ratings.earlier(catalog.name))
    known = ratings.traits(ratings.files(catalog.name))
    traits = {user: told for user, told in read.traits.items() if told != known.get(user)}
    if changes.fresh or traits:
        hashes = (hashlib.sha256(msgspec.json.encode(given)).digest() for given in read.opinions)
        low, high = changes.scale or (None, None)
        described = {
            "catalog": catalog.name,
            "version": catalog.version,
            "name": UNNAMED_FILE if any(is_named_after(name, u) for u in read.forgotten) else name,
            "digest": f"{sum(map(int.from_bytes, hashes)) % 16**20:020x}",  # the same in any order
            "low": low,
            "high": high,
            "factors": as_json(sorted(read.roles.factors)),
        }
        opinions = (
            ((user, item, other, tie, context, changes.stars[rating]), rating)
            for user, item, other, tie, context, rating in changes.fresh
        )
        workspace.catalogs.keep(catalog)
        ratings.add(described, opinions, changes.replaced, traits)
    return changes


def _catalog(
    workspace: Workspace, reference: str, path: Path, table: Table, naming: Naming
) -> tuple[Catalog, bool]:
    """The catalog, and whether it had to be made from the file's category columns."""
    listed = reference.casefold() in (
        entry.name.casefold() for entry in workspace.catalogs.listings()
    )
    try:
        return workspace.catalogs.open(reference), False
    except UserError as error:
        if listed or Path(reference).suffix or Path(reference).name != reference:
            raise
        roles = any(map(is_category, table.headers)) and understand_columns(table.headers, naming)
        if not roles or not roles.categories or "item" not in roles.headers:
            raise UserError(f"{error} `pickwise catalog add` makes a new one.") from None
    cells = dict(zip(table.headers, table.columns, strict=True))
    codebook = sts_codebook(path) if roles.factors else {}
    name = workspace.catalogs.free_name(reference)
    return catalog_from(name, path.name, cells, roles, codebook), True


def _report(
    read: OpinionFile, changes: Changes, made: bool, unused: list[str], notes: list[str]
) -> ImportReport:
    left_out = [
        Omission(reason, left.rows, left.first, len(left.values), [*left.values][:_MOST_EXAMPLES])
        for reason, left in read.left_out.items()
    ]
    return ImportReport(
        catalog=read.catalog.name,
        made_catalog=made,
        kind=read.roles.kind,
        new=changes.new,
        changed=changes.changed,
        known=changes.known,
        none_chosen=read.none_chosen,
        people=len(set(map(name_key, {given.user for given in read.opinions}))),
        items=len({item for g in read.opinions for item in (g.item, *as_items(g.other))}),
        scale=changes.scale,
        outside_scale=changes.outside,
        columns=read.roles.headers,
        context=read.roles.factors,
        unused=unused,
        left_out=left_out,
        notes=notes,
    )
