"""Checking that an answer makes sense for the display that it answers."""

from collections.abc import Collection
from typing import assert_never

from msgspec.structs import replace

from catalog.errors import UserError
from catalog.model import Catalog
from engine.evidence import Critique
from engine.sessions import answers
from engine.sessions.answers import AboutDisplay, AboutItem, AnyAnswer
from engine.sessions.log import Display
from engine.sessions.scope import checked_focus
from engine.sessions.wishes import checked_query
from engine.strategies import critiquing


def checked_answer(
    catalog: Catalog, display: Display, set_aside: Collection[str], answer: AnyAnswer
) -> AnyAnswer:
    """The answer with its names resolved. Raises UserError."""
    if display.choice is not None and not isinstance(answer, answers.Undo):
        raise UserError("This session has ended with a choice. Undo that, or start another.")
    if display.done and isinstance(answer, AboutDisplay):
        raise UserError("There is nothing left to ask. Accept an item, or undo.")
    if isinstance(answer, AboutItem):
        catalog.row(answer.item)
        if isinstance(answer, AboutDisplay) and answer.item not in display.shown:
            raise UserError(f"{answer.item!r} is not shown. Pick from: {', '.join(display.shown)}.")
    match answer:
        case answers.Start():
            raise UserError("This session has started already. Answer it, or start another.")
        case answers.Tweak(item, feature, direction):
            feature = catalog.column(feature).name
            critiquing.check(catalog, Critique(catalog.row(item), feature, direction))
            return replace(answer, feature=feature)
        case answers.Prefer(item, over):
            if catalog.row(item) == catalog.row(over):
                raise UserError("An item can't be preferred to itself. Name two items.")
        case answers.Rate(stars=stars) | answers.Had(stars=stars):
            if stars is not None and not 1 <= stars <= 5:
                raise UserError(f"stars is {stars}. Give 1 to 5.")
        case answers.Focus(goal=goal, context=context):
            goal, context = checked_focus(catalog, goal, context)
            return replace(answer, goal=goal, context=context)
        case answers.Steer(query=query):
            return replace(answer, query=checked_query(catalog, query))
        case answers.Restore(item):
            if item not in set_aside:
                raise UserError(f"{item[:80]!r} is not set aside, so it can't be restored.")
        case answers.Pick() | answers.CallEqual() | answers.Skip() | answers.Reject():
            pass
        case answers.Accept() | answers.Undo() | answers.Switch() | answers.Dismiss():
            pass
        case _:
            assert_never(answer)
    return answer
