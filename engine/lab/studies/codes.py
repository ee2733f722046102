"""Participant codes: 49 random bits, so that they neither clash nor can be guessed."""

import re
import secrets

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
_LOOKALIKES = str.maketrans("OIL", "011")
_HALF = 5


def new_code() -> str:
    # A letter first, so that no spreadsheet reads a code as a number or a date.
    rest = "".join(secrets.choice(_ALPHABET) for _ in range(2 * _HALF - 1))
    return as_code(secrets.choice(_ALPHABET[10:]) + rest)


def as_code(typed: str) -> str:
    """A code as it is stored, however it was typed.

    >>> as_code(" k7q2m x9t4o")
    'K7Q2M-X9T40'
    """
    symbols = re.sub(r"[\W_]", "", typed).upper().translate(_LOOKALIKES)
    return f"{symbols[:_HALF]}-{symbols[_HALF:]}"
