"""Units that are written beside numbers, and how those of one dimension convert."""

import re

_DIMENSIONS: tuple[dict[str, float], ...] = (
    {"ml": 1, "cl": 10, "dl": 100, "l ltr litre litres liter liters": 1000},
    {"mg": 0.001, "g gr gram grams": 1, "kg kilo kilos": 1000, "t": 1e6}
    | {"oz": 28.349523125, "lb lbs": 453.59237},
    {"mm": 0.001, "cm": 0.01, "m metres meters": 1, "km": 1000}
    | {'in inch inches "': 0.0254, "ft feet '": 0.3048, "mi mile miles": 1609.344},
    {"ms": 0.001, "s sec secs seconds": 1, "min mins minute minutes": 60}
    | {"h hr hrs hour hours": 3600, "day days": 86_400, "week weeks": 604_800}
    | {"month months": 2_629_800, "y yo yr yrs year years": 31_557_600},
    {"kb": 1, "mb": 1e3, "gb": 1e6, "tb": 1e9},
    {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    {"w": 1, "kw": 1000},
    {"€ eur euro euros": 1},
    {"$ usd us$": 1},
    {"£ gbp": 1},
    {"¥ jpy 円": 1},
    {"kr nok sek dkk": 1},
)
_SIZES = {
    spelling: (dimension, size)
    for dimension, sizes in enumerate(_DIMENSIONS)
    for spellings, size in sizes.items()
    for spelling in spellings.split()
}
_OTHERS = frozenset(
    "% ° °c °f kcal kj m² m2 sqm sqft mph mpg hp bhp cc rpm db mah wh kwh mbps".split()  # noqa: SIM905
)

CURRENCY = (
    r"(?:[A-Z]{1,2} ?)?[$€£¥₹₩₽₺₪฿₫₴]|[Kk]r\.?|Fr\.|Rs\.?|zł|Kč"
    r"|EUR|USD|GBP|CHF|JPY|NOK|SEK|DKK|CAD|AUD|NZD|PLN|CZK|HUF|INR|CNY|BRL|MXN|ZAR"
)


def is_money(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))


def is_unit(text: str) -> bool:
    """A rate counts too, such as km/h or kcal/100 ml."""
    text = re.sub(r" ?/ ?[\d ]*[^\W\d]\w*$", "", text)
    return text.lower() in _SIZES or text.lower() in _OTHERS or is_money(text)


def factor(unit: str, into: str) -> float | None:
    """What turns an amount in one unit into the other; None if nothing does.

    >>> factor("cl", "L"), factor("seat", "seats"), factor("$", "€")
    (0.01, 1.0, None)
    """
    unit, into = (text.lower().rstrip(".") for text in (unit, into))
    if unit in _SIZES and into in _SIZES:
        (dimension, size), (other, other_size) = _SIZES[unit], _SIZES[into]
        return size / other_size if dimension == other else None
    return 1.0 if unit.removesuffix("s") == into.removesuffix("s") else None
