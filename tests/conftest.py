import os
from collections import namedtuple
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from catalog.bundled import load_bundled
from catalog.model import Catalog
from catalog.spec import Feature, Spec
from engine.workspace.workspace import Workspace
from tui.commands.main import run

Outcome = namedtuple("Outcome", "status out err")
SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """As the command runs. On a busy machine, BLAS threads mostly wait for each other."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Gives the path of a public data file that is not part of the project."""

    def path_of(name):
        path = SHARED_DATA / name
        if not path.exists():
            missing = pytest.fail if os.environ.get("CI") else pytest.skip
            missing(f"needs ../shared/data/{name}")
        return path

    return path_of


@pytest.fixture(autouse=True)
def db_path(tmp_path, monkeypatch):
    """Every test gets a database of its own, also in the commands that it starts."""
    path = tmp_path / "sessions.db"
    monkeypatch.setenv("PICKWISE_DB", str(path))
    return path


@pytest.fixture
def workspace(db_path):
    with Workspace(db_path) as opened:
        yield opened


@pytest.fixture
def pickwise(capsys):
    """Runs a command line in this process, and gives its status and output."""

    def invoke(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def whisky():
    return load_bundled("whisky")


@pytest.fixture(scope="session")
def make_catalog():
    """Builds a catalog from columns: `make_catalog(age=("number", [10, 12]))`. Ids are a, b, ..."""

    def build(size=None, **columns):
        size = size or len(next(iter(columns.values()))[1])
        ids = [chr(ord("a") + row) if size <= 26 else f"i{row}" for row in range(size)]
        features = {
            name: kind if isinstance(kind, Feature) else Feature(kind)
            for name, (kind, _) in columns.items()
        }
        cells = {name: list(values) for name, (_, values) in columns.items()}
        return Catalog("test", Spec(features=features), ids, [f"Item {i}" for i in ids], cells)

    return build
