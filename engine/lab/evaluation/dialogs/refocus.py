"""Does refocus look further afield than refine? Both are asked, on the same history."""

from dataclasses import dataclass

import numpy as np

from catalog.model import Catalog
from catalog.similarity import between
from engine.crowd.opinions import Crowd
from engine.lab.evaluation.contenders import class_of
from engine.lab.evaluation.dialogs.play import Job, open_dialog
from engine.lab.evaluation.picking import answer_without_accepting
from engine.lab.evaluation.settings import DialogSettings
from engine.lab.intervals import Estimate, ratio_interval
from engine.sessions.answers import Pick
from engine.strategies.protocol import Phase, Setting, Turn

_PICKS = 8


@dataclass(frozen=True)
class Widening:
    """Refocus over refine. Distance is 1 less the catalog's similarity."""

    turns: int
    from_pick: Estimate  # how far the new cards lie from the pick
    between_cards: Estimate  # and from each other
    same_cards: Estimate  # the share of turns with the same cards either way


def distances(catalog: Catalog, settings: DialogSettings, job: Job) -> list[float]:
    """Sums over a dialog: turns, those with the same cards, and each phase's two distances."""
    session, person = open_dialog(catalog, settings, job)
    strategy = class_of(job[0].strategy)(Setting(catalog, session.eligible, Crowd(catalog)))
    unseen, sums = session.eligible.copy(), np.zeros(6)
    for count in range(min(_PICKS, settings.cap)):
        unseen[[catalog.rows[item] for item in session.display.shown]] = False
        if unseen.sum() < settings.k:
            break
        session.answer(answer := answer_without_accepting(person, session.display))
        if session.display.done:
            break
        assert isinstance(answer, Pick)  # as always in find mode
        pick = catalog.row(answer.item)
        carried, new = (pick, settings.k - 1) if strategy.carries else (None, settings.k)
        phases: tuple[Phase, ...] = ("refine", "refocus")
        cards, spreads = [], []
        for phase in phases:
            rng = np.random.default_rng([job[1].session_seed, count])
            turn = Turn("find", phase, new, carried, unseen.copy(), frozenset(), rng)
            cards.append(sorted(card.row for card in strategy.select(session.evidence, turn)))
            rows = np.array([pick, *cards[-1]])
            apart = 1 - between(catalog, rows, rows)
            pairs = apart[1:, 1:][np.triu_indices(len(rows) - 1, 1)]
            spreads += [apart[0, 1:].mean(), pairs.sum() / max(len(pairs), 1)]
        sums += [1, cards[0] == cards[1], *spreads]
    return list(sums)


def widening(dialogs: list[list[float]]) -> Widening:
    turns, same, refine_pick, refine_cards, refocus_pick, refocus_cards = np.array(dialogs).T
    return Widening(
        int(turns.sum()),
        ratio_interval(refocus_pick, refine_pick),
        ratio_interval(refocus_cards, refine_cards),
        ratio_interval(same, turns),
    )
