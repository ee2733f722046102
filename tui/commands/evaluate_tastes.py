"""`pickwise evaluate regret` and `pickwise evaluate choices`."""

from pathlib import Path
from typing import Any

import click

from engine.lab.evaluation.settings import ChoiceSettings, RegretSettings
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

_CROWDS = ("none", "score", "all")
_CROWD_HELP = "What is known of other people: none, score (a column of their mean ratings), all."
_folds_option = click.option(
    "--folds", type=click.IntRange(2), default=RegretSettings.folds, help="Groups held out in turn."
)
_baseline_option = click.option(
    "--baseline", default=RegretSettings.baseline, metavar="NAME", help="What to compare with."
)


@click.command(context_settings={"show_default": True})
@click.argument("catalog", default="whisky")
@names_option(
    "-s", "--strategy", "strategies", default=RegretSettings.strategies, help=STRATEGIES_HELP
)
@_baseline_option
@names_option(
    "-p", "--person", "people", default=RegretSettings.people,
    help="survey (tastes from imported choices), raters (real ratings), needs, palate,"
    f" {SIMULATED}.",
)  # fmt: skip
@names_option(
    "--mode", "modes", default=RegretSettings.modes, among=RegretSettings.modes, help="Which modes."
)
@names_option("--crowd", "crowds", default=RegretSettings.crowds, among=_CROWDS, help=_CROWD_HELP)
@click.option("-k", default=RegretSettings.k, help="Items shown in each cycle of find mode.")
@click.option(
    "-n", "--dialogs", type=click.IntRange(2, 20_000), default=RegretSettings.dialogs,
    help="People of each kind, at most.",
)  # fmt: skip
@click.option(
    "--picks", type=click.IntRange(1, 200), default=RegretSettings.picks, help="In each dialog."
)
@_folds_option
@seed_option
@workers_option
@figures_option
@format_option
@json_option
@database_option
def regret(
    catalog: str, workers: int | None, figures: Path | None, form: str, as_json: bool, **chosen: Any
) -> None:
    """Measure how good the top of the ranking is after each pick.

    Regret is 0 for the person's best item and 1 for a blind choice. NAMES are separated by commas.
    """
    from engine.lab.evaluation.regret import evaluate_regret
    from tui.commands.evaluate_output import print_regret, regret_charts

    workspace = open_workspace(create=False)
    opened, settings = workspace.catalogs.open(catalog), RegretSettings(**chosen)
    opinions = workspace.crowds.opinions(opened)
    with progress_bar("Picking") as report:
        results = evaluate_regret(opened, opinions, settings, report, workers)
    if as_json:
        print_json({"catalog": opened.name, "plan": settings, **vars(results)})
    else:
        print_regret(opened, results)
    if figures:
        figures.mkdir(parents=True, exist_ok=True)
        save_figures(regret_charts(results), figures, form)


@click.command(context_settings={"show_default": True})
@click.argument("catalog")
@names_option(
    "-s", "--strategy", "strategies", default=ChoiceSettings.strategies, help=STRATEGIES_HELP
)
@_baseline_option
@names_option("--crowd", "crowds", default=ChoiceSettings.crowds, among=_CROWDS, help=_CROWD_HELP)
@click.option(
    "--given", type=click.IntRange(0, 50), default=ChoiceSettings.given,
    help="Picks of each person that a strategy is told.",
)  # fmt: skip
@click.option(
    "--people", type=click.IntRange(2), default=ChoiceSettings.people, help="The most to replay."
)
@_folds_option
@seed_option
@workers_option
@json_option
@database_option
def choices(catalog: str, workers: int | None, as_json: bool, **chosen: Any) -> None:
    """Foresee real people's choices from a few of their others.

    The catalog needs a survey, from `pickwise ratings add`.
    """
    from engine.lab.evaluation.choices import evaluate_choices
    from tui.commands.evaluate_output import print_choices

    workspace = open_workspace(create=False)
    opened, settings = workspace.catalogs.open(catalog), ChoiceSettings(**chosen)
    opinions = workspace.crowds.opinions(opened)
    with progress_bar("Replaying choices") as report:
        results = evaluate_choices(opened, opinions, settings, report, workers)
    if as_json:
        print_json({"catalog": opened.name, "plan": settings, **vars(results)})
    else:
        print_choices(opened, settings.given, results)
