"""Lists of labels in one cell."""

from collections import Counter
from contextlib import suppress

import msgspec

from catalog.headers import PEOPLE, PROSE, TAGS
from catalog.inference.values import Understood, Values, spelling_key, usual_spellings
from catalog.spec import Feature
from catalog.text import plain

_MOST_WORDS = 3.0  # in a tag, on average


def holds_tags(values: Values) -> bool:
    """A bar is proof enough. A comma is not: "Paris, France" and sentences have one too."""
    if not (separator := _separator(values)):
        plural = TAGS.names(values.header) and values.header.lower().endswith("s")
        return plural and values.variety < 1
    if values.share(lambda text: text[:2] in ('["', "['") or text == "[]") > 0.9:
        return True
    sample = [*values.sample, next(text for text in values.counts if separator in text)]
    lists = [[spelling_key(tag) for tag in _split(text, separator)] for text in set(sample)]
    tags = [tag for found in lists for tag in found]
    mean_words = sum(tag.count(" ") + 1 for tag in tags) / max(len(tags), 1)
    header = values.header
    if (PEOPLE.within(header) or PROSE.ends(header)) and not _are_shared(lists, separator):
        return separator == "|" and values.share(lambda text: "|" in text) > 0.3
    if separator == "|" or TAGS.within(header):
        return mean_words <= 2 * _MOST_WORDS
    if mean_words > _MOST_WORDS or values.share(lambda text: text.endswith((".", "!"))) > 0.5:
        return False
    if {found[0] for found in lists if len(found) == 1}.issuperset(tags):
        return True
    listed = values.share(lambda text: separator in text)
    if separator == ",":  # in "Paris, France" each piece keeps its place
        placed = {(tag, at, len(found)) for found in lists for at, tag in enumerate(found)}
        tags = [tag for tag, _, _ in placed]
    counts = Counter(tags)
    recurring = sum(count > 1 for count in counts.values())
    return recurring >= 0.1 * len(counts) and listed >= (0.1 if separator == "," else 0.01)


def _are_shared(lists: list[list[str]], separator: str) -> bool:
    """Whether most pieces recur, as flavours do; "Dahl, Roald" is one name, however often."""
    counts = Counter(tag for found in lists for tag in found)
    pairs = [found for found in lists if len(found) == 2]
    if separator == "," and len(pairs) > 0.8 * len(lists):
        seconds = {second for first, second in pairs if first != second}
        if sum(first in seconds for first, _ in pairs) < 0.2 * len(pairs):
            return False
    return sum(count for count in counts.values() if count > 1) >= 0.5 * counts.total()


def read_tags(values: Values) -> Understood:
    separator = _separator(values) or "|"
    lists = {text: _split(text, separator) for text in values.counts}
    counts = Counter(tag for found in lists.values() for tag in found)
    usual = usual_spellings(counts.items())
    meanings = {
        text: list(dict.fromkeys(map(usual.__getitem__, found))) or None
        for text, found in lists.items()
    }
    return Understood(Feature("tags"), values.cells(meanings))


def _separator(values: Values) -> str:
    joined = "".join(values.counts)
    if "|" in joined:
        return "|"
    if ";" in joined or "," in joined:
        return max(";,", key=joined.count)
    return "/" if "/" in joined and TAGS.names(values.header) else ""


def _split(text: str, separator: str) -> list[str]:
    if separator != "|" and text[0] + text[-1] == "[]":  # a program's list, as in ['a', 'b']
        with suppress(msgspec.DecodeError):
            return list(filter(None, map(plain, msgspec.json.decode(text, type=list[str]))))
        return [tag for piece in text[1:-1].split(separator) if (tag := piece.strip(" '\""))]
    return [tag for piece in text.split(separator) if (tag := piece.strip())]
