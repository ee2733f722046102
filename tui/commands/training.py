"""Training after a command has changed a crowd, so that the next person need not wait."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from catalog.text import plain
from tui.commands.output import progress_bar

if TYPE_CHECKING:
    from engine.workspace.workspace import Workspace

_LATER = "The next session trains what it needs."


def train(workspace: "Workspace", catalogs: Iterable[str], saved: str) -> None:
    """Models are only a cache, so the command's work stands whatever happens. `saved` says so."""
    try:
        with progress_bar("Learning from the crowd") as report:
            for catalog in filter(None, map(workspace.catalogs.latest, sorted(set(catalogs)))):
                workspace.crowds.train(catalog, report)
    except KeyboardInterrupt:
        click.echo(f"{saved}, but training was interrupted. {_LATER}", err=True)
        raise
    except Exception as error:
        cause = (str(error) or type(error).__name__).rstrip(".")
        click.echo(plain(f"{saved}, but training failed: {cause}. {_LATER}"), err=True)
