"""A file's bytes, and its text."""

from pathlib import Path

from catalog.errors import UserError
from catalog.sources import FILE_BYTES, check_size

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Those that spreadsheets save in, but for Central Europe's: it would win a lone £ as Ł.
_CODE_PAGES = (
    *("cp1252", "mac-roman", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5"),
)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}. Check the path.") from None
    check_size(path, len(content))
    return content


def decode(content: bytes, encoding: str) -> tuple[str, list[str]]:
    """The text, and a note for the user if its code page was a guess."""
    import chardet

    found = (
        encoding
        or chardet.detect(
            content,
            max_bytes=len(content) + 1,
            include_encodings=_UNICODE + _CODE_PAGES,
            compat_names=False,
        )["encoding"]
    )
    try:
        text = content.decode(found or "utf-8").removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise UserError(
            f"It can't be read as {found} text. Save it as UTF-8, or name its --encoding."
            if found
            else "It is not a table or a list. Save it as CSV, Excel, ODS or JSON."
        ) from None
    if encoding or found not in _CODE_PAGES or text.isascii():
        return text, []
    return text, [f"Read as {found}. If letters look wrong, name the --encoding, such as cp1250."]
