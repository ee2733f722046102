"""The files that a catalog is read from."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

from catalog.errors import UserError

MEGABYTE = 1_000_000
FILE_BYTES = 200 * MEGABYTE


def check_size(path: Path, size: int) -> None:
    if size > FILE_BYTES:
        most = FILE_BYTES // MEGABYTE
        raise UserError(f"{path.name} is past the limit of {most} MB. Keep fewer rows or columns.")


def toml_beside(path: Path) -> Path | None:
    """`stock.toml` corrects `stock.xlsx`."""
    beside = path.parent / f"{path.stem}.toml"
    return beside if beside != path and beside.is_file() else None


def fingerprint(path: Path, edits: object = None) -> str:
    """Changes whenever reading the file might give another catalog, as after an upgrade."""
    check_size(path, path.stat().st_size)
    digest = hashlib.sha256(_code_digest() + msgspec.json.encode(edits))
    for source in filter(None, (path, toml_beside(path))):
        with source.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@cache
def _code_digest() -> bytes:
    modules = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).digest()
