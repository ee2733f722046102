"""Finding a script and its catalog."""

from pathlib import Path

from catalog.bundled import bundled_names, load_bundled
from catalog.errors import UserError, unknown
from catalog.model import Catalog
from engine.demos.rehearsal import Performance, rehearse
from engine.demos.script import Script
from engine.toml_files import read_toml, within

_BUNDLED = Path(__file__).with_name("bundled")
_MEND = "Compare it with a script from `pickwise demo --print`."


def bundled_scripts() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUNDLED.glob("*.toml"))}


def script_path(reference: str) -> Path:
    """A bundled script by name, or else a file."""
    bundled, path = bundled_scripts(), Path(reference)
    if reference.lower() in bundled:
        return bundled[reference.lower()]
    for file in (path, Path(f"{reference}.toml")):
        if file.is_file():
            return file
    if path.suffix or len(path.parts) > 1:
        raise UserError(f"There is no script file {path}. Check the path.")
    raise unknown("demo", reference, bundled)


def load_performance(path: Path, database: Path | None = None) -> Performance:
    """Read a script and play it through, so that any mistake is named before it is shown."""
    script = read_toml(path, Script, _MEND)
    with within(str(path)):
        return rehearse(script, _open_catalog(script.catalog, path.parent, database))


def _open_catalog(reference: str, folder: Path, database: Path | None) -> Catalog:
    """Only an added catalog needs the database, and none is ever made."""
    if reference.lower() in bundled_names():
        return load_bundled(reference.lower())
    if (beside := folder / reference).is_file():
        from catalog.importing import import_file

        return import_file(beside).catalog
    from engine.workspace.workspace import Workspace

    with Workspace(database, create=False) as workspace:
        return workspace.catalogs.open(reference)
