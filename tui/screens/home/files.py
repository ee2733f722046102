"""Finding a file to open as a catalog."""

import os
from pathlib import Path

from catalog.errors import UserError
from catalog.readers import SUFFIXES
from tui.screens.chooser import Alternative, Chooser


class FileChooser(Chooser[Path]):
    def __init__(self) -> None:
        hint = "A spreadsheet, CSV, JSON or list of names"
        super().__init__("Open a file", _entries, hint, "No file here starts with that.")

    def chosen(self, value: Path) -> None:
        if value.is_dir():
            self.type_in(f"{os.path.normpath(value).rstrip(os.sep)}{os.sep}")
        else:
            self.close(value)


def _entries(typed: str) -> list[Alternative[Path]]:
    folder, start = os.path.split(typed.strip("'\""))
    try:
        here = Path(folder).expanduser()
        found = [
            Alternative(path.name + os.sep if path.is_dir() else path.name, path)
            for path in sorted(here.iterdir())
            if path.name.casefold().startswith(start.casefold()) and (start or _promising(path))
        ]
    except (OSError, RuntimeError) as error:
        raise UserError(f"Can't look in {folder or 'this folder'}. Check the path.") from error
    return found if start else [*found, Alternative(f"..{os.sep}", here / "..", "the folder above")]


def _promising(path: Path) -> bool:
    return not path.name.startswith(".") and (path.suffix.lower() in SUFFIXES or path.is_dir())
