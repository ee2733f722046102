"""The `pickwise` package, as a user's program meets it."""

import subprocess
import sys

import numpy as np
import pytest

import pickwise
from pickwise import Session, Store, UserError, open_catalog, results

ROWS = [{"name": name, "price": price} for name, price in (("Ash", 10), ("Elm", 25), ("Oak", 40))]


def test_importing_loads_nothing_and_a_session_needs_no_screen():
    program = (
        "import sys, pickwise; assert not {'numpy', 'engine'} & set(sys.modules);"
        "pickwise.results(pickwise.Session.start(pickwise.open_catalog('whisky')));"
        "assert 'textual' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_every_public_name_loads_and_no_other():
    assert sorted(" ".join(pickwise._NAMES_BY_MODULE.values()).split()) == dir(pickwise)
    assert all(getattr(pickwise, name) for name in pickwise.__all__)
    assert not hasattr(pickwise, "Nothing")


def test_a_catalog_comes_from_rows_or_a_path_and_makes_no_database(tmp_path, db_path):
    (tmp_path / "trees.csv").write_text("name,price\nAsh,10\nElm,25\nOak,40\n")
    for source in (ROWS, tmp_path / "trees.csv", str(tmp_path / "trees.csv")):
        session = Session.start(open_catalog(source), only=["price>10"], query={"price": "low"})
        assert [r.features["price"] for r in results(session).ranking] == [25, 40]
    assert not db_path.exists()


def test_different_rows_are_different_catalogs_unless_named():
    assert open_catalog(ROWS).name == open_catalog(ROWS).name != open_catalog(ROWS[:2]).name
    assert open_catalog(ROWS, "trees").name == "trees"
    with pytest.raises(UserError, match="bundled"):
        open_catalog(ROWS, "Whisky")


@pytest.mark.parametrize("options", [{"only": "price<20"}, {"colour": "red"}, {"k": "3"}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(UserError, match=next(iter(options))):
        Session.start(open_catalog(ROWS), **options)


def test_numpy_values_count_and_a_wrong_type_never_reaches_the_log():
    with Store() as store:
        session = store.start(open_catalog(ROWS), seed=np.int64(1), among=np.array(["Ash", "Elm"]))
        session.rate(np.str_("Elm"), np.int64(4))
        with pytest.raises(UserError, match="stars"):
            session.rate("Elm", 4.5)
        assert store.resume().evidence == session.evidence == (pickwise.Rating(1, 4),)


def test_a_stored_session_is_resumed_by_python_and_seen_by_the_commands(db_path):
    with Store() as store:
        session = store.start(open_catalog(ROWS), user="Ann")
        session.pick("Elm")
    with Store(db_path) as store:
        assert store.resume(session.id).ranking() == session.ranking()
    printed = subprocess.check_output([sys.executable, "-m", "tui", "results"], text=True)
    assert "Elm" in printed
