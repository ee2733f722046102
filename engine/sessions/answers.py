"""Checking that an answer makes sense for the display that it answers."""

from msgspec.structs import replace

from catalog.errors import UserError
from catalog.model import Catalog
from engine.evidence import Critique
from engine.sessions.log import Action, Answer, Display
from engine.sessions.scope import checked_focus, well_typed
from engine.sessions.wishes import checked_query
from engine.strategies import critiquing

_NEEDS: dict[Action, tuple[str, ...]] = {
    "pick": ("item",),
    "prefer": ("item", "over"),
    "rate": ("item", "stars"),
    "critique": ("item", "feature", "direction"),
    "accept": ("item",),
    "mode": ("mode",),
    "dismiss": ("item",),
    "had": ("item",),
    "restore": ("item",),
}
_MAY_HAVE: dict[Action, tuple[str, ...]] = {
    "focus": ("goal", "only", "context"),
    "steer": ("only", "query"),
    "had": ("stars",),
}
_ABOUT_THE_DISPLAY = ("pick", "critique", "tie", "skip", "none")


def checked_answer(catalog: Catalog, display: Display, answer: Answer) -> Answer:
    """The answer with its names resolved. Raises UserError."""
    answer = well_typed(answer, Answer)
    _check_fields(answer)
    if answer.action == "start":
        raise UserError("This session has started already. Answer it, or start another.")
    if display.choice is not None and answer.action != "undo":
        raise UserError("This session has ended with a choice. Undo that, or start another.")
    if display.done and answer.action in _ABOUT_THE_DISPLAY:
        raise UserError("There is nothing left to ask. Accept an item, or undo.")
    rows = [catalog.row(item) for item in (answer.item, answer.over) if item is not None]
    if answer.action in _ABOUT_THE_DISPLAY and answer.item not in (None, *display.shown):
        raise UserError(f"{answer.item!r} is not shown. Pick from: {', '.join(display.shown)}.")
    if len(set(rows)) < len(rows):
        raise UserError("An item can't be preferred to itself. Name two items.")
    if answer.stars is not None and not 1 <= answer.stars <= 5:
        raise UserError(f"stars is {answer.stars}. Give 1 to 5.")
    if answer.feature is not None and answer.direction is not None:
        feature = catalog.column(answer.feature).name
        critiquing.check(catalog, Critique(rows[0], feature, answer.direction))
        return replace(answer, feature=feature)
    if answer.action == "focus":
        goal, context = checked_focus(catalog, answer.goal, answer.context)
        return replace(answer, goal=goal, context=context)
    if answer.action == "steer":
        return replace(answer, query=checked_query(catalog, answer.query))
    return answer


def _check_fields(answer: Answer) -> None:
    needed, optional = _NEEDS.get(answer.action, ()), _MAY_HAVE.get(answer.action, ())
    for name in answer.__struct_fields__[1:]:
        given = getattr(answer, name) not in (None, (), {})
        if name in needed and not given:
            raise UserError(f"The answer {answer.action!r} needs a field {name!r}. Add one.")
        if given and name not in needed + optional:
            raise UserError(f"{answer.action} takes no {name}. Leave it out.")
