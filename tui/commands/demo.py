"""`pickwise demo`: a scripted session in the real screens."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from catalog.errors import UserError
from tui.commands.options import database_option, given_database, json_option
from tui.commands.output import print_json, print_table

if TYPE_CHECKING:
    from tui.demo.player import Ending


def _read_size(_context: click.Context, _option: click.Parameter, typed: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{1,3})[x×](\d{1,3})", typed.strip().lower())
    if not (size and 40 <= int(size[1]) <= 400 and 12 <= int(size[2]) <= 120):
        raise click.BadParameter("Write it like 100x30, from 40x12 to 400x120.")
    return int(size[1]), int(size[2])


@click.command()
@click.argument("script", default="whisky")
@click.option("--list", "listing", is_flag=True, help="List the bundled scripts.")
@click.option("--print", "printing", is_flag=True, help="Print the script, to start your own.")
@click.option("--speed", "--pace", default=1.0, help="From 0.1 to 100 times the usual pace.")
@click.option("--paused", is_flag=True, help="Start paused, to step through by hand.")
@click.option(
    "--then",
    type=click.Choice(["wait", "loop", "exit"]),
    default="wait",
    help="What happens at the end. Default: wait.",
)
@click.option("--headless", is_flag=True, help="Print a transcript, with no screen.")
@click.option(
    "--frames",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Save an SVG picture of each step, with no screen.",
)
@click.option(
    "--cast",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Save an asciinema recording, with no screen.",
)
@click.option(
    "--size",
    default="100x30",
    callback=_read_size,
    help="Of frames and recordings. Default: 100x30.",
)
@json_option
@database_option
def demo(
    script: str,
    listing: bool,
    printing: bool,
    speed: float,
    paused: bool,
    then: "Ending",
    headless: bool,
    frames: Path | None,
    cast: Path | None,
    size: tuple[int, int],
    as_json: bool,
) -> None:
    """Play a scripted session, with captions.

    SCRIPT is a bundled script's name or a TOML file; whisky by default. Space pauses, the arrows
    step, + and - change the speed. A demo saves nothing and affects nobody's results.
    """
    from engine.demos.library import load_performance, script_path
    from tui.demo.pace import Pace, running_time

    if listing:
        return _list(as_json)
    if as_json:
        raise UserError("--json goes with --list. For a session as JSON, use `pickwise drive`.")
    if not 0.1 <= speed <= 100:
        raise UserError(f"The speed is {speed:g}. Give 0.1 to 100; 1 is the usual pace.")
    performance = load_performance(path := script_path(script), given_database())
    if printing:
        return click.echo(path.read_bytes(), nl=False)
    minutes, seconds = divmod(round(running_time(performance) / speed), 60)
    plays = f"It plays for {minutes}:{seconds:02}."
    if headless:
        from tui.demo.narration import transcript

        click.echo("\n".join(transcript(performance)))
        click.echo(plays, err=True)
    if frames or cast:
        from tui.demo.cast import asciicast
        from tui.demo.film import film
        from tui.demo.picture import save_frames

        if cast and cast.exists() and cast.samefile(path):
            raise UserError(f"{cast} is the script itself. Name another file, such as demo.cast.")
        shots = film(performance, size)
        if frames:
            saved = save_frames(shots, frames)
            click.echo(f"Saved {saved[0].name} to {saved[-1].name} in {frames}.", err=headless)
        if cast:
            cast.parent.mkdir(parents=True, exist_ok=True)
            cast.write_text(asciicast(performance, shots, speed), encoding="utf-8")
            click.echo(f"Saved {cast}. {plays}", err=headless)
    elif not headless:
        from tui.commands.play import need_terminal
        from tui.demo.player import Player

        need_terminal("Add --headless for a transcript.")
        player = Player(performance, Pace(speed, paused), then)
        player.run()
        if player.return_code:
            raise click.exceptions.Exit(player.return_code)


def _list(as_json: bool) -> None:
    from engine.demos.library import bundled_scripts, load_performance
    from tui.demo.pace import running_time

    played = {name: load_performance(path) for name, path in bundled_scripts().items()}
    headers = ("name", "catalog", "seconds", "title")
    rows = [
        (name, each.catalog.name, round(running_time(each)), each.script.title)
        for name, each in played.items()
    ]
    if as_json:
        print_json([dict(zip(headers, row, strict=True)) for row in rows])
    else:
        print_table([header.capitalize() for header in headers], rows)
