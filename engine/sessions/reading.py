"""What a step of the log says. A session, a profile's past and the crowd all read it here."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from catalog.model import Catalog
from engine.evidence import (
    Accepted,
    Choice,
    Context,
    Critique,
    Evidence,
    Mode,
    NoneOfThese,
    Rating,
    Tie,
)
from engine.sessions import answers
from engine.sessions.answers import AboutItem, AnyAnswer


class Trial(NamedTuple):
    """An answer, with the display and the situation in which it was given."""

    mode: Mode
    shown: Sequence[str]
    answer: AnyAnswer
    context: Context


def evidence_from(catalog: Catalog, trial: Trial) -> tuple[Evidence, ...]:
    """What an answer says of taste. Items and features that the catalog lost are passed over."""
    rows, (mode, cards, answer, context) = catalog.rows, trial
    item = answer.item if isinstance(answer, AboutItem) else None
    if item is not None and item not in rows:
        return ()
    others = tuple([rows[card] for card in cards if card != item and card in rows])
    match answer:
        case answers.Pick():
            return (Choice(rows[answer.item], others, mode=mode, context=context),)
        case answers.Tweak(item, feature, direction):
            pick = Choice(rows[item], others, mode=mode, context=context)
            critique = Critique(rows[item], feature, direction, mode=mode, context=context)
            return (pick, critique) if feature in catalog.columns else (pick,)
        case answers.Accept(item):
            beaten = others if item in cards else ()
            return (Accepted(rows[item], beaten, mode=mode, context=context),)
        case answers.Prefer(item, over):
            if over in rows:
                return (Choice(rows[item], (rows[over],), mode=mode, context=context),)
        case answers.Rate(item, stars) | answers.Had(item, stars):
            if stars is not None:
                return (Rating(rows[item], stars, mode=mode, context=context),)
        case answers.CallEqual():
            if len(others) > 1:
                return (Tie(others, mode=mode, context=context),)
        case answers.Reject():
            if others:
                return (NoneOfThese(others, mode=mode, context=context),)
        case answers.Start() | answers.Skip() | answers.Undo() | answers.Switch():
            pass
        case answers.Focus() | answers.Steer() | answers.Dismiss() | answers.Restore():
            pass  # These change what is in force, which only a session's own progress follows.
        case _:
            assert_never(answer)
    return ()
