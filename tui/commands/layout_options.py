"""The options that say how a file is laid out, named as the fields of `catalog.readers.Layout`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])
_OPTIONS = (
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark in 1.234."),
    click.option(
        "--dates", type=click.Choice(["dmy", "mdy"]), help="Day or month first in 01/02/2024."
    ),
    click.option("--sideways/--no-sideways", default=None, help="The items are in columns."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, or a Markdown heading."),
    click.option(
        "--with-hidden", is_flag=True, default=None, help="Read a sheet's hidden rows and columns."
    ),
    click.option(
        "--header-row",
        type=click.IntRange(0),
        metavar="N",
        help="The row of column names; 0 if there is none.",
    ),
    click.option("--separator", metavar="SIGN", help="A character, tab, or none for a plain list."),
    click.option("--encoding", metavar="NAME", help="Such as cp1250, if letters look wrong."),
)


def layout_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
