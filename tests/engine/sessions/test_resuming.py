"""Whatever a person does, and whenever the program restarts, the session is the same."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from catalog.bundled import load_bundled
from catalog.errors import UserError
from engine.sessions.log import Answer, Options
from engine.strategies import STRATEGIES
from engine.workspace.sessions import resume_session, start_session
from engine.workspace.workspace import Workspace

PLACES = load_bundled("south-tyrol")
IDS = tuple(PLACES.ids[::12])
items = st.sampled_from(IDS)
places = st.integers(0, 5)


class Restarts(RuleBasedStateMachine):
    """`live` is never closed. Its twin gets the same answers, and is restarted at random."""

    def __init__(self):
        super().__init__()
        self.folder, self.stores = tempfile.TemporaryDirectory(), []

    @initialize(strategy=st.sampled_from(list(STRATEGIES)), k=st.integers(2, 6), seed=places)
    def begin(self, strategy, k, seed):
        self.stores = [Workspace(Path(self.folder.name, name)) for name in ("live.db", "twin.db")]
        options = Options(STRATEGIES[strategy].modes[0], strategy, k, seed, "ann", among=IDS)
        self.live, self.twin = (
            start_session(workspace, PLACES, options) for workspace in self.stores
        )

    def give(self, answer):
        for session in (self.live, self.twin):
            with suppress(UserError):
                session.answer(answer)

    def card(self, place):
        shown = self.live.display.shown or IDS
        return shown[place % len(shown)]

    @rule(action=st.sampled_from(["pick", "pick", "pick", "accept"]), place=places)
    def choose(self, action, place):
        self.give(Answer(action, self.card(place)))

    @rule(action=st.sampled_from(["tie", "skip", "none", "undo", "undo"]))
    def say(self, action):
        self.give(Answer(action))

    @rule(item=items, over=items)
    def prefer(self, item, over):
        self.give(Answer("prefer", item, over))

    @rule(place=places, stars=st.integers(1, 5))
    def rate(self, place, stars):
        self.give(Answer("rate", self.card(place), stars=stars))

    @rule(place=places, direction=st.sampled_from(["more", "less", "other"]))
    def critique(self, place, direction):
        self.give(Answer("critique", self.card(place), feature="effort", direction=direction))

    @rule(mode=st.sampled_from(["find", "compare"]))
    def switch(self, mode):
        self.give(Answer("mode", mode=mode))

    @rule(goal=st.sampled_from([None, *PLACES.spec.goals]))
    def focus(self, goal):
        self.give(Answer("focus", goal=goal))

    @rule(action=st.sampled_from(["dismiss", "had", "restore"]), place=places, item=items)
    def set_aside(self, action, place, item):
        self.give(Answer(action, self.card(place) if place else item))

    @rule(only=st.sampled_from([(), ("effort=easy",)]), end=st.sampled_from([None, "low", "high"]))
    def steer(self, only, end):
        self.give(Answer("steer", only=only, query={"effort": end}))

    @rule()
    def restart(self):
        path = self.stores[1].database.path
        self.stores[1].close()
        self.stores[1] = Workspace(path)
        self.twin = resume_session(self.stores[1])

    @invariant()
    def twins_agree(self):
        assert self.twin.display == self.live.display
        assert self.twin.ranking() == self.live.ranking()
        assert self.twin.insight() == self.live.insight()

    @invariant()
    def the_display_is_sound(self):
        display = self.live.display
        assert len(set(display.shown)) == len(display.shown)
        assert set(display.shown) <= set(self.live.ranking())
        assert display.carried in (None, *display.shown)

    def teardown(self):
        for workspace in self.stores:
            workspace.close()
        self.folder.cleanup()


TestRestarts = Restarts.TestCase
TestRestarts.settings = settings(
    max_examples=40, stateful_step_count=25, derandomize=True, deadline=None
)
