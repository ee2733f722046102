"""`pickwise study`."""

from pathlib import Path

import click

from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table, progress_bar
from tui.commands.study_report import report

_file = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@click.group()
@database_option
def study() -> None:
    """Write, check, pilot and report on a lab study.

    `pickwise kiosk FILE` runs it.
    """


@study.command()
@_file
@click.option(
    "--template",
    type=click.Choice(["pairwise", "whisky"], case_sensitive=False),
    default="pairwise",
    show_default=True,
    help="pairwise: ratings against comparisons on south-tyrol. whisky: adaptive against belief.",
)
@database_option
def init(file: Path, template: str) -> None:
    """Write a commented study file that runs as it is."""
    from engine.lab.studies.templates import write_template

    write_template(file, template)
    click.echo(f"Wrote {file}. Edit it, then pilot it with `pickwise study simulate {file}`.")


@study.command()
@_file
@json_option
@database_option
def check(file: Path, as_json: bool) -> None:
    """Name any mistake in a study file, or list its arms."""
    from engine.lab.studies.reading import load_study
    from engine.lab.studies.versions import cautions, present_version

    workspace = open_workspace()
    loaded = load_study(workspace, file)
    version = present_version(workspace, loaded)
    notes = cautions(workspace, version)
    headers = ("arm", "catalog", "mode", "strategy", "answers")
    arms = [
        (arm.name, loaded.catalogs[arm.name].name, arm.mode, arm.strategy, ", ".join(arm.actions))
        for arm in loaded.study.arms
    ]
    steps = [step.id for step in loaded.study.steps]
    if as_json:
        listed = [dict(zip(headers, arm, strict=True)) for arm in arms]
        found = {"study": version.study, "version": version.version, "arms": listed}
        print_json(found | {"steps": steps, "notes": notes})
        return
    title = f"{version.study} is ready: version {version.version}, {len(steps)} steps"
    print_table([header.capitalize() for header in headers], arms, title, " ".join(notes))


@study.command()
@_file
@click.option(
    "--participants",
    type=click.IntRange(1, 100_000),
    default=58,
    show_default=True,
    help="How many.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Another seed, other people.")
@database_option
def simulate(file: Path, participants: int, seed: int) -> None:
    """Pilot a study with simulated people, who stay out of its real results."""
    from engine.lab.studies import simulation
    from engine.lab.studies.reading import load_study

    workspace = open_workspace()
    loaded = load_study(workspace, file)
    with progress_bar("Simulating") as progress:
        simulation.simulate(workspace, loaded, participants, seed, progress)
    click.echo(
        f"Simulated participants added: {participants:,}. "
        f"See them with `pickwise study report {file} --simulated`."
    )


study.add_command(report)
