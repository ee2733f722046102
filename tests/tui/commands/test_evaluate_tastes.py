import json

import numpy as np
import pytest

QUICK = ("evaluate", "regret", "-n", 3, "--picks", 2, "--workers", 1)


@pytest.fixture
def surveyed(pickwise, tmp_path):
    rng = np.random.default_rng(0)
    items = ["id,name,price", *(f"i{n},Item {n},{10 + n}" for n in range(9))]
    picks = ["user,task,item,chosen"]
    for user, task in np.ndindex(4, 8):
        shown = rng.permutation(9)[:3]
        picks += [f"u{user},{task},i{n},{int(n == shown.min())}" for n in shown]
    for name, lines in (("shop", items), ("choices", picks)):
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    assert pickwise("catalog", "add", tmp_path / "shop.csv").status == 0
    assert pickwise("ratings", "add", tmp_path / "choices.csv", "--catalog", "shop").status == 0
    return "shop"


def test_regret_prints_curves_and_claims_and_creates_no_database(pickwise, tmp_path, db_path):
    out = pickwise(*QUICK, "--figures", tmp_path / "new", "--format", "svg").out
    for expected in ("buyer, compare", "Less logit", "50% or more", "good enough"):
        assert expected in out
    assert "nan" not in out.split()
    figures = sorted(path.name for path in (tmp_path / "new").iterdir())
    assert figures == ["regret-buyer-compare.svg", "regret-buyer-find.svg"]
    assert not db_path.exists()


def test_a_survey_gives_buyers_and_choices_to_foresee(pickwise, surveyed):
    chosen = ("-p", "survey", "--crowd", "none,all", "--mode", "find", "--baseline", "counting")
    found = json.loads(pickwise(*QUICK, surveyed, *chosen, "--json").out)
    assert list(found["groups"]) == ["survey, find", "survey, find, all"]
    curves = found["groups"]["survey, find"]["strategies"]
    assert list(curves) == ["belief", "logit", "sorted", "counting"]
    assert len(curves["belief"]["by_picks"]) == 2
    replay = ("evaluate", "choices", surveyed, "--workers", 1)
    assert (
        json.loads(pickwise(*replay, "--json").out)["foreseen"]["all"]["logit"]["mean"]["mean"] == 1
    )
    assert "by 4 people, foreseen from 6" in pickwise(*replay).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*QUICK, "--baseline", "logot"], "Did you mean 'logit'?"),
        ([*QUICK, "--mode", "both"], "'both' is not one of"),
        ([*QUICK, "--crowd", ""], "name at least one"),
        ([*QUICK, "-s", "nowhere.py:Mine"], "nowhere.py"),
        (["evaluate", "choices", "whisky"], "ratings add"),
        (["evaluate", "people", "whisky"], "ratings add"),
    ],
)
def test_a_mistake_gets_one_line(pickwise, db_path, arguments, message):
    outcome = pickwise(*arguments)
    assert outcome.status != 0
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)
    assert message in outcome.err
    assert not db_path.exists()
