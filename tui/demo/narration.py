"""A demo in words: captions where the script gives none, and the whole transcript."""

from collections.abc import Iterator

from catalog.model import Catalog
from catalog.text import counted
from engine.demos.rehearsal import Beat, Performance
from engine.sessions import answers
from engine.sessions.log import Display
from tui.phrases import progress
from tui.phrases.items import change, listed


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
    """Covers the answers that a script can give."""
    match beat.answer:
        case answers.Pick(item):
            return f"Picks {_name(catalog, item)}"
        case answers.Tweak(item, feature, direction):
            return f"Like {_name(catalog, item)}, but {change(catalog.column(feature), direction)}"
        case answers.Prefer(item, over):
            return f"Prefers {_name(catalog, item)} to {_name(catalog, over)}"
        case answers.Rate(item, stars):
            return f"Gives {_name(catalog, item)} {counted(stars, 'star')}"
        case answers.Accept(item):
            return f"Settles on {_name(catalog, item)}"
        case answers.Switch(mode):
            return f"Switches to {mode} mode"
        case answers.Focus(goal, only, context):
            focus = [*filter(None, [goal]), *context.values(), *only]
            return f"Turns to {listed(focus or ['everything'])}"
        case answers.CallEqual():
            return "About equal"
        case answers.Skip():
            return "Can't say"
        case answers.Reject():
            return "None of these"
        case answers.Undo():
            return "Takes that back"
    return f"Looks at the details of {_name(catalog, beat.details)}" if beat.details else ""


def _name(catalog: Catalog, item: str) -> str:
    return catalog.names[catalog.row(item)]
