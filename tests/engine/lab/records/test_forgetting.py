"""Whatever happens to two databases after `forget`, the old data never comes back."""

import random
from collections import defaultdict
from itertools import count

import pytest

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


class TwoDatabases:
    """Every datum holds a marker, which is looked for in the files' bytes."""

    def __init__(self, folder, spaces, rng):
        self.folder, self.spaces, self.rng = folder, spaces, rng
        self.numbers = count(1001)
        self.club = ["bystander,oban-14,3"]  # a file of ratings that only grows
        self.markers = defaultdict(set)  # by person
        self.sessions = [set(), set()]  # those that each database must hold
        self.played = []
        self.banned = [set(), set()]  # markers
        self.forgotten = [set(), set()]  # people
        self.absent = [set(), set()]  # of those, who has not come back anywhere

    def came_back(self, who, *markers):
        self.markers[who].update(markers)
        for absent in self.absent:
            absent.discard(who)

    def play(self, place, who, name):
        space, catalog = self.spaces[place], "whisky"
        secret = f"secret{next(self.numbers)}"
        if self.rng.random() < 0.4:
            catalog = self.folder / f"{secret}.csv"
            catalog.write_text("name,size\n" + "".join(f"{secret} {n},{n}\n" for n in range(4)))
        options = Options(strategy="adaptive", user=name, crowd="none")
        session = start_session(space, space.catalogs.open(str(catalog)), options)
        session.pick(session.display.shown[0])
        self.came_back(who, session.id, secret)
        self.sessions[place].add(session.id)
        self.played.append(session.id)

    def describe(self, place, who, name):
        openness = f"3.{next(self.numbers)}7"
        self.spaces[place].profiles.save(name, Traits(openness=float(openness)))
        self.came_back(who, f":{openness}")

    def add_ratings(self, place, who, name):
        item, alone = self.rng.choice(ITEMS), self.rng.random() < 0.3
        row = f"{name},{item},{1 + next(self.numbers) % 5}"
        self.club += [] if alone else [row]
        path = self.folder / f"from {name}.csv"
        path.write_text("\n".join(["user,item,rating", *([row] if alone else self.club)]), "utf-8")
        try:
            add_ratings(self.spaces[place], path, "whisky", Naming(scale=(1, 5)))
        except UserError as error:
            assert "forgotten" in str(error)

    def remove_ratings(self, place, *_):
        self.spaces[place].ratings.remove("whisky")

    def merge(self, place, *_):
        merge(self.spaces[place], [self.spaces[1 - place].database.path])
        self.sessions[place] |= self.sessions[1 - place] - self.banned[place]

    def forget(self, place, who, name):
        try:
            forget(self.spaces[place], name)
        except UserError as error:
            assert "Nobody called" in str(error)
            return
        self.banned[place] |= self.markers[who]
        self.sessions[place] -= self.markers[who]
        self.forgotten[place].add(who)
        self.absent[place].add(who)

    def forget_session(self, place, *_):
        if held := [session for session in self.played if session in self.sessions[place]]:
            session = self.rng.choice(held)
            forget(self.spaces[place], session)
            self.sessions[place].remove(session)
            self.banned[place].add(session)

    def check(self):
        """The old data is gone, and no other."""
        for place, space in enumerate(self.spaces):
            content = b"".join(file.read_bytes() for file in self.folder.glob(f"{place}.db*"))
            traces = self.banned[place] | self.absent[place]
            assert not [trace for trace in traces if trace.encode() in content]
            column = space.database.column
            raters = " ".join(column("SELECT user FROM opinions"))
            assert not [who for who in self.forgotten[place] if who in raters]
            assert set(column("SELECT session FROM sessions")) == self.sessions[place]
            assert len(column("SELECT user FROM profiles")) <= len(PEOPLE)


@pytest.mark.parametrize("seed", range(10))
def test_no_sequence_brings_forgotten_data_back(tmp_path, seed):
    rng = random.Random(seed)
    with Workspace(tmp_path / "0.db") as one, Workspace(tmp_path / "1.db") as other:
        world = TwoDatabases(tmp_path, [one, other], rng)
        weights = {
            world.play: 3,
            world.describe: 2,
            world.add_ratings: 2,
            world.remove_ratings: 1,
            world.merge: 4,
            world.forget: 2,
            world.forget_session: 1,
        }
        for step in rng.choices(list(weights), list(weights.values()), k=40):
            who = rng.choice(list(PEOPLE))
            arguments = rng.randrange(2), who, rng.choice(PEOPLE[who])
            print(step.__name__, *arguments)  # shown on a failure
            step(*arguments)
            world.check()
