"""The demo that a kiosk plays while it waits: on any catalog, and new each time."""

import numpy as np

from catalog.model import Catalog
from engine.demos.rehearsal import Performance, rehearse
from engine.demos.script import Actor, Cue, Script
from engine.evidence import Mode
from engine.sessions.log import Options
from engine.sessions.scope import eligible_items

_CUES: dict[Mode, tuple[Cue, ...]] = {
    "find": (
        Cue(say="No need to describe what you like. Just pick the card that appeals most."),
        Cue("play", "Our guest picks {item}.", rounds=8),
        Cue("accept", "{item}: that's the one."),
        Cue(say="Which will be yours?"),
    ),
    "compare": (
        Cue(say="No need to describe what you like. Just answer, and the ranking follows."),
        Cue("play", rounds=6),
        Cue("accept", "Our guest settles on {item}."),
        Cue(say="Which will be yours?"),
    ),
}


def attract_performance(catalog: Catalog, options: Options, seed: int) -> Performance:
    rows = np.flatnonzero(eligible_items(catalog, options))
    target = catalog.ids[np.random.default_rng(seed).choice(rows)]
    script = Script(
        catalog=catalog.name,
        mode=options.mode,
        strategy=options.strategy,
        k=options.k,
        seed=seed,
        only=options.only,
        goal=options.goal,
        person=Actor(target),
        steps=_CUES[options.mode],
    )
    return rehearse(script, catalog)
