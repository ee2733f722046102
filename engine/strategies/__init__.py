"""Strategies by name: those listed here, installed ones, and those that the user has loaded."""

from pathlib import Path

from catalog.errors import UserError
from catalog.text import match_name
from engine.crowd.opinions import Fit
from engine.evidence import Mode
from engine.strategies import outside
from engine.strategies.adaptive import Adaptive
from engine.strategies.belief.strategy import Belief
from engine.strategies.camf import Camf
from engine.strategies.gamma import Gamma
from engine.strategies.more_like_this import (
    Critiquing,
    MoreLikeThis,
    PartialMoreLikeThis,
    WeightedMoreLikeThis,
)
from engine.strategies.protocol import Strategy

DEFAULT = "belief"
STRATEGIES: dict[str, type[Strategy]] = {
    "belief": Belief,
    "adaptive": Adaptive,
    "mlt": MoreLikeThis,
    "pmlt": PartialMoreLikeThis,
    "wmlt": WeightedMoreLikeThis,
    "critique": Critiquing,
    "camf": Camf,
    "gamma": Gamma,
}

_loaded: dict[str, type[Strategy]] = {}


def load_strategy(given: str | type, folder: Path = Path()) -> str:
    """The name by which sessions know a class, a `file.py:Class` in `folder`, or a typed name.

    This alone runs a file, so give it only what the user has just named.
    """
    if isinstance(given, type):
        if own := [name for name, strategy in STRATEGIES.items() if strategy is given]:
            return own[0]
        name, strategy = given.__name__, given
        if name in STRATEGIES:
            raise UserError(f"Pickwise has a strategy called {name}. Rename your class.")
    elif outside.names_a_file(given):
        name, strategy = given, outside.from_file(given, folder)
    else:
        return _spelling(given)
    _loaded[name] = outside.guarded(strategy, name)
    return name


def strategy_class(name: str) -> type[Strategy]:
    """The strategy of exactly this name, which may come from a database."""
    if known := STRATEGIES.get(name) or _loaded.get(name) or outside.installed(name):
        return known
    class_name = name.rpartition(":")[2]
    for loaded, strategy in reversed(_loaded.items()):  # its file may have moved since
        if loaded.rpartition(":")[2] == class_name:
            return strategy
    raise UserError(
        f"The strategy {name[:200]!r} is not loaded. Install its package, or name its file: "
        f"-s {name[:200] if outside.names_a_file(name) else 'FILE.py:CLASS'}"
    )


def strategy_for(mode: Mode, typed: str) -> str:
    """The name of a strategy that has this mode. Raises UserError."""
    name = typed if outside.names_a_file(typed) else _spelling(typed)
    if mode not in strategy_class(name).modes:
        suitable = ", ".join(strategies_for(mode))
        raise UserError(f"{name} has no {mode} mode. Choose from: {suitable}.")
    return name


def strategies_for(mode: Mode) -> list[str]:
    """Of Pickwise's own."""
    return [name for name, strategy in STRATEGIES.items() if mode in strategy.modes]


def crowd_fits() -> list[Fit]:
    """What the strategies fit to the crowd, as each declares in `fits`, to be trained ahead."""
    return list(dict.fromkeys(f for s in STRATEGIES.values() for f in s.fits))


def _spelling(typed: str) -> str:
    if typed in STRATEGIES or typed in _loaded:  # spares the search for installed ones
        return typed
    return match_name("strategy", typed, [*STRATEGIES, *outside.entry_points()])
