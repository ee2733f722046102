"""Options that the `evaluate` commands share."""

import re
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from catalog.errors import UserError

if TYPE_CHECKING:
    from engine.lab.charts import Chart

SIMULATED = "steady, noisy, private, narrow, percentile, linear, clumsy, fickle, buyer, usual-buyer"
STRATEGIES_HELP = (
    "Strategies, the rivals logit, sorted, spreadsheet and counting, or FILE.py:CLASS."
)


def names_option(
    *flags: str, default: Sequence[object] = (), help: str, among: Sequence[str] = ()
) -> Callable[[Any], Any]:
    """Takes several names, repeated or with commas. A file's path may hold spaces."""

    def split(
        context: click.Context, option: click.Parameter, typed: Sequence[str]
    ) -> tuple[str, ...]:
        parts = [part.strip() for text in typed for part in text.split(",")]
        names = [name for part in parts for name in ([part] if ":" in part else part.split())]
        if default and not names:
            raise click.BadParameter("name at least one.")
        if among:
            choice = click.Choice(among, case_sensitive=False)
            return tuple(choice.convert(name, option, context) for name in names)
        return tuple(names)

    return click.option(
        *flags, multiple=True, callback=split, default=default, metavar="NAMES", help=help
    )


def _checked_folder(_: click.Context, __: click.Parameter, folder: Path | None) -> Path | None:
    if folder and not find_spec("matplotlib"):
        raise UserError("--figures needs matplotlib. Reinstall with the lab extra: '.[lab]'.")
    return folder


seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32), default=0, help="Fixes every draw."
)
workers_option = click.option(
    "--workers", type=click.IntRange(1, 256), help="Processes. Default: one a core."
)
figures_option = click.option(
    "--figures",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_checked_folder,
    metavar="FOLDER",
    help="Also save each chart as a file. Needs the lab extra.",
)
format_option = click.option(
    "--format", "form", type=click.Choice(["png", "svg", "pdf"]), default="png", help="Of figures."
)


def save_figures(charts: Mapping[str, "Chart"], folder: Path, form: str) -> None:
    from engine.lab.charts import save_figure

    for name, chart in charts.items():
        stem = re.sub(r"\W+", "-", name)  # it may hold a strategy's path
        save_figure(chart, folder / f"{stem}.{form}")
