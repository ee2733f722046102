"""`pickwise study report`."""

from importlib.util import find_spec
from pathlib import Path

import click

from catalog.errors import UserError
from catalog.text import plain
from tui.commands.options import database_option, json_option, open_workspace
from tui.commands.output import print_json, print_table


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write one self-contained web page, with figures.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also write each figure as PDF and SVG, and each table as CSV and LaTeX.",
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
    file: Path,
    html: Path | None,
    out: Path | None,
    simulated: bool,
    versions: tuple[str, ...],
    as_json: bool,
) -> None:
    """Scores, tests, effect sizes and dropouts, from the answers so far."""
    for package in ("scipy", "matplotlib") if html or out else ("scipy",):
        if find_spec(package) is None:
            raise UserError(f"The report needs {package}. Reinstall with the lab extra: '.[lab]'.")
    from engine.lab.studies.reading import read_study
    from engine.lab.studies.report.analysis import analyse
    from engine.lab.studies.report.tables import heading, tables

    if html and html.is_file() and html.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{html} exists and is not a web page. Give --html a name ending in .html.")
    design = read_study(file)
    found = analyse(open_workspace(create=False), design, simulated, versions)
    if as_json:
        print_json(found)
    else:
        click.echo("\n".join(map(plain, [found.title, heading(found), *found.notes])))
        for table in tables(found):
            click.echo()
            print_table(table.headers, table.shown, table.title, table.caption)
    if html:
        from engine.lab.studies.report.page import web_page

        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_text(web_page(found), encoding="utf-8")
    if out:
        from engine.lab.studies.report.files import write_files

        write_files(found, out)
    if (html or out) and not as_json:
        click.echo(f"\nWrote {' and '.join(str(path) for path in (html, out) if path)}.")
