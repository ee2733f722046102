"""A study's arms, the orders in which people meet them, and balanced random assignment."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.evidence import Mode
from engine.lab.studies.questionnaires import Name, Words
from engine.sessions.log import Options

Order = tuple[str, ...]  # the arms that one participant meets
Preference = Literal["pick", "rate", "tie", "none", "critique"]
ANSWERS: dict[Mode, tuple[Preference, ...]] = {
    "find": ("pick", "none", "critique"),
    "compare": ("pick", "tie", "rate"),
}


class Arm(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    mode: Mode
    strategy: Words
    k: int = 3
    answers: Annotated[tuple[Preference, ...], Meta(min_length=1)] | None = None
    only: tuple[str, ...] = ()
    catalog: Words | None = None  # none: the study's

    @property
    def actions(self) -> tuple[Preference, ...]:
        return self.answers or ANSWERS[self.mode]

    def options(self) -> Options:
        return Options(self.mode, self.strategy, self.k, only=self.only)


def counterbalanced(arms: Sequence[str]) -> list[Order]:
    """A Williams design: each arm comes in each place, and after each other, equally often.

    >>> ["".join(order) for order in counterbalanced("ABCD")]
    ['ABDC', 'BCAD', 'CDBA', 'DACB']
    """
    count = len(arms)
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    orders = [tuple(arms[(at + shift) % count] for at in first) for shift in range(count)]
    if count % 2:
        orders += [order[::-1] for order in orders]
    return orders


def draw_order(
    orders: Sequence[Order], block_size: int | None, chance: Random, sizes: Mapping[Order, int]
) -> Order:
    """One of the places left in the present block, each as likely as another.

    The block is read off how many have each order, so one that fell behind through `forget` or
    `merge` catches up. `sizes` knows an order by its first two arms, which settle the rest.
    """
    places = (block_size or len(orders)) // len(orders)
    counts = [sizes.get(order[:2], 0) for order in orders]
    full = (min(counts) // places + 1) * places
    return chance.choices(orders, [max(full - count, 0) for count in counts])[0]
