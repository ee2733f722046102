"""Every fixed phrase on screen passes through `tr`, so that a study can reword or translate it.

As with gettext, a phrase is its own key. One wording holds for the whole process.
"""

import re
from collections.abc import Mapping

SLOT = re.compile(r"\{(\w+)\}")

_wording: dict[str, str] = {}


def use_wording(wording: Mapping[str, str]) -> None:
    """From now on, say these phrases in these words, and any other in English."""
    _wording.clear()
    _wording.update(wording)


def tr(english: str, /, **slots: object) -> str:
    """A phrase in the present wording, with its slots filled in.

    >>> tr("Round {number}", number=3)
    'Round 3'
    """
    text = _wording.get(english, english)
    # Not str.format: a stray brace in someone's own wording is only a brace.
    return SLOT.sub(lambda slot: str(slots.get(slot[1], slot[0])), text) if slots else text


def phrase(english: str) -> str:
    """Marks a phrase in a constant, which goes through `tr` when it is shown."""
    return english
