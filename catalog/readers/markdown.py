"""Markdown: its tables, alone or amid prose, or else its bulleted list."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any

from catalog.readers import bounds
from catalog.readers.cells import clean
from catalog.readers.delimited import read_delimited
from catalog.readers.grid import table_from_rows
from catalog.readers.names import table_from_names
from catalog.readers.source import decode
from catalog.readers.table import Layout, Table
from catalog.text import match_name

# The line under a table's header, such as |---|:-:|
RULE = rb"[ \t]*\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)+\|?[ \t]*(?:\r|\n|$)"

_MARKUP = re.compile(r"[\\`*_~\[<&]")
_FENCE = re.compile(r"^ *```.*", re.MULTILINE)  # a table is often pasted inside one


@dataclass
class _Part:
    heading: str
    rows: list[list[str]] = field(default_factory=list)  # the header first, in Markdown


def read_markdown(content: bytes, layout: Layout) -> Table:
    bounds.check_markup(len(content))
    text, notes = decode(content, layout.encoding)
    parts, bullets = _blocks(_FENCE.sub("", text))
    if layout.separator or not (parts or bullets):
        return read_delimited(content, layout)
    if not parts:
        table = table_from_names([_inline(bullet)[0] for bullet in bullets], Layout(header_row=0))
        return replace(table, notes=notes)
    if layout.sheet:
        heading = match_name("heading", layout.sheet, (part.heading for part in parts))
        parts = [part for part in parts if part.heading == heading]
    largest = max(parts, key=lambda part: len(part.rows) * len(part.rows[0]))
    if others := [part.heading for part in parts if part.rows[0] != largest.rows[0]]:
        listed = ", ".join(dict.fromkeys(others))[:200]
        notes.append(f"Read the largest table. --sheet chooses one by its heading: {listed}.")
    rows = _joined([part for part in parts if part.rows[0] == largest.rows[0]])
    table = table_from_rows(rows, Layout(header_row=layout.header_row or 1))
    return replace(table, notes=notes + table.notes)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _blocks(text: str) -> tuple[list[_Part], list[str]]:
    """The tables, and the first paragraph of each entry in a list."""
    tokens: list[Any] = []
    _parser().block.parse(re.sub(r"\r\n?", "\n", text), _parser(), {}, tokens)
    parts, bullets, heading = [], [], ""
    for at, (token, inner) in enumerate(pairwise(tokens)):
        match token.type:
            case "heading_open":
                heading = clean(_inline(inner.content)[0])
            case "table_open":
                parts.append(_Part(heading))
            case "tr_open":
                parts[-1].rows.append([])
            case "th_open" | "td_open":
                parts[-1].rows[-1].append(inner.content)
            case "paragraph_open" if at and tokens[at - 1].type == "list_item_open":
                bullets.append(f"- {inner.content}")
    return parts, bullets


def _joined(parts: list[_Part]) -> list[list[str]]:
    """Tables with one header as one, with columns for their headings and each row's first link."""
    header = [_inline(cell)[0] for cell in parts[0].rows[0]]
    rows, links, headings = [], [], []
    for part in parts:
        for row in part.rows[1:]:
            texts, addresses = zip(*map(_inline, row), strict=True)
            rows.append(list(texts))
            links.append(next((a for a in addresses if a and a not in texts), ""))
            headings.append(part.heading if len(parts) > 1 else "")
    for name, cells in (("Section", headings), ("Link", links)):
        if any(cells):
            header.append(name)
            for row, cell in zip(rows, cells, strict=True):
                row.append(cell)
    return [header, *rows]


def _inline(source: str) -> tuple[str, str]:
    """Plain text, and the address of its first link."""
    if not _MARKUP.search(source):
        return source, ""
    tokens = _parser().parseInline(source)[0].children
    text = "".join(
        token.content
        if token.type in ("text", "code_inline")
        else " "
        if token.type.endswith("break") or token.content.startswith("<br")
        else ""
        for token in tokens
    )
    pictured = "".join(token.content for token in tokens if token.type == "image")
    link = next((token.attrs["href"] for token in tokens if token.type == "link_open"), "")
    return text.strip() or pictured, link
