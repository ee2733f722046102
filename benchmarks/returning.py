"""What earlier sessions do to later ones, through a real database."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from catalog.importing import import_file
from catalog.model import Catalog
from engine.crowd.opinions import Crowd
from engine.lab.evaluation.contenders import open_session
from engine.lab.evaluation.picking import answer_without_accepting
from engine.sessions.log import Options
from engine.simulated import PEOPLE
from engine.simulated.person import Person
from engine.strategies import load_strategy
from engine.workspace.sessions import start_session
from engine.workspace.workspace import Workspace

CROWDS = ("empty", "30 visitors", "one key-masher")
LATER_PEOPLE = 25  # for each crowd that is drawn
_HUNTERS = ("steady", "noisy", "private")
_QUESTIONS = 15
_MASHED_KEYS = 300  # two minutes of them


@contextmanager
def _empty_workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "s.db")) as workspace:
        yield workspace


def _hunter(catalog: Catalog, rng: np.random.Generator) -> Person:
    """Each wants an item drawn at random, so no one's picks say anything about another's."""
    return PEOPLE[rng.choice(_HUNTERS)](catalog, int(rng.integers(len(catalog))), rng)


def top_ten_hits(catalog: Catalog, strategy: str, job: tuple[str, int]) -> list[bool]:
    """For each later person, whether compare mode ends on one of their ten best items."""
    kind, seed = job
    rng, name = np.random.default_rng([seed, 0]), load_strategy(strategy)
    with _empty_workspace() as workspace:
        for visitor in range(30 if kind == "30 visitors" else 0):
            options = Options(("find", "compare")[visitor % 2], name, seed=int(rng.integers(2**31)))
            session, person = start_session(workspace, catalog, options), _hunter(catalog, rng)
            while not session.display.done and len(session.steps) <= _QUESTIONS:
                session.answer(person.answer(session.display))
        if kind == "one key-masher":
            session = start_session(workspace, catalog, Options("compare", name, seed=seed))
            while not session.display.done and len(session.steps) <= _MASHED_KEYS:
                session.pick(session.display.shown[rng.integers(2)])
        opinions = workspace.crowds.opinions(catalog)
    crowd, hits = Crowd(catalog, lambda: opinions), []
    for later in range(1, LATER_PEOPLE + 1):
        rng = np.random.default_rng([seed, later])
        options = Options("compare", seed=int(rng.integers(2**31)))
        session = open_session(catalog, strategy, options, crowd)
        person = Person(catalog, int(rng.integers(len(catalog))), rng)
        while not session.display.done and len(session.steps) <= _QUESTIONS:
            session.answer(answer_without_accepting(person, session.display))
        best = person.appeal[catalog.row(session.ranking(1)[0])]
        hits.append(bool(np.sum(person.appeal > best) < 10))
    return hits


def questions_to_sort(strategy: str, seed: int) -> tuple[int, int, bool]:
    """For 24 names; then, for the same profile, with three more; and whether the order is right."""
    rng = np.random.default_rng(seed)
    names = [f"Name {first}{second}" for first in "ABC" for second in "abcdefghi"]
    worth = dict(zip(names, rng.permutation(len(names)), strict=True))
    options, counts = Options("compare", load_strategy(strategy), seed=seed, user="Ann"), []
    with _empty_workspace() as workspace, tempfile.TemporaryDirectory() as folder:
        for size in (24, 27):
            (path := Path(folder, "names.txt")).write_text("\n".join(names[:size]))
            catalog = import_file(path, "names").catalog
            liking = dict(zip(catalog.ids, map(worth.get, catalog.names), strict=True)).get
            session = start_session(workspace, catalog, options)
            while not session.display.done:
                session.pick(max(session.display.shown, key=liking))
            counts.append(len(session.steps) - 1)
        return *counts, session.ranking() == sorted(catalog.ids, key=liking, reverse=True)
