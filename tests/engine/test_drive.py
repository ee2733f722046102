import io
import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine import drive
from engine.drive import Driver
from engine.sessions.answers import KINDS
from engine.sessions.log import Options

START = {"do": "start", "catalog": "whisky", "seed": 4}


@pytest.fixture
def ask(workspace):
    driver = Driver(workspace)
    return lambda request: json.loads(json.dumps(driver.reply(json.dumps(request).encode())))


def test_a_whole_dialog(ask, whisky):
    state = ask(START | {"user": None, "query": {"cask": ["sherry"], "smoke": 4}})
    assert (state["mode"], state["cycle"], state["phase"]) == ("find", 1, "start")
    assert (state["carried"], state["done"], len(state["shown"])) == (None, False, 3)
    pick = state["shown"][1]
    state = ask({"do": "pick", "item": pick})
    assert (state["cycle"], state["phase"], state["carried"]) == (2, "refine", pick)
    assert ask({"do": "rate", "item": pick, "stars": 5.0}) == state
    assert sorted(ask({"do": "ranking"})["ranking"]) == sorted(whisky.ids)
    assert ask({"do": "ranking", "top": 1}) == {"ranking": [pick]}
    assert ask({"do": "insight"})["insight"]["fitting"] < len(whisky)
    assert ask({"do": "bookmark", "item": pick})["bookmarked"]
    ask(START)
    assert ask({"do": "resume", "session": state["session"]}) == state
    assert ask({"do": "accept", "item": pick})["done"]


def test_steering_and_setting_aside(ask):
    ask(START | {"user": "ann", "only": ["age<=15"], "query": {"price": "low"}})
    ask({"do": "dismiss", "item": "oban-14"})
    ask({"do": "had", "item": "talisker-10", "stars": 4})
    ask({"do": "steer", "only": ["age<=14"]})
    state = ask({"do": "insight"})
    assert (state["only"], state["query"]) == (["age<=14"], {"price": "low"})
    assert {"good_enough", "priorities"} < state["insight"].keys()
    assert state["set_aside"][1] == {"do": "had", "item": "talisker-10", "stars": 4}
    ask(START | {"user": "ann"})
    assert not {"oban-14", "talisker-10"} & set(ask({"do": "ranking"})["ranking"])
    ask({"do": "restore", "item": "oban-14"})
    assert "oban-14" in ask({"do": "ranking"})["ranking"]


def test_deciding_together(ask):
    among = ["oban-14", "talisker-10", "ardbeg-10"]
    first = ask(START | {"mode": "compare", "among": among})
    assert first["questions_left"] == 3
    ask({"do": "accept", "item": "oban-14"})
    assert [entry["role"] for entry in ask({"do": "shortlist"})["ranking"]][:2] == [
        "choice",
        "runner-up",
    ]
    second = ask({"do": "next", "user": "Bob"})
    ask({"do": "dismiss", "item": "oban-14"})
    joint = ask({"do": "results"})
    assert sorted(result["id"] for result in joint["ranking"]) == ["ardbeg-10", "talisker-10"]
    assert ask({"do": "results", "sessions": [first["session"], second["session"]]}) == joint
    assert len(ask({"do": "results", "sessions": [first["session"]], "top": 1})["ranking"]) == 1


@pytest.mark.parametrize("action", ["bookmark", "dismiss", "accept"])
def test_an_answer_after_forget_gets_one_line(ask, pickwise, action):
    ask(START | {"user": "ann"})
    assert pickwise("forget", "ann").status == 0
    assert "erased" in ask({"do": action, "item": "oban-14"})["error"]


def test_a_session_that_does_not_learn_affects_no_other(ask):
    def dialog(**options):
        states = [ask(START | {"user": "ann", **options})]
        states += [ask({"do": "pick", "item": states[-1]["shown"][0]}) for _ in range(3)]
        return [state["shown"] for state in states]

    first = dialog(learn=False)
    assert dialog() == first
    assert dialog() != first


def test_openings_still_differ_once_earlier_visitors_count(ask):
    openings = set()
    for seed in range(8):
        shown = ask(START | {"seed": seed})["shown"]
        ask({"do": "pick", "item": shown[0]})
        openings.add(frozenset(shown))
    assert len(openings) >= 7


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"do": "pikc"}, "Did you mean 'pick'"),
        ({"do": ["pick"]}, "Unknown"),
        ({"do": "pick", "item": 3}, "item"),
        ({"do": "rate", "item": "oban-14"}, "needs a field 'stars'"),
        ({"do": "tie", "action": "pick"}, "tie takes no action"),
        ({"do": "ranking", "top": -1}, "top"),
        ({"do": "resume", "session": "zzz"}, "no session"),
        ({"do": "start"}, "needs a catalog"),
        (START | {"catalog": "wisky"}, "whisky"),
        (START | {"k": 7}, "2 to 6"),
        (START | {"strategy": "gamma"}, "no find mode"),
        (START | {"among": []}, "Loosen"),
        (START | {"query": {"smok": 1}}, "smoke"),
        (START | {"colour": "red"}, "colour"),
        ([1], "object"),
    ],
)
def test_a_bad_line_names_its_cause_and_changes_nothing(ask, workspace, request_, cause):
    state = ask(START)
    assert cause in ask(request_)["error"]
    assert workspace.database.value("SELECT count(*) FROM steps") == 1
    assert ask({"do": "skip"})["session"] == state["session"]


def test_every_line_gets_exactly_one_reply(workspace, monkeypatch):
    monkeypatch.setattr(drive, "LONGEST_LINE", 5000)
    lines = [b"", b"\xff\xfe", b"{", b"x" * 20_000, b'{"a":' * 900, b'{"do":"undo"}']
    replies = io.BytesIO()
    Driver(workspace).serve(io.BytesIO(b"\n".join([*lines, json.dumps(START).encode()])), replies)
    *errors, state = map(json.loads, replies.getvalue().splitlines())
    assert [list(error) for error in errors] == [["error"]] * len(lines)
    assert state["cycle"] == 1


_WORDS = ["whisky", "south-tyrol", "talisker-10", "oban-14", "compare", "smoke", "less", "age<3"]
_ANSWER_FIELDS = sorted({name for kind in KINDS.values() for name in kind.__struct_fields__})
_FIELDS = [*Options.__struct_fields__, *_ANSWER_FIELDS, "catalog", "top", "sessions"]
_VALUES = st.recursive(
    st.sampled_from(_WORDS) | st.integers() | st.floats() | st.text(max_size=4) | st.booleans(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_WORDS), inner),
    max_leaves=3,
)


@settings(
    max_examples=300,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.sampled_from(["start", "start", *drive._COMMANDS]),
    st.dictionaries(st.sampled_from(_FIELDS), _VALUES, max_size=2),
)
def test_any_request_gets_a_state_or_an_error(ask, command, fields):
    request = (START if command == "start" else {"do": command}) | fields
    assert ask(request).keys() & {"error", "shown", "ranking"}


def test_resume_after_a_kill_shows_the_same_display():
    def exchange(process, request):
        print(json.dumps(request), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    command = [sys.executable, "-m", "tui", "drive"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        state = exchange(process, {"do": "pick", "item": exchange(process, START)["shown"][0]})
        process.kill()
    with subprocess.Popen(command, **pipes) as process:
        assert exchange(process, {"do": "resume"}) == state
