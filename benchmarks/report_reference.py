"""Recomputes a study's report from its exported files, with pingouin and statsmodels.

    pickwise export FOLDER --simulated
    pickwise study report study.toml --simulated --json > report.json
    python benchmarks/report_reference.py FOLDER report.json

It imports nothing of Pickwise, so it can run where only those two packages are installed.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pingouin as pg
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

Pair = tuple[str, float | None, float]  # what is compared, the report's figure, the peer's
Row = dict[str, Any]

# These differ by design: asymptotic there, exact or permuted here. All else agrees to rounding.
APPROXIMATE = "rank p, against the normal curve"


class Exported:
    def __init__(self, folder: Path, report: Row) -> None:
        people = pd.read_csv(folder / "participants.csv", dtype={"study_version": str})
        versions = [each["version"] for each in report["versions"] if each["included"]]
        kept = people.study_version.isin(versions) & people.excluded.isna()
        self.people = people[kept & (people.simulated == report["simulated"])]
        self.measures, self.answers = (
            frame[frame.participant.isin(self.people.participant)]
            for frame in (pd.read_csv(folder / f"{n}.csv") for n in ("measures", "questionnaires"))
        )

    def measure(self, step: str, key: str) -> pd.DataFrame:
        """Participants × arms."""
        rows = self.measures[(self.measures.step == step) & (self.measures.measure == key)]
        return rows.pivot(index="participant", columns="arm", values="value")

    def statement(self, step: str, number: str) -> pd.DataFrame:
        rows = self.answers[(self.answers.step == step) & (self.answers.statement == int(number))]
        return rows.pivot(index="participant", columns="arm", values="answer")


def compared(row: Row, table: pd.DataFrame, first: str) -> Iterator[Pair]:
    for arm, found in row["arms"].items():
        values = table[arm].dropna()
        yield "mean", found["mean"], values.mean()
        yield "SD", found["sd"], values.std()
        yield "median", found["median"], values.median()
        if row["measure"] == "accepted":
            low, high = proportion_confint(values.sum(), len(values), method="wilson")
            yield from (("Wilson", found["low"], low), ("Wilson", found["high"], high))
    for arm, test in row["tests"].items():
        if test["p"] is not None:
            yield from tested(test, table[arm], table[first])
    for arm, test in row["paired_t"].items():
        if test["p"] is not None:
            yield from t_tested(test, (table[arm] - table[first]).dropna())


def tested(test: Row, ours: pd.Series, theirs: pd.Series) -> Iterator[Pair]:
    gap, leads = test["difference"], (ours - theirs).dropna().round(9)
    ours, theirs = ours.dropna().round(9), theirs.dropna().round(9)
    if test["method"] == "Mann-Whitney U":
        peer = pg.mwu(ours, theirs).iloc[0]
        yield "U", test["statistic"], peer["U_val"]
        yield "Cliff's delta", test["effect"]["value"], 2 * peer["CLES"] - 1
        yield APPROXIMATE, test["p"], peer["p_val"]
        if gap["low"] is not None:
            low, high = pg.ttest(ours, theirs, correction=True).iloc[0]["CI95"]
            yield from (("Welch", gap["low"], low), ("Welch", gap["high"], high))
    elif test["method"] == "Wilcoxon signed-rank":
        peer = pg.wilcoxon(leads).iloc[0]
        yield from (
            ("W", test["statistic"], peer["W_val"]),
            (APPROXIMATE, test["p"], peer["p_val"]),
        )
    elif test["method"] == "McNemar's exact":
        counts = [[0, (leads > 0).sum()], [(leads < 0).sum(), 0]]
        yield "McNemar p", test["p"], mcnemar(counts, exact=True).pvalue
    else:
        counts = ours.sum(), len(ours), theirs.sum(), len(theirs)
        low, high = confint_proportions_2indep(*counts, method="newcomb")
        yield from (("Newcombe", gap["low"], low), ("Newcombe", gap["high"], high))


def t_tested(test: Row, differences: pd.Series) -> Iterator[Pair]:
    peer = pg.ttest(differences, 0).iloc[0]
    yield from (("t", test["statistic"], peer["T"]), ("t's p", test["p"], peer["p_val"]))
    yield "Cohen's d", abs(test["effect"]["value"]), peer["cohen_d"]


def pairs(report: Row, data: Exported) -> Iterator[Pair]:
    first = report["arms"][0]
    for row in report["measures"]:
        yield from compared(row, data.measure(row["step"], row["measure"]), first)
    for row in report["statements"]:
        yield from compared(row, data.statement(row["step"], row["measure"]), first)
    ran = [test for row in report["measures"] for test in row["tests"].values() if test["p"]]
    for test, p in zip(ran, multipletests([t["p"] for t in ran], method="holm")[1], strict=True):
        yield "Holm", test["p_holm"], p
    for row in report["benchmarks"]:
        scores = data.measure(row["step"], "score")[row["arm"]].dropna()
        yield from t_tested(row["test"], scores - row["benchmark"])
    for row in report["interactions"]:
        yield from interaction(row, data)
    for row in report["order_effects"]:
        yield from order_effect(row, data, first)
    traits = data.people.set_index("participant")
    for row in report["personality"]:
        scores = data.measure(row["step"], "score")[row["arm"]].dropna().round(9)
        peer = pg.corr(traits[row["trait"]][scores.index], scores, method="spearman").iloc[0]
        yield "Spearman's rho", row["correlation"]["statistic"], peer["r"]
        yield APPROXIMATE, row["correlation"]["p"], peer["p_val"]
    for row in report["reliability"]:
        yield from reliability(row, data)


def interaction(row: Row, data: Exported) -> Iterator[Pair]:
    if row["anova"]:
        rows = data.measures[data.measures.measure == row["gains"]["measure"]]
        rows = rows[[row["gains"]["label"].startswith(f"{label}, ") for label in rows.label]]
        peer = pg.mixed_anova(rows, "value", "step", "participant", "arm").iloc[2]
        yield "arm × phase F", row["anova"]["statistic"], peer["F"]
        yield "arm × phase p", row["anova"]["p"], peer["p_unc"]
        yield "arm × phase eta²", row["anova"]["effect"]["value"], peer["np2"]


def order_effect(row: Row, data: Exported, first: str) -> Iterator[Pair]:
    table = data.measure(row["step"], row["measure"]).dropna()
    periods = data.measures.pivot_table("period", "participant", "arm").loc[table.index]
    is_later = periods[row["arm"]] > periods[first]
    for name, sign in (("period", -1), ("carry_over", 1)):
        if row[name]["p"] is not None:
            halves = (table[row["arm"]] + sign * table[first]) / 2
            yield from tested(row[name], halves[is_later], halves[~is_later])


def reliability(row: Row, data: Exported) -> Iterator[Pair]:
    rows = data.answers[(data.answers.step == row["step"]) & data.answers.expected.isna()]
    rows = rows[rows.arm == row["arm"]] if row["arm"] else rows
    keyed = rows.answer.where(rows.reversed == 0, rows.points + 1 - rows.answer)
    table = rows.assign(keyed=keyed).pivot(index="participant", columns="statement", values="keyed")
    alpha, ends = pg.cronbach_alpha(table)
    yield "Cronbach's alpha", row["alpha"]["value"], alpha
    for end, peer in zip(("low", "high"), ends, strict=True):
        yield "alpha's interval (pingouin rounds to 0.001)", row["alpha"][end], peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("report", type=Path)
    given = parser.parse_args()
    pg.options["round.column.CI95"] = None
    report = json.loads(given.report.read_text(encoding="utf-8"))
    gaps = defaultdict(list)
    for name, ours, theirs in pairs(report, Exported(given.folder, report)):
        if ours is not None:
            gaps[name].append(abs(ours - theirs))
    print(f"{'Figure':45} {'Count':>5}  Largest difference")
    for name, found in gaps.items():
        print(f"{name:45} {len(found):5}  {max(found):.2g}")


if __name__ == "__main__":
    main()
