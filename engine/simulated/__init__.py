"""Simulated people. A new one is a `Person` subclass, listed in `PEOPLE`.

    person = PEOPLE["noisy"](catalog, target_row, rng, session.eligible)
    while not session.display.done:
        session.answer(person.answer(session.display))

They see only the catalog and the displays, and a strategy sees only their answers.
"""

from engine.simulated.buyers import Buyer, Linear, UsualBuyer
from engine.simulated.hunters import ByPercentile, Clumsy, Fickle, Narrow, Noisy, PrivateWeights
from engine.simulated.person import Person
from engine.simulated.shoppers import Palate, WithNeeds

PEOPLE: dict[str, type[Person]] = {
    "steady": Person,
    "noisy": Noisy,
    "private": PrivateWeights,
    "narrow": Narrow,
    "percentile": ByPercentile,
    "linear": Linear,
    "clumsy": Clumsy,
    "fickle": Fickle,
    "buyer": Buyer,
    "usual-buyer": UsualBuyer,
}

# These set limits, so they can't join an experiment that draws the query or the target for them.
SHOPPERS: dict[str, type[Person]] = {"needs": WithNeeds, "palate": Palate}
