"""Ratings as people write them: 4,5 or 4/5, ★★★★, like, "5 - Excellent" or good."""

import re
from collections import Counter

import numpy as np

from catalog.arrays import Floats
from catalog.inference.numbers import Habit, read_amounts
from catalog.inference.scales import in_order, truth
from catalog.inference.values import Values, spelling_key, usual_spellings
from engine.ratings.scale import Scale

_VERDICTS = {
    **dict.fromkeys(("like", "liked", "up", "thumbs up", "👍"), True),
    **dict.fromkeys(("dislike", "disliked", "down", "thumbs down", "👎"), False),
}
_MARK = re.compile(
    r"(?P<mark>[-+]?[\d.,]+) ?(?:(?:/|out of|of) ?(?P<top>[1-9]\d{0,2}))?"
    r" ?(?:stars?|points?|[★⭐]+|[-–=:(] ?[^\W\d].*)?",
    re.IGNORECASE,
)
_LONGEST_STATED_SCALE = 20  # on a longer one, people keep to a narrow band


def read_marks(values: Values, habit: Habit) -> tuple[Floats, Scale | None]:
    """Each row's rating, NaN where it has none, and the scale if the cells tell it."""
    parts = {text: _parts(text) for text in values.counts}
    bare = {text: mark for text, (mark, _) in parts.items()}
    written = Values(values.header, [bare.get(text, "") for text in values.texts], values.rows)
    amounts = read_amounts(written, habit).meanings
    marks = {text: amounts[mark] for text, mark in bare.items() if mark in amounts}
    scale = None
    if not marks and (steps := _steps(values)):
        marks, scale = steps, Scale(1, max(steps.values()))
    elif tops := Counter(top for text in marks if (top := parts[text][1])):
        usual = max(tops, key=tops.__getitem__)
        marks = {text: mark * (usual / (parts[text][1] or usual)) for text, mark in marks.items()}
        if 1 < usual <= _LONGEST_STATED_SCALE:
            scale = Scale(float(min(marks.values()) >= 1), usual)
    return np.array(values.cells(marks), dtype=float), scale


def _parts(text: str) -> tuple[str, int]:
    """The number, and what it is out of, or 0."""
    if found := _MARK.fullmatch(text):
        return found["mark"], int(found["top"] or 0)
    if stars := text.count("★") + text.count("⭐"):
        return f"{stars}.5" if "½" in text else str(stars), 0
    verdict = _VERDICTS.get(spelling_key(text), truth(text))
    return text if verdict is None else str(int(verdict)), 0


def _steps(values: Values) -> dict[str, float]:
    """Words that stand in an order, counted from 1."""
    usual = usual_spellings(values.counts.items())
    levels = in_order(set(usual.values()))
    return {text: levels.index(word) + 1 for text, word in usual.items() if levels}
