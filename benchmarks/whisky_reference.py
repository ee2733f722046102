"""Checks the bundled whisky catalog against public lists of bottlings and Wishart's flavours."""

import argparse
import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from scipy.stats import spearmanr

Row = dict[str, str]

TOP = Path(__file__).parents[1]
CATALOG = TOP / "catalog" / "bundled" / "whisky.csv"

SCOTCH_REGIONS = frozenset(
    {"Campbeltown", "Highlands", "Islands", "Islay", "Lowlands", "Scotland", "Speyside"}
)

# Wording that never tells one bottling from another, and batch numbers: a row stands for every
# batch of its bottling.
FILLER = re.compile(
    r"""\b(
        (single|blended)\ (\w+\ )?malt | scotch | whiske?y | the | and | of | aged | abv
        | (years?|y)\ (old|o) | years? | yo
        | (diageo\ )?special\ releases?(\ \d{4})? | \d{4}\ (release|edition) | limited\ \w+
        | batch\ (no\ )?\d+
        | cask | wood | finish(ed)? | matured | vintage
    )\b""",
    re.VERBOSE,
)
# A listing may add these to a name; where our name has one, the listing must have it too.
DESCRIPTIVE = frozenset(
    {"blended", "campbeltown", "highland", "islay", "isle", "lowland", "malt", "malts", "speyside"}
    | {"douglas", "laing", "laings"}
)
STRENGTH = re.compile(r"\b([3-6]\d(?:\.\d+)?) ?%")
YEAR = re.compile(r"(19|20)\d\d")

PRICE_BANDS = ("budget", "moderate", "premium", "luxury", "collector", "")
WISHART_COLUMNS = {
    "smoke": ["Smoky"],
    "sweetness": ["Sweetness"],
    "body": ["Body"],
    "fruit": ["Fruity"],
    "sherry": ["Winey"],
    "spice": ["Spicy"],
    "vanilla": ["Honey"],
    "floral": ["Floral"],
    "malt": ["Malty", "Nutty"],
    "brine": ["Medicinal"],
}
WISHART_SPELLINGS = {
    "AnCnoc": "Knockdhu",
    "ArranIsleOf": "Lochranza",
    "Craigallechie": "Craigellachie",
    "Craigganmore": "Cragganmore",
    "GlenDeveronMacduff": "Macduff",
    "Isle of Jura": "Jura",
    "Knochando": "Knockando",
    "Laphroig": "Laphroaig",
    "OldFettercairn": "Fettercairn",
    "OldPulteney": "Pulteney",
}


def read_rows(path: Path, delimiter: str = ",") -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def scotch_rows() -> list[Row]:
    return [row for row in read_rows(CATALOG) if row["region"] in SCOTCH_REGIONS]


def words_of(name: str) -> frozenset[str]:
    """The words and numbers that identify a bottling, an age being one of the numbers."""
    plain = unicodedata.normalize("NFKD", re.sub("['`’´]", "", name.lower()))
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    spaced = " ".join(re.findall(r"[a-z]+|[1-9]\d*(?:\.\d+)?", plain))
    return frozenset(FILLER.sub(" ", spaced).split())


@dataclass(frozen=True)
class Listing:
    name: str
    words: frozenset[str]
    abv: float | None

    @classmethod
    def parse(cls, name: str, abv: str = "") -> "Listing":
        if stated := STRENGTH.search(name):
            abv = abv or stated[1]
        strength = float(abv.replace(",", ".")) if abv else None
        return cls(name, words_of(STRENGTH.sub(" ", name)), strength)


def read_listings(folder: Path) -> Iterator[Listing]:
    for row in read_rows(folder / "whisky-advocate-names.csv"):
        yield Listing.parse(row["name"])
    for row in read_rows(folder / "vinmonopolet-whisky.csv", ";"):
        yield Listing.parse(row["Varenavn"], row["Alkohol"])
    yield from shop_list(folder)


def shop_list(folder: Path) -> Iterator[Listing]:
    """What British Columbia's liquor shops listed in December 2025."""
    for row in read_rows(folder / "bc-liquor-whisky.csv"):
        yield Listing.parse(row["PRODUCT_LONG_NAME"], row["PRODUCT_ALCOHOL_PERCENT"])


def listings_of(row: Row, listings: list[Listing]) -> list[Listing]:
    """The listings that have every word of the row's name, and no other telling word or age."""
    words = words_of(row["name"])
    allowed = words | DESCRIPTIVE | words_of(row["distillery"]) | {row["age"]}
    # Beside a bare age, a year marks a separate vintage; beside a title, only the year's batch.
    has_number = any(word.isdigit() for word in words)
    return [
        listing
        for listing in listings
        if words <= listing.words
        and all(not has_number and YEAR.fullmatch(word) for word in listing.words - allowed)
    ]


def strength_agrees(row: Row, listings: list[Listing]) -> bool | None:
    """None where either side states no strength."""
    stated = [listing.abv for listing in listings if listing.abv]
    if not row["abv"] or not stated:
        return None
    return any(abs(abv - float(row["abv"])) < 0.05 for abv in stated)


def confirmations(folder: Path) -> list[tuple[Row, list[Listing]]]:
    listings = list(read_listings(folder))
    return [(row, listings_of(row, listings)) for row in scotch_rows()]


def on_the_shelves(folder: Path) -> dict[str, list[tuple[Row, bool]]]:
    """By our label of availability, each row and whether the 2025 shop list has it."""
    listings, labelled = list(shop_list(folder)), defaultdict(list)
    for row in read_rows(CATALOG):
        labelled[row["availability"]].append((row, bool(listings_of(row, listings))))
    return labelled


def standard_bottlings(rows: list[Row]) -> list[Row]:
    """A distillery's best-known bottlings; of those the cheapest, and those with an age."""

    def remoteness(row: Row) -> tuple[int, int, bool]:
        return -int(row["fame"]), PRICE_BANDS.index(row["price"]), not row["age"]

    return [row for row in rows if remoteness(row) == min(map(remoteness, rows))]


def flavour_agreement(folder: Path, standard_only: bool = False) -> tuple[int, dict[str, float]]:
    """How many distilleries are shared with Wishart, and Spearman's rho for each flavour."""

    def key(distillery: str) -> str:
        return WISHART_SPELLINGS.get(distillery, distillery).replace(" ", "").lower()

    malts = defaultdict(list)
    for row in scotch_rows():
        if row["style"] == "single malt":
            malts[key(row["distillery"])].append(row)
    if standard_only:
        malts.update({name: standard_bottlings(rows) for name, rows in malts.items()})
    pairs = [
        (malts[key(scores["Distillery"])], scores)
        for scores in read_rows(folder / "wishart-flavours.csv")
        if key(scores["Distillery"]) in malts
    ]
    agreement = {}
    for flavour, columns in WISHART_COLUMNS.items():
        ours = [mean(float(row[flavour]) for row in rows) for rows, _ in pairs]
        theirs = [mean(float(scores[column]) for column in columns) for _, scores in pairs]
        agreement[flavour] = float(spearmanr(ours, theirs).statistic)
    return len(pairs), agreement


def share(label: str, verdicts: list[bool]) -> str:
    return f"{label}: {sum(verdicts)} of {len(verdicts)} ({mean(verdicts):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", action="store_true", help="show each row with its listings")
    parser.add_argument("--data", type=Path, required=True, help="holds whisky-reference/")
    given = parser.parse_args()
    if not (folder := given.data / "whisky-reference").is_dir():
        parser.error(f"there is no folder {folder}")

    checked = confirmations(folder)
    strengths = [strength_agrees(row, found) for row, found in checked]
    if given.rows:
        for (row, found), agrees in zip(checked, strengths, strict=True):
            verdict = (
                "unconfirmed" if not found else "strength differs" if agrees is False else "ok"
            )
            names = sorted({f"{listing.name} [{listing.abv}]" for listing in found})
            print(verdict, f"{row['name']} [{row['abv']}]", *names, sep="\t")
    print(share("Scotch rows confirmed by name and age", [bool(found) for _, found in checked]))
    print(share("Same strength, where both state one", [s for s in strengths if s is not None]))

    shelves = on_the_shelves(folder)
    for label in ("on sale", "limited", "discontinued"):
        print(
            share(
                f"In the 2025 shop list, of those labelled {label}",
                [sold for _, sold in shelves[label]],
            )
        )
    print("  namely:", ", ".join(row["name"] for row, sold in shelves["discontinued"] if sold))

    count, agreement = flavour_agreement(folder)
    _, standard = flavour_agreement(folder, standard_only=True)
    print(f"Spearman's rho against Wishart, over {count} distilleries (all, standard bottlings):")
    for flavour, rho in agreement.items():
        theirs = " + ".join(WISHART_COLUMNS[flavour])
        print(f"  {flavour:<10} {rho:5.2f} {standard[flavour]:5.2f}  {theirs}")


if __name__ == "__main__":
    main()
