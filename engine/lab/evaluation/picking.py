"""A person who picks on and never accepts, and what the engine makes of each pick."""

from typing import NamedTuple

import numpy as np

from engine.lab.evaluation.calibration import Claim
from engine.sessions.answers import AnyAnswer, Pick, Rate
from engine.sessions.log import Display
from engine.sessions.session import Session
from engine.simulated.person import Person
from engine.strategies.protocol import CLEARLY_BETTER


class Course(NamedTuple):
    regrets: list[float]  # of the top of the ranking, after each pick
    claims: list[Claim]  # none, from a strategy that states no confidence


def pick_through(session: Session, person: Person, picks: int) -> Course:
    """When nothing is left to ask, the last regret stands for the remaining picks."""
    catalog, unseen = session.catalog, session.eligible.copy()
    course = Course([], [])
    for count in range(1, picks + 1):
        if not (display := session.display).done:
            session.answer(answer_without_accepting(person, display))
            unseen[[catalog.rows[item] for item in display.shown]] = False
            if insight := session.insight():
                best_unseen = np.argmax(np.where(unseen, person.appeal, -np.inf))
                gap = person.regret(insight.favourite) - person.regret(int(best_unseen))
                right = person.is_content_with(insight.favourite)
                truth = gap <= CLEARLY_BETTER or not unseen.any()
                stated = float(insight.confidence)
                course.claims.append(Claim(count, stated, right, bool(insight.good_enough), truth))
        course.regrets.append(person.regret(catalog.rows[session.ranking(1)[0]]))
    return course


def answer_without_accepting(person: Person, display: Display) -> AnyAnswer:
    """Among equals, the carried item stays. A lone item in compare mode is rated."""
    if display.mode == "compare":
        if len(display.shown) == 1:
            return Rate(display.shown[0], person.stars(display.shown[0]))
        return person.answer(display)
    rows = person.look_at(display)
    carried_first = np.argsort([item != display.carried for item in display.shown], kind="stable")
    return Pick(person.catalog.ids[person.choose(rows[carried_first])])
