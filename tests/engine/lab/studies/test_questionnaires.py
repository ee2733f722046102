import pytest

from engine.lab.studies.design import Study
from engine.lab.studies.templates import template_text
from engine.toml_files import parse_toml

BUILT_IN = parse_toml(template_text("pairwise", "lab").encode(), Study, "").questionnaires


@pytest.mark.parametrize(
    ("name", "points", "polarity"),
    [
        ("sus", 5, "+-+-+-+-+-"),
        ("quality", 5, "++++--"),
        ("satisfaction", 5, "++++-"),
        ("personality", 7, "+++++"),
    ],
)
def test_the_published_number_polarity_and_scale(name, points, polarity):
    assert len(BUILT_IN[name].scale) == points
    assert "".join("+-"[item.reverse] for item in BUILT_IN[name].statements) == polarity


@pytest.mark.parametrize(
    ("name", "answers", "score"),
    [
        ("sus", [5, 1] * 5, 100),
        ("sus", [1, 5] * 5, 0),
        ("sus", [5] * 10, 50),
        ("sus", [4, 2, 5, 1, 3, 2, 4, 3, 4, 2], 75),  # (3+3+4+4+2+3+3+2+3+3) × 2.5
        ("quality", [4, 4, 3, 5, 2, 1], 100 * 19 / 24),  # 3+3+2+4+3+4
        ("satisfaction", [2, 3, 4, 5, 4], 55),  # (1+2+3+4+1) × 5
    ],
)
def test_scores_worked_by_hand(name, answers, score):
    assert BUILT_IN[name].score(answers) == pytest.approx(score)


def test_traits_come_in_the_inventorys_order():
    assert BUILT_IN["personality"].traits([1, 2, 3, 4, 5]) == {
        "extraversion": 1,
        "agreeableness": 2,
        "conscientiousness": 3,
        "stability": 4,
        "openness": 5,
    }
