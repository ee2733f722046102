"""What only one program's export needs. Every other rule holds for any table."""

import re
from collections.abc import Callable
from dataclasses import replace

from catalog.readers.table import Table
from catalog.text import counted

_MOVIELENS = re.compile(r"\d+::.+::")


def with_plain_separator(text: str) -> str:
    """MovieLens puts :: between cells."""
    return text.replace("::", "\t") if _MOVIELENS.match(text) else text


def tidied(table: Table) -> Table:
    for signs, tidy, bookkeeping in _EXPORTS:
        if sum(bool(re.fullmatch(signs, header)) for header in table.headers) > 1:
            table = tidy(table) if tidy else table
            unread = {
                header: {"kind": "text"}
                for header, cells in zip(table.headers, table.columns, strict=True)
                if re.fullmatch(bookkeeping, header) and any(cells)
            }
            features = unread | table.spec.get("features", {})
            return replace(table, spec=table.spec | {"features": features})
    return table


def _one_row_a_product(table: Table) -> Table:
    """Each further variant or picture has a row, with the product's handle and no title."""
    columns = dict(zip(table.headers, table.columns, strict=True))
    handles, titles = columns.get("Handle") or columns.get("URL handle"), columns.get("Title")
    if not handles or not titles:
        return table
    kept = [at for at, title in enumerate(titles) if title or handles[at] != handles[at - 1]]
    if not kept or not (more := len(titles) - len(kept)):
        return table
    return table.keeping(kept, f"Left out {counted(more, 'row')} that went on from the one above.")


def _no_price_is_zero(table: Table) -> Table:
    """CellarTracker writes 0 for a price that was never entered."""
    columns = [
        [cell if cell.strip("0.,") else "" for cell in cells]
        if header.endswith(("Price", "Value", "Valuation"))
        else cells
        for header, cells in zip(table.headers, table.columns, strict=True)
    ]
    return replace(table, columns=columns)


def _gaps_unknown(table: Table) -> Table:
    return replace(table, gaps_unknown=True)


# Two headers that give it away, what its rows need, and its columns that say nothing of an item.
_EXPORTS: list[tuple[str, Callable[[Table], Table] | None, str]] = [
    (  # Shopify
        "Handle|URL handle|Title",
        _one_row_a_product,
        r"Published|Status|Gift Card|Image .*|SEO .*|Google Shopping .*|Included .*|Cost per item"
        r"|Option\d Name|Variant (Inventory (Tracker|Policy)|Fulfillment .*|Requires .*|Tax.*"
        "|Weight Unit)",
    ),
    (  # Goodreads
        "Exclusive Shelf|Author l-f|Bookshelves with positions",
        None,
        "Author l-f|Additional Authors|Bookshelves with positions|Spoiler|Owned Copies",
    ),
    (  # BoardGameGeek
        "objectname|objectid",
        None,
        "originalname|wishlistpriority|.*currency|inv.*|acquiredfrom|quantity|version_.*"
        "|bggbestplayers",
    ),
    ("Letterboxd URI|Date", None, "Date"),  # when a film was logged
    ("iWine|Wine", _no_price_is_zero, "Bin|Barcode|Pending|ListName|.*Currency|ExchangeRate"),
    (  # Inside Airbnb
        "host_id|minimum_nights|availability_365",
        None,
        "source|host_(?!is_superhost).*|calculated_.*|calendar_.*|(min|max)imum_(min|max)imum_.*"
        r"|.*_ntm|availability_(?!365).*|number_of_reviews_.*|estimated_.*",
    ),
    (  # OpenStreetMap's own tags, as QGIS and Overpass's CSV give them
        "@id|osm_id|osm_type|full_id|amenity|opening_hours|addr:.+",
        _gaps_unknown,
        "@(?!id|lat|lon).*|osm_(?!id).*|addr:(?!city|suburb).*|(.+:)?wiki.*|fixme|(.+_name|name:.+)"
        "|(source|ref|contact|check_date|survey|note|opening_hours)([:_].*)?",
    ),
]
