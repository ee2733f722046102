"""Where a session stands and what it has learned, in plain words."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, assert_never

from catalog.directions import directions, roles
from catalog.model import Catalog
from catalog.text import counted
from catalog.words import tr
from engine.sessions import answers
from engine.sessions.answers import AboutItem, AnyAnswer, SettingAside
from engine.sessions.log import Display, Step
from engine.strategies.protocol import Insight, Leaning, Reason
from tui.phrases.items import capital, change, extreme, having, is_towards, items, listed, prefixes
from tui.phrases.vocabulary import Grammar, grammar, is_absence, is_plural, noun

# Each is a long way of saying it, then a short one.
REASONS: dict[Reason, tuple[str, str]] = {
    "carried": ("kept from the last round", "kept"),
    "varied": ("here for variety", "for variety"),
    "similar": ("close to what you like", "close match"),
    "likely": ("might suit you", "might suit"),
    "contrast": ("different on purpose", "a contrast"),
    "leader": ("your leader so far", "leader"),
    "challenger": ("might do better", "challenger"),
}
_MOST_SAID = 3


def phase(display: Display) -> tuple[str, str]:
    return {
        "start": (tr("Starting"), tr("a first look around")),
        "refine": (tr("Refining"), tr("closer to your pick")),
        "refocus": (tr("Widening"), tr("trying something different")),
    }[display.phase]


def leaning(catalog: Catalog, taste: Leaning) -> str:
    column = catalog.columns[taste.feature]
    if taste.towards != "value":
        return extreme(column, taste.towards == "high")
    return having(column, taste.value)


def learned(catalog: Catalog, insight: Insight, room: int = 1000) -> str:
    """ "Price matters most, then weight. You lean smoky and dry.", cut down to fit `room`."""
    usual = {(name, "high" if sign > 0 else "low") for name, sign in directions(catalog).items()}
    priorities = insight.priorities[:_MOST_SAID]
    # That price matters says "affordable" already.
    tastes = [t for t in insight.leanings if not (t.feature in priorities and t[:2] in usual)]
    orders = [f"{_order(catalog, part)}." for part in prefixes(priorities)]
    leans = []
    for part in prefixes(_worth_saying(catalog, tastes)[:_MOST_SAID]):
        lean = _lean(catalog, part)
        if insight.indifferent:
            leans.append(f"{lean}; {indifference(catalog, insight.indifferent[:1])}.")
        leans.append(f"{lean}.")
    # With room for one sentence, "smoky" says more than that smoke matters.
    is_taste = not orders or any(taste.feature == priorities[0] for taste in tastes)
    ways = [f"{order} {lean}" for order in orders[:-1] or orders for lean in leans]
    ways += leans if is_taste else orders
    return next((way for way in ways if len(way) <= room), ways[-1] if ways else "")


def _order(catalog: Catalog, features: Sequence[str]) -> str:
    first, *rest = (catalog.columns[name] for name in features)
    name = capital(noun(first))
    most = f"{name} {'matter' if is_plural(name) else 'matters'} most"
    return f"{most}, then {listed([noun(column) for column in rest])}" if rest else most


def _worth_saying(catalog: Catalog, tastes: Sequence[Leaning]) -> list[Leaning]:
    """A flavour that is avoided comes after those that are liked, and one is enough."""
    avoided = [
        taste
        for taste in tastes
        if taste.towards == "low" and is_absence(catalog.columns[taste.feature], high=False)
    ]
    # Cheap picks tend to have little RAM, but nobody is looking for that.
    merits = catalog.derived(roles).items()
    unwanted = {
        (name, "low" if sign > 0 else "high") for name, (role, sign) in merits if role != "price"
    }
    return [t for t in tastes if t not in avoided and t[:2] not in unwanted] + avoided[:1]


def _lean(catalog: Catalog, tastes: Sequence[Leaning]) -> str:
    """Adjectives make a sentence; a mix of them and names can only make a list."""
    said = [leaning(catalog, taste) for taste in tastes]
    adjectives = all(
        taste.towards != "value" and grammar(catalog.columns[taste.feature]) is Grammar.ADJECTIVE
        for taste in tastes
    )
    if not adjectives or said[0].startswith("not "):
        return f"Your taste: {', '.join(said)}"
    if said[-1].startswith("not "):
        return f"You lean {listed(said[:-1])}, {said[-1]}"
    return f"You lean {listed(said)}"


def indifference(catalog: Catalog, features: Sequence[str]) -> str:
    nouns = [noun(catalog.columns[name]) for name in features[:3]]
    verb = "don't" if len(nouns) > 1 or is_plural(nouns[0]) else "doesn't"
    return f"{listed(nouns)} {verb} seem to matter"


def still_fit(fitting: int, eligible: int) -> str:
    if fitting >= eligible:
        return f"All {eligible:,} still fit" if eligible > 1 else "Only 1 fits"
    return f"About {fitting:,} of {eligible:,} still {'fits' if fitting == 1 else 'fit'}"


def verdicts(insight: Insight) -> list[str]:
    """Ways to say why the favourite is worth taking now, longest first; none if it is not."""
    if insight.confidence >= 0.5:
        claim = f"I think this is it ({min(insight.confidence, 0.99):.0%})"
        return [f"{claim}, and you can stop.", claim] if insight.good_enough else [claim]
    if insight.good_enough:
        reason = "nothing unseen is likely to be clearly better."
        return [f"You can stop: {reason}", capital(reason), "You can stop."]
    return []


def questions_left(count: int) -> str:
    return (
        tr("about 1 question left")
        if count == 1
        else tr("about {count} questions left", count=count)
    )


def acknowledgement(catalog: Catalog, answer: AnyAnswer) -> str:
    """For an answer whose effect the cards alone would not make plain."""
    if not isinstance(answer, SettingAside):
        return ""
    return f"{catalog.names[catalog.row(answer.item)]} won't be shown again. u undoes that."


class Said(NamedTuple):
    answer: str
    over: str = ""  # what a pick beat


def trail(catalog: Catalog, standing: Sequence[Step]) -> list[Said]:
    """Each answer that still stands, oldest first."""
    said = (_said(catalog, before.display, step.answer) for before, step in pairwise(standing))
    return list(filter(None, said))


def _said(catalog: Catalog, display: Display, answer: AnyAnswer) -> Said | None:
    def name(item: str) -> str:
        return catalog.names[catalog.row(item)]

    match answer:
        case answers.Tweak(item, feature, direction):
            tweak = change(catalog.columns[feature], direction)
            return Said(tr("{name}, but {change}", name=name(item), change=tweak))
        case answers.Pick(item) | answers.Prefer(item):
            beaten = [name(other) for other in _beaten(display, answer)]
            return Said(name(item), listed(beaten)) if beaten else None
        case answers.Rate(item, stars):
            return Said(f"{name(item)} {stars}★")
        case answers.CallEqual():
            return Said(" = ".join(map(name, display.shown)))
        case answers.Reject():
            return Said(tr("none of these"))
        case answers.Skip():
            return Said(tr("can't say"))
        case answers.Dismiss(item):
            return Said(f"never {name(item)}")
        case answers.Had(item):
            return Said(f"had {name(item)}" + (f" {answer.stars}★" if answer.stars else ""))
        case answers.Steer():
            return Said("new limits or wishes")
        case answers.Start() | answers.Accept() | answers.Undo():
            return None
        case answers.Switch() | answers.Focus() | answers.Restore():
            return None
        case _:
            assert_never(answer)


def _beaten(display: Display, answer: AnyAnswer) -> list[str]:
    if isinstance(answer, answers.Pick | answers.Tweak):
        return [item for item in display.shown if item != answer.item]
    return [answer.over] if isinstance(answer, answers.Prefer) else []


def why(
    catalog: Catalog, row: int, standing: Sequence[Step], insight: Insight | None, eligible: int
) -> list[str]:
    """The grounds for an item: what the person did, and the tastes that it meets."""
    item, grounds = catalog.ids[row], []
    beaten: set[str] = set()
    for before, step in pairwise(standing):
        answer = step.answer
        if isinstance(answer, AboutItem) and answer.item == item:
            beaten.update(_beaten(before.display, answer))
            if isinstance(answer, answers.Rate | answers.Had) and answer.stars:
                grounds = [f"You gave it {counted(answer.stars, 'star')}."]
    if beaten:
        grounds.insert(0, f"You picked it over {counted(len(beaten), 'other')}.")
    tastes = [t for t in (insight.leanings if insight else ()) if _meets(catalog, row, t)]
    if met := [leaning(catalog, taste) for taste in _worth_saying(catalog, tastes)]:
        grounds.append(f"It fits your taste: {', '.join(met[:4])}.")
    seen = len({shown for step in standing for shown in step.display.shown})
    set_aside = sum(isinstance(step.answer, SettingAside) for step in standing)
    within = " within your limits" if eligible + set_aside < len(catalog) else ""
    if eligible == 1:
        grounds.append(f"It is the only {catalog.spec.noun}{within}.")
    else:
        share = f"{seen:,} of" if seen < eligible else "all"
        among = f"the {items(catalog, eligible)}{within}" if within else items(catalog, eligible)
        grounds.append(f"You saw {share} {among}.")
    return grounds


def _meets(catalog: Catalog, row: int, taste: Leaning) -> bool:
    column = catalog.columns[taste.feature]
    cell = column.cells[row]
    if taste.towards != "value":
        return is_towards(column, row, high=taste.towards == "high")
    return bool(cell == taste.value or (isinstance(cell, list) and taste.value in cell))
