"""Playing a script through with no screen, which settles every answer and caption."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.errors import UserError, unknown
from catalog.model import Catalog
from engine.demos.casting import Cast
from engine.demos.script import MOST_STEPS, PLACEHOLDER, Cue, Move, Script
from engine.sessions.answers import AboutItem, AnyAnswer, Prefer, Rate
from engine.sessions.log import Display, answer_from
from engine.sessions.session import Session
from engine.toml_files import within

_USUAL_ROUNDS = {"find": 30, "compare": 6}  # rounds that `play` lasts unless it is told
_ONE_ITEM = ("card", "item")
_FIELDS_BY_MOVE: dict[Move, tuple[str, ...]] = {
    "pick": _ONE_ITEM,
    "accept": _ONE_ITEM,
    "details": _ONE_ITEM,
    "prefer": (*_ONE_ITEM, "over"),
    "rate": (*_ONE_ITEM, "stars"),
    "critique": (*_ONE_ITEM, "feature", "direction"),
    "mode": ("mode",),
    "focus": ("goal", "only", "context"),
    "play": ("rounds",),
}


@dataclass(frozen=True)
class Beat:
    """A caption over a display, and then perhaps an answer or a look at an item's details."""

    display: Display
    caption: str
    seconds: float | None
    answer: AnyAnswer | None = None
    details: str | None = None


@dataclass(frozen=True)
class Performance:
    script: Script
    catalog: Catalog
    beats: tuple[Beat, ...]

    def session(self, after: int = 0) -> Session:
        """A fresh session, as it stands after so many beats."""
        session = Session.unsaved(self.catalog, self.script.options())
        for beat in self.beats[:after]:
            if beat.answer:
                session.answer(beat.answer)
        return session


def rehearse(script: Script, catalog: Catalog) -> Performance:
    if not (script.steps or script.person):
        raise UserError("It has nothing to play. Add [[steps]], or a [person].")
    session = Session.unsaved(catalog, script.options())
    with within("person"):
        players = Cast(session, script.person)
    beats: list[Beat] = []
    for number, cue in enumerate(script.steps or (Cue("play"), Cue("accept")), 1):
        with within(f"step {number}"):
            _check_keys(cue)
            for beat in _beats(cue, players):
                beats.append(beat)
                if beat.answer:
                    session.answer(beat.answer)
            if len(beats) > MOST_STEPS:
                raise UserError(f"A demo may have at most {MOST_STEPS} steps and rounds. Cut it.")
    if not beats or beats[-1].answer:  # the last answer's outcome deserves a look too
        beats.append(Beat(session.display, "", None))
    return Performance(script, catalog, tuple(beats))


def _check_keys(cue: Cue) -> None:
    allowed = ("do", "say", "seconds", *_FIELDS_BY_MOVE.get(cue.do, ()))
    for key in cue.__struct_fields__:
        if key not in allowed and getattr(cue, key) not in (None, (), {}):
            if cue.do == "say":
                raise UserError(f'It has {key} but no action. Add one, such as do = "pick".')
            raise UserError(f"{cue.do} takes no {key}. Leave it out.")
    if cue.card is not None and cue.item is not None:
        raise UserError("It has both card and item. Give one of them.")


def _beats(cue: Cue, players: Cast) -> Iterator[Beat]:
    """Each beat's answer must be given before the next is asked for."""
    session = players.session

    def beat(say: str, answer: AnyAnswer | None = None, details: str | None = None) -> Beat:
        caption = _filled(say, players, answer, details)
        return Beat(session.display, caption, cue.seconds, answer, details)

    if cue.do == "say":
        yield beat(cue.say)
    elif cue.do == "details":
        yield beat(cue.say, details=players.subject(cue))
    elif cue.do == "play":
        for _ in range(cue.rounds or _USUAL_ROUNDS[session.display.mode]):
            if (answer := players.free_answer()) is None:
                return
            yield beat(cue.say, answer)
    else:
        yield beat(cue.say, _answer(cue, players))


def _answer(cue: Cue, players: Cast) -> AnyAnswer:
    fields = {key: getattr(cue, key) for key in _FIELDS_BY_MOVE.get(cue.do, ()) if key != "card"}
    if "item" in fields:
        fields["item"] = players.subject(cue)
    if cue.over is not None:
        fields["over"] = players.named(cue.over)
    if cue.do == "rate" and cue.stars is None and players.person:
        fields["stars"] = players.person.stars(fields["item"])
    return answer_from(cue.do, fields)


def _filled(caption: str, players: Cast, answer: AnyAnswer | None, details: str | None) -> str:
    if not PLACEHOLDER.search(caption):
        return caption
    session, catalog = players.session, players.session.catalog
    items = {
        "item": answer.item if isinstance(answer, AboutItem) else details,
        "over": answer.over if isinstance(answer, Prefer) else None,
        "leader": session.ranking(1)[0],
        "target": players.person and catalog.ids[players.person.target],
    }
    values: dict[str, object] = {
        **{key: catalog.names[catalog.row(item)] for key, item in items.items() if item},
        **({"stars": answer.stars} if isinstance(answer, Rate) else {}),
        "round": session.display.cycle,
        "total": f"{session.eligible.sum():,}",
    }

    def fill(found: re.Match[str]) -> str:
        if found[1] not in values:
            raise unknown("placeholder for this step:", found[1], values)
        return str(values[found[1]])

    return PLACEHOLDER.sub(fill, caption)
