"""Which item a step means: by its card, by its name, or by the simulated person's choice."""

import numpy as np

from catalog.arrays import Ints
from catalog.errors import UserError
from catalog.search import find_item
from catalog.text import folded, match_name
from engine.demos.script import Actor, Cue
from engine.sessions.answers import AnyAnswer, Pick, Rate
from engine.sessions.log import Display
from engine.sessions.session import Session
from engine.simulated import PEOPLE
from engine.simulated.person import Person


class Cast:
    def __init__(self, session: Session, actor: Actor | None) -> None:
        self.session = session
        self.person = None if actor is None else _person(session, actor)
        self._looked: tuple[Display, Ints] | None = None

    def subject(self, cue: Cue) -> str:
        """The item that a step is about."""
        display = self.session.display
        if cue.card is not None:
            return self.named(cue.card)
        if cue.item is not None:
            must_be_shown = cue.do in ("pick", "critique")
            return self._among_shown(cue.item) if must_be_shown else self.named(cue.item)
        if cue.do in ("accept", "details") and (display.done or display.mode == "compare"):
            return display.choice or display.carried or self.session.ranking(1)[0]
        if self.person and display.shown:
            return self.session.catalog.ids[self.person.choose(self._look(self.person))]
        if cue.do in ("accept", "details") and display.carried:
            return display.carried
        if len(display.shown) == 1:
            return display.shown[0]
        raise UserError(f'{cue.do} needs an item. Add card = 1, or item = "its name".')

    def named(self, reference: int | str) -> str:
        """A card by its place, or any item by its id or name."""
        shown, catalog = self.session.display.shown, self.session.catalog
        if isinstance(reference, str):
            return catalog.ids[find_item(catalog, reference)]
        if reference > len(shown):
            raise UserError(f"There is no card {reference} here: the round shows {len(shown)}.")
        return shown[reference - 1]

    def free_answer(self) -> AnyAnswer | None:
        """What the person would say; None once they see what they want, or nothing is left."""
        person, display = self.person, self.session.display
        if person is None:
            raise UserError("play needs someone to play. Add a [person].")
        if display.done:
            return None
        rows = self._look(person)
        if display.mode == "find" and person.found(rows) is not None:
            return None
        row = person.choose(rows)
        item = self.session.catalog.ids[row]
        if display.mode == "compare" and len(rows) == 1:
            return Rate(item, person.stars(item))
        if self.session.strategy_name(display.mode) == "critique":
            return person.critique(row)
        return Pick(item)

    def _look(self, person: Person) -> Ints:
        """A person looks at each display once, however many steps dwell on it."""
        if self._looked is None or self._looked[0] is not self.session.display:
            self._looked = self.session.display, person.look_at(self.session.display)
        return self._looked[1]

    def _among_shown(self, typed: str) -> str:
        """Part of a name is enough, if only one card has it."""
        catalog, words = self.session.catalog, set(folded(typed).split())
        names = {item: catalog.names[catalog.row(item)] for item in self.session.display.shown}
        fitting = [item for item, name in names.items() if words <= set(folded(name).split())]
        if words and len(fitting) == 1 and typed not in names:
            return fitting[0]
        if (item := self.named(typed)) not in names:
            raise UserError(
                f"{typed!r} is not shown in this round. Give a card's number, or one of: "
                f"{'; '.join(names.values())}."
            )
        return item


def _person(session: Session, actor: Actor) -> Person:
    catalog = session.catalog
    kind = PEOPLE[match_name("kind", actor.kind, PEOPLE)]
    rng = np.random.default_rng((session.options.seed or 0) % 2**64)
    if actor.target is None:
        target = int(rng.choice(np.flatnonzero(session.eligible)))
    else:
        target = find_item(catalog, actor.target)
    if not session.eligible[target]:
        raise UserError(f"{catalog.names[target]} is outside the limits. Name another target.")
    return kind(catalog, target, rng, session.eligible)
