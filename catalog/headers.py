"""What a column's name hints at, in the commoner European languages and a few more."""

import re
from dataclasses import dataclass
from functools import lru_cache

from catalog.text import folded
from catalog.units import is_unit

_CAMEL_CASE_GAPS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_BRACKETED = re.compile(r"(.+?) ?[(\[](?:in )?([^()\[\]]{1,16})[)\]]")
_RATE = re.compile(r"(.+?) (?:in )?([^\s/]+ ?/ ?[\d ]*[^\s/]+)")
_LONGEST = 200


@lru_cache(maxsize=4096)
def words(header: str) -> tuple[str, ...]:
    """
    >>> words("placeID"), words("PRODUCT_SKU_NO")
    (('place', 'id'), ('product', 'sku', 'no'))
    """
    return tuple(folded(_CAMEL_CASE_GAPS.sub(" ", header[:_LONGEST])).split())


class Hint:
    """Words that hint at one meaning. `*name` also matches as the end of a compound word."""

    def __init__(self, listed: str) -> None:
        self._words = frozenset(folded(word) for word in listed.split())
        self._endings = tuple(folded(word) for word in listed.split() if word[0] == "*")

    def names(self, header: str) -> bool:
        """Whether the whole header is one of the words."""
        return "".join(words(header)) in self._words

    def within(self, header: str) -> bool:
        return self.names(header) or any(map(self.has, words(header)))

    def ends(self, header: str) -> bool:
        return self.names(header) or any(map(self.has, words(header)[-1:]))

    def has(self, word: str) -> bool:
        word = word.rstrip("0123456789") or word  # ISBN13
        return word in self._words or word.endswith(self._endings)


NAME = Hint(
    "*name *navn *namn *naam nom nombre nome nazwa název nimi név *bezeichnung désignation title "
    "titel titre titolo título tittel label название наименование имя 名前 名称 商品名 이름"
)
THING = Hint(
    "item product article artikel produkt produit producto prodotto vare model modell option "
    "candidate stimulus place restaurant hotel film movie book song album game wine dish "
    "beer recipe"
)
LIST = Hint(
    "names titles item items product products options candidates choices film films movie movies"
)
ID = Hint("id ids uid uuid guid identifier identifiant identificador identificativo kennung")
STOCK_CODE = Hint(
    "sku asin isbn ean gtin upc barcode mpn plu serial *nummer artikelnr artnr varenr itemno "
    "itemnumber partno partnumber productno productnumber articlenumber ref reference"
)
CODE = Hint("*code código codice kode kod key no nr num number numéro")
ROW_NUMBER = Hint(
    "row rowid rowno rownum rownumber index idx line lineno no nr num n number seq pos sno srno "
    "slno lfdnr zeile unnamed0 column1 position"
)
CONTACT = Hint(
    "zip zipcode postcode postalcode postal plz postleitzahl postnummer postnr cep cp *phone tel "
    "*telefon téléphone teléfono telefono telefonnummer fax email *address *adresse dirección "
    "indirizzo street housenumber hausnummer url website"
)
DATE = Hint("date *datum dato fecha released expires expiry")
YEAR = Hint(
    "*year yr vintage *jahr jahrgang anno annata année año ano millésime år årgang jaar rok built "
    "published released founded"
)
PRICE = Hint("*price *preis *pris prix precio prezzo cost fee rent amount value salary")
MAKER = Hint(
    "brand make maker manufacturer company producer winery brewery distillery vendor marke "
    "hersteller marque marca produttore produsent"
)
PEOPLE = Hint(
    "author authors artist artists director directors writer writers cast actors starring composer "
    "designer designers narrator translator editor host owner seller reviewer autor auteur autore"
)
MOMENT = Hint(
    "date *datum dato fecha timestamp created updated modified added released published expires "
    "expiry due born release"
)
PROSE = Hint(
    "description desc note notes comment comments remarks summary blurb review synopsis about "
    "reviews *comment body overview *beschreibung bemerkung beskrivelse descripción descrizione"
)
TAGS = Hint(
    "tags tag keywords genres genre categories features flavours flavors colours colors labels "
    "ingredients amenities topics skills cuisines cuisine allergens traits temperament themes "
    "mechanics moods languages platforms materials"
)
LATITUDE = Hint("lat latitude latitud latitudine breitengrad breddegrad широта")
LONGITUDE = Hint("lon lng long longitude longitud longitudine längengrad lengdegrad долгота")
POSITION = Hint("coordinates coords coord position location gps geo latlon latlng latlong")
TOWN = Hint(
    "town city village locality municipality stadt ort gemeinde ville commune ciudad città comune"
)
AMOUNT = Hint(
    "*price *preis *pris prix precio prezzo cost amount value salary revenue population weight "
    "age year years size length width height area volume mileage budget total duration views votes "
    "sales gross followers downloads"
)
COUNT = Hint("number num count qty quantity stock *rooms beds doors seats persons people anzahl")
DEGREE = Hint("rank level score rating stars grade strength intensity difficulty")
QUALITY = Hint("type kind category colour color style material shape")
_COMMON = Hint("brand country region rating score user")
_USUAL = (NAME, THING, ID, STOCK_CODE, PROSE, TAGS, LATITUDE, LONGITUDE, AMOUNT, QUALITY, _COMMON)

# Last words that are a unit only after one of these, and those that name a point in time.
_SIZE = Hint("size length width height depth diameter screen")
_MEASURES_WITH = {
    "min": Hint("*time duration length *dauer *zeit durée durata prep cook walk drive in"),
    "g": Hint("*weight *gewicht mass fat protein sugar sugars carbs salt fibre fiber in"),
    "in": _SIZE,
    "m": _SIZE,
}
_NO_UNITS = ("year", "yr", "month", "week", "day", "hour", "minute", "sec")


def is_key(cell: str) -> bool:
    """Whether a cell all but proves that its row is the header."""
    return not cell.strip().endswith(":") and (NAME.names(cell) or ID.names(cell))


def is_id(header: str) -> bool:
    return ID.ends(header) or words(header)[:1] == ("id",)


def is_usual(cell: str) -> bool:
    """Whether a cell is a common name for a column."""
    return any(hint.names(cell) for hint in _USUAL)


def is_list_heading(line: str) -> bool:
    parts = words(line)
    two_words = len(parts) == 2 and THING.has(parts[0]) and NAME.names(parts[1])
    return two_words or any(hint.names(line) for hint in (NAME, LIST, ID))


@dataclass(frozen=True)
class Wording:
    label: str
    unit: str


def wording(header: str) -> Wording:
    """
    >>> wording("Price (€)"), wording("netWeight_kg")
    (Wording(label='Price', unit='€'), Wording(label='Net weight', unit='kg'))
    >>> wording("Energy kcal/100 ml").unit, wording("Sugar per 100 g").unit
    ('kcal/100 ml', '')
    """
    if (found := _BRACKETED.fullmatch(header)) and is_unit(found[2]):
        return Wording(label(found[1]), found[2])
    parts = _parts(header)
    if (found := _RATE.fullmatch(" ".join(parts))) and is_unit(found[2]):
        return Wording(label(found[1]), found[2])
    if len(parts) > 1 and _ends_in_unit([part.lower() for part in parts]):
        rest = parts[:-2] if len(parts) > 2 and parts[-2].lower() == "in" else parts[:-1]
        return Wording(label(" ".join(rest)), parts[-1])
    return Wording(label(header), "")


def label(header: str) -> str:
    shouting = header.isupper() and len(header) > 4
    text = " ".join(p if p.isupper() and not shouting else p.lower() for p in _parts(header))
    return text[0].upper() + text[1:]


def _parts(header: str) -> list[str]:
    """Its words, with a unit such as mAh left whole."""
    pieces = re.sub(r"_|(?<=[a-z])\.(?=[a-z])", " ", header).split()
    return [
        p
        for piece in pieces
        for p in ([piece] if is_unit(piece) else _CAMEL_CASE_GAPS.split(piece))
    ] or [header]


def _ends_in_unit(parts: list[str]) -> bool:
    """Not so in "Release year", "Players min", "Check in" or "Price per square ft"."""
    *before, last = parts
    if not is_unit(last) or before[-1].isdecimal() or {"per", "pro", "/"} & set(before):
        return False
    if last in _MEASURES_WITH:
        return any(map(_MEASURES_WITH[last].has, before))
    return before[-1] != "of" and last not in _NO_UNITS and (len(last) > 1 or not last.isalpha())
