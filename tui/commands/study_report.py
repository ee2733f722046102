"""`pickwise study report`."""

from importlib.util import find_spec
from pathlib import Path

import click

from catalog.errors import UserError
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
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
