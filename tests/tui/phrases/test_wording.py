import pytest

from tui.phrases.wording import tr, use_wording


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    use_wording({})


def test_a_wording_replaces_the_phrases_that_it_gives():
    use_wording({"Round {number}": "Runde {number}"})
    assert tr("Round {number}", number=2) == "Runde 2"
    assert tr("undo") == "undo"


def test_braces_in_a_wording_or_a_value_are_only_text():
    use_wording({"Like {name}": "{ Wie {name} {other} {name.__class__}"})
    assert tr("Like {name}", name="{name}") == "{ Wie {name} {other} {name.__class__}"
