"""Words for yes and no, and words that stand in an order."""

import re
from collections.abc import Collection

from catalog.headers import words
from catalog.inference.values import spelling_key
from catalog.units import factor

MARKS = frozenset("x✓✔☑✅√")
_YES = "yes y true t ja j wahr oui vrai si sí sì sim vero verdadero tak sant да はい あり 是 on"
_NO = "no n false f nein nei nej nee falsch non faux não falso nie usant нет いいえ なし 否 off"
_FLAG_WORDS = dict.fromkeys([*_YES.split(), *MARKS, "1", "1.0", "1,0"], True) | dict.fromkeys(
    [*_NO.split(), *"✗✘❌☐", "0", "0.0", "0,0"], False
)

# Lowest first. Words joined by = share a step, and _ stands for a space.
_MIDDLE = "medium=med=mid=middle=moderate=average=normal=regular=standard"
_SCALES = [
    {word: step for step, group in enumerate(scale.split()) for word in group.split("=")}
    for scale in (
        f"none=no very_low low=lo medium_low {_MIDDLE} medium_high high=hi very_high extreme",
        f"tiny=toy=mini very_small=extra_small small {_MIDDLE} large=big very_large=extra_large "
        "huge=giant",
        "xxs xs s m l xl xxl=2xl xxxl=3xl",
        f"terrible=awful very_poor=very_bad poor=bad fair=ok=okay {_MIDDLE} good very_good great "
        "excellent outstanding=superb=extraordinary",
        f"very_easy easy {_MIDDLE} hard=difficult=challenging=strenuous very_hard extreme",
        "novice beginner=basic intermediate advanced expert",
        f"free very_cheap cheap=budget=inexpensive=economy affordable {_MIDDLE}=mid_range "
        "expensive=pricey=premium very_expensive luxury",
        f"none very_light light=weak=mild=soft {_MIDDLE} heavy=strong=full=hot=bold=dark=severe "
        "very_heavy=very_strong=very_hot=extra_hot=intense",
        f"very_short short {_MIDDLE} long=tall very_long",
        f"very_slow slow {_MIDDLE} fast very_fast",
        f"very_quiet quiet {_MIDDLE} loud=noisy very_loud",
        "freezing cold cool mild warm hot",
        "dry off_dry medium_dry=semi_dry medium medium_sweet=semi_sweet sweet",
        "never rarely=seldom sometimes=occasionally often=frequently usually always",
        "never yearly monthly weekly daily",
        "strongly_disagree disagree neutral agree strongly_agree",
        "no=none limited=partial=partially=partly=some yes=full=fully=completely only",
        "bronze silver gold platinum",
        "keine niedrig=gering=klein=leicht mittel hoch=gross=schwer sehr_hoch",
        "trocken halbtrocken=feinherb lieblich suss",
        "faible=bas=petit moyen=moyenne eleve=haut=fort=grand",
        "bajo=baja=basso=bassa=baixo medio=media alto=alta",
        "lav=lag=laag middels=medel=middel=gemiddeld høy=hog=høj=hoog",
    )
]
_COUNTING = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_REPEATED = re.compile(r"([$€£¥★⭐*+●])\1*[☆○]*")
_BOUND = r"\d{1,9}(?:\.\d\d?)?"
_BAND = re.compile(
    r"(?P<below><|≤|under |below |up to )?(?P<above>>|≥|over |above )? ?"
    rf"[$€£]?(?P<start>{_BOUND})(?: ?(?:-|–|to) ?[$€£]?(?P<end>{_BOUND})|\+|st|nd|rd|th)?"
    r" ?(?P<unit>[^\d\s+]{0,7})\+?",
    re.IGNORECASE,
)
MOST_LEVELS = 16
MOST_BANDS = 200


def truth(text: str) -> bool | None:
    return _FLAG_WORDS.get(spelling_key(text).removesuffix("\ufe0f"))


def in_order(values: Collection[str]) -> tuple[str, ...]:
    """The values from lowest to highest, or nothing if they have no known order.

    >>> in_order(["High", "low", "very high"]), in_order(["$$", "$"]), in_order(["red", "low"])
    (('low', 'High', 'very high'), ('$', '$$'), ())
    """
    if not 1 < len(values) <= MOST_BANDS:
        return ()
    keys = {value: "_".join(words(value)) for value in values}
    for scale in _SCALES:
        if all(key in scale for key in keys.values()):
            steps = {value: (scale[key], value) for value, key in keys.items()}
            return tuple(sorted(values, key=steps.__getitem__))
    return _repeated(values) or _counted(values) or _bands(values)


def _repeated(values: Collection[str]) -> tuple[str, ...]:
    """$, $$ and $$$, or stars."""
    signs = {value[0] for value in values}
    if len(signs) > 1 or not all(map(_REPEATED.fullmatch, values)):
        return ()
    return tuple(sorted(values, key=lambda value: value.count(value[0])))


def _counted(values: Collection[str]) -> tuple[str, ...]:
    """One star, two stars."""
    parts = {value: words(value) or ("",) for value in values}
    nouns = {" ".join(found[1:]).removesuffix("s") for found in parts.values()}
    if len(nouns) > 1 or not all(found[0] in _COUNTING for found in parts.values()):
        return ()
    return tuple(sorted(values, key=lambda value: _COUNTING.index(parts[value][0])))


def _bands(values: Collection[str]) -> tuple[str, ...]:
    """Under 10, 10-20, over 20; or 1st, 2nd. Bands that overlap go by their middles."""
    bands = [band for band in map(_BAND.fullmatch, sorted(values)) if band]
    spans = [band for band in bands if band["end"]]
    ranks = all(value.endswith(("st", "nd", "rd", "th")) for value in values)
    if len(bands) < len(values) or not (spans or ranks):
        return ()
    if len(values) > max(MOST_LEVELS, 2 * len(spans)):
        return ()  # numbers, with a range here and there
    unit = max((band["unit"] for band in bands), key=len)
    middles = {}
    for band in bands:
        start, end = float(band["start"]), float(band["end"] or band["start"])
        size = factor(band["unit"] or unit, unit)
        if end < start or not size:
            return ()
        middles[band[0]] = (start + end) / 2 * size, not band["below"], bool(band["above"])
    return tuple(sorted(middles, key=middles.__getitem__))
