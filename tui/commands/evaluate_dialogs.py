"""`pickwise evaluate dialogs`."""

import re
from pathlib import Path
from typing import Any

import click

from engine.lab.evaluation.settings import EXPERIMENTS, DialogSettings
from tui.commands.evaluate_options import (
    SIMULATED,
    STRATEGIES_HELP,
    figures_option,
    format_option,
    names_option,
    save_figures,
    seed_option,
    workers_option,
)
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, progress_bar

_MOST_HINTS = 9999


def _sizes(_: click.Context, __: click.Parameter, typed: str) -> tuple[int, int]:
    if typed.lower() == "any":
        return 0, _MOST_HINTS
    if not (match := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", typed)):
        raise click.BadParameter("write a number such as 0, a range such as 1-2, or any.")
    fewest, most = sorted((int(match[1]), int(match[2] or match[1])))
    return fewest, most


@click.command(context_settings={"show_default": True})
@click.argument("catalog", default="whisky")
@names_option("-e", "--experiment", "experiments", default=EXPERIMENTS, help="Which to run.")
@names_option(
    "-s", "--strategy", "strategies", default=DialogSettings.strategies, help=STRATEGIES_HELP
)
@click.option("--baseline", metavar="NAME", help="What to compare with. Default: mlt or adaptive.")
@names_option("-p", "--person", "people", help=f"For people, refocus and calibration: {SIMULATED}.")
@click.option("-k", default=DialogSettings.k, help="Items shown in each cycle.")
@click.option(
    "-n", "--queries", type=click.IntRange(3, 20_000), default=DialogSettings.queries,
    help="Dialogs for each strategy and person.",
)  # fmt: skip
@click.option(
    "--hints", default="-".join(map(str, DialogSettings.hints)), callback=_sizes,
    metavar="SIZE", help="Features in a query: a number (0 for none), a range, or any.",
)  # fmt: skip
@click.option(
    "--cap",
    type=click.IntRange(1, 5000),
    default=DialogSettings.cap,
    help="The most cycles in a dialog.",
)
@seed_option
@workers_option
@figures_option
@format_option
@json_option
@database_option
def dialogs(
    catalog: str, workers: int | None, figures: Path | None, form: str, as_json: bool, **chosen: Any
) -> None:
    """Measure how many cycles simulated people need to find their item.

    The whole evaluation takes minutes. NAMES are separated by commas. For a quick look:

    \b
      pickwise evaluate dialogs whisky -e efficiency -n 60
    """
    from engine.lab.evaluation.dialogs.experiments import Experiments
    from tui.commands.evaluate_output import charts_of, print_finding, print_settings

    opened = open_workspace(create=False).catalogs.open(catalog)
    runner = Experiments(opened, DialogSettings(**chosen), progress_bar, workers)
    if figures:
        figures.mkdir(parents=True, exist_ok=True)
    if not as_json:
        print_settings(opened, runner.settings)
    findings = {}
    for name in runner.settings.experiments:
        findings[name] = finding = runner.run(name)
        if not as_json:
            print_finding(name, finding)
        if figures:
            save_figures(charts_of(name, finding), figures, form)
    if as_json:
        print_json(
            {"catalog": opened.name, "items": len(opened), "plan": runner.settings, **findings}
        )
    elif figures:
        click.echo(f"The figures are in {click.format_filename(figures)}.")
