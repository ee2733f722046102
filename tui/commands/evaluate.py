"""`pickwise evaluate`."""

import signal
import sys

import click

from tui.commands.evaluate_dialogs import dialogs
from tui.commands.evaluate_people import people
from tui.commands.evaluate_tastes import choices, regret
from tui.commands.options import database_option


@click.group(commands=[dialogs, regret, people, choices])
@database_option
def evaluate() -> None:
    """Run the papers' experiments and ours, on any catalog."""
    # Unwind as on Ctrl+C, so that the workers and the progress bar are cleared away.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, before))
