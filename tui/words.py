"""The language of the screens. The English text is the key to its translation, as in gettext."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

WORDS: ContextVar[Mapping[str, str]] = ContextVar("words", default=MappingProxyType({}))


def say(english: str, /, **values: object) -> str:
    """The words for a text, with each {placeholder} filled in.

    >>> with speaking({"Round {n}": "Runde {n}"}):
    ...     say("Round {n}", n=3), say("Undo")
    ('Runde 3', 'Undo')
    """
    text = WORDS.get().get(english, english)
    # Not str.format: a translation is a user's text, and may hold any braces.
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)


@contextmanager
def speaking(words: Mapping[str, str]) -> Iterator[None]:
    """Tasks and threads that start inside keep these words."""
    token = WORDS.set(words)
    try:
        yield
    finally:
        WORDS.reset(token)
