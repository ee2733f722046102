"""The `pickwise` command. Each subcommand loads only when it is needed."""

import io
import os
import sys
from importlib import import_module

import click

from catalog.errors import UserError
from catalog.text import plain
from tui.commands.options import database_option

COMMANDS = {
    "find": "play:find",
    "compare": "play:compare",
    "resume": "play:resume",
    "join": "play:join",
    "history": "people:history",
    "results": "results:results",
    "bookmarks": "people:bookmarks",
    "profile": "people:profile",
    "demo": "demo:demo",
    "drive": "drive:drive",
    "catalog": "catalog:catalog",
    "ratings": "ratings:ratings",
    "evaluate": "evaluate:evaluate",
    "kiosk": "kiosk:kiosk",
    "study": "study:study",
    "export": "records:export",
    "merge": "records:merge",
    "forget": "records:forget",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"tui.commands.{module}"), name)
        return command


@click.group(
    "pickwise",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="pickwise")
@database_option
@click.pass_context
def cli(context: click.Context) -> None:
    """Find what you like by picking, not describing.

    With no command, opens the home screen.
    """
    if context.invoked_subcommand is None:
        from tui.commands.play import home

        home()


def main() -> None:
    # The matrices are small: extra threads only add start-up time and contention.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Run a command line. A user's mistake becomes one line on stderr and an exit status."""
    try:
        status = cli.main(arguments, prog_name="pickwise", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "pickwise"
        return _fail(f"{error.format_message()} See `{command} --help`.", error.exit_code)
    except click.ClickException as error:
        return _fail(error.format_message())
    except UserError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(
            f"{error.strerror or error}: {error.filename}" if error.filename else str(error)
        )
    except click.Abort:
        return 130
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int = 1) -> int:
    click.echo(f"pickwise: {plain(message)}", err=True)
    return status
