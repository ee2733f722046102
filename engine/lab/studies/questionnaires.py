"""Questionnaires as data, and their scores."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Annotated

from msgspec import Meta, Struct

from catalog.errors import UserError, unknown
from engine.evidence import PERSONALITY

Words = Annotated[str, Meta(min_length=1, max_length=500)]
Name = Annotated[str, Meta(min_length=1, max_length=60)]
_TRAIT_POINTS = 7


def check_unique(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise UserError(f"{count} {what} {name!r}. Give each its own.")


class Statement(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    text: Words
    reverse: bool = False  # agreeing counts against the score
    trait: str = ""
    expect: int | None = None  # an attention check: the point to choose, counted from 1


class Questionnaire(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    label: Words
    scale: Annotated[tuple[Words, ...], Meta(min_length=2, max_length=9)]
    statements: Annotated[tuple[Statement, ...], Meta(min_length=1, max_length=200)]
    benchmark: Annotated[float, Meta(ge=0, le=100)] | None = None
    by_personality: bool = False

    @property
    def is_inventory(self) -> bool:
        """Whether it measures personality traits, and so has no overall score."""
        return any(statement.trait for statement in self.statements)

    @property
    def scored(self) -> list[Statement]:
        """The statements that are no attention checks."""
        return [statement for statement in self.statements if statement.expect is None]

    def check(self) -> None:
        if not self.scored:
            raise UserError("It holds only attention checks. Ask them in a `questions` step.")
        for statement in self.statements:
            if statement.expect is not None and not 1 <= statement.expect <= len(self.scale):
                raise UserError(f"expect is a point of the scale, from 1 to {len(self.scale)}.")
        if not self.is_inventory:
            return
        for statement in self.scored:
            if statement.trait not in PERSONALITY:
                raise unknown("trait", statement.trait, PERSONALITY)
        if len(self.scale) != _TRAIT_POINTS:
            raise UserError(f"Traits are measured on {_TRAIT_POINTS} points. Mend the scale.")

    def score(self, answers: Sequence[int]) -> float:
        """From 0 to 100. For ten statements on five points, this is Brooke's rule for the SUS."""
        points = self.points(answers)
        return 100 * (sum(points) - len(points)) / (len(points) * (len(self.scale) - 1))

    def traits(self, answers: Sequence[int]) -> dict[str, float]:
        """Each trait's mean, from 1 to 7."""
        by_trait = defaultdict(list)
        for statement, points in zip(self.scored, self.points(answers), strict=True):
            by_trait[statement.trait].append(points)
        return {trait: fmean(points) for trait, points in by_trait.items() if trait}

    def failed_checks(self, answers: Sequence[int]) -> int:
        pairs = zip(self.statements, answers, strict=True)
        return sum(statement.expect not in (None, answer) for statement, answer in pairs)

    def points(self, answers: Sequence[int]) -> list[int]:
        """What each scored statement counts, from an answer to every statement."""
        return [
            len(self.scale) + 1 - answer if statement.reverse else answer
            for statement, answer in zip(self.statements, answers, strict=True)
            if statement.expect is None
        ]
