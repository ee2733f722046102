"""Which item won: of a row's two, or of a task's rows."""

from collections.abc import Sequence

from catalog.errors import UserError
from catalog.inference.scales import truth
from catalog.inference.values import Values
from catalog.text import folded
from engine.ratings.items import Match, bare_id

Side = int | None  # 1 for the first, -1 for the second, 0 for a tie; None if it does not say

_WORDS = {
    **dict.fromkeys(("1", "a", "left", "l", "first"), 1),
    **dict.fromkeys(("2", "b", "right", "r", "second"), -1),
    **dict.fromkeys(("tie", "tied", "draw", "equal", "same", "both", "about equal"), 0),
}
_LEAST_SHARE_READ = 0.9


def chosen_rows(values: Values) -> list[bool]:
    marks = {text: truth(text) for text in values.counts}
    if None not in marks.values():
        return [bool(marks.get(text)) for text in values.texts]
    unclear = next(text for text, mark in marks.items() if mark is None)
    raise UserError(
        f"Can't tell whether {values.cite(unclear)} of {values.header!r} means chosen."
        " Write 1 or yes for the chosen item, and 0 or no for the others."
    )


class Outcomes:
    """Reads a column against the two columns of items, which are given as catalog ids."""

    def __init__(
        self,
        headers: tuple[str, str],
        items: tuple[Sequence[str | None], Sequence[str | None]],
        match: Match,
    ) -> None:
        self._words = _WORDS | {folded(headers[0]): 1, folded(headers[1]): -1}
        self._items = items
        self._match = match

    def read(self, header: str, cells: Sequence[str]) -> list[Side]:
        named, worded = self._readings(cells)
        # Ids can be 1 and 2 as well, so the whole column is read in one way.
        if named.count(None) <= worded.count(None):
            return named
        if unclear := sorted({bare_id(text) for text in set(cells)} & {"0", "-1"}):
            raise UserError(
                f"Can't tell which item {unclear[0]} stands for in {header!r}."
                " Write the winner's id there, or 1, 2 or tie."
            )
        return worded

    def could_be(self, cells: Sequence[str]) -> bool:
        """Whether a column that no header gave away seems to name the winners."""
        return any(
            -1 in sides and sides.count(None) <= (1 - _LEAST_SHARE_READ) * len(cells)
            for sides in self._readings(cells)
        )

    def _readings(self, cells: Sequence[str]) -> tuple[list[Side], list[Side]]:
        """As the winner's id or name, and as a word for its side."""
        distinct = set(cells)
        words = {t: None if t[:1] == "-" else self._words.get(folded(bare_id(t))) for t in distinct}
        ids = {text: self._match(text) or "" for text in distinct}
        named = [
            1 if ids[said] == a else -1 if ids[said] == b else 0 if words[said] == 0 else None
            for said, a, b in zip(cells, *self._items, strict=True)
        ]
        return named, [words[said] for said in cells]
