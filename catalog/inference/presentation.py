"""How cards should show what was understood: labels, bars, the subtitle and the blurb."""

import re
from dataclasses import replace
from typing import Any

from msgspec import structs

from catalog import headers
from catalog.inference.values import Understood, Values
from catalog.spec import Feature

_TOP_SCORE = 10
_SUBTITLE_LENGTH = 24


def labelled(key: str, understood: Understood) -> Understood:
    feature = understood.feature
    label = headers.wording(key).label if feature.unit else headers.label(key)
    changes: dict[str, Any] = {"label": label}
    if feature.kind == "number" and not feature.unit:
        changes["range"] = _score_scale(key, understood)
    return replace(understood, feature=structs.replace(feature, **changes))


def as_score_among_scores(
    values: Values, flag: Understood, neighbours: list[Feature]
) -> Understood:
    """A column of 0 and 1 between two scores that start at 0 is a score that stayed low."""
    scales = [feature.range for feature in neighbours if feature.range and not feature.range[0]]
    asks = headers.words(values.header)[:1] in (("is",), ("has",))
    if len(scales) < 2 or asks or not all(text[0].isdigit() for text in values.counts):
        return flag
    feature = structs.replace(flag.feature, kind="number", range=min(scales))
    return Understood(feature, [None if cell is None else float(cell) for cell in flag.cells])


def card_settings(features: dict[str, Understood]) -> dict[str, Any]:
    """The `subtitle`, `blurb` and `locality` of a spec."""
    kinds = {key: understood.feature.kind for key, understood in features.items()}
    towns = [k for k in kinds if kinds[k] in ("category", "text") and headers.TOWN.ends(k)]
    prose = [key for key, understood in features.items() if understood.remark == "free text"]
    brief = [key for key in kinds if kinds[key] == "category" and _is_brief(features[key])]
    brief = [key for key in brief if features[key].feature.weight]
    return {
        "subtitle": sorted(brief, key=lambda key: key not in towns)[:2],
        "blurb": max(prose, key=lambda key: _fitness_as_blurb(key, features[key]), default=""),
        "locality": towns[0] if towns else "",
    }


def _score_scale(key: str, understood: Understood) -> tuple[float, float] | None:
    """Whole or half steps that start at 0 or 1 and fill a scale of up to ten."""
    steps = set(understood.cells) - {None}
    if not 2 < len(steps) <= 2 * _TOP_SCORE + 1 or any(step * 2 % 1 for step in steps):
        return None
    low, high = min(steps), max(steps)
    if not 0 <= low <= 1 or high > _TOP_SCORE or len(steps) < 0.7 * (high - low + 1):
        return None
    plural = re.search(r"[^su]s$", key.lower()) and not headers.DEGREE.within(key)  # Owners
    measured = plural or headers.COUNT.within(key) or headers.AMOUNT.within(key)
    return None if measured else (float(int(low)), high)


def _is_brief(understood: Understood) -> bool:
    """Whether a category's values say something on their own, without its label."""
    known = [cell for cell in understood.cells if cell is not None]
    sample = known[:: len(known) // 200 + 1]
    speaking = sum(
        2 < len(cell) <= _SUBTITLE_LENGTH and cell[0].isupper() and not {"_", "."} & set(cell)
        for cell in sample
    )
    return len(known) >= 0.7 * len(understood.cells) and speaking >= 0.8 * len(sample)


def _fitness_as_blurb(key: str, understood: Understood) -> tuple[bool, int]:
    return headers.PROSE.within(key), sum(map(bool, understood.cells))
