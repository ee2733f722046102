"""Printing tables, JSON and progress. Cells are always plain text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from catalog.text import plain


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value)))  # as bytes: UTF-8 in any locale


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", caption: str = ""
) -> None:
    """Columns of numbers are right-aligned; None is an empty cell."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [["" if cell is None else plain(str(cell)) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for at, header in enumerate(headers):
        numeric = all(_is_figure(row[at]) for row in cells)
        table.add_column(Text(header), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console()
    if not console.is_terminal:
        console.width = 400  # a pipe or a file has room for whole rows
    if title:
        console.print(Text(plain(title), style="bold"))
    console.print(table)
    if caption:
        console.print(Text(plain(caption), style="dim"))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a `report(done, total)`. The bar is on stderr, and only if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _is_figure(cell: str) -> bool:
    return not any(character.isalpha() for character in cell)
