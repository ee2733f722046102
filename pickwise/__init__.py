"""Pickwise as a library. Each name loads when it is first used; docs/python.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from catalog.errors import UserError
    from catalog.model import Catalog
    from catalog.similarity import between
    from engine.evidence import (
        Accepted,
        Choice,
        Critique,
        Evidence,
        Like,
        NoneOfThese,
        Rating,
        SetAside,
        Tie,
        Wish,
    )
    from engine.lab.evaluation.rows import compare, evaluate, evaluate_regret
    from engine.library import Store, open_catalog
    from engine.sessions.log import Answer, Display
    from engine.sessions.session import Session
    from engine.strategies.belief.config import BeliefConfig
    from engine.strategies.belief.strategy import Belief
    from engine.strategies.protocol import Card, Insight, Leaning, Setting, Strategy, Turn
    from tui.phrases.reasons import results

__all__ = [
    "Accepted", "Answer", "Belief", "BeliefConfig", "Card", "Catalog", "Choice", "Critique",
    "Display", "Evidence", "Insight", "Leaning", "Like", "NoneOfThese", "Rating", "Session",
    "SetAside", "Setting", "Store", "Strategy", "Tie", "Turn", "UserError", "Wish", "between",
    "compare", "evaluate", "evaluate_regret", "open_catalog", "results",
]  # fmt: skip

_NAMES_BY_MODULE = {
    "catalog.errors": "UserError",
    "catalog.model": "Catalog",
    "catalog.similarity": "between",
    "engine.evidence": (
        "Accepted Choice Critique Evidence Like NoneOfThese Rating SetAside Tie Wish"
    ),
    "engine.lab.evaluation.rows": "compare evaluate evaluate_regret",
    "engine.library": "Store open_catalog",
    "engine.sessions.log": "Answer Display",
    "engine.sessions.session": "Session",
    "engine.strategies.belief.config": "BeliefConfig",
    "engine.strategies.belief.strategy": "Belief",
    "engine.strategies.protocol": "Card Insight Leaning Setting Strategy Turn",
    "tui.phrases.reasons": "results",
}

if not TYPE_CHECKING:  # or a type checker would take any name

    def __getattr__(name):
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'pickwise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
