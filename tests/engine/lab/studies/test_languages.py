import ast
import re
from pathlib import Path

import pytest

import tui
from catalog.errors import UserError
from engine.lab.studies.languages import check_words, shipped, words_of
from engine.lab.studies.reading import read_study

ROOT = Path(tui.__file__).parent.parent
NEVER_IN_A_STUDY = ("home", "demo", "steering.py", "shortlist.py", "ranking.py", "result.py")


def phrases(path):
    """What a file passes to `tr`, and what the kiosk's bindings say."""
    for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        name = getattr(getattr(call, "func", None), "id", "")
        if name == "tr":
            yield from (arg.value for arg in call.args if isinstance(arg, ast.Constant))
        elif name == "Binding" and "kiosk" in path.relative_to(ROOT).parts:
            said = [*call.args[2:], *(keyword.value for keyword in call.keywords)]
            yield from (arg.value for arg in said if isinstance(getattr(arg, "value", 0), str))


def test_every_phrase_in_the_source_is_shipped():
    files = [path for top in ("tui", "engine", "catalog") for path in (ROOT / top).rglob("*.py")]
    seen = [path for path in files if not set(path.relative_to(ROOT).parts) & set(NEVER_IN_A_STUDY)]
    worded = {phrase for path in seen for phrase in phrases(path) if re.search("[a-z]", phrase)}
    assert len(worded) > 100
    assert worded - set(shipped("en")) == set()


@pytest.mark.parametrize("language", ["de", "it"])
def test_each_language_has_every_phrase_with_the_same_slots(language):
    words = shipped(language)
    check_words(words)
    assert list(words) == list(shipped("en"))
    for english, theirs in words.items():
        assert set(re.findall("{.*?}", english)) == set(re.findall("{.*?}", theirs))


def test_a_study_sets_its_words_over_a_language_or_a_file(study_file, pickwise, tmp_path):
    own = "[[arms]]", '[words]\n"Begin" = "Los"\n\n[[arms]]'
    german = words_of(read_study(study_file(('# language = "de"', 'language = "de"'), own)))
    assert (german["Begin"], german["Finish"]) == ("Los", "Beenden")
    printed = pickwise("study", "words").out.replace('= "Finish"', '= "Fin"')
    (tmp_path / "fr.toml").write_text(printed, encoding="utf-8")
    french = read_study(study_file(('# language = "de"', 'language = "fr.toml"'), own))
    assert (french.words["Begin"], french.words["Finish"]) == ("Los", "Fin")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('language = "fr"', "en, de, it or a file"),
        ('words = { "Begn" = "Los" }', "Begin"),
        ('words = { "Round {round}" = "Runde {runde}" }', "can't stand for"),
        ('words = { "Round {round}" = "Runde {round" }', "can't stand for"),
        ('words = { "Round {round}" = "Runde {round.real}" }', "can't stand for"),
    ],
)
def test_a_mistake_in_the_words_is_named(study_file, line, complaint):
    with pytest.raises(UserError, match=complaint):
        read_study(study_file(('# language = "de"', line)))
