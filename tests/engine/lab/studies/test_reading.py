import random
import shutil
import tomllib

import pytest
import tomli_w

from catalog.errors import UserError
from engine.lab.studies.reading import load_study, read_study
from engine.lab.studies.templates import template_text
from engine.lab.studies.versions import cautions, present_version
from engine.strategies.adaptive import Adaptive

MISTAKES = [
    ('strategy = "gamma"', 'strategy = "gama"', "arm 'comparisons': Unknown strategy 'gama'"),
    ('strategy = "gamma"', 'strategy = "adaptive"', "adaptive has no compare mode"),
    (
        'strategy = "gamma"',
        'stratgy = "gamma"',
        "arm 2: Unknown key 'stratgy'. Did you mean 'strategy'",
    ),
    ('answers = ["rate"]', 'answers = ["pick"]', 'add "rate" to answers'),
    ('answers = ["rate"]', 'answers = ["rate", "none"]', "Unknown answer in compare mode"),
    ('name = "comparisons"', 'name = "ratings"', "2 arms have the name 'ratings'"),
    ('catalog = "south-tyrol"', 'catalog = "south-tirol"', "Did you mean 'south-tyrol'"),
    ('kind = "scenario"', 'kind = "senario"', "step 10, kind: Unknown value 'senario'. Did you"),
    ('goal = "birthday-dinner"', 'goal = "wedding"', "step 'birthday': Unknown goal 'wedding'"),
    ('goal = "birthday-dinner"', 'only = ["town=Paris"]', "step 'birthday': "),
    ('questionnaire = "sus"', 'questionnaire = "suss"', "Unknown questionnaire 'suss'"),
    ('id = "quality-2"', 'id = "quality-1"', "2 steps have the id 'quality-1'"),
    ('kind = "code"', 'kind = "consent"', "The first step, and no other"),
    ("# block_size = 4", "block_size = 3", "multiple of the 2 arms"),
    ("top = 20", "top = 0", "step 13, top: Expected a whole number of at least 1"),
    ("top = 20", "tops = 20", "step 13: Unknown key 'tops'. Did you mean 'top'"),
    ("top = 20", "block_size = 4", "step 13: block_size is for the whole file. Move it"),
    ('id = "code"', 'id = "code"\nname = "code"', "step 2: Unknown key 'name'. Choose from: "),
    ('["rate"]', '["rating"]', "arm 1, answer 1: Unknown value 'rating'. Did you mean 'rate'"),
    ("reverse = true", "reversed = true", "Unknown key 'reversed'. Did you mean 'reverse'"),
    ("reverse = true", 'reverse = "yes"', "Expected true or false, got text in quotes"),
    ("# at_least = 5", "at_least = 5\nat_most = 2", "at_most is below at_least"),
    ("# at_least = 5", "accept = true", "accept ends the session"),
    ('trait = "openness"', 'trait = "opennes"', "Did you mean 'openness'"),
    ('    "Slightly agree",\n', "", "Traits are measured on 7 points"),
    ("benchmark = 67", "benchmark = nan", "benchmark"),
    ('crowd = "imported"', "crowd = imported", "not valid TOML: Invalid value (at line"),
]


@pytest.mark.parametrize(("old", "new", "message"), MISTAKES)
def test_a_mistake_is_named_in_one_line(pickwise, study_file, old, new, message):
    status, out, err = pickwise("study", "check", study_file((old, new)))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


@pytest.mark.parametrize("template", ["pairwise", "whisky"])
def test_init_writes_a_file_that_runs_and_never_overwrites(pickwise, tmp_path, template):
    path = tmp_path / 'My "first" study.toml'
    assert pickwise("study", "init", path, "--template", template).status == 0
    assert "my-first-study is ready" in pickwise("study", "check", path).out
    assert pickwise("study", "simulate", path, "--participants", 2).status == 0
    path.write_text("mine")
    assert "exists already" in pickwise("study", "init", path).err
    assert path.read_text() == "mine"


def test_comments_and_line_ends_make_no_version_but_wording_does(workspace, study_file):
    def version(path):
        return present_version(workspace, load_study(workspace, path)).version

    first = version(path := study_file())
    path.write_bytes(b"\xef\xbb\xbf# note\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert version(path) == first
    assert version(study_file(("The program is fun.", "It is fun."))) != first


def test_text_cannot_steer_a_terminal(study_file):
    path = study_file(("Finding places", r"\u001b[2JFinding\u0007 places"))
    assert read_study(path).title == "Finding places in South Tyrol"


def test_a_catalog_file_is_found_beside_the_study_wherever_that_lies(
    workspace, study_file, tmp_path
):
    (tmp_path / "teas.csv").write_text("name,price\nAssam,3\nSencha,5\nOolong,8\nPuer,13\n")
    path = study_file(('catalog = "whisky"', 'catalog = "teas.csv"'), template="whisky")
    moved = shutil.copytree(tmp_path, tmp_path / "elsewhere") / path.name
    here, there = load_study(workspace, path), load_study(workspace, moved)
    assert len(here.catalogs["belief"]) == 4
    assert present_version(workspace, here).version == present_version(workspace, there).version


def test_only_strategies_that_need_ratings_are_cautioned_for_having_none(workspace, study_file):
    def notes(*edits):
        return cautions(
            workspace, present_version(workspace, load_study(workspace, study_file(*edits)))
        )

    assert "so camf and gamma will go by each" in notes()[0]
    assert notes(('"camf"', '"belief"'), ('"gamma"', '"belief"')) == []


def test_mangled_bytes_are_read_or_refused(tmp_path):
    chance, text = random.Random(0), template_text("pairwise", "lab").encode()
    pieces = [b"", b'"', b"[", b"]]", b"=", b"\n", b"\xff", b"\0", b"9" * 5000, b"[" * 2000, b"\\"]
    refused = 0
    for _ in range(300):
        at = chance.randrange(len(text))
        path = tmp_path / "odd.toml"
        path.write_bytes(text[:at] + chance.choice(pieces) + text[at + chance.randrange(9) :])
        try:
            read_study(path)
        except UserError:
            refused += 1
    assert 50 < refused < 300


def test_any_value_anywhere_is_refused_or_runs(pickwise, tmp_path):
    chance, path = random.Random(1), tmp_path / "odd.toml"
    odd = ["", "x", "x" * 300 + ".csv", "\0", 0, -1, 1, 6, 2**62, 0.5, True, [], [[]], ["x"], {}]
    statuses = set()
    for _ in range(50):
        data = table = tomllib.loads(template_text(chance.choice(["pairwise", "whisky"]), "lab"))
        if part := chance.choice(["", "arms", "steps", "steps", "questionnaires"]):
            among = data[part]
            table = chance.choice(list(among.values()) if isinstance(among, dict) else among)
        key = chance.choice(list(table))
        table[key] = chance.choice(odd)
        if chance.random() < 0.3:
            del table[key]
        path.write_text(tomli_w.dumps(data), encoding="utf-8")
        status, _, err = pickwise("study", "simulate", path, "--participants", 1)
        assert err.count("\n") == status
        statuses.add(status)
    assert statuses == {0, 1}


def test_a_study_that_would_be_taken_for_its_spreadsheets_description_is_told(
    workspace, study_file, tmp_path
):
    (tmp_path / "lab.csv").write_text("name,price\nAssam,3\nSencha,5\n")
    with pytest.raises(UserError, match="Rename the study's file"):
        load_study(workspace, study_file(('catalog = "south-tyrol"', 'catalog = "lab.csv"')))


def test_a_study_whose_strategies_are_unrevised_keeps_its_version(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(Adaptive, "revision", 1)
    (tmp_path / "teas.csv").write_text(
        "name,kind\nAssam,black\nSencha,green\nCeylon,black\nMatcha,green\n"
    )
    (tmp_path / "v.toml").write_text("""
        name = "v"
        title = "V"
        catalog = "teas.csv"
        arms = [{ name = "a", mode = "find", strategy = "adaptive" }]
        steps = [
            { kind = "consent", id = "c", title = "C" },
            { kind = "preferences", id = "p", title = "P" },
        ]
    """)
    version = present_version(workspace, load_study(workspace, tmp_path / "v.toml"))
    assert version.version == "d241395343f5"  # as the first release named it
