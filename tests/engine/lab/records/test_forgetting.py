"""Whatever happens to two databases after `forget`, the old data never comes back."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from catalog.errors import UserError
from engine.evidence import Traits
from engine.lab.records.erasing import forget
from engine.lab.records.merging import merge
from engine.ratings.adding import add_ratings
from engine.ratings.columns import Naming
from engine.sessions.log import Options
from engine.workspace.sessions import start_session
from engine.workspace.workspace import Workspace

# Each person's spellings, under the part of the name that they all share.
PEOPLE = {"nobie": ["Zénobie", "zÉnobie", "Ze\u0301nobie"], "uillon": ["Quillon", "quillon"]}
ITEMS = ["ardbeg-10", "talisker-10", "oban-14"]

places = st.sampled_from([0, 1])
people = st.sampled_from([(who, name) for who, names in PEOPLE.items() for name in names])


class TwoDatabases(RuleBasedStateMachine):
    """Every datum holds a marker, which is looked for in the files' bytes."""

    def __init__(self):
        super().__init__()
        self.temporary = TemporaryDirectory()
        self.folder = Path(self.temporary.name)
        self.spaces = [Workspace(self.folder / f"{place}.db") for place in (0, 1)]
        self.numbers = count(1001)
        self.club = ["bystander,oban-14,3"]  # a file of ratings that only grows
        self.markers = defaultdict(set)  # by person
        self.owners = {}  # by session
        self.sessions = [set(), set()]  # those that each database must hold
        self.banned = [set(), set()]  # markers
        self.forgotten = [set(), set()]  # people
        self.absent = [set(), set()]  # of those, who has not come back anywhere

    def teardown(self):
        for space in self.spaces:
            space.close()
        self.temporary.cleanup()

    def came_back(self, who, *markers):
        self.markers[who].update(markers)
        for absent in self.absent:
            absent.discard(who)

    @initialize(place=places, person=people)
    def start(self, place, person):
        self.describe(place, person)
        self.play(place, person, own_file=False)

    @rule(place=places, person=people, own_file=st.booleans())
    def play(self, place, person, own_file):
        (who, name), space, catalog = person, self.spaces[place], "whisky"
        secret = f"secret{next(self.numbers)}"
        if own_file:
            catalog = self.folder / f"{secret}.csv"
            catalog.write_text("name,size\n" + "".join(f"{secret} {n},{n}\n" for n in range(4)))
        options = Options(strategy="adaptive", user=name, crowd="none")
        session = start_session(space, space.catalogs.open(str(catalog)), options)
        session.pick(session.display.shown[0])
        self.came_back(who, session.id, secret)
        self.sessions[place].add(session.id)
        self.owners[session.id] = who

    @rule(place=places, person=people)
    def describe(self, place, person):
        openness = f"3.{next(self.numbers)}7"
        self.spaces[place].profiles.save(person[1], Traits(openness=float(openness)))
        self.came_back(person[0], f":{openness}")

    @rule(place=places, person=people, item=st.sampled_from(ITEMS), alone=st.booleans())
    def add_ratings(self, place, person, item, alone):
        row = f"{person[1]},{item},{1 + next(self.numbers) % 5}"
        self.club += [] if alone else [row]
        path = self.folder / f"from {person[1]}.csv"
        path.write_text("\n".join(["user,item,rating", *([row] if alone else self.club)]), "utf-8")
        try:
            add_ratings(self.spaces[place], path, "whisky", Naming(scale=(1, 5)))
        except UserError as error:
            assert "forgotten" in str(error)

    @rule(place=places)
    def remove_ratings(self, place):
        self.spaces[place].ratings.remove("whisky")

    @rule(place=places)
    def merge(self, place):
        merge(self.spaces[place], [self.spaces[1 - place].database.path])
        self.sessions[place] |= self.sessions[1 - place] - self.banned[place]

    @rule(place=places, person=people)
    def forget(self, place, person):
        who, name = person
        try:
            forget(self.spaces[place], name)
        except UserError as error:
            assert "Nobody called" in str(error)
            return
        self.banned[place] |= self.markers[who]
        self.sessions[place] -= self.markers[who]
        self.forgotten[place].add(who)
        self.absent[place].add(who)

    @rule(place=places, which=st.integers(0, 9))
    def forget_session(self, place, which):
        if held := [session for session in self.owners if session in self.sessions[place]]:
            session = held[which % len(held)]
            forget(self.spaces[place], session)
            self.sessions[place].remove(session)
            self.banned[place].add(session)

    @invariant()
    def the_old_data_is_gone_and_no_other(self):
        for place, space in enumerate(self.spaces):
            content = b"".join(file.read_bytes() for file in self.folder.glob(f"{place}.db*"))
            traces = self.banned[place] | self.absent[place]
            assert not [trace for trace in traces if trace.encode() in content]
            column = space.database.column
            raters = " ".join(column("SELECT user FROM opinions"))
            assert not [who for who in self.forgotten[place] if who in raters]
            assert set(column("SELECT session FROM sessions")) == self.sessions[place]
            assert len(column("SELECT user FROM profiles")) <= len(PEOPLE)


TestTwoDatabases = TwoDatabases.TestCase
TestTwoDatabases.settings = settings(
    max_examples=25, stateful_step_count=20, deadline=None, derandomize=True, database=None
)
