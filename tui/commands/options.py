"""Options that many commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from catalog.errors import UserError
from catalog.text import plain

if TYPE_CHECKING:
    from engine.workspace.workspace import Workspace

_DATABASE = "pickwise.database"


def _remember_database(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path is not None:
        context.meta[_DATABASE] = path


database_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    expose_value=False,
    callback=_remember_database,
    help="The database file. Default: PICKWISE_DB, else sessions.db.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")


def given_database() -> Path | None:
    """What `--db` names, before or after the command."""
    return click.get_current_context().meta.get(_DATABASE)


def open_workspace(create: bool = True) -> "Workspace":
    """The workspace, which closes with the command. One that adds nothing creates no database."""
    from engine.workspace.background import failure_note
    from engine.workspace.workspace import Workspace

    workspace = click.get_current_context().with_resource(Workspace(given_database(), create))
    if note := failure_note(workspace.database.path):
        click.echo(plain(f"pickwise: {note}"), err=True)
    return workspace


def assignments(option: str, typed: Iterable[str]) -> dict[str, str]:
    """The values of a repeated NAME=VALUE option."""
    pairs = {}
    for text in typed:
        name, equals, value = map(str.strip, text.partition("="))
        if not (name and equals and value):
            raise UserError(f"Can't read {option} {text[:80]!r}. Write it as NAME=VALUE.")
        pairs[name] = value
    return pairs
