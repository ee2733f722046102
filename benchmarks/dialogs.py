"""The targets for `belief`'s dialogs, on four catalogs, as Markdown for docs/results-dialogs.md."""

import argparse
import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from catalog.bundled import load_bundled
from catalog.importing import import_file
from catalog.model import Catalog
from engine.lab.evaluation.dialogs.experiments import Experiments
from engine.lab.evaluation.dialogs.lengths import Comparison, Lengths
from engine.lab.evaluation.dialogs.plan import Plan
from engine.lab.evaluation.dialogs.play import CRITIQUE
from engine.simulated import PEOPLE
from engine.strategies import strategies_for
from tui.commands.output import progress_bar

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
FILES = {
    "chicago": "catalogs/chicago-restaurants.csv",
    "travel": "catalogs/travel.csv",
    "whisky-ratings": "whisky-ratings/items.csv",
}
CATALOGS = ("whisky", *FILES)
HALVED = ("steady", "noisy", "private")
GEOMETRIC_MEAN = 2.5
STEADY_P95 = 12


def open_catalog(name: str) -> Catalog:
    if name in FILES:
        return import_file(SHARED_DATA / FILES[name], name).catalog
    return load_bundled(name)


def print_markdown(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headers, ["---"] * len(headers), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def times_fewer(by_strategy: Mapping[str, Lengths], other: str = "adaptive") -> float:
    return by_strategy[other].cycles.mean / by_strategy["belief"].cycles.mean


def person_row(person: str, by_strategy: Mapping[str, Lengths]) -> list[object]:
    belief, adaptive = by_strategy["belief"], by_strategy["adaptive"]
    others = [name for name in by_strategy if name not in ("belief", "adaptive", CRITIQUE)]
    best = min(others, key=lambda name: by_strategy[name].cycles.mean, default=None)
    wanted = 2 if person in HALVED else 1
    return [
        person,
        belief.cycles.text(),
        adaptive.cycles.text(),
        f"{belief.p95} / {adaptive.p95}",
        f"{belief.capped} / {adaptive.capped}",
        f"{times_fewer(by_strategy):.2f}×",
        f"{wanted}×: {verdict(times_fewer(by_strategy) >= wanted)}",
        f"`{best}` {by_strategy[best].cycles.mean:.1f} ({times_fewer(by_strategy, best):.2f}×)"
        if best
        else "",
        f"{by_strategy[CRITIQUE].cycles.mean:.1f}" if CRITIQUE in by_strategy else "",
    ]


def catalog_targets(catalog: Catalog, found: Comparison) -> Iterable[list[object]]:
    if "steady" in found.groups:
        steady, limit = found.groups["steady"]["belief"], math.log(len(catalog), 3)
        mean, p95 = steady.cycles.mean, steady.p95
        what = f"{catalog.name}: steady"
        yield [f"{what} mean at most log₃ N = {limit:.2f}", f"{mean:.2f}", verdict(mean <= limit)]
        yield [f"{what} p95 at most {STEADY_P95}", p95, verdict(p95 <= STEADY_P95)]
    recovering = [found.groups[p]["belief"] for p in ("clumsy", "fickle") if p in found.groups]
    if recovering:
        capped, dialogs = sum(r.capped for r in recovering), sum(r.dialogs for r in recovering)
        what = f"{catalog.name}: every mis-key and change of mind is recovered from"
        yield [what, f"{capped} of {dialogs:,} capped", verdict(not capped)]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalogs", nargs="+", choices=CATALOGS, default=CATALOGS)
    parser.add_argument("--people", nargs="+", choices=PEOPLE, default=tuple(PEOPLE))
    others = [name for name in strategies_for("find") if name not in ("belief", "adaptive")]
    parser.add_argument("--others", nargs="*", choices=others, default=others)
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--cap", type=int, default=Plan.cap)
    parser.add_argument("--seed", type=int, default=Plan.seed)
    chosen = parser.parse_args(arguments)
    plan = Plan(
        strategies=("belief", "adaptive", *chosen.others),
        people=tuple(chosen.people),
        queries=chosen.queries,
        cap=chosen.cap,
        seed=chosen.seed,
    )
    print(f"Mean cycles (95% interval): {plan.queries:,} queries, k = {plan.k},", end=" ")
    print(f"cap {plan.cap}, seed {plan.seed}. Pairs are `belief` / `adaptive`.\n")
    headers = ["Person", "`belief`", "`adaptive`", "p95", "Capped", "Fewer", "Target"]
    headers += ["Best other on picks", "`critique`"]
    targets: list[list[object]] = []
    ratios: list[float] = []
    for catalog in map(open_catalog, chosen.catalogs):
        found = Experiments(catalog, plan, progress_bar).people()
        print(f"### {catalog.name}, {len(catalog):,} items\n")
        print_markdown(headers, (person_row(*group) for group in found.groups.items()))
        targets += catalog_targets(catalog, found)
        ratios += [times_fewer(found.groups[p]) for p in HALVED if p in found.groups]
    if ratios:
        mean = statistics.geometric_mean(ratios)
        what = f"Steady, noisy and private: {GEOMETRIC_MEAN}× fewer as a geometric mean"
        targets.append([what, f"{mean:.2f}×", verdict(mean >= GEOMETRIC_MEAN)])
    print("### Other targets\n")
    print_markdown(["Target", "Measured", "Verdict"], targets)


if __name__ == "__main__":
    main()
