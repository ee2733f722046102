"""The exceptions that stand for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

_MOST_LISTED = 12


class UserError(Exception):
    """A mistake that the user can mend. Its text is one line naming the cause and the mend."""


class AmbiguousFile(UserError):
    """A file that can be read in more than one way. Each way has words, and layout options."""

    def __init__(self, message: str, ways: dict[str, dict[str, Any]]) -> None:
        super().__init__(message)
        self.ways = ways


def unknown(what: str, given: object, choices: Iterable[str]) -> UserError:
    """The error for a name that is not among the choices.

    >>> str(unknown("feature", "smoek", ["smoke", "body"]))
    "Unknown feature 'smoek'. Did you mean 'smoke'?"
    """
    names = list(choices)
    typed = str(given)[:80]
    if close := get_close_matches(typed, names[:2000], n=1):
        mend = f"Did you mean {close[0]!r}?"
    elif names:
        more = ", …" if len(names) > _MOST_LISTED else "."
        mend = f"Choose from: {', '.join(names[:_MOST_LISTED])}{more}"
    else:
        mend = "There are none."
    return UserError(f"Unknown {what} {typed!r}. {mend}")
