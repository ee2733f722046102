"""`pickwise results`."""

import re
from typing import IO, TYPE_CHECKING, Any

import click

from tui.commands.catalog_output import utf8_stdout
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table

if TYPE_CHECKING:
    from engine.sessions.session import Session

_ON_SCREEN = 10
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$]")


@click.command()
@click.argument("session", required=False)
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
@click.option("--user", metavar="NAME", help="Without SESSION, take this person's last one.")
@json_option
@database_option
def results(
    session: str | None, form: str, top: int | None, user: str | None, as_json: bool
) -> None:
    """Print a session's ranking and choice. By default, the last session's."""
    from catalog.export import write_csv
    from engine.workspace.sessions import resume_session

    form = "json" if as_json else form
    opened = resume_session(open_workspace(), session, user)
    ranking = _ranking(opened, top or (_ON_SCREEN if form == "table" else None))
    if form == "json":
        print_json(_document(opened, ranking))
    elif form == "table":
        rows = [(r["rank"], r["name"], "chosen" * r["chosen"]) for r in ranking]
        print_table(["Rank", "Name", ""], rows, _title(opened), opened.catalog.spec.credit)
    else:
        with utf8_stdout() as out:
            if form == "csv":
                cells = ((r["rank"], r["id"], r["name"], _yes_no(r["chosen"])) for r in ranking)
                write_csv(out, ["rank", "id", "name", "chosen"], cells)
            else:
                _write_markdown(out, opened, ranking)


def _ranking(session: "Session", top: int | None) -> list[dict[str, Any]]:
    catalog, choice = session.catalog, session.display.choice
    return [
        {"rank": at, "id": item, "name": catalog.names[catalog.row(item)], "chosen": item == choice}
        for at, item in enumerate(session.ranking(top), start=1)
    ]


def _document(session: "Session", ranking: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "session": session.id,
        "catalog": session.catalog.name,
        "mode": session.display.mode,
        "done": session.display.done,
        "choice": session.display.choice,
        "credit": session.catalog.spec.credit,
        "ranking": ranking,
    }


def _title(session: "Session") -> str:
    state = "" if session.display.done else ", not finished"
    return f"{session.catalog.title}: session {session.id}{state}"


def _yes_no(chosen: bool) -> str:
    return "yes" if chosen else "no"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _write_markdown(out: IO[str], session: "Session", ranking: list[dict[str, Any]]) -> None:
    out.write(f"# {_escaped(_title(session))}\n\n| Rank | Name | Chosen |\n| ---: | --- | --- |\n")
    for row in ranking:
        out.write(f"| {row['rank']} | {_escaped(row['name'])} | {'yes' * row['chosen']} |\n")
    if credit := session.catalog.spec.credit:
        out.write(f"\n{_escaped(credit)}\n")
