"""`pickwise study`."""

from importlib.util import find_spec
from pathlib import Path

import click

from catalog.errors import UserError
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table, progress_bar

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
    from engine.lab.studies.reading import load_plan
    from engine.lab.studies.versions import cautions, present_version

    workspace = open_workspace()
    plan = load_plan(workspace, file)
    version = present_version(workspace, plan)
    notes = cautions(workspace, version)
    headers = ("arm", "catalog", "mode", "strategy", "answers")
    arms = [
        (arm.name, plan.catalogs[arm.name].name, arm.mode, arm.strategy, ", ".join(arm.actions))
        for arm in plan.study.arms
    ]
    steps = [step.id for step in plan.study.steps]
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
    from engine.lab.studies.reading import load_plan

    workspace = open_workspace()
    plan = load_plan(workspace, file)
    with progress_bar("Simulating") as progress:
        simulation.simulate(workspace, plan, participants, seed, progress)
    click.echo(
        f"Simulated participants added: {participants:,}. "
        f"See them with `pickwise study report {file} --simulated`."
    )


@study.command()
@_file
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write one self-contained web page, with charts.",
)
@click.option("--simulated", is_flag=True, help="Report on the pilot, not on real people.")
@click.option(
    "--version",
    "versions",
    multiple=True,
    metavar="ID",
    help="A version of the study. Repeat it, or give `all`, to pool versions.",
)
@json_option
@database_option
def report(
    file: Path, html: Path | None, simulated: bool, versions: tuple[str, ...], as_json: bool
) -> None:
    """Scores, tests, effect sizes and dropouts, from the answers so far."""
    if find_spec("scipy") is None:
        raise UserError("The report needs SciPy. Reinstall with the lab extra: '.[lab]'.")
    from engine.lab.studies.reading import read_study
    from engine.lab.studies.report.analysis import analyse
    from engine.lab.studies.report.page import web_page
    from engine.lab.studies.report.tables import heading, tables

    if html and html.is_file() and html.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{html} exists and is not a web page. Give --html a name ending in .html.")
    design = read_study(file)
    found = analyse(open_workspace(), design, simulated, versions)
    if html:
        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_text(web_page(found), encoding="utf-8")
    if as_json:
        print_json(found)
        return
    click.echo("\n".join([found.title, heading(found), *found.notes]))
    for table in tables(found):
        click.echo()
        title = f"{table.title} (simulated)" if simulated else table.title
        print_table(table.headers, table.rows, title, table.caption)
    if html:
        click.echo(f"\nWrote {html}.")
