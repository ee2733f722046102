"""Commented study files that run as they are. Each is followed by the built-in questionnaires."""

from pathlib import Path

from catalog.errors import UserError
from catalog.text import folded

_FOLDER = Path(__file__).parent


def template_text(template: str, name: str) -> str:
    parts = (_FOLDER / f"{part}.toml" for part in (template, "questionnaires"))
    text = "\n".join(part.read_text(encoding="utf-8") for part in parts)
    return text.replace("$NAME", folded(name).replace(" ", "-")[:60] or "study")


def write_template(path: Path, template: str) -> None:
    """Write a new study file, and name the study after it."""
    text = template_text(template, path.stem)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UserError(f"{path} exists already. Name a new file, or edit that one.") from None
