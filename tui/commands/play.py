"""`pickwise`, `find`, `compare` and `resume`: the commands that open the app."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from catalog.collector import collector_paused
from catalog.errors import UserError
from tui.commands.options import assignments, database_option, given_database, open_workspace

if TYPE_CHECKING:
    from engine.evidence import Mode
    from engine.sessions.session import Session
    from engine.workspace.workspace import Workspace

_LARGE_FILE = 2_000_000  # bytes


def complete_catalog(context: click.Context, _: click.Parameter, typed: str) -> list[Any]:
    """Catalog names, or else file names. Never makes a database."""
    from click.shell_completion import CompletionItem

    from catalog.bundled import bundled_names
    from engine.store.location import database_path

    names = bundled_names()
    with context:
        if database_path(given_database()).exists():
            names = [listing.name for listing in open_workspace().catalogs.listings()]
    found = [CompletionItem(name) for name in names if name.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]


def _checked_seed(_: click.Context, __: click.Parameter, seed: int | None) -> int | None:
    if seed is not None and abs(seed) >= 10**18:
        raise UserError("--seed is too long. Give at most 18 digits.")
    return seed


def _session_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.argument("catalog", default="whisky", shell_complete=complete_catalog),
        click.option(
            "--strategy",
            default="belief",
            metavar="NAME",
            help="How cards are chosen. Default: belief.",
        ),
        click.option("--like", metavar="ITEM", help="Start from something like this item."),
        click.option(
            "--want", multiple=True, metavar="FEATURE=VALUE", help="A wish, such as smoke=4."
        ),
        click.option(
            "--only", multiple=True, metavar="LIMIT", help="A hard limit, such as 'age<=15'."
        ),
        click.option(
            "--near", metavar="PLACE", help="Only places within 10 km of a town or place."
        ),
        click.option(
            "--goal", metavar="NAME", help="One of the catalog's occasions, such as rainy-day."
        ),
        click.option(
            "--context",
            multiple=True,
            metavar="FACTOR=CONDITION",
            help="Your situation, such as companion=family.",
        ),
        click.option("--user", metavar="NAME", help="A profile, which remembers your taste."),
        click.option(
            "--seed",
            type=int,
            callback=_checked_seed,
            metavar="N",
            help="The same seed and answers give the same cards.",
        ),
        database_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


# Loading makes many objects and no garbage, so collecting would only slow the launch.
@collector_paused()
def home() -> None:
    need_terminal()
    _play(open_workspace(), None)


@click.command()
@click.option("-k", default=3, metavar="N", help="Cards a round, from 2 to 6. Default: 3.")
@_session_options
def find(**given: Any) -> None:
    """Find the one by picking from a few cards.

    CATALOG is a name or a file's path; whisky by default. The strategies are belief, adaptive,
    mlt, pmlt, wmlt and critique. --want, --only and --context may be repeated.
    """
    _start("find", **given)


@click.command()
@_session_options
def compare(**given: Any) -> None:
    """Rank items by comparing two at a time.

    CATALOG is a name or a file's path; whisky by default. The strategies are belief, gamma and
    camf, which asks for stars alone. --want, --only and --context may be repeated.
    """
    _start("compare", **given)


@click.command()
@click.argument("session", required=False)
@click.option("--user", metavar="NAME", help="Go on with this profile's last session.")
@database_option
@collector_paused()
def resume(session: str | None, user: str | None) -> None:
    """Go on with the last session, or a named one.

    SESSION is an id from `pickwise history`, or the start of one.
    """
    from engine.workspace.sessions import resume_session

    workspace = open_workspace()
    resumed = resume_session(workspace, session, user)
    need_terminal()
    _play(workspace, resumed)


@collector_paused()
def _start(
    mode: "Mode",
    catalog: str,
    want: tuple[str, ...],
    only: tuple[str, ...],
    near: str | None,
    context: tuple[str, ...],
    **plain: Any,
) -> None:
    from engine.sessions.log import Options
    from engine.sessions.scope import checked, eligible_items
    from engine.workspace.sessions import start_session

    options = Options(
        mode=mode,
        query=assignments("--want", want),
        only=only if near is None else (*only, f"near {near}"),
        context=assignments("--context", context),
        **plain,
    )
    workspace = open_workspace()
    if sys.stderr.isatty() and _is_large_file(catalog):
        click.echo("Reading the file…", err=True)
    opened = workspace.catalogs.open(catalog)
    options = checked(opened, options)
    eligible_items(opened, options, options)  # a mistake in a limit comes before any other news
    need_terminal()
    _play(workspace, start_session(workspace, opened, options))


def _is_large_file(reference: str) -> bool:
    with suppress(OSError, ValueError):
        return Path(reference).stat().st_size > _LARGE_FILE
    return False


def need_terminal(mend: str = "From a script, use `pickwise drive`.") -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError(f"This needs a terminal. {mend}")


def _play(workspace: "Workspace", session: "Session | None") -> None:
    # Nothing is animated, so a higher frame rate only shortens the wait for the next frame.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from tui.app import PickwiseApp

    app = PickwiseApp(workspace, session)
    gc.freeze()  # what is loaded by now stays, so no later collection need pause to look at it
    gc.enable()
    app.run()
    if app.session:
        click.echo(_farewell(workspace, app.session))
    if app.return_code:
        raise click.exceptions.Exit(app.return_code)


def _farewell(workspace: "Workspace", session: "Session") -> str:
    import shlex

    from engine.store.location import database_path
    from tui.phrases.items import full_name, subtitle

    path = workspace.database.path
    named = session.id + ("" if path == database_path() else f" --db {shlex.quote(str(path))}")
    if session.display.choice is None:
        return f"Saved. To go on: pickwise resume {named}"
    row = session.catalog.row(session.display.choice)
    about = subtitle(session.catalog, row)
    choice = full_name(session.catalog, row) + (f" ({about})" if about else "")
    return f"Your choice: {choice}\nThe whole ranking: pickwise results {named}"
