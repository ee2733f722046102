""" "Like this, but less smoky": the critiques that an item allows."""

from catalog.arrays import Mask
from catalog.model import Catalog
from catalog.words import tr
from engine.sessions.answers import AnyAnswer, Pick, Tweak
from engine.strategies.critiquing import directions
from tui.phrases.items import capital, change, stated
from tui.screens.chooser import Alternative, Chooser, among


def tweak_chooser(catalog: Catalog, row: int, eligible: Mask, or_pick: bool) -> Chooser[AnyAnswer]:
    """Offers no direction that the person's limits rule out, such as pricier than a budget."""
    item, choices = catalog.ids[row], []
    for column in sorted(catalog.compared, key=lambda column: -column.feature.weight):
        possible = list(directions(column, row))
        if possible and column.positions is not None:
            at, known = column.positions[row], column.positions[column.known & eligible]
            room = {"more": (known > at).any(), "less": (known < at).any()}
            possible = [direction for direction in possible if room.get(direction)]
        for direction in possible:
            answer: AnyAnswer = Tweak(item, column.name, direction)
            choices.append(
                Alternative(
                    capital(change(column, direction)), answer, stated(column, column.cells[row])
                )
            )
    if or_pick:
        choices.append(Alternative(tr("No change"), Pick(item), tr("just pick it")))
    return Chooser(tr("Like {name}, but…", name=catalog.names[row]), among(choices))
