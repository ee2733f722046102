"""`pickwise history`, `bookmarks` and `profile`."""

from typing import TYPE_CHECKING, Any

import click

from catalog.errors import UserError
from catalog.text import match_name
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table

if TYPE_CHECKING:
    from engine.workspace.workspace import Workspace

_user_option = click.option("--user", metavar="NAME", help="Only this profile's.")
_limit_option = click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=50,
    metavar="N",
    help="How many of the latest to list. Default: 50.",
)


@click.command()
@_user_option
@_limit_option
@json_option
@database_option
def history(user: str | None, limit: int, as_json: bool) -> None:
    """List past sessions, latest first."""
    from tui.phrases.people import outcome, when

    workspace = open_workspace()
    sessions = workspace.sessions.history(_known(workspace, user), limit)
    if as_json:
        print_json(sessions)
    elif sessions:
        print_table(
            ("Session", "When", "Catalog", "Profile", "Mode", "Outcome"),
            [(s.session, when(s.updated), s.catalog, s.user, s.mode, outcome(s)) for s in sessions],
            caption="To go on with one: pickwise resume SESSION",
        )
    else:
        click.echo("No sessions yet. Start one with `pickwise find`.")


@click.command()
@_user_option
@_limit_option
@json_option
@database_option
def bookmarks(user: str | None, limit: int, as_json: bool) -> None:
    """List bookmarked items, latest first."""
    from tui.phrases.people import when

    workspace = open_workspace()
    marks = workspace.bookmarks.recent(_known(workspace, user), limit)
    if as_json:
        print_json(marks)
    elif marks:
        rows = [(mark.name, mark.catalog, mark.user, when(mark.at)) for mark in marks]
        print_table(("Name", "Catalog", "Profile", "When"), rows)
    else:
        click.echo("No bookmarks yet. Press b on a card to keep it.")


@click.command()
@click.argument("name", required=False)
@click.option("--age-band", metavar="BAND", help="Such as 25-34, 'under 18' or 65+.")
@click.option("--gender", metavar="GENDER", help="female, male or other.")
@click.option("--openness", metavar="1-7", help="How curious you are.")
@click.option("--conscientiousness", metavar="1-7", help="How organised you are.")
@click.option("--extraversion", metavar="1-7", help="How outgoing you are.")
@click.option("--agreeableness", metavar="1-7", help="How warm you are.")
@click.option("--stability", metavar="1-7", help="How calm you are.")
@json_option
@database_option
def profile(name: str | None, as_json: bool, **answers: str | None) -> None:
    """List profiles, or show or change one.

    Every answer is optional, and `none` takes one back. Giving an answer for a new NAME makes
    that profile, as does `pickwise find --user NAME`.
    """
    from msgspec.structs import asdict, replace

    changes = {trait: _read(trait, typed) for trait, typed in answers.items() if typed is not None}
    if changes and name is None:
        raise UserError("Say whose answers these are: pickwise profile NAME, then the options.")
    workspace = open_workspace()
    if changes and name is not None:
        from engine.sessions.scope import tidy_name

        name = tidy_name("A profile's name", name)
        workspace.profiles.save(name, replace(workspace.profiles.traits(name), **changes))
    names = [user] if (user := _known(workspace, name)) else workspace.profiles.names()
    profiles = [{"name": user, **asdict(workspace.profiles.traits(user))} for user in names]
    if as_json:
        print_json(profiles[0] if name else profiles)
    elif profiles:
        headers = ("Name", "Age", "Gender", "Curious", "Organised", "Outgoing", "Warm", "Calm")
        cells = [[f"{v:g}" if isinstance(v, float) else v for v in p.values()] for p in profiles]
        print_table(headers, cells)
    else:
        click.echo("No profiles yet. `pickwise find --user NAME` makes one.")


def _read(trait: str, typed: str) -> Any:
    if typed.strip().lower() in ("", "none"):
        return None
    if trait in ("age_band", "gender"):
        return typed
    if typed.strip() not in list("1234567"):
        raise UserError(f"--{trait} is {typed[:40]!r}. Give a whole number from 1 to 7, or none.")
    return float(typed)


def _known(workspace: "Workspace", user: str | None) -> str | None:
    """A mistyped name is an error, not an empty list."""
    return None if user is None else match_name("profile", user, workspace.profiles.names(10**9))
