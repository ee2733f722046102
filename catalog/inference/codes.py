"""Columns that look like features, but say nothing about what an item is like."""

import re

from catalog import headers
from catalog.inference.values import Values

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mai|okt|dez)[a-z]{0,6}\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]\.?m\.?|z|[-+]\d\d:?\d\d|uhr|h)?"
_ZONE = r"(?: (?:utc|[a-z]{1,3}t)?(?:[-+][\d:]{1,5})?)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d){1,2}|\d{4}-[01]\d|\d\d?/\d{4}"
    rf"|\d\d?(?:\.|st|nd|rd|th)?[ -]{_MONTH}(?:[ ,-]+\d{{2,4}})?"
    rf"|{_MONTH}[ -]\d{{1,4}}(?:st|nd|rd|th)?(?:,? \d{{4}})?"
    r"|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
)
_SHAPES = {
    what: re.compile(pattern, re.IGNORECASE)
    for what, pattern in {
        "links": r"(?:[a-z]{2,10}://|www\.).+|[\w.-]+\.(?:com|org|net|edu|gov)(?:[./]\S*)?",
        "file names": r"\S+\.(?:jpe?g|png|gif|webp|svg|pdf|html?|wav|mp[34])",
        "e-mail addresses": r"[^@\s]+@[^@\s]+\.\w+",
        "dates or times": rf"(?:{_DAY})(?:[t ,]+{_TIME}{_ZONE})?|{_TIME}(?: ?[-–] ?{_TIME})?"
        r"|\d\d? ?[ap]m|.*\d:\d\d ?[-–] ?\d\d?:\d\d.*",
        "phone numbers": r"(?:\+|0|\(\d)\d(?:[ ()/-]{0,2}\d){6,14}|\d{3}[-. ]\d{3}[-. ]\d{4}"
        r"|\d{3}-\d{4}",
        "postcodes": r"[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] \d[a-z]\d|\d{5}-\d{3,4}",
    }.items()
}
_MACHINE_CODE = re.compile(r"[\da-fA-F-]{24,}")
_SERIAL_DATE = re.compile(r"\d{5,13}(?:[.,]\d+)?")  # a spreadsheet's days, or Unix time
_PART_NUMBER = re.compile(r"(?=.*\d)(?=.*[A-Za-z_-])[A-Za-z\d_/#.-]{4,}")
_SERIAL = re.compile(r"[A-Za-z_-]{0,6}\d[\dA-Z_-]*|[\da-f-]{8,}")
_GLUED_ID = re.compile(r"(.+?)(?:id|nr|nro|nummer|numero|kod|kode|code|codigo|key)")
_IDENTIFIED = headers.Hint(
    "user owner host shop store seller vendor customer parent group item product object game book "
    "movie place listing publisher image author"
)
_NOT_GLUED = headers.Hint(
    "*acid *paid *liquid *fluid *grid *hybrid *solid *valid rapid humid *lipid *heid *chlorid "
    "*fluorid *oxid bid maxbid minbid aid mid turkey hockey whiskey"
)
_GROUPING = headers.Hint("category cat type kind genre class brand colour color style region")
_PAPERS = headers.Hint("licence license permit registration vin vat lizenz licenza licencia siret")
_SORTING = headers.Hint(
    "sort sorting sortorder sortkey sortindex sortcode sortname sorttitle sortierung reihenfolge "
    "displayorder menuorder imageposition"
)
_ACCOUNTS = headers.Hint("host owner user agent contact reviewer member")
_BOOKKEEPING = headers.Hint(
    "createdby updatedby modifiedby editedby addedby username scrape scraped checksum etag slug "
    "changeset revision rowversion seo"
)
_MOSTLY = 0.7
_TOP_SCORE = 10
_GROUP_VARIETY = 0.5  # a variety below which codes stand for groups, not for items


def is_row_number(values: Values, is_first: bool) -> bool:
    named = headers.ROW_NUMBER.names(values.header) or values.header in ("#", "№")
    if not (named or is_first) or values.variety < 1 or len(values.counts) < 2:
        return False
    if not all(re.fullmatch(r"\d{1,7}(?:\.0?)?", text) for text in values.counts):
        return False
    numbers = [int(float(text)) for text in values.counts]
    low, high = min(numbers), max(numbers)
    if named:  # rows may have been deleted since they were numbered
        room = 3 * len(numbers) if is_first else len(numbers) + 1
        return high <= room or values.header.lower().startswith("row")
    if _is_measure(values.header) or headers.DEGREE.within(values.header):
        return False
    by_chance = high <= _TOP_SCORE and numbers != sorted(numbers)
    return low <= 1 and high - low == len(numbers) - 1 > 2 and not by_chance


def is_machine_code(values: Values) -> bool:
    """Digests and packed geometry, which nobody reads."""
    return values.share(_MACHINE_CODE.fullmatch) >= _MOSTLY


def shape(values: Values) -> str:
    """What the values are by their form alone, such as "links"; "" if nothing special."""
    for what, pattern in _SHAPES.items():
        if values.share(pattern.fullmatch) >= _MOSTLY:
            return what
    return ""


def why_not_compared(values: Values) -> str:
    """The reason to keep a column as text; "" if there is none."""
    header = values.header
    if re.search(r"\w ?#$", header) and values.share(lambda text: len(text) > 3) >= _MOSTLY:
        return "codes"
    if (what := shape(values)) == "phone numbers" and headers.STOCK_CODE.within(header):
        return "codes"
    if what:
        return "" if what != "links" and _is_round_amount(values) else what
    has_digits = values.share(lambda text: any(map(str.isdigit, text))) >= _MOSTLY
    contact = headers.CONTACT.ends(header) or (
        headers.CONTACT.within(header) and headers.CODE.ends(header)
    )
    if contact and (has_digits or values.variety > _GROUP_VARIETY):
        return "addresses or phone numbers"
    if headers.MOMENT.within(header) and values.share(_SERIAL_DATE.fullmatch) >= _MOSTLY:
        return "dates or times"
    if _is_bookkeeping(values):
        return "bookkeeping"
    if is_identifier(values) and not _GROUPING.within(header):
        return "ids"
    return "codes" if _is_code(values) else ""


def is_identifier(values: Values) -> bool:
    """By a header such as `owner_id`, or by one such as `gameid` over values that look the part."""
    words = headers.words(values.header)
    if headers.is_id(values.header):
        return True
    if not words or values.share(_SERIAL.fullmatch) < 0.9:
        return False
    glued = _GLUED_ID.fullmatch(words[-1]) or re.fullmatch(r"id(?!e)(.{3,})", words[0])
    if not glued and not (len(words) == 2 and words[0] in ("i", "cod", "codigo", "codice")):
        return False
    if glued and _IDENTIFIED.has(glued[1]):
        return True
    if _NOT_GLUED.ends(values.header) or headers.wording(values.header).unit:
        return False
    unrounded = values.share(lambda text: text[-1] not in "05") >= 0.5
    long = values.share(lambda text: len(text) > 3) >= 0.5
    return unrounded and (long or (values.variety == 1 and values.known >= 10))


def _is_bookkeeping(values: Values) -> bool:
    header = values.header
    if _SORTING.within(header):  # on its own, "sort" may be a variety
        return len(headers.words(header)) > 1 or values.share(str.isdecimal) >= _MOSTLY
    if headers.NAME.ends(header) and _ACCOUNTS.within(header):
        return True
    years = values.share(lambda text: re.fullmatch(r"[12]\d{3}", text)) >= _MOSTLY
    return _BOOKKEEPING.within(header) and not years and not _is_measure(header)


def is_label(values: Values) -> bool:
    """Whether digits name groups, as in `brand_id` or 007, and so have no size."""
    padded = values.share(lambda text: len(text) > 2 and text[0] == "0" and text.isdecimal())
    return padded > 0 or is_identifier(values)


def _is_measure(header: str) -> bool:
    return headers.AMOUNT.within(header) or (
        headers.COUNT.within(header) and not headers.CODE.ends(header)
    )


def _is_round_amount(values: Values) -> bool:
    return headers.AMOUNT.ends(values.header) and values.share(str.isdecimal) == 1


def _is_code(values: Values) -> bool:
    header = values.header
    if headers.AMOUNT.ends(header) or values.share(lambda text: text.count(" ") < 2) < _MOSTLY:
        return False
    if headers.STOCK_CODE.within(header) and not _is_measure(header):
        return True
    if _is_measure(header) and not headers.ID.ends(header):
        return False
    lengths = set(map(len, values.sample))
    digits = values.share(str.isdecimal) == 1
    unrounded = values.share(lambda text: not text.endswith("00")) >= _MOSTLY
    if digits and unrounded and min(lengths) >= 11:
        return True  # barcodes
    serials = values.share(lambda text: len(text) > 4 and _SERIAL.fullmatch(text)) >= _MOSTLY
    if serials and (headers.CODE.ends(header) or _PAPERS.within(header)):
        return not _GROUPING.within(header)
    if _PAPERS.ends(header) and values.share(lambda text: re.search(r"\d{5}", text)) >= 0.2:
        return True
    if values.variety <= _GROUP_VARIETY:
        return False
    if is_label(values) or (headers.CODE.ends(header) and min(lengths) > 2):
        return True
    if values.variety < 1 or len(values.counts) < 3:
        return False
    if digits:
        return unrounded and len(lengths) == 1 and min(lengths) >= 7 and len(values.counts) >= 5
    return values.share(lambda t: _PART_NUMBER.fullmatch(t[:100]) and _is_coded(t)) == 1


def _is_coded(text: str) -> bool:
    """AB-1042 is a code, while 700ml, -1.5 and 10-20 are not."""
    return text[0].isalpha() or len(re.findall(r"\d+|[A-Za-z]+", text[:100])) > 3
