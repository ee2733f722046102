"""`pickwise kiosk`: an unattended terminal, with or without a study."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from catalog.errors import UserError
from tui.commands.options import database_option, given_database, open_workspace
from tui.commands.play import complete_catalog, need_terminal

if TYPE_CHECKING:
    from tui.kiosk.app import Host

_WALK_UP_IDLE, _STUDY_IDLE = 90, 240  # seconds


@click.command()
@click.argument("study", required=False, type=click.Path(path_type=Path))
@click.option(
    "--catalog",
    default="whisky",
    metavar="NAME",
    shell_complete=complete_catalog,
    help="A name or a file's path. Default: whisky.",
)
@click.option("--mode", type=click.Choice(["find", "compare"]), default="find", help="To begin in.")
@click.option("-k", default=3, metavar="N", help="Cards a round, from 2 to 6. Default: 3.")
@click.option(
    "--strategy", default="belief", metavar="NAME", help="Or FILE.py:CLASS. Default: belief."
)
@click.option("--only", multiple=True, metavar="LIMIT", help="A hard limit, such as 'age<=15'.")
@click.option("--goal", metavar="NAME", help="One of the catalog's occasions, such as rainy-day.")
@click.option("--no-learn", is_flag=True, help="Store sessions, but let none teach the crowd.")
@click.option(
    "--idle",
    type=click.IntRange(2, 86_400),
    metavar="SECONDS",
    help=f"From the last key to a clean slate. Default: {_WALK_UP_IDLE}; {_STUDY_IDLE} in a study.",
)
@click.option(
    "--set-pin",
    "setting_pin",
    is_flag=True,
    help="Set the PIN, typed or piped in, and open no kiosk.",
)
@database_option
def kiosk(study: Path | None, idle: int | None, setting_pin: bool, **walk_up: Any) -> None:
    """Run unattended, for one visitor after another.

    STUDY is a file from `pickwise study init`; without one, visitors get recommendations. To
    close the kiosk, press ctrl+q and give the PIN, which the first start asks you to choose.
    """
    if sys.platform == "win32":
        raise UserError("A kiosk needs a Unix terminal. On Windows, run it in WSL.")
    from engine.store.location import database_path
    from tui.kiosk.operator_files import ErrorLog, Pin, operator_file
    from tui.kiosk.terminal import locked_terminal

    database = database_path(given_database())
    pin_file, log = operator_file(database, "pin"), ErrorLog(operator_file(database, "log"))
    if setting_pin:
        return _choose_pin(pin_file)
    with ExitStack() as locks:
        if has_pin := pin_file.exists():  # at once: a visitor may be at the keys already
            locks.enter_context(locked_terminal())
        host = _study_host(study, walk_up) if study else _walk_up_host(**walk_up)
        need_terminal("Start it from one, or over SSH with `ssh -t`.")
        if not has_pin:
            _choose_pin(pin_file)
            locks.enter_context(locked_terminal())
        from tui.kiosk.app import Kiosk
        from tui.kiosk.service import keep_open

        keep_open(
            Kiosk(host, Pin(pin_file), log, idle or (_STUDY_IDLE if study else _WALK_UP_IDLE))
        )
    click.echo("The kiosk is closed.")
    if log.entries:
        click.echo(f"Errors were logged in {log.path}.")


def _choose_pin(path: Path) -> None:
    from tui.kiosk.operator_files import set_pin

    if sys.stdin.isatty():
        click.echo("Choose the PIN that will close the kiosk: at least 4 digits or letters.")
        pin = click.prompt("PIN", hide_input=True, confirmation_prompt="Once more")
    else:
        pin = sys.stdin.readline(1000)
    set_pin(path, pin.strip())
    click.echo("The PIN is set. In the kiosk, ctrl+q asks for it.")


def _walk_up_host(catalog: str, strategy: str, no_learn: bool, **given: Any) -> "Host":
    from msgspec.structs import replace

    from engine.sessions.log import Options
    from engine.sessions.scope import checked, eligible_items
    from engine.strategies import load_strategy
    from tui.kiosk.walk_up import WalkUp

    workspace = open_workspace()
    options = Options(strategy=load_strategy(strategy), learn=not no_learn, **given)
    opened = workspace.catalogs.open(catalog)
    tidy = checked(opened, options)  # it draws a seed too, which visitors must not share
    eligible_items(opened, tidy)
    workspace.crowds.train(opened)
    return WalkUp(
        workspace, opened, replace(options, strategy=tidy.strategy, only=tidy.only, goal=tidy.goal)
    )


def _study_host(path: Path, walk_up: dict[str, Any]) -> "Host":
    from engine.lab.studies.reading import load_study
    from engine.lab.studies.versions import cautions, present_version
    from tui.kiosk.study.host import StudyHost

    for name in walk_up:
        if click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT:
            settled = "crowd" if name == "no_learn" else name
            raise UserError(f"A study's file settles its {settled}. Leave that option out.")
    workspace = open_workspace()
    loaded = load_study(workspace, path)
    for caution in cautions(workspace, present_version(workspace, loaded)):
        click.echo(f"Note: {caution}", err=True)
    for catalog in set(loaded.catalogs.values()):
        workspace.crowds.train(catalog)
    return StudyHost(workspace, loaded)
