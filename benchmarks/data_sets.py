"""Public data for the benchmarks, read as a user's files are. docs/results.md names the sources."""

import argparse
import tempfile
from functools import cache
from pathlib import Path

from catalog.bundled import load_bundled
from catalog.importing import import_file
from catalog.model import Catalog
from engine.crowd.opinions import Opinions
from engine.ratings.adding import add_ratings
from engine.ratings.columns import Naming
from engine.workspace.workspace import Workspace

BUNDLED = ("whisky", "south-tyrol")
_OWN_FILE_NAMES = {  # its items (None where the ratings make the catalog) and its opinions
    "sts": (None, "Data_STS.csv"),
    "mexico-restaurants": ("geoplaces2.csv", "rating_final.csv"),
    "car-pairs": ("items1.csv", "prefs1.csv"),
}


def parser_with_data(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=Path("data"), help="the folder of data sets")
    parser.add_argument("--seed", type=int, default=0, help="fixes every draw")
    parser.add_argument("--workers", type=int, help="processes; one a core if not given")
    return parser


@cache
def open_list(data: Path, name: str) -> Catalog:
    """A bundled catalog, catalogs/NAME.* or NAME/items.csv."""
    if name in BUNDLED:
        return load_bundled(name)
    for path in (*(data / "catalogs").glob(f"{name}.*"), data / name / "items.csv"):
        if path.exists():
            return import_file(path, name).catalog
    raise SystemExit(f"{data} has no catalogs/{name}.csv or {name}/items.csv. See --data.")


@cache
def open_with_opinions(data: Path, name: str) -> tuple[Catalog, Opinions]:
    """A folder with items.csv, and ratings.csv or choices.csv."""
    folder = data / name
    usual = "choices.csv" if (folder / "choices.csv").exists() else "ratings.csv"
    items, opinions = _OWN_FILE_NAMES.get(name, ("items.csv", usual))
    if not (folder / opinions).exists():
        raise SystemExit(f"{data} has no {name}/{opinions}. See --data.")
    with tempfile.TemporaryDirectory() as scratch, Workspace(Path(scratch, "data.db")) as workspace:
        if items:
            workspace.catalogs.add(import_file(folder / items, name).catalog)
        add_ratings(workspace, folder / opinions, name, Naming())
        catalog = workspace.catalogs.open(name)
        return catalog, workspace.crowds.opinions(catalog)
