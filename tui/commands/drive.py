"""`pickwise drive`."""

import sys

import click

from tui.commands.options import database_option, open_workspace


@click.command()
@database_option
def drive() -> None:
    """Run the engine over JSON lines, for scripts.

    \b
    One object a line in, one out:
      {"do": "start", "catalog": "whisky"}
      {"do": "pick", "item": "talisker-10"}
      {"do": "ranking", "top": 5}
    """
    from engine.drive import Driver

    Driver(open_workspace()).serve(sys.stdin.buffer, sys.stdout.buffer)
