import pytest
from click.shell_completion import ShellComplete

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
        (["resume"], "no session to resume"),
    ],
)
def test_a_mistake_is_one_line_and_starts_nothing(pickwise, workspace, arguments, said):
    status, out, err = pickwise(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert said in err
    assert workspace.sessions.history() == []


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
