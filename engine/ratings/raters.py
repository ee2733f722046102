"""What a ratings file says about its people."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from catalog.text import folded
from engine.crowd.opinions import name_key
from engine.evidence import AGE_BANDS, PERSONALITY, Traits
from engine.ratings.items import bare_id

UNNAMED_FILE = "ratings"  # in place of a file's name that held a forgotten person's
_BAND_STARTS = (18, 25, 35, 45, 55, 65)
_OLDEST = 120
_GENDERS = {
    **dict.fromkeys(("f", "female", "woman", "w"), "female"),
    **dict.fromkeys(("m", "male", "man"), "male"),
    **dict.fromkeys(("other", "non binary", "nonbinary", "diverse", "x"), "other"),
}


@lru_cache(100_000)
def rater_key(user: str) -> str:
    """One key for a rater, however a file spells them: a re-saved one may have 7 for 007."""
    return bare_id(name_key(user))


def rater_tombstone(user: str) -> str:
    return f"rater {rater_key(user)}"


def is_named_after(file: str, user: str) -> bool:
    """
    >>> is_named_after("ann_and_bob.csv", "Ann"), is_named_after("annual.csv", "Ann")
    (True, False)
    """
    return not user.isdecimal() and f" {folded(user)} " in f" {folded(file)} "


def read_traits(users: Sequence[str], cells: Mapping[str, Sequence[str]]) -> dict[str, Traits]:
    """Traits by `name_key`, from the columns by role. A person's last value counts."""
    today = datetime.now(UTC).year
    years = {text: _year(text, today) for text in set(cells.get("date", ()))}
    then = max(filter(None, years.values()), default=today)
    told: dict[str, dict[str, Any]] = {}
    for role in ("birth", "age_band", "gender", *PERSONALITY):
        meanings = {text: _meaning(role, text, then) for text in set(cells.get(role, ()))}
        for user, text in zip(users, cells.get(role, ()), strict=False):
            if (meaning := meanings[text]) is not None:
                trait = "age_band" if role == "birth" else role
                told.setdefault(name_key(user), {})[trait] = meaning
    return {user: Traits(**traits) for user, traits in told.items()}


def _meaning(role: str, text: str, then: int) -> str | float | None:
    if role == "gender":
        return _GENDERS.get(folded(text))
    if role == "birth":
        born = _year(text, then)
        return None if born is None else _band(then - born)
    if text.casefold() in AGE_BANDS:
        return text.casefold() if role == "age_band" else None
    numbers = [float(n.replace(",", ".")) for n in re.findall(r"\d+(?:[.,]\d+)?", text)]
    if not numbers:
        return None
    middle = sum(numbers) / len(numbers)  # of a range, such as 20-29
    if role == "age_band":
        return _band(middle)
    return middle if 1 <= middle <= 7 else None


def _band(age: float) -> str | None:
    return AGE_BANDS[bisect_right(_BAND_STARTS, age)] if 0 < age <= _OLDEST else None


def _year(date: str, latest: int) -> int | None:
    """Only the year is read, so that the order of day and month does not matter."""
    if re.fullmatch(r"\d{9,10}|\d{12,13}", date):  # seconds or milliseconds since 1970
        return datetime.fromtimestamp(int(date if len(date) <= 10 else date[:-3]), UTC).year
    if re.fullmatch(r"\d{5}([.,]\d+)?", date):  # a spreadsheet's count of days
        return (datetime(1899, 12, 30) + timedelta(int(date[:5]))).year
    if whole := re.search(r"(?<!\d)((?:19|20)\d\d)(?:\d{4})?(?!\d)", date):
        return int(whole[1])
    if short := re.match(r"\d\d?[-/. ]\w+[-/. ](\d\d)\b", date):
        return latest - (latest - int(short[1])) % 100
    return None
