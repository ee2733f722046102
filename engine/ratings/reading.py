"""A table's rows as opinions, with an account of those that could not be used."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats
from catalog.errors import UserError
from catalog.inference.numbers import Habit
from catalog.inference.scales import truth
from catalog.inference.values import Values
from catalog.model import Catalog
from catalog.readers import Table
from catalog.text import folded
from engine.crowd.collecting import Other
from engine.crowd.opinions import name_key
from engine.evidence import Traits
from engine.ratings.columns import ATTRIBUTES, Naming, Roles
from engine.ratings.contexts import read_contexts
from engine.ratings.items import Match, bare_id
from engine.ratings.marks import read_marks
from engine.ratings.outcomes import Outcomes, Side, chosen_rows
from engine.ratings.raters import rater_tombstone, read_traits
from engine.ratings.scale import Scale, without_strays, zero_means

_NONE = ("none", "none of these", "none of the above", "neither", "no choice", "opt out")


class Opinion(NamedTuple):
    user: str
    item: str
    other: Other  # in a choice among several, in order of id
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
        self,
        table: Table,
        roles: Roles,
        catalog: Catalog,
        match: Match,
        naming: Naming,
        erased: Container[str],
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
        self.forgotten = {user for user in set(self._users) if rater_tombstone(user) in erased}
        self.none_chosen = 0  # tasks
        factors = {factor: by_header[header] for factor, header in roles.factors.items()}
        self._contexts = read_contexts(factors, catalog.spec.context, len(self._users))
        readers = {"ratings": self._ratings, "comparisons": self._pairs, "choices": self._choices}
        self.opinions = list(readers[roles.kind]())
        if not self.opinions:
            raise self._unusable()

    @property
    def traits(self) -> dict[str, Traits]:
        roles = (role for role in (*ATTRIBUTES, "date") if role in self._cells)
        told = read_traits(self._users, {role: self._cells[role] for role in roles})
        forgotten = set(map(name_key, self.forgotten))
        return {user: traits for user, traits in told.items() if user not in forgotten}

    def _ratings(self) -> Iterator[Opinion]:
        texts, items, table = self._cells["rating"], self._items_by_id_or_name(), self._table
        values = Values(self.roles.headers["rating"], texts, table.rows)
        mark = "." if values.header in table.exact else self._decimal
        habit = Habit(mark or ("." if table.separator == "," else ""), certain=bool(mark))
        ratings, stated = read_marks(values, habit)
        self.scale = self.scale or stated
        known = ratings[np.isfinite(ratings)]
        if is_zero_unrated := not self.scale and self._is_zero_unrated(known):
            known = known[known != 0]
        within = self.scale or (without_strays(known) if len(known) else Scale(0, 0))
        fitting = within.holds(ratings).tolist()
        for row in self._answered():
            rating = float(ratings[row])
            if texts[row] not in values.counts:
                self._leave("no rating", row)
            elif is_zero_unrated and rating == 0:
                self._leave("a 0, taken as unrated (--scale 0 BEST would count it)", row)
            elif not fitting[row]:
                reason = "not a rating" if np.isnan(rating) else "a rating off the scale"
                self._leave(reason, row, texts[row])
            elif (item := items[row]) is None:
                self._leave_unknown(row, "item")
            else:
                yield Opinion(self._users[row], item, None, False, self._contexts[row], rating)

    def _is_zero_unrated(self, ratings: Floats) -> bool:
        header = self.roles.headers["rating"]
        is_personal = bool(re.match("(my|your) ?(rating|score)", folded(header)))
        meaning = zero_means(ratings, is_personal)
        if meaning == "unclear":
            best = without_strays(ratings[ratings > 0]).high
            raise UserError(
                f"Can't tell whether 0 in {header!r} is the lowest rating or means unrated."
                f" Give --scale 0 {best:g} to count it, or --scale 1 {best:g} to leave it out."
            )
        return meaning == "unrated"

    def _choices(self) -> Iterator[Opinion]:
        items, header = self._items_by_id_or_name(), self.roles.headers["chosen"]
        is_chosen = chosen_rows(Values(header, self._cells["chosen"], self._table.rows))
        for rows in self._tasks():
            shown = []
            for row in rows:
                if items[row] is not None:
                    shown.append(row)
                elif folded(self._cells["item"][row]) in _NONE:
                    is_chosen[row] = False
                else:
                    self._leave_unknown(row, "item")
            winners = {items[row] for row in rows if is_chosen[row]}
            others = tuple(sorted(filter(None, {items[row] for row in shown} - winners)))
            if not winners:
                self.none_chosen += bool(shown)
            elif len(winners) == 1 and (winner := next(iter(winners))) and others:
                user, context = self._users[rows[0]], self._contexts[rows[0]]
                other = others if len(others) > 1 else others[0]
                yield Opinion(user, winner, other, False, context, None)
            else:
                reason = "several chosen" if len(winners) > 1 else "no known item to compare"
                for row in shown:
                    self._leave(f"a task with {reason}", row)

    def _tasks(self) -> Iterator[list[int]]:
        """Each task's rows, person by person. Numbered tasks come in the order of their numbers."""
        labels = {text: bare_id(text) for text in Values("", self._cells["task"]).counts}
        people: dict[str, dict[str, list[int]]] = {}
        for row in self._answered():
            if task := labels.get(self._cells["task"][row]):
                people.setdefault(name_key(self._users[row]), {}).setdefault(task, []).append(row)
            else:
                self._leave("no task", row)
        for tasks in people.values():
            order = sorted(tasks, key=float) if all(map(str.isdecimal, tasks)) else tasks
            yield from (tasks[task] for task in order)

    def _pairs(self) -> Iterator[Opinion]:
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
                yield Opinion(self._users[row], first, second, side == 0, self._contexts[row], None)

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
            elif user in self.forgotten:
                self._leave("someone who was forgotten (--with-forgotten would take them)", row)
            elif controls and truth(controls[row]):
                self._leave("a control question, which repeats another", row)
            else:
                yield row

    def _items(self, role: str) -> list[str | None]:
        matches = {text: self._match(text) for text in set(self._cells[role])}
        return [matches[text] for text in self._cells[role]]

    def _items_by_id_or_name(self) -> list[str | None]:
        items = self._items("item")
        if "name" not in self._cells:
            return items
        return [item or named for item, named in zip(items, self._items("name"), strict=True)]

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
        if not self.left_out:
            return UserError("No task has a chosen row. Mark each task's choice with 1 or yes.")
        reason, left = max(self.left_out.items(), key=lambda entry: entry[1].rows)
        example = "".join(f" ({value!r})" for value in list(left.values)[:1])
        mend = "Check the file, or name its columns with flags."
        if reason == "an unknown item":
            mend = f"Use the ids or names of {self.catalog.title}, or another --catalog."
        return UserError(
            f"No row can be used: row {left.first} is left out for {reason}{example}. {mend}"
        )
