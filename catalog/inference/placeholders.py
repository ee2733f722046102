"""Numbers that stand for no value, such as a rating of 0 or the year 9999."""

import re
from collections import Counter

from catalog import headers
from catalog.errors import AmbiguousFile
from catalog.inference.values import Values

_NINES = {999: 10} | {10**n - 1: 4 for n in range(4, 11)}  # and how far each must stand out
_PRICES_STAND_OUT = 5  # times as far, since prices do end in nines
_NEGATIVES = (-9, -99, -999, -9999, -99_999)
_NO_YEAR = (-1, 0, 1000, 1001, 8888, 9998, 9999)
_YEARS = (1000, 2200)
_RECENT_YEARS = (1850, 2050)

# What can't be 0, and what can be -1.
_NEVER_ZERO = headers.Hint(
    "*weight *gewicht poids peso variantgrams pages seiten pagine runtime *playtime playingtime "
    "*players displacement hubraum horsepower power ps"
)
_SIGNED = headers.Hint(
    "temp temperature floor level etage stock change delta diff difference offset balance "
    "elevation altitude modifier bonus margin"
)
_RATING = headers.Hint("*rating ratings *bewertung valutazione valoración calificación betyg ocena")
_SCORE = headers.Hint("*score scores stars sterne imdb metacritic voto")
_BARE_SCORE = headers.Hint("points average baverage avg note")  # if the header says no more
_RANK = headers.Hint("*rank ranking rang")
_PERSONAL = headers.Hint("my your own personal user meine ma mon mi mia myrating userrating")
_OF_TASTE = headers.Hint(
    "spice spicy heat smoke smoky peat sweetness bitterness risk age content michelin difficulty"
)


def placeholders(values: Values, meanings: dict[str, float]) -> set[float]:
    """Raises AmbiguousFile if a 0 may as well be the lowest rating as none."""
    amounts = set(meanings.values())
    odd = amounts & {*_NINES, *_NEGATIVES, *_NO_YEAR}
    if values.missing is not None or not odd or not (others := amounts - odd):
        return set()
    header = values.header
    if are_years(header, others):
        return odd - {1000, 1001} if min(others) < _RECENT_YEARS[0] else odd
    others |= odd & {1000, 1001, 8888, 9998}  # ordinary, outside a calendar
    spread = _PRICES_STAND_OUT if headers.PRICE.within(header) else 1
    found: set[float] = set()
    if len(others) > 2:
        found |= {n for n in odd & _NINES.keys() if n > _NINES[int(n)] * spread * max(others)}
    negatives = {amount for amount in amounts if amount < 0}
    if len(negatives) == 1 and len(others) > 2 and negatives <= odd:
        apart = 0 not in amounts or max(others) > 20 or _RATING.within(header)
        if min(negatives) < -9 or (apart and not _SIGNED.within(header)):
            found |= negatives
    if 0 in amounts and min(others) > 0 and _zero_is_none(values, meanings, found):
        found.add(0)
    return found


def are_years(header: str, amounts: set[float]) -> bool:
    """Whether numbers are years of the calendar."""
    named = headers.YEAR.within(header) or re.search(r"^year|jahr", header.lower())
    low, high = _YEARS if named else _RECENT_YEARS
    if headers.PRICE.within(header):  # as in Price per year
        return False
    if not amounts or (not named and (len(amounts) < 3 or headers.AMOUNT.within(header))):
        return False
    inside = sum(low <= amount <= high and amount % 1 == 0 for amount in amounts)
    return inside >= (0.8 if named else 1) * len(amounts)


def _zero_is_none(values: Values, meanings: dict[str, float], gone: set[float]) -> bool:
    header = values.header
    label = headers.wording(header).label
    if _NEVER_ZERO.ends(label) or _NEVER_ZERO.ends(header):
        return not _SIGNED.within(header)
    if headers.COUNT.within(header) or _OF_TASTE.within(header):
        return False
    if not (_BARE_SCORE.names(header) or any(h.within(header) for h in (_RATING, _SCORE, _RANK))):
        others = set(meanings.values()) - gone - {0}
        out_of_100 = len(others) > 3 and min(others) >= 75 and max(others) <= 100
        return out_of_100 and not headers.PRICE.within(header)
    counts: Counter[float] = Counter()
    for text, amount in meanings.items():
        counts[amount] += values.counts[text]
    zeros = counts.pop(0)
    given = sorted(counts.keys() - gone)
    low, high = given[0], given[-1]
    if _RANK.within(header):
        return zeros > counts[low] or low > 1  # unless it counts from 0
    if headers.words(header)[-1:] == ("ratings",) and high > 10:  # how many there are
        return False
    is_rating = _RATING.within(header)
    if _PERSONAL.within(header) or (low > (1 if is_rating else 2) and low >= 0.3 * high):
        return True
    if low >= 1 and high <= 10 and any(amount * 2 % 1 for amount in given):
        return True  # averages of ratings that start at 1
    lowest = sum(counts[amount] for amount in given if amount <= max(low, 0.2 * high))
    if zeros <= 2 * lowest + 1:
        return False  # the end of a slope
    upper = sum(counts[amount] for amount in given if amount > 0.6 * high)
    if upper > 0.5 * counts.total() and upper > 3 * lowest:
        return True  # a heap of its own, far from where the ratings are
    if not is_rating:
        return False
    texts = [text for text, amount in meanings.items() if amount == 0]
    raise AmbiguousFile(
        f"Column {header!r} is ambiguous: {values.cite(texts[0])} and {zeros - 1:,} more may be "
        f"the lowest rating, or none. Say --missing '{header}=0' if they are unrated, or "
        f"--missing '{header}=' if they count.",
        {
            f"In {header}, 0 means unrated": {"missing": {header: texts}},
            f"In {header}, 0 is the lowest rating": {"missing": {header: []}},
        },
    )
