from contextlib import ExitStack

import pytest

from engine.lab.studies.reading import load_study
from engine.lab.studies.simulation import Volunteer
from engine.lab.studies.templates import write_template
from engine.lab.studies.visit import Visit
from engine.sessions.log import Options
from engine.workspace.sessions import start_session
from engine.workspace.workspace import Workspace


class Kiosk:
    """A database, and quick ways to put people in it."""

    def __init__(self, workspace, pickwise):
        self.workspace = workspace
        self.path = workspace.database.path
        self.rows = workspace.database.rows
        self._pickwise = pickwise
        self.rows("PRAGMA synchronous = OFF")
        self.plan = load_study(workspace, self.path.with_name("lab.toml"))

    def run(self, *arguments):
        return self._pickwise(*arguments, "--db", self.path)

    def play(self, user=None, picks=2, catalog="whisky"):
        options = Options(strategy="adaptive", user=user)
        session = start_session(self.workspace, self.workspace.catalogs.open(catalog), options)
        for _ in range(picks):
            session.pick(session.display.shown[1])
        return session

    def use_template(self, template):
        write_template(path := self.path.with_name(f"{template}.toml"), template)
        self.plan = load_study(self.workspace, path)

    def visit(self, steps=None, code=None):
        """A real participant, new or resumed, who answers this many steps or all."""
        volunteer = Volunteer(self.workspace, self.plan, (0, 0))
        visit = (
            Visit.resume(self.workspace, self.plan, code)
            if code
            else Visit(self.workspace, self.plan)
        )
        volunteer.visit = visit
        while (page := visit.page()) and visit.position != steps:
            volunteer.answer(page)
        return visit

    def rate(self, *rows, name="crowd.csv"):
        path = self.path.with_name(name)
        path.write_text("\n".join(["user,item,rating", *rows]), encoding="utf-8")
        assert self.run("ratings", "add", path, "--catalog", "whisky", "--scale", 1, 5).status == 0

    def dump(self):
        return list(self.workspace.database.db.conn.iterdump())

    def bytes(self):
        return b"".join(file.read_bytes() for file in self.path.parent.glob(f"{self.path.name}*"))


@pytest.fixture
def kiosk(tmp_path, pickwise):
    write_template(tmp_path / "lab.toml", "pairwise")
    with ExitStack() as stores:
        yield lambda name: Kiosk(stores.enter_context(Workspace(tmp_path / f"{name}.db")), pickwise)
