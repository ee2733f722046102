import pytest
from click.shell_completion import ShellComplete

from engine.sessions.log import Options
from engine.workspace.sessions import next_turn, resume_session, start_session
from tui.commands import play
from tui.commands.main import cli


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "pickwise drive"),
        (["find"], "pickwise drive"),
        (["compare", "south-tyrol", "--near", "Merano"], "pickwise drive"),
        (["find", "whiskey"], "Did you mean 'whisky'?"),
        (["find", "-k", "9"], "Choose from 2 to 6"),
        (["find", "--strategy", "gamma"], "gamma has no find mode"),
        (["find", "--like", "qqqqzz"], "Try part of the name"),
        (["find", "--want", "smoke"], "NAME=VALUE"),
        (["find", "--only", "age<=0"], "Loosen them"),
        (["find", "--near", "Merano"], "has no positions"),
        (["compare", "south-tyrol", "--context", "companion=dog"], "Unknown companion"),
        (["compare", "south-tyrol", "--goal", "picnic"], "Unknown goal"),
        (["find", "--seed", "9" * 19], "at most 18 digits"),
        (["find", "--want", "region=low"], "region has no low end"),
        (["find", "--user", "Ann", "--user", "Bob"], "pickwise join"),
        (["history", "--user", "Ann", "--user", "Bob"], "takes one name"),
        (["resume", "-s", "adaptive"], "FILE.py:CLASS"),
        (["resume"], "no session to resume"),
    ],
)
def test_a_mistake_is_one_line_and_starts_nothing(pickwise, workspace, arguments, said):
    status, out, err = pickwise(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert said in err
    assert workspace.sessions.history() == []


@pytest.fixture
def opened(monkeypatch):
    """The sessions that the app would have been opened on, each with its parting words."""
    sessions = []
    monkeypatch.setattr(play, "need_terminal", lambda: None)
    monkeypatch.setattr(play, "_play", lambda w, s: sessions.append((s, play._farewell(w, s))))
    return sessions


def test_no_learn_and_a_wish_for_an_end_reach_the_session(pickwise, opened):
    pickwise("compare", "--no-learn", "--want", "price=low", "-s", "Gamma")
    options = opened[0][0].options
    assert (options.learn, options.query, options.strategy) == (False, {"price": "low"}, "gamma")


def test_join_takes_over_the_limits_and_ends_on_the_joint_ranking(pickwise, opened):
    pickwise("find", "--only", "age<=12", "--user", "Ann")
    pickwise("join", "--user", "Bob")
    pickwise("join", *(session.id for session, _ in opened))
    last, farewell = opened[-1]
    assert (last.options.only, last.options.user) == (("age<=12",), None)
    assert farewell.endswith(f"pickwise results {' '.join(session.id for session, _ in opened)}")


def completions(*words):
    completer = ShellComplete(cli, {}, "pickwise", "_PICKWISE_COMPLETE")
    return [
        (item.value, item.type) for item in completer.get_completions(list(words[:-1]), words[-1])
    ]


def test_completion_offers_catalogs_and_makes_no_database(db_path):
    assert completions("find", "so") == [("south-tyrol", "plain")]
    assert completions("compare", "./") == [("./", "file")]
    assert not db_path.exists()


def test_completion_offers_added_catalogs(workspace, make_catalog):
    workspace.catalogs.add(make_catalog(age=("number", [1, 2])))
    assert completions("find", "t") == [("test", "plain")]


def test_after_a_joint_ranking_nobodys_own_choice_has_the_last_word(pickwise, opened, workspace):
    pickwise("find", "--user", "Ann")
    ann = resume_session(workspace, opened[0][0].id, None)
    bob = next_turn(workspace, ann, "Bob")
    bob.accept(bob.display.shown[0])
    assert (
        play._farewell(workspace, bob) == f"The joint ranking: pickwise results {ann.id} {bob.id}"
    )


def test_a_finished_ranking_parts_on_the_ranking(workspace, whisky):
    session = start_session(workspace, whisky, Options(mode="compare"))
    session.accept(session.display.shown[0])
    assert play._farewell(workspace, session) == f"The whole ranking: pickwise results {session.id}"
