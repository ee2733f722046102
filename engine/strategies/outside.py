"""Other people's strategies: finding them, and turning their faults into one line."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

import numpy as np

from catalog.arrays import Floats
from catalog.errors import UserError, unknown
from catalog.text import plain
from engine.evidence import Evidence, Mode
from engine.strategies.protocol import Card, Insight, Reason, Setting, Strategy, Turn

_GROUP = "pickwise.strategies"
_REASONS = [reason for reason in get_args(Reason) if reason != "carried"]  # the session gives that


def names_a_file(name: str) -> bool:
    return ".py:" in name or name.endswith(".py")


def entry_points() -> dict[str, Any]:
    from importlib import metadata  # slow to import, and most sessions need none

    return {point.name: point for point in metadata.entry_points(group=_GROUP)}


def installed(name: str) -> type[Strategy] | None:
    if (point := _entry_point(name)) is None:
        return None
    with _reporting(name):
        strategy = point.load()
    return guarded(strategy, name)


def from_file(reference: str, folder: Path) -> Any:
    """Runs the file of `file.py:Class`, and gives the class."""
    if reference.endswith(".py"):
        raise UserError(f"Name the class too, as in {reference[:200]}:MyStrategy.")
    file, _, class_name = reference.rpartition(":")
    with _reporting(reference):
        path = (folder / Path(file).expanduser()).resolve()
        if not path.is_file():
            raise UserError(f"There is no file {file[:200]!r} for the strategy. Check the path.")
        members = vars(_module(path, path.stat().st_mtime_ns))
    if class_name not in members:
        own = (n for n, member in members.items() if hasattr(member, "modes"))
        raise unknown(f"class in {path.name}:", class_name, own)
    return members[class_name]


def guarded(strategy: Any, name: str) -> type[Strategy]:
    """The strategy behind checks, so that a fault in it stops one answer and names its cause."""
    if not isinstance(strategy, type):
        raise _fault(name, "is not a class")
    return _guarded(strategy, name)


@cache
def _guarded(strategy: Any, name: str) -> type[Strategy]:
    modes = getattr(strategy, "modes", None)
    if not isinstance(modes, tuple | list) or not modes or set(modes) - set(get_args(Mode)):
        raise _fault(name, 'needs modes = ("find",), ("compare",) or ("find", "compare")')
    for method in ("select", "scores"):
        if getattr(strategy, method, None) in (None, getattr(Strategy, method)):
            raise _fault(name, f"needs a method {method}")
    settings = {
        key: getattr(strategy, key) for key in Strategy.__annotations__ if hasattr(strategy, key)
    }
    return type(strategy.__name__, (_Guard,), {"name": name, "inner": strategy, **settings})


class _Guard(Strategy):
    name: str
    inner: Any

    def __init__(self, setting: Setting) -> None:
        self._size = len(setting.catalog)
        with _reporting(self.name):
            self._strategy = self.inner(setting)

    def select(self, evidence: Sequence[Evidence], turn: Turn) -> list[Card]:
        available = turn.available.copy()  # the strategy may use it up
        with _reporting(self.name):
            cards = self._strategy.select(evidence, turn)
        if not isinstance(cards, list | tuple) or not all(isinstance(c, Card) for c in cards):
            raise _fault(self.name, "must return a list of Card(row, reason) from select")
        for row, reason in cards:
            if not (isinstance(row, int | np.integer) and 0 <= row < self._size and available[row]):
                raise _fault(self.name, f"chose row {row} twice, or outside turn.available")
            available[row] = False
            if reason not in _REASONS:
                raise unknown(f"reason from the strategy {self.name}:", reason, _REASONS)
        if len(cards) > turn.count:
            raise _fault(self.name, f"chose {len(cards)} cards where turn.count is {turn.count}")
        return [Card(int(row), reason) for row, reason in cards]

    def scores(self, evidence: Sequence[Evidence]) -> Floats:
        with _reporting(self.name):
            scores = np.asarray(self._strategy.scores(evidence), dtype=float)
        if scores.shape != (self._size,) or np.isnan(scores).any():
            raise _fault(self.name, f"must return {self._size:,} scores, one a row and none NaN")
        return scores

    def insight(self, evidence: Sequence[Evidence]) -> Insight | None:
        with _reporting(self.name):
            insight = getattr(self._strategy, "insight", lambda _: None)(evidence)
        if insight is not None and not isinstance(insight, Insight):
            raise _fault(self.name, "must return an Insight or None from insight")
        return insight


@cache
def _entry_point(name: str) -> Any:
    return entry_points().get(name)


@cache
def _module(path: Path, modified: int) -> ModuleType:
    """A file is run once, and again if it has changed."""
    spec = spec_from_file_location(f"pickwise_strategy_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(path.parent))  # for its neighbours; last, so that none hides a package
    spec.loader.exec_module(module)
    return module


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        # The first frame that is neither ours nor the import system's is the author's own line.
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
        own = [f for f in theirs if f.filename == theirs[0].filename]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        cause = plain(f"{type(error).__name__}: {error}")[:300]
        raise UserError(f"The strategy {name} failed: {cause}{where}") from error


def _fault(name: str, fault: str) -> UserError:
    return UserError(f"The strategy {name} {fault}.")
