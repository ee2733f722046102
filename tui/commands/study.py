"""`pickwise study`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table, progress_bar
from tui.commands.study_report import report

if TYPE_CHECKING:
    from engine.lab.studies.design import Study

_USUAL_NUMBER = 58  # that of the published pairwise study
_file = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


def _a_number(_: click.Context, __: click.Parameter, value: float) -> float:
    if math.isnan(value):  # which no range refuses
        raise click.BadParameter("It must be a number.")
    return value


@click.group()
@database_option
def study() -> None:
    """Write, check, pilot, watch and report on a lab study.

    `pickwise kiosk FILE` runs it.
    """


@study.command()
@_file
@click.option(
    "--template",
    type=click.Choice(["pairwise", "whisky", "crossover"], case_sensitive=False),
    default="pairwise",
    show_default=True,
    help="pairwise: ratings against comparisons on south-tyrol. whisky: adaptive against belief. "
    "crossover: the same, with everyone in both arms.",
)
@database_option
def init(file: Path, template: str) -> None:
    """Write a commented study file that runs as it is."""
    from engine.lab.studies.templates import write_template

    write_template(file, template)
    click.echo(f"Wrote {file}. Edit it, then pilot it with `pickwise study simulate {file}`.")


@study.command()
@_file
@click.option(
    "--participants",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help=f"The planned number. Default: the file's target, else {_USUAL_NUMBER}.",
)
@click.option(
    "--effect",
    type=click.FloatRange(0.01, 10),
    callback=_a_number,
    default=0.5,
    metavar="D",
    help="The effect to plan for, as Cohen's d (dz in a crossover). Default: 0.5.",
)
@json_option
@database_option
def check(file: Path, participants: int | None, effect: float, as_json: bool) -> None:
    """Name any mistake in a study file, or list its arms and its power."""
    from engine.lab.studies.reading import load_study
    from engine.lab.studies.versions import cautions, present_version

    workspace = open_workspace(create=False)
    loaded = load_study(workspace, file)
    version = present_version(workspace, loaded)
    notes = cautions(workspace, version)
    headers = ("arm", "catalog", "mode", "strategy", "answers")
    arms = [
        (arm.name, loaded.catalogs[arm.name].name, arm.mode, arm.strategy, ", ".join(arm.actions))
        for arm in loaded.study.arms
    ]
    steps = [step.id for step in loaded.study.steps]
    power = _power(loaded.study, participants or loaded.study.target or _USUAL_NUMBER, effect)
    if as_json:
        listed = [dict(zip(headers, arm, strict=True)) for arm in arms]
        found = {"study": version.study, "version": version.version, "arms": listed}
        print_json(found | {"steps": steps, "power": power, "notes": notes})
        return
    title = f"{version.study} is ready: version {version.version}, {len(steps)} steps"
    print_table([header.capitalize() for header in headers], arms, title, " ".join(notes))
    if loaded.study.within:
        orders = "; ".join(" → ".join(order) for order in loaded.study.orders)
        click.echo(f"Everyone meets each arm, in one of these orders: {orders}.")
    if power:
        size, found = power["measure"], power["detectable_effect"]
        needed = power["participants_needed"]
        reach = f"can detect an effect of {size} = {found:.2f}" if found else "is too few to test"
        click.echo(
            f"With {power['power']:.0%} power, two-sided at {power['alpha']}:\n"
            f"  A sample of {power['participants']:,} {reach}.\n"
            f"  An effect of {size} = {effect:g} needs {needed:,} participants."
        )


def _power(design: "Study", participants: int, effect: float) -> dict[str, Any] | None:
    from engine.lab.studies.report import power

    shape = len(design.arms), design.within
    if len(design.arms) == 1:
        return None
    return {
        "measure": "dz" if design.within else "d",
        "power": power.POWER,
        "alpha": power.ALPHA,
        "participants": participants,
        "detectable_effect": power.detectable_effect(participants, *shape),
        "effect": effect,
        "participants_needed": power.participants_needed(effect, *shape),
    }


@study.command()
@_file
@click.option(
    "--participants",
    type=click.IntRange(1, 100_000),
    default=_USUAL_NUMBER,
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


@study.command()
@_file
@click.option("--simulated", is_flag=True, help="Count the pilot, not real people.")
@json_option
@database_option
def status(file: Path, simulated: bool, as_json: bool) -> None:
    """Counts by arm and step, time taken and progress to the target, with no results."""
    from engine.lab.studies import status as recruiting
    from engine.lab.studies.reading import load_study

    workspace = open_workspace(create=False)
    found = recruiting.status(workspace, load_study(workspace, file), simulated)
    if as_json:
        return print_json(found)
    whose = "simulated participants" if simulated else "participants"
    click.echo(f"{found.study}, version {found.version}. Started: {found.participants:,} {whose}.")
    progress = f"Finished and not excluded: {found.counted:,}"
    if found.target:
        progress += f" of a target of {found.target:,} ({found.counted / found.target:.0%})"
    click.echo("\n".join([f"{progress}.", *found.notes, ""]))
    print_table(
        ["Arm", "Started", "Finished", "Excluded", "Median time"],
        [
            (g.arm or "(none yet)", g.started, g.finished, g.excluded, _clock(g.median_seconds))
            for g in found.arms
        ],
    )
    click.echo()
    print_table(
        ["Step", "Finished", "Stopped here", "Median time"],
        [
            (
                f"{s.step} ({s.period})" if s.period else s.step,
                s.finished,
                s.stopped,
                _clock(s.median_seconds),
            )
            for s in found.steps
        ],
    )
    if found.exclusions:
        click.echo()
        print_table(["Reason for exclusion", "Participants"], found.exclusions.items())


def _clock(seconds: float | None) -> str:
    return "" if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60))


@study.command()
@_file
@click.argument("who", nargs=-1, required=True, metavar="CODE...")
@click.option("--reason", default="", metavar="TEXT", help="For the report.")
@click.option("--undo", is_flag=True, help="Take them back in.")
@database_option
def exclude(file: Path, who: tuple[str, ...], reason: str, undo: bool) -> None:
    """Leave participants out of the results, by code or lab id. Their data stays."""
    from catalog.text import plain
    from engine.lab.studies import status as recruiting
    from engine.lab.studies.reading import read_study

    why = None if undo else plain(reason) or "excluded by code"
    count = recruiting.exclude(open_workspace(create=False), read_study(file), who, why)
    click.echo(f"Participants {'no longer excluded by code' if undo else 'excluded'}: {count:,}.")


@study.command()
@click.argument("language", type=click.Choice(["en", "de", "it"]), default="en")
@database_option
def words(language: str) -> None:
    """Print the kiosk's own words, as a file to reword or translate."""
    import tomli_w

    from engine.lab.studies.languages import shipped

    click.echo(tomli_w.dumps(shipped(language)).encode(), nl=False)


study.add_command(report)
