"""Columns that say again what another says, and so would count twice."""

from collections.abc import Hashable

import numpy as np

from catalog import headers
from catalog.inference.values import Understood
from catalog.kinds.column import Cell

_SAMPLE = 2000  # rows
_FEWEST_ROWS = 6
_FEWEST_RECURRING = 16  # cells that agree, before it is no chance that two columns group alike
_MOST_NUMBERS = 100  # columns, past which only equal ones are found
_SAME_DEGREES = 0.002


def repeats(features: dict[str, Understood]) -> dict[str, str]:
    """For each feature that repeats another, that one: a date, the fuller, or the first."""
    samples = {
        key: found.cells[:: len(found.cells) // _SAMPLE + 1]
        for key, found in features.items()
        if found.feature.kind != "text" and found.feature.weight
    }
    originals: dict[str, str] = {}
    patterns: dict[Hashable, str] = {}
    measured: list[str] = []
    order = sorted(
        samples, key=lambda k: (features[k].feature.kind != "date", samples[k].count(None))
    )
    for key in order:
        kind = features[key].feature.kind
        pattern = _pattern(kind, samples[key])
        original = patterns.setdefault(pattern, key) if pattern else key
        if original == key and kind in ("number", "date", "place"):
            alike = (
                other
                for other in measured[:_MOST_NUMBERS]
                if _agree(samples[key], samples[other], _share_a_word(key, other))
            )
            if (original := next(alike, key)) == key:
                measured.append(key)
        if original != key:
            originals[key] = original
    return originals


def _pattern(kind: str, cells: list[Cell]) -> Hashable:
    """Equal for equal columns, and for those that name the same groups in other words."""
    texts = [None if cell is None else str(cell) for cell in cells]
    codes = {text: code for code, text in enumerate(dict.fromkeys(filter(None, texts)))}
    known = len(texts) - texts.count(None)
    if kind in ("category", "ordinal", "flag") and known - len(codes) >= _FEWEST_RECURRING:
        outside_first = known - texts.count(next(iter(codes)))
        if len(codes) > 2 or min(outside_first, known - outside_first) >= _FEWEST_RECURRING / 2:
            return tuple(codes.get(text or "") for text in texts)
    return tuple(texts) if len(codes) > 2 and known >= 2 * _FEWEST_ROWS else None


def _share_a_word(header: str, other: str) -> bool:
    return any(len(word) > 2 and word in headers.words(other) for word in headers.words(header))


def _agree(cells: list[Cell], others: list[Cell], akin: bool) -> bool:
    """Whether they are one place, a date and its year, or one amount in two units."""
    pairs = [pair for pair in zip(cells[:200], others, strict=False) if None not in pair]
    if not pairs or len(pairs) < 0.8 * sum(cell is not None for cell in cells[:200]):
        return False
    match pairs[0]:
        case list(), list():
            gaps = np.abs(np.diff(np.array(pairs), axis=1)).max(axis=(1, 2))
            return bool(np.mean(gaps < _SAME_DEGREES) >= 0.9)
        case (str(), float()) | (float(), str()) if len(pairs) >= _FEWEST_ROWS:
            return sum(str(a)[:4] == str(b)[:4] for a, b in pairs) >= 0.9 * len(pairs)
        case float(), float() if akin and len(set(pairs)) >= _FEWEST_ROWS:
            ratios = [a / b for a, b in pairs if a and b]
            spread = max(ratios, default=1) - min(ratios, default=0)
            varied = len({a for a, _ in pairs}) >= _FEWEST_ROWS
            return varied and len(ratios) >= 0.8 * len(pairs) and spread < 0.03 * abs(ratios[0])
    return False
