"""`pickwise drive`."""

import sys
from contextlib import redirect_stdout

import click

from tui.commands.options import database_option, open_workspace
from tui.commands.session_options import strategy_file_option


@click.command()
@strategy_file_option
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
    from tui.phrases.reasons import reasons

    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # an outside strategy may print
        Driver(open_workspace(), reasons).serve(sys.stdin.buffer, replies)
