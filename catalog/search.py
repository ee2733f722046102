"""Finding items by a name as people type it."""

import re

from catalog.errors import UserError
from catalog.model import Catalog
from catalog.text import spaced

_FILLER = re.compile(r"\b(?:the|years?|yrs?|yo|y|old)\b")
_LEAST_SCORE = 70


def search(catalog: Catalog, typed: str, limit: int = 8) -> list[int]:
    """The rows whose names fit best, forgiving case, accents, word order and slips."""
    from rapidfuzz import fuzz, process  # only a search should pay for this import

    wanted, names = _key(typed), catalog.derived(_keys)
    if not wanted:
        return []
    numbers = set(re.findall(r"\d+", wanted))

    def covers(name: str) -> bool:
        """Whether most of the typed letters are in words that the name has, slips aside."""
        words = [word for word in wanted.split() if word not in numbers] or wanted.split()
        met = (
            word
            for word in words
            if word in name.replace(" ", "")
            or process.extractOne(word, name.split(), scorer=fuzz.ratio, score_cutoff=_LEAST_SCORE)
        )
        return sum(map(len, met)) > sum(map(len, words)) / 2

    def fit(match: tuple[str, float, int]) -> tuple[float, ...]:
        name, score, row = match
        bonus = 15 * starts_words(wanted, name) + 5 * (name == wanted)
        # "Talisker 18" is one slip from "Talisker 10", but a number is seldom a slip.
        bonus += 4 * (bool(numbers) and numbers <= set(re.findall(r"\d+", name)))
        closeness = fuzz.token_sort_ratio(wanted, name)
        return (round((score + bonus) / 5), catalog.prominence[row] * (not numbers), closeness)

    matches = process.extract(wanted, names, limit=200, score_cutoff=_LEAST_SCORE)
    likely = [match for match in matches if covers(match[0])]
    exact = [row for name, _, row in matches if name == wanted]
    ranked = [row for _, _, row in sorted(likely, key=fit, reverse=True)]
    return list(dict.fromkeys(exact + ranked))[:limit]


def find_item(catalog: Catalog, typed: str) -> int:
    """The row that an id or a name stands for."""
    if typed in catalog.rows:
        return catalog.rows[typed]
    if found := search(catalog, typed, limit=1):
        return found[0]
    raise UserError(f"Nothing in {catalog.title} is called {typed[:80]!r}. Try part of the name.")


def starts_words(wanted: str, name: str) -> bool:
    return all(any(word.startswith(part) for word in name.split()) for part in wanted.split())


def _key(name: str) -> str:
    words = spaced(name)
    return " ".join(_FILLER.sub("", words).split()) or words


def _keys(catalog: Catalog) -> list[str]:
    return [_key(name) for name in catalog.names]
