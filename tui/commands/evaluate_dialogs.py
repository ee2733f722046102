"""`pickwise evaluate dialogs`."""

import re
from importlib.util import find_spec
from pathlib import Path

import click

from catalog.errors import UserError
from engine.lab.evaluation.dialogs.plan import EXPERIMENTS, Plan
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, progress_bar

_MOST_HINTS = 9999


def _names(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for text in typed for name in text.replace(",", " ").split())


def _sizes(_: click.Context, __: click.Parameter, typed: str) -> tuple[int, int]:
    if typed.lower() == "any":
        return 0, _MOST_HINTS
    if not (match := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", typed)):
        raise click.BadParameter("write a number such as 0, a range such as 1-2, or any.")
    fewest, most = sorted((int(match[1]), int(match[2] or match[1])))
    return fewest, most


@click.command(context_settings={"show_default": True})
@click.argument("catalog", default="whisky")
@click.option(
    "-e", "--experiment", "experiments", multiple=True, callback=_names, default=EXPERIMENTS,
    metavar="NAMES", help="Which experiments to run.",
)  # fmt: skip
@click.option(
    "-s", "--strategy", "strategies", multiple=True, callback=_names, default=Plan.strategies,
    metavar="NAMES", help="Any strategies of find mode. Each experiment adds its own baseline.",
)  # fmt: skip
@click.option(
    "-p", "--person", "people", multiple=True, callback=_names, metavar="NAMES",
    help="For people and calibration: steady, noisy, private, narrow, percentile, linear, clumsy,"
    " fickle.",
)  # fmt: skip
@click.option("-k", default=Plan.k, help="Items shown in each cycle.")
@click.option(
    "-n", "--queries", type=click.IntRange(3, 20_000), default=Plan.queries,
    help="Dialogs for each strategy and person.",
)  # fmt: skip
@click.option(
    "--hints", default="-".join(map(str, Plan.hints)), callback=_sizes, metavar="SIZE",
    help="Features in a query: a number (0 for none), a range, or any.",
)  # fmt: skip
@click.option(
    "--cap", type=click.IntRange(1, 5000), default=Plan.cap, help="The most cycles in a dialog."
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=Plan.seed, help="Fixes every draw.")
@click.option("--workers", type=click.IntRange(1, 256), help="Processes. Default: one a core.")
@click.option(
    "--figures", type=click.Path(file_okay=False, path_type=Path), metavar="FOLDER",
    help="Also save each chart as a PNG file. Needs the lab extra.",
)  # fmt: skip
@json_option
@database_option
def dialogs(
    catalog: str,
    experiments: tuple[str, ...],
    strategies: tuple[str, ...],
    people: tuple[str, ...],
    k: int,
    queries: int,
    hints: tuple[int, int],
    cap: int,
    seed: int,
    workers: int | None,
    figures: Path | None,
    as_json: bool,
) -> None:
    """Measure how many cycles simulated people need to find their item.

    The whole evaluation takes minutes. NAMES are separated by commas. For a quick look:

    \b
      pickwise evaluate dialogs whisky -e efficiency -n 60
    """
    from engine.lab.charts import save_figure
    from engine.lab.evaluation.dialogs.experiments import Experiments
    from tui.findings import charts_of, print_finding, print_plan

    if figures and not find_spec("matplotlib"):
        raise UserError("--figures needs matplotlib. Reinstall with the lab extra: '.[lab]'.")
    opened = open_workspace().catalogs.open(catalog)
    plan = Plan(experiments, strategies, people, k, queries, hints, cap, seed)
    runner = Experiments(opened, plan, progress_bar, workers)
    if figures:
        figures.mkdir(parents=True, exist_ok=True)
    if not as_json:
        print_plan(opened, runner.plan)
    findings = {}
    for name in runner.plan.experiments:
        findings[name] = finding = runner.run(name)
        if not as_json:
            print_finding(name, finding)
        if figures:
            for stem, chart in charts_of(name, finding).items():
                save_figure(chart, figures / f"{stem}.png")
    if as_json:
        print_json({"catalog": opened.name, "items": len(opened), "plan": runner.plan, **findings})
    elif figures:
        click.echo(f"The figures are in {click.format_filename(figures)}.")
