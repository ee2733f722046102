"""A held-out person answering questions from their recorded opinions."""

from collections.abc import Sequence

import numpy as np

from catalog.model import Catalog
from engine.lab.evaluation.people.panel import Rater
from engine.sessions.answers import AnyAnswer, CallEqual, Pick, Rate, Skip


class Respondent:
    """Answer n is turned round if `flips[n]`: the worse item wins, or 4 stars become 2."""

    def __init__(self, catalog: Catalog, person: Rater, flips: Sequence[bool] = ()) -> None:
        self.person = person
        self.ids = [catalog.ids[row] for row in person.items.tolist()]
        self.places = {item: place for place, item in enumerate(self.ids)}
        self.verdicts = person.verdicts
        self.asked = np.zeros(self.verdicts.shape, dtype=bool)  # pairs whose order was told
        self._rated = np.zeros(len(self.ids), dtype=bool)
        self._flips = iter(flips)

    def answer(self, shown: Sequence[str]) -> AnyAnswer:
        """A rating of one item, or a verdict on two."""
        places = [self.places[item] for item in shown]
        flipped = next(self._flips, False)
        if len(places) == 1:
            self._rated[places] = True
            self.asked |= np.outer(self._rated, self._rated)
            stars = round(float(self.person.stars[places[0]]))
            return Rate(shown[0], 6 - stars if flipped else stars)
        self.asked[places, places[::-1]] = True
        verdict = self.verdicts[places[0], places[1]]
        if np.isnan(verdict):
            return Skip()
        if verdict == 0:
            return CallEqual()
        return Pick(shown[0] if (verdict > 0) != flipped else shown[1])

    def pick(self, shown: Sequence[str], carried: str | None) -> str:
        """The best of several; among equals the carried one, else the first."""
        return max(shown, key=lambda item: (self.person.stars[self.places[item]], item == carried))

    def sees_favourite(self, shown: Sequence[str]) -> bool:
        return bool(self.person.favourites[[self.places[item] for item in shown]].any())
