"""Writing the database as tidy CSV files with a codebook."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog.errors import UserError
from catalog.export import write_csv
from engine.lab.records.sheets import Sheets
from engine.workspace.workspace import Workspace

_CODEBOOK = ("file", "column", "meaning")
_FEWEST_COLUMNS = 3


def export(workspace: Workspace, folder: Path, simulated: bool = False) -> dict[str, int]:
    """Gives each file's number of rows. Replaces an earlier export, and nobody else's files."""
    layout = tomllib.loads(Path(__file__).with_name("codebook.toml").read_text(encoding="utf-8"))
    common = layout.pop("common")
    sheets = Sheets(workspace, simulated)
    files: dict[str, tuple[list[str], Iterable[Sequence[object]]]] = {
        f"{name}.csv": (list(columns), map(itemgetter(*columns), getattr(sheets, name)()))
        for name, columns in layout.items()
    }
    meanings = [
        (f"{name}.csv", column, meaning or common[column])
        for name, columns in layout.items()
        for column, meaning in columns.items()
    ]
    files["codebook.csv"] = list(_CODEBOOK), meanings
    for name, (headers, _) in files.items():
        _check_is_ours(folder / name, headers)
    workspace.database.must_exist()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as draft:
        workspace.database.rows("BEGIN")  # one view of the data, while kiosks go on writing
        try:
            counts = {name: _write(Path(draft, name), *table) for name, table in files.items()}
        finally:
            workspace.database.db.rollback()
        for name in files:
            Path(draft, name).replace(folder / name)
    return counts


def _check_is_ours(path: Path, headers: list[str]) -> None:
    """Columns are only ever added at the end, so an older release's header starts ours."""
    if path.exists():
        with path.open("rb") as file:
            found = file.readline(10_000).decode(errors="replace").strip().split(",")
        if found != headers[: max(len(found), _FEWEST_COLUMNS)]:
            raise UserError(f"{path} exists, and is not from an export. Name another folder.")


def _write(path: Path, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
    count = 0

    def counted() -> Iterator[Sequence[object]]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    path.touch(mode=0o600)  # as private as the database
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, headers, counted())
    return count
