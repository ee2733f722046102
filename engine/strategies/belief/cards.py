"""Choosing find mode's new cards: near the pick when refining, and farther out when refocusing."""

import numpy as np

from catalog.arrays import Floats
from catalog.model import Catalog
from catalog.similarity import between
from engine.strategies.belief.displays import Displays
from engine.strategies.protocol import Card, Turn

_REFINE_PULL = 0.02  # the utility that a card gives up by lying at the usual distance from the pick
_REFOCUS_PULL = 0.2  # and that a set gives up by falling wholly short of refocusing's reach


def new_cards(catalog: Catalog, displays: Displays, turn: Turn, reach: float) -> list[Card]:
    rows, fixed = displays.rows, [] if turn.carried is None else [0]
    count, distances = min(turn.count, len(rows) - len(fixed)), 1 - between(catalog, rows, rows)
    cost = _REFINE_PULL * distances[0] / (distances[0].mean() + 1e-9) if fixed else 0
    chosen: list[int] = []
    for _ in range(2 * count + (not fixed)):  # Each greedy choice is then made again.
        chosen = chosen[len(chosen) == count :]
        chosen.append(int(np.argmax(displays.worth_beside(fixed + chosen) - cost)))
    contrast = None
    if turn.phase == "refocus" and fixed:
        aims = reach * _spreads(distances, chosen[1:])[:, chosen[:1]] + 1e-9
        for _ in range(count + 1):
            chosen = chosen[:-1]
            cost = _REFOCUS_PULL * np.maximum(1 - _spreads(distances, chosen) / aims, 0).sum(axis=0)
            chosen.insert(0, int(np.argmax(displays.worth_beside(fixed + chosen) - cost)))
        contrast = max(chosen, key=lambda at: distances[0, at])
    return [Card(int(rows[at]), "contrast" if at == contrast else "likely") for at in chosen]


def _spreads(distances: Floats, chosen: list[int]) -> Floats:
    """With each row as one more card: the sum of distances from the pick, and between new cards."""
    from_pick = distances[0] + distances[0, chosen].sum()
    apart = distances[chosen].sum(axis=0) + distances[np.ix_(chosen, chosen)].sum() / 2
    return np.array([from_pick, apart] if chosen else [from_pick])
