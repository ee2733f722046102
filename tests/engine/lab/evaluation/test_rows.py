import pytest

from catalog.errors import UserError
from engine.lab.evaluation.rivals import Counting
from engine.lab.evaluation.rows import compare, evaluate, evaluate_regret

MINE = """
from engine.strategies.adaptive import Adaptive

class Mine(Adaptive):
    pass
"""


def test_outside_strategies_run_in_other_processes_with_a_row_for_each_dialog(shop, tmp_path):
    (path := tmp_path / "my file.py").write_text(MINE)
    strategies = ["adaptive", f"{path}:Mine", Counting]
    rows = evaluate(shop, strategies, people=["steady", "noisy"], dialogs=5, workers=2)
    assert len(rows) == 3 * 2 * 5
    assert list(rows[0]) == ["strategy", "person", "dialog", "target", "cycles", "items", "found"]
    assert rows == evaluate(shop, strategies, people=["steady", "noisy"], dialogs=5)
    results = compare(rows, "adaptive")
    assert list(results) == ["adaptive", f"{path}:Mine", "Counting"]
    assert results[f"{path}:Mine"].difference.text() == "0.0 (0.0–0.0)"


def test_a_local_class_runs_here_but_not_in_workers(shop):
    class Local(Counting):
        pass

    assert len(evaluate(shop, [Local], dialogs=3)) == 3
    with pytest.raises(UserError, match="workers=1"):
        evaluate(shop, [Local], dialogs=3, workers=2)


def test_regret_rows_hold_the_curve_and_its_mean(shop):
    rows = evaluate_regret(shop, ["logit", "sorted"], dialogs=3, picks=4)
    assert [row["dialog"] for row in rows] == [0, 1, 2] * 2
    assert all(row["regret"] == pytest.approx(sum(row["regrets"]) / 4) for row in rows)
    assert compare(rows, "logit", "regret")["sorted"].dialogs == 3


def test_a_comparison_pairs_dialogs_whatever_their_order():
    cycles = {"ours": [(2, 10), (0, 2), (1, 6), (7, 99)], "theirs": [(0, 10), (1, 16), (2, 22)]}
    rows = [
        {"strategy": name, "person": "steady", "dialog": dialog, "cycles": count}
        for name, own in cycles.items()
        for dialog, count in own
    ]
    ours = compare(rows, "theirs")["ours"]
    assert (ours.dialogs, ours.mean.mean, ours.ratio.mean) == (3, 6, 0.375)
    assert ours.difference.text(".2f") == "-10.00 (-14.97 to -5.03)"
    for arguments in (["belief"], ["theirs", "regret"]):
        with pytest.raises(UserError, match="The rows have no"):
            compare(rows, *arguments)


@pytest.mark.parametrize("run", [evaluate, evaluate_regret])
@pytest.mark.parametrize("wrong", [{"dialogs": 0}, {"seed": -1}, {"k": 9}, {"people": ["nosy"]}])
def test_a_mistake_is_one_clear_error(shop, run, wrong):
    with pytest.raises(UserError):
        run(shop, ["sorted"], **wrong)
