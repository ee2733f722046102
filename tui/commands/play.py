"""`pickwise`, `find`, `compare`, `resume` and `join`: the commands that open the app."""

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
from tui.commands.options import assignments, database_option, open_workspace
from tui.commands.session_options import strategy_file_option, user_option

if TYPE_CHECKING:
    from engine.evidence import Mode
    from engine.sessions.session import Session
    from engine.workspace.workspace import Workspace

_LARGE_FILE = 2_000_000  # bytes


def complete_catalog(context: click.Context, _: click.Parameter, typed: str) -> list[Any]:
    """Catalog names, or else file names. Never makes a database."""
    from click.shell_completion import CompletionItem

    with context:
        names = [listing.name for listing in open_workspace(create=False).catalogs.listings()]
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
            "-s",
            "--strategy",
            default="belief",
            metavar="NAME",
            help="How cards are chosen: a name, or FILE.py:CLASS. Default: belief.",
        ),
        click.option("--like", metavar="ITEM", help="Start from something like this item."),
        click.option(
            "--want",
            multiple=True,
            metavar="FEATURE=VALUE",
            help="A wish, such as smoke=4 or price=low. price=any says that price doesn't matter.",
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
        user_option("A profile, which remembers your taste."),
        click.option(
            "--no-learn",
            is_flag=True,
            help="Teach the crowd and the profile nothing, as for a test.",
        ),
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
@user_option("Go on with this profile's last session.")
@strategy_file_option
@database_option
@collector_paused()
def resume(session: str | None, user: str | None) -> None:
    """Go on with the last session, or a named one.

    SESSION is an id from `pickwise history`, or the start of one.
    """
    from engine.workspace.sessions import resume_session

    workspace = open_workspace(create=False)
    resumed = resume_session(workspace, session, user)
    need_terminal()
    _play(workspace, resumed)


@click.command()
@click.argument("sessions", nargs=-1, metavar="[SESSION]...")
@user_option("Your own profile.")
@strategy_file_option
@database_option
@collector_paused()
def join(sessions: tuple[str, ...], user: str | None) -> None:
    """Take your turn in deciding together.

    You get the catalog and limits of the last SESSION named; by default, of the latest session.
    """
    from engine.workspace.sessions import next_turn, resume_group

    workspace = open_workspace(create=False)
    *earlier, last = resume_group(workspace, sessions or [workspace.sessions.latest()])
    last.earlier_turns = earlier
    need_terminal()
    _play(workspace, next_turn(workspace, last, user))


@collector_paused()
def _start(
    mode: "Mode",
    catalog: str,
    want: tuple[str, ...],
    only: tuple[str, ...],
    near: str | None,
    context: tuple[str, ...],
    strategy: str,
    no_learn: bool,
    **plain: Any,
) -> None:
    from engine.sessions.log import Options
    from engine.sessions.scope import checked, eligible_items
    from engine.strategies import load_strategy
    from engine.workspace.sessions import start_session

    options = Options(
        mode=mode,
        strategy=load_strategy(strategy),
        learn=not no_learn,
        query=assignments("--want", want),
        only=only if near is None else (*only, f"near {near}"),
        context=assignments("--context", context),
        **plain,
    )
    workspace = open_workspace()
    if sys.stderr.isatty() and _is_large_file(catalog):
        click.echo("Reading the file…", err=True)
    opened = workspace.catalogs.open(catalog)
    # A mistake in an option comes before any other news.
    eligible_items(opened, checked(opened, options, workspace.ratings.factors(opened.name)))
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
    gc.set_threshold(30_000)  # mounting a screen makes about as many objects, and little garbage
    gc.enable()
    app.run()
    if app.session:
        click.echo(_farewell(workspace, app.session))
    if app.return_code:
        raise click.exceptions.Exit(app.return_code)


def _farewell(workspace: "Workspace", session: "Session") -> str:
    import shlex

    from engine.store.location import database_path
    from engine.strategies.outside import names_a_file
    from tui.phrases.items import full_name, subtitle

    def command(name: str, *sessions: "Session") -> str:
        words = ["pickwise", name, *(each.id for each in sessions)]
        if names_a_file(session.options.strategy):
            words += ["-s", session.options.strategy]
        if workspace.database.path != database_path():
            words += ["--db", str(workspace.database.path)]
        return shlex.join(words)

    catalog, display = session.catalog, session.display
    lines = [] if display.done else [f"Saved. To go on: {command('resume', session)}"]
    if session.earlier_turns:  # the last person's own choice decides nothing
        lines.append(f"The joint ranking: {command('results', *session.group)}")
    elif display.done:
        if display.mode == "find" and display.choice is not None:
            row = catalog.row(display.choice)
            about = f" ({said})" if (said := subtitle(catalog, row)) else ""
            lines.append(f"Your choice: {full_name(catalog, row)}{about}")
        lines.append(f"The whole ranking: {command('results', session)}")
    return "\n".join(lines)
