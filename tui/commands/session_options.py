"""Options of the commands that open sessions."""

from collections.abc import Callable
from typing import TypeVar

import click

from catalog.errors import UserError

Command = TypeVar("Command", bound=Callable[..., None])


def user_option(help: str) -> Callable[[Command], Command]:
    return click.option("--user", multiple=True, callback=_only_one, metavar="NAME", help=help)


def _only_one(_: click.Context, __: click.Parameter, users: tuple[str, ...]) -> str | None:
    if len(users) > 1:
        raise UserError(
            "--user takes one name here. To decide together, one person plays and each of the"
            " others follows with `pickwise join --user NAME`."
        )
    return users[0] if users else None


def _load(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> None:
    for reference in () if context.resilient_parsing else given:  # completion runs no file
        from engine.strategies import load_strategy, outside

        if not outside.names_a_file(reference):
            raise UserError("Here -s only loads a strategy's file. Write it as FILE.py:CLASS.")
        load_strategy(reference)


strategy_file_option = click.option(
    "-s",
    "--strategy",
    multiple=True,
    expose_value=False,
    callback=_load,
    metavar="FILE.py:CLASS",
    help="Load a strategy of your own, for sessions that use it.",
)
