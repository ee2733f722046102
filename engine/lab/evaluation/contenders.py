"""Strategies under test: those that sessions know, the rivals, and classes from outside."""

import sys
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from catalog.errors import UserError
from catalog.model import Catalog
from catalog.text import match_name
from engine.crowd.opinions import Crowd
from engine.lab.evaluation.rivals import RIVALS
from engine.lab.evaluation.settings import Contender
from engine.sessions.log import Options
from engine.sessions.session import Background, Session
from engine.strategies import STRATEGIES, load_strategy, outside, strategy_class
from engine.strategies.protocol import Strategy


def resolved(
    contenders: Iterable[Contender | None], also: Collection[str] = ()
) -> tuple[Contender, ...]:
    """With names spelled as listed, and none twice. Raises UserError."""
    found: dict[str, Contender] = {}
    for given in filter(None, contenders):
        if isinstance(given, str) and not outside.names_a_file(given):
            names = [*STRATEGIES, *RIVALS, *also, *outside.entry_points()]
            given = match_name("strategy", given, names)
        else:
            load_strategy(given)
        if found.setdefault(label(given), given) != given:
            raise UserError(f"Two strategies are called {label(given)}. Rename one.")
    return tuple(found.values())


def check_importable(contenders: Iterable[Contender]) -> None:
    """A worker process gets a class by importing it, so it must be in a file, at the top level."""
    for given in contenders:
        if isinstance(given, type) and (
            "<locals>" in given.__qualname__
            or not hasattr(sys.modules.get(given.__module__), "__file__")
        ):
            raise UserError(
                f"Other processes can't import {label(given)}. Define it at the top level of a"
                " file, or use workers=1."
            )


def label(contender: Contender) -> str:
    return contender if isinstance(contender, str) else contender.__name__


def class_of(contender: Contender) -> type[Strategy]:
    return strategy_class(_loaded(contender))


def open_session(
    catalog: Catalog, contender: Contender, options: Options, crowd: Crowd | None = None
) -> Session:
    options = replace(options, strategy=_loaded(contender))
    return Session.unsaved(catalog, options, Background(crowd or Crowd(catalog)))


def _loaded(contender: Contender) -> str:
    """Loaded at each use, since a worker process starts with none."""
    return load_strategy(
        RIVALS.get(contender, contender) if isinstance(contender, str) else contender
    )
