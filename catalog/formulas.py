"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re

GUARD = "'"

_FORMULA = re.compile(r"'*\s*[=+\-@\t\r＝＋－＠]")
_NEGATIVE = re.compile(r"-\d+(?:\.\d+)?(?:e[-+]?\d+)?", re.ASCII)


def defused(text: str) -> str:
    """
    >>> defused("=1+1"), defused("-3.5")
    ("'=1+1", '-3.5')
    """
    return GUARD + text if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def restored(text: str) -> str:
    """The text that `defused` was given."""
    return text[1:] if text.startswith(GUARD) and defused(text[1:]) == text else text


def unwrapped(text: str) -> str:
    """Some exports write a code as a formula, so that a spreadsheet keeps its zeros.

    >>> unwrapped('="0141301066"'), unwrapped('=""')
    ('0141301066', '')
    """
    return text[2:-1] if re.fullmatch(r'="[^"]*"', text) else text
