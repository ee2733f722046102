"""`pickwise evaluate people`."""

from typing import TYPE_CHECKING

import click

from catalog.text import plain
from tui.commands.evaluate_options import names_option
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table, progress_bar

if TYPE_CHECKING:
    from engine.lab.evaluation.people.results import ReplayResults


@click.command()
@click.argument("catalog")
@names_option(
    "-m", "--method", "methods",
    help="belief, gamma, camf, popularity, winner-stays, adaptive (find mode only), or"
    " FILE.py:CLASS. Default: all but the last.",
)  # fmt: skip
@click.option(
    "--answers",
    type=click.Choice(["faithful", "flipped"]),
    help="Only faithful answers, or only with one in ten flipped. Default: both.",
)
@click.option(
    "--questions", type=click.IntRange(1, 200), default=20, help="Questions a person. Default: 20."
)
@click.option(
    "--people", type=click.IntRange(2), default=500, help="The most to replay. Default: 500."
)
@click.option(
    "--min-items",
    "fewest",
    type=click.IntRange(3),
    help="Items that a person must have an opinion on. Default: 20, or fewer to reach 50 people.",
)
@click.option(
    "--folds", type=click.IntRange(2), default=10, help="Groups held out in turn. Default: 10."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Fixes folds, flips and dialogs.")
@json_option
@database_option
def people(
    catalog: str, methods: tuple[str, ...], answers: str | None, as_json: bool, **sizes: int
) -> None:
    """Replay held-out real people on a catalog with ratings.

    Their own ratings or comparisons answer the questions, and none of those reach the crowd model.
    """
    from engine.lab.evaluation.people.methods import choose_methods
    from engine.lab.evaluation.people.replay import FLIP_RATES, ReplaySettings
    from engine.lab.evaluation.people.results import evaluate_people

    comparing, finding = choose_methods(methods)
    settings = ReplaySettings(
        comparing,
        finding,
        [answers] if answers else list(FLIP_RATES),
        **sizes,
    )
    workspace = open_workspace(create=False)
    opened = workspace.catalogs.open(catalog)
    with progress_bar("Replaying people") as report:
        results = evaluate_people(opened, workspace.crowds.opinions(opened), settings, report)
    if as_json:
        print_json(results)
    else:
        _show(results)


def _show(results: "ReplayResults") -> None:
    from engine.lab.evaluation.people.tables import by_questions, headlines

    click.echo(
        f"{plain(results.catalog)}: {results.people} people with opinions on"
        f" {results.fewest_items} items or more, in {results.folds} folds."
        "\n± gives the 95% interval.\n"
    )
    for table in (*by_questions(results), *headlines(results)):
        if table.rows:
            print_table(table.headers, table.rows, table.title)
            click.echo()
