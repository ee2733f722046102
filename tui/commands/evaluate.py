"""`pickwise evaluate`."""

import click

from tui.commands.evaluate_dialogs import dialogs
from tui.commands.evaluate_people import people
from tui.commands.evaluate_tastes import choices, regret
from tui.commands.options import database_option


@click.group(commands=[dialogs, regret, people, choices])
@database_option
def evaluate() -> None:
    """Run the papers' experiments and ours, on any catalog."""
