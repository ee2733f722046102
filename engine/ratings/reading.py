"""A table's rows as opinions, with an account of those that could not be used."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from catalog.errors import UserError
from catalog.inference.numbers import Habit
from catalog.inference.scales import truth
from catalog.inference.values import Values
from catalog.model import Catalog
from catalog.readers import Table
from engine.evidence import Traits
from engine.ratings.columns import ATTRIBUTES, Naming, Roles
from engine.ratings.contexts import read_contexts
from engine.ratings.items import Match
from engine.ratings.marks import read_marks
from engine.ratings.outcomes import Outcomes, Side
from engine.ratings.raters import read_traits
from engine.ratings.scale import Scale, without_strays


class Given(NamedTuple):
    user: str
    item: str
    other: str | None  # in a comparison, the item that lost or tied
    tie: bool
    context: str  # JSON
    rating: float | None  # on the file's own scale


@dataclass
class LeftOut:
    """The rows that were left out for one reason."""

    rows: int = 0
    first: int = 0  # the first one's number in the file
    values: Counter[str] = field(default_factory=Counter)


class OpinionFile:
    """Raises UserError if no row can be used."""

    def __init__(
        self, table: Table, roles: Roles, catalog: Catalog, match: Match, naming: Naming
    ) -> None:
        by_header = dict(zip(table.headers, table.columns, strict=True))
        self.roles = roles
        self.catalog = catalog
        self.scale = naming.scale and Scale(*naming.scale)
        self._decimal = naming.reading.decimal
        self.left_out: dict[str, LeftOut] = {}
        self._table = table
        self._cells = {role: by_header[header] for role, header in roles.headers.items()}
        self._users = self._cells.get("user") or [naming.by] * len(table.rows)
        self._match = match
        factors = {factor: by_header[header] for factor, header in roles.factors.items()}
        self._contexts = read_contexts(factors, catalog.spec.context, len(self._users))
        self.opinions = list(self._ratings() if "rating" in roles.headers else self._comparisons())
        if not self.opinions:
            raise self._unusable()

    @property
    def traits(self) -> dict[str, Traits]:
        roles = (role for role in (*ATTRIBUTES, "date") if role in self._cells)
        return read_traits(self._users, {role: self._cells[role] for role in roles})

    def _ratings(self) -> Iterator[Given]:
        texts, items = self._cells["rating"], self._items("item")
        if "name" in self._cells:
            items = [item or named for item, named in zip(items, self._items("name"), strict=True)]
        table = self._table
        values = Values(self.roles.headers["rating"], texts, table.rows)
        mark = "." if values.header in table.exact else self._decimal
        habit = Habit(mark or "." * (table.separator == ","), certain=bool(mark))
        ratings, stated = read_marks(values, habit)
        self.scale = self.scale or stated
        known = ratings[np.isfinite(ratings)]
        within = self.scale or (without_strays(known) if len(known) else Scale(0, 0))
        fitting = within.holds(ratings).tolist()
        for row in self._answered():
            rating = float(ratings[row])
            if texts[row] not in values.counts:
                self._leave("no rating", row)
            elif not fitting[row]:
                reason = "not a rating" if np.isnan(rating) else "a rating off the scale"
                self._leave(reason, row, texts[row])
            elif (item := items[row]) is None:
                self._leave_unknown(row, "item")
            else:
                yield Given(self._users[row], item, None, False, self._contexts[row], rating)

    def _comparisons(self) -> Iterator[Given]:
        firsts, seconds = self._items("winner"), self._items("loser")
        sides = self._sides(firsts, seconds)
        for row in self._answered():
            first, second = firsts[row], seconds[row]
            if first is None or second is None:
                self._leave_unknown(row, "loser" if first else "winner")
            elif first == second:
                self._leave("an item against itself", row, first)
            elif (side := sides[row]) is None:
                self._leave("no clear winner", row, self._cells["outcome"][row])
            else:
                if side < 0 or (side == 0 and second < first):
                    first, second = second, first
                yield Given(self._users[row], first, second, side == 0, self._contexts[row], None)

    def _sides(self, firsts: list[str | None], seconds: list[str | None]) -> list[Side]:
        headers = self.roles.headers
        outcomes = Outcomes((headers["winner"], headers["loser"]), (firsts, seconds), self._match)
        sides: list[Side] = [1] * len(self._users)
        if "outcome" in headers:
            sides = outcomes.read(headers["outcome"], self._cells["outcome"])
        elif self.roles.first_wins_by_default:
            for header, cells in zip(self._table.headers, self._table.columns, strict=True):
                if header not in self.roles.used and outcomes.could_be(cells):
                    raise UserError(
                        f"{header!r} may say which item won. If so, name it with --outcome COLUMN;"
                        " if not, name the preferred item with --winner COLUMN."
                    )
        for row, text in enumerate(self._cells.get("tie", ())):
            if truth(text):
                sides[row] = 0
        return sides

    def _answered(self) -> Iterator[int]:
        controls = self._cells.get("control")
        for row, user in enumerate(self._users):
            if not user:
                self._leave("no user", row)
            elif controls and truth(controls[row]):
                self._leave("a control question, which repeats another", row)
            else:
                yield row

    def _items(self, role: str) -> list[str | None]:
        matches = {text: self._match(text) for text in set(self._cells[role])}
        return [matches[text] for text in self._cells[role]]

    def _leave_unknown(self, row: int, role: str) -> None:
        typed = self._cells[role][row]
        self._leave("an unknown item" if typed else "no item", row, typed)

    def _leave(self, reason: str, row: int, value: str = "") -> None:
        if reason not in self.left_out:
            self.left_out[reason] = LeftOut(first=self._table.rows[row])
        self.left_out[reason].rows += 1
        if value:
            self.left_out[reason].values[value[:80]] += 1

    def _unusable(self) -> UserError:
        reason, left = max(self.left_out.items(), key=lambda entry: entry[1].rows)
        example = "".join(f" ({value!r})" for value in list(left.values)[:1])
        mend = "Check the file, or name its columns with flags."
        if reason == "an unknown item":
            mend = f"Use the ids or names of {self.catalog.title}, or another --catalog."
        return UserError(
            f"No row can be used: row {left.first} is left out for {reason}{example}. {mend}"
        )
