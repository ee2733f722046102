"""A demo in words: captions where the script gives none, and the whole transcript."""

from collections.abc import Iterator

from catalog.model import Catalog
from catalog.text import counted
from engine.demos.rehearsal import Beat, Performance
from engine.sessions.log import Display
from tui.phrases import progress
from tui.phrases.items import change, listed

_PLAIN = {
    "tie": "About equal",
    "skip": "Can't say",
    "none": "None of these",
    "undo": "Takes that back",
}


def caption(catalog: Catalog, beat: Beat) -> str:
    return beat.caption or _deed(catalog, beat) or _outcome(catalog, beat.display)


def transcript(performance: Performance) -> Iterator[str]:
    catalog, last = performance.catalog, None
    yield f"{performance.script.title} ({catalog.title})"
    for beat in performance.beats:
        if beat.display != last:
            yield ""
            yield from _round(catalog, last := beat.display)
        if beat.caption:
            yield f"  “{' '.join(beat.caption.split())}”"
        if deed := _deed(catalog, beat):
            yield f"  > {deed}"


def _round(catalog: Catalog, display: Display) -> Iterator[str]:
    if display.done:
        yield _outcome(catalog, display)
        return
    doing = progress.phase(display)[0] if display.mode == "find" else "Comparing"
    yield f"Round {display.cycle} · {doing}"
    for place, item in enumerate(display.shown, 1):
        mark = " (the pick)" if item == display.carried else ""
        yield f"  {place}  {_name(catalog, item)}{mark}"


def _outcome(catalog: Catalog, display: Display) -> str:
    if display.choice is not None:
        return f"The choice: {_name(catalog, display.choice)}"
    return "Nothing is left to ask." if display.done else ""


def _deed(catalog: Catalog, beat: Beat) -> str:
    if (answer := beat.answer) is None:
        return f"Looks at the details of {_name(catalog, beat.details)}" if beat.details else ""
    item = _name(catalog, answer.item)
    if answer.feature and answer.direction:
        return f"Like {item}, but {change(catalog.column(answer.feature), answer.direction)}"
    focus = [*filter(None, [answer.goal]), *answer.context.values(), *answer.only]
    return {
        **_PLAIN,
        "pick": f"Picks {item}",
        "prefer": f"Prefers {item} to {_name(catalog, answer.over)}",
        "rate": f"Gives {item} {counted(answer.stars or 0, 'star')}",
        "accept": f"Settles on {item}",
        "mode": f"Switches to {answer.mode} mode",
        "focus": f"Turns to {listed(focus or ['everything'])}",
    }[answer.action]


def _name(catalog: Catalog, item: str | None) -> str:
    return "" if item is None else catalog.names[catalog.row(item)]
