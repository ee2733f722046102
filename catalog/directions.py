"""Which way most people want a feature: what the TOML says, or else what its header suggests."""

import re
from typing import Literal

from catalog.kinds.column import Column
from catalog.kinds.flag import Flag
from catalog.kinds.ordered import Ordered
from catalog.model import Catalog
from catalog.text import folded

Role = Literal["score", "acclaim", "price", "merit", "burden"]


def _words(text: str) -> re.Pattern[str]:
    """Matches any of these whole words, where * stands for more letters and _ for a space."""
    words = (word.replace("*", r"\w*").replace("_", " ") for word in text.split())
    return re.compile(rf"\b(?:{'|'.join(words)})s?\b")


_OF_TASTE = _words(
    "age_rating content_rating mpaa pegi esrb complexity difficulty avgweight game_weight"
    " average_weight spic* heat sweet* acid* bitter* tannin peat* smoky vegan vegetarian halal"
    " kosher alcohol* decaf* caffein* sparkling adult explicit automatic manual diesel electric"
    " read watched seen owned own visited tried played mine"
)
_SAVING = _words("discount* saving rebate rabatt sconto cashback value_for_money free")
_COUNT = _words("count number num no n total anzahl")
_VOTES = _words(
    "vote reviews ratings rater like popularity usersrated users_rated stimmen voti numowned"
)
_RANK = _words("rank ranking rang placing")
_SCORE = _words(
    "*rating *score star points pts grade imdb metacritic tomatometer rotten_tomatoes baverage"
    " *bewertung* sterne punkte voto valutazione punteggio stelle etoile puntuacion valoracion"
    " nota ocena betyg beoordeling"
)
_PRICE = _words(
    "*price pricing cost fee fare rent msrp rrp charge deposit tax apr interest_rate *preis"
    " *kosten *miete prezzo costo prix loyer precio preco prijs pris cena"
    " eur euro usd dollar gbp chf inr"
)
_CURRENCY = re.compile("[$€£¥₹]")
_MERIT = _words(
    "ram memory storage ssd hdd capacity battery akku* warranty guarantee garantie resolution"
    " pixel megapixel mp zoom speed ghz mhz core refresh brightness nit horsepower power hp"
    " bhp torque mpg kmpl efficiency economy range gb tb mah wh mbps quality comfort safety"
    " reliability durability cleanliness service decor food salary speicher* leistung reichweite"
    " bedroom bathroom living_area floor_area sqft sq_ft wohnflache waterproof* max_load payload"
)
_BURDEN = _words(
    "mileage mile odometer km_driven kms_driven kilometer* kilometre kilometraje laufleistung"
    " chilometri *weight *gewicht poids peso distance entfernung distanza commute travel_time"
    " wait* delay latency lag response_time noise emission co2 consumption verbrauch* layover"
    " stops previous_owner owners delivery_time contract notice_period crime"
)
_TIME_SPENT = _words("charge_time charging_time recharge_time")
_CONTENTS = _words("net_weight netto pack_weight")
_DRAWBACK = _words(
    "damage* accident* broken defect* fault* salvage recall* sold discontinued closed expired"
    " out_of_stock ads noisy smoking shared used refurbished"
)
_PERK = _words(
    "has with incl* wifi wi_fi wlan internet bluetooth gps nfc parking garage balcony garden"
    " terrace pool sauna lift elevator air_con* dishwasher breakfast wheelchair accessible"
    " in_stock available recommended award* verified"
)
_NEWNESS = _words("year released release built baujahr erstzulassung anno annee ano")
_AGES_WELL = _words("vintage jahrgang annata wine grape whisk* abv author director artist")


def directions(catalog: Catalog) -> dict[str, int]:
    """For each feature that has a better end: 1 if higher (or yes) is better, -1 if lower."""
    return {name: sign for name, (_, sign) in catalog.derived(roles).items()}


def roles(catalog: Catalog) -> dict[str, tuple[Role, int]]:
    """What kind of good or bad each directed feature is, and its direction."""
    headers = {column.name: _header(column) for column in catalog.columns.values()}
    guesses = {
        column.name: _guess(column, headers[column.name])
        for column in catalog.columns.values()
        if isinstance(column, Ordered | Flag)
    }
    for_sale = ("price", -1) in guesses.values()
    ages_badly = for_sale and not any(map(_AGES_WELL.search, headers.values()))
    found: dict[str, tuple[Role, int]] = {}
    for name, guess in guesses.items():
        column, header = catalog.columns[name], headers[name]
        # Among things for sale, a yes is an extra, and newer is better.
        is_extra = for_sale and isinstance(column, Flag) and not _OF_TASTE.search(header)
        if guess is None and (is_extra or (ages_badly and _NEWNESS.search(header))):
            guess = "merit", 1
        if stated := column.feature.better:
            sign = {"lower": -1, "higher": 1, "neither": 0}[stated]
            if not guess or guess[1] != sign:
                guess = ("merit" if sign > 0 else "burden", sign) if sign else None
        if guess:
            found[name] = guess
    return found


def _header(column: Column) -> str:
    text = f"{column.name} {column.feature.label} {column.feature.unit}"
    return folded(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", _CURRENCY.sub(" eur ", text)))


def _guess(column: Column, header: str) -> tuple[Role, int] | None:
    if _OF_TASTE.search(header) or _CONTENTS.search(header):
        return None
    if isinstance(column, Flag):
        if _DRAWBACK.search(header) or _PRICE.search(header):
            return ("merit", 1) if _SAVING.search(header) else ("burden", -1)
        wanted = any(words.search(header) for words in (_PERK, _MERIT, _SAVING))
        return ("merit", 1) if wanted else None
    if _VOTES.search(header) or (_COUNT.search(header) and re.search("rating|review", header)):
        return ("score", 1) if re.search(r"\b(av\w*|mean|score)\b", header) else ("acclaim", 1)
    if header in ("average", "avg"):
        return "score", 1
    rules: list[tuple[re.Pattern[str], Role, int]] = [
        (_TIME_SPENT, "burden", -1),
        (_RANK, "score", -1),
        (_SCORE, "score", 1),
        (_SAVING, "merit", 1),
        (_PRICE, "price", -1),
        (_MERIT, "merit", 1),
        (_BURDEN, "burden", -1),
    ]
    return next(((role, sign) for words, role, sign in rules if words.search(header)), None)
