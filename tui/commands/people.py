"""`pickwise history`, `bookmarks` and `profile`."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import click

from catalog.errors import UserError
from catalog.text import match_name
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table
from tui.commands.session_options import user_option

if TYPE_CHECKING:
    from engine.workspace.workspace import Workspace

_user_option = user_option("Only this profile's.")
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

    workspace = open_workspace(create=False)
    sessions = workspace.sessions.history(_known(workspace, user), limit, answered=True)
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

    workspace = open_workspace(create=False)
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
@click.option(
    "--restore", multiple=True, metavar="ITEM", help="Bring back an item that was set aside."
)
@json_option
@database_option
def profile(
    name: str | None, restore: tuple[str, ...], as_json: bool, **answers: str | None
) -> None:
    """List profiles, or show or change one.

    With NAME, it also shows the taste that was learned and the items that were set aside.

    Every answer is optional, and `none` takes one back. Giving an answer for a new NAME makes
    that profile, as does `pickwise find --user NAME`.
    """
    from msgspec.structs import asdict, replace

    changes = {trait: _read(trait, typed) for trait, typed in answers.items() if typed is not None}
    if (changes or restore) and name is None:
        raise UserError("Say whose profile to change: pickwise profile NAME, then the options.")
    workspace = open_workspace(create=bool(changes))
    if name is not None and (changes or restore):
        with workspace.database.writing():  # so that a mistake changes nothing
            if changes:
                workspace.profiles.save(name, replace(workspace.profiles.traits(name), **changes))
            _restore(workspace, name, restore)
    user = _known(workspace, name)
    names = [user] if user else workspace.profiles.names()
    profiles = [{"name": each, **asdict(workspace.profiles.traits(each))} for each in names]
    if user:
        profiles[0] |= _remembered(workspace, user)
    if as_json:
        print_json(profiles[0] if user else profiles)
    elif profiles:
        headers = ("Name", "Age", "Gender", "Curious", "Organised", "Outgoing", "Warm", "Calm")
        cells = [[f"{v:g}" if isinstance(v, float) else v for v in p.values()] for p in profiles]
        print_table(headers, [row[: len(headers)] for row in cells])
        _print_remembered(profiles[0])
    else:
        click.echo("No profiles yet. `pickwise find --user NAME` makes one.")


def _restore(workspace: "Workspace", user: str, items: tuple[str, ...]) -> None:
    """An id means its item, and a name every item that has it."""
    from engine.workspace.remembered import remembered, restore_item

    marks = defaultdict(list)
    for known in remembered(workspace, user) if items else ():
        for mark in known.set_aside:
            for key in {mark.item, known.name(mark)}:
                marks[key].append(mark)
    named = [match_name("set-aside item", typed, marks) for typed in items]
    for mark in {mark for key in named for mark in marks[key]}:
        restore_item(workspace, user, mark)


def _remembered(workspace: "Workspace", user: str) -> dict[str, list[dict[str, Any]]]:
    from engine.workspace.remembered import remembered
    from tui.phrases.progress import learned

    everything = remembered(workspace, user)
    tastes = [
        {
            "catalog": catalog.name,
            "taste": learned(catalog, taste),
            "leanings": [leaning._asdict() for leaning in taste.leanings],
            "priorities": taste.priorities,
        }
        for catalog, taste, _ in everything
        if taste
    ]
    set_aside = [
        {
            "catalog": m.catalog,
            "item": m.item,
            "name": known.name(m),
            "do": m.action,
            "stars": m.stars,
        }
        for known in everything
        for m in known.set_aside
    ]
    return {"tastes": tastes, "set_aside": set_aside}


def _print_remembered(profile: dict[str, Any]) -> None:
    from tui.phrases.people import catalog_name

    if tastes := profile.get("tastes"):
        click.echo()
        rows = [(catalog_name(t["catalog"]), t["taste"] or "Nothing clear yet.") for t in tastes]
        print_table(("Catalog", "What was learned"), rows)
    if marks := profile.get("set_aside"):
        click.echo()
        said = {"dismiss": "never show", "had": "had it"}
        print_table(
            ("Catalog", "Set aside", "Id", "Why", "Stars"),
            [
                (catalog_name(m["catalog"]), m["name"], m["item"], said[m["do"]], m["stars"])
                for m in marks
            ],
            caption="To bring one back, add --restore and its name or id.",
        )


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
    if user is None:
        return None
    return match_name("profile", workspace.profiles.spelling(user), workspace.profiles.names(10**9))
