"""`pickwise results`."""

import click

from catalog.errors import UserError
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.session_options import strategy_file_option

_ON_SCREEN = 10


@click.command()
@click.argument("sessions", nargs=-1, metavar="[SESSION]...")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "markdown"], case_sensitive=False),
    default="table",
    help="Default: table.",
)
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help=f"How many items. Default: {_ON_SCREEN} in a table, else all.",
)
@click.option("--shortlist", is_flag=True, help="Only the choice, runners-up and bookmarks.")
@click.option(
    "--user", "users", multiple=True, metavar="NAME", help="This person's last session; repeatable."
)
@strategy_file_option
@json_option
@database_option
def results(
    sessions: tuple[str, ...],
    form: str,
    top: int | None,
    shortlist: bool,
    users: tuple[str, ...],
    as_json: bool,
) -> None:
    """Print a session's ranking, or several people's joint one.

    By default, the last session that has an answer.
    """
    from engine.sessions.results import results_of, shortlist_of
    from engine.workspace.sessions import resume_group
    from tui.commands.results_output import print_results
    from tui.phrases.reasons import reasons

    workspace, form = open_workspace(create=False), "json" if as_json else form
    named = [workspace.sessions.header(typed) for typed in sessions]
    present = {header.options.user for header in named}
    absent = [user for user in users if workspace.profiles.spelling(user) not in present]
    ids = [header.id for header in named]
    for user in absent if sessions or users else [None]:
        answered = workspace.sessions.history(user, limit=1, answered=True)
        ids.append(answered[0].session if answered else workspace.sessions.latest(user))
    group = resume_group(workspace, ids)
    if shortlist and (len(group) > 1 or top):
        raise UserError("A shortlist is one person's, and has no --top. Name one session.")
    if shortlist:
        found = shortlist_of(group[0], workspace.bookmarks.items(group[0].header), reasons)
    else:
        found = results_of(group, top or (_ON_SCREEN if form == "table" else None), reasons)
    print_results(group[0].catalog, found, form)
