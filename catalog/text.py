"""Making outside text safe to show and easy to match."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from catalog.errors import unknown

# Terminal escape sequences; then controls, marks that reverse the writing, and what XML forbids.
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_CONTROLS = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def plain(text: str) -> str:
    r"""One line of text that cannot steer a terminal.

    >>> plain(" Old\x1b[31m  Pulteney\n12 ")
    'Old Pulteney 12'
    """
    if not text.isprintable():
        text = _CONTROLS.sub("", _ESCAPES.sub("", text))
    return " ".join(text.split())


def folded(text: str) -> str:
    """Text without case, accents or punctuation.

    >>> folded("Schloß Trauttmansdorff's Café")
    'schloss trauttmansdorffs cafe'
    """
    letters = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.findall(r"[^\W_]+", letters))


def spaced(text: str) -> str:
    """Folded, with numbers set apart from letters.

    >>> spaced("256GB SSD")
    '256 gb ssd'
    """
    return re.sub(r"(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)", " ", folded(text))


def match_name(what: str, typed: str, names: Iterable[str]) -> str:
    """The one of `names` that was typed, forgiving case, accents and punctuation."""
    choices = list(names)
    if typed in choices:
        return typed
    for simplify in (str.casefold, folded):
        wanted = simplify(typed.strip())
        for name in choices:
            if wanted and simplify(name) == wanted:
                return name
    raise unknown(what, typed, choices)


def by_code(conditions: Sequence[str]) -> dict[str, str]:
    """Data files often give the nth of some named conditions as the code n."""
    named = not any(condition.isdecimal() for condition in conditions)
    return {str(code): condition for code, condition in enumerate(conditions, 1) if named}


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
