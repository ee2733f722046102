"""A column under study, and what a reading of it gives."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from catalog.headers import Hint
from catalog.kinds.column import Cell
from catalog.readers.cells import is_missing
from catalog.spec import Feature

_SAMPLE = 400
_REGION = Hint("region continent country market zone territory server area")
_WORLD = frozenset(["eu", "emea", "apac", "latam", "europe", "oceania"])


class Values:
    """A column's text. Most work is done once for each distinct value."""

    def __init__(
        self,
        header: str,
        texts: Sequence[str],
        rows: Sequence[int] = (),
        missing: Collection[str] | None = None,
        gaps_unknown: bool = False,
    ) -> None:
        self.header = header
        self.texts = texts
        self.rows = rows or range(2, len(texts) + 2)
        self.missing = missing  # if the user says which values are
        self._gaps_unknown = gaps_unknown

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs, without those that mean "missing"."""
        counts = Counter(self.texts)
        if self.missing is not None:
            said = {_as_typed(text) for text in ("", *self.missing)}
            missing = {text for text in counts if _as_typed(text) in said}
        elif "NA" in (missing := set(filter(is_missing, counts))):
            missing -= {"NA"} if _are_regions(self.header, counts.keys() - missing) else set()
        for text in missing:
            del counts[text]
        return counts

    @property
    def has_blanks(self) -> bool:
        """Whether it has empty cells that, among ticks, would mean no."""
        return not self._gaps_unknown and "" in self.texts

    @cached_property
    def known(self) -> int:
        return self.counts.total()

    @cached_property
    def sample(self) -> list[str]:
        """Distinct values from all over the column."""
        return list(islice(self.counts, 0, None, len(self.counts) // _SAMPLE + 1))

    @property
    def variety(self) -> float:
        """1 if no value repeats."""
        return len(self.counts) / max(self.known, 1)

    @property
    def is_unique(self) -> bool:
        """Whether nearly every row has a value, and none repeats."""
        return len(self.counts) == self.known >= 0.8 * len(self.texts)

    @property
    def is_constant(self) -> bool:
        return len(self.texts) > 1 and len(set(map(spelling_key, self.sample))) == 1

    def share(self, test: Callable[[str], object]) -> float:
        """Roughly, the share of known cells that pass a test."""
        passed = sum(self.counts[text] for text in self.sample if test(text))
        return passed / max(sum(map(self.counts.__getitem__, self.sample)), 1)

    def cells(self, meanings: Mapping[str, Cell]) -> list[Cell]:
        """A value with no meaning is missing."""
        return list(map(meanings.get, self.texts))

    def cite(self, text: str) -> str:
        return f"{text[:40]!r} in row {self.rows[self.texts.index(text)]}"

    def unread(self, meanings: Mapping[str, Cell]) -> str:
        """A remark on the values that a reading has no meaning for."""
        if len(meanings) >= len(self.counts):
            return ""
        strays = [text for text in self.counts if text not in meanings]
        more = sum(map(self.counts.__getitem__, strays)) - 1
        return f"took {self.cite(strays[0])}{f' and {more:,} more' if more else ''} as missing"


@dataclass(frozen=True)
class Understood:
    feature: Feature
    cells: list[Cell]
    remark: str = ""  # for the preview: what was assumed, or why it is not compared


def spelling_key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".") or text


def usual_spellings(counts: Iterable[tuple[str, int]]) -> dict[str, str]:
    """Each value's commonest spelling, where they differ only by case, width or a full stop.

    >>> usual_spellings([("red", 1), ("Red", 2)])
    {'Red': 'Red', 'red': 'Red'}
    """
    usual: dict[str, str] = {}
    ranked = sorted(counts, key=lambda pair: -pair[1])
    return {text: usual.setdefault(spelling_key(text), text) for text, _ in ranked}


def _as_typed(text: str) -> str:
    """So that 0 stands for 0.00 too."""
    return re.sub(r"(?<=\d)[.,]0{1,2}$", "", text.lower())


def _are_regions(header: str, others: set[str]) -> bool:
    """Whether NA beside these values is North America or Namibia."""
    lower = {text.lower() for text in others}
    if lower & {"north america", "americas", "namibia"}:
        return False
    longest = 6 if _REGION.within(header) else 2
    coded = all(text.isupper() and 1 < len(text) <= longest for text in others)
    return bool(lower & _WORLD) or (coded and len(others) > 1)
