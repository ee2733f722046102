"""How well a strategy recommends, beside its rivals, as the Markdown of docs/results.md."""

import argparse
import math
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np

from benchmarks import returning
from benchmarks.data_sets import open_list, open_with_opinions, parser_with_data
from benchmarks.hierarchical_bayes import foreseen_by_bayesm
from benchmarks.markdown import print_markdown
from engine.crowd.opinions import Opinions
from engine.lab.charts import Lines, save_figure
from engine.lab.evaluation.calibration import Calibration
from engine.lab.evaluation.choices import draw_folds, foreseen_shares
from engine.lab.evaluation.dialogs.experiments import Experiments
from engine.lab.evaluation.paired import paired
from engine.lab.evaluation.parallel import parallel_map
from engine.lab.evaluation.regret import RegretCurve, evaluate_regret
from engine.lab.evaluation.settings import ChoiceSettings, DialogSettings, RegretSettings
from engine.simulated import PEOPLE

PARTS = ("buyers", "raters", "choices", "claims", "refocus", "crowd", "returning", "hunters")
BUYERS = ("buyer", "usual-buyer")
HUNTERS = ("steady", "noisy", "private")
_FEWEST_CLAIMS = 20  # to count towards the largest gap

Headlines = Iterator[tuple[str, str]]


class Quality:
    """Each part prints its tables and yields its headline figures."""

    def __init__(self, asked: argparse.Namespace) -> None:
        self.asked, self.strategy = asked, asked.strategy
        self.ours = (asked.strategy, *filter(None, [asked.previous]))
        self.lists = {name: open_list(asked.data, name) for name in asked.lists}
        self.tallies: dict[str, Counter[str]] = defaultdict(Counter)  # of claims, by person

    def buyers(self) -> Headlines:
        cases = [(name, self.asked.buyer) for name in self.lists]
        cases += [(name, "survey") for name in self.asked.surveys]
        names, rows, by_mode = (*self.ours, "logit", "sorted", "counting"), [], {}
        for name, person in cases:
            for group in self._regret(name, person, names, "logit", ("none",)):
                curves = group.strategies
                by_mode.setdefault(group.mode, []).append(curves)
                means = (curves[s].overall.mean.text(".2f") for s in names)
                ours = curves[self.strategy]
                rows.append([name, person, group.mode, *means, _points(ours), _worst_gap(ours)])
        curves = "After 1, 3, 5, 7, 10 picks", "Less the logit's, at worst"
        print_markdown(["List", "Person", "Mode", *names, *curves], rows)
        for mode, groups in by_mode.items():
            means = {s: geometric_mean(g[s].overall.mean.mean for g in groups) for s in names}
            ours = means.pop(self.strategy)
            ratios = ", ".join(f"{ours / mean:.2f}× {name}" for name, mean in means.items())
            yield f"Buyers' regret over picks 1-10, {mode}", f"{ours:.3f}: {ratios}"
            curves = {
                s: np.mean([[point.mean.mean for point in g[s].by_picks] for g in groups], axis=0)
                for s in names
            }
            self._save(f"buyers-{mode}", f"Buyers' regret in {mode} mode: mean over lists", curves)
            falling = " ".join(f"{value:.3f}" for value in curves[self.strategy])
            yield f"Its mean after each pick, {mode}", falling

    def raters(self) -> Headlines:
        names, rows = (*self.ours, "logit", "sorted"), []
        for name in self.asked.ratings:
            for group in self._regret(name, "raters", names, "sorted", ("none", "score", "all")):
                ours, listed = group.strategies[self.strategy], group.strategies["sorted"]
                means = (group.strategies[s].overall.mean.text(".2f") for s in names)
                rows.append([name, group.crowd, group.mode, *means, _points(ours), _points(listed)])
                if group.crowd == "score":
                    yield (
                        f"Raters' regret less the sorted list's, {name} with a score, {group.mode}",
                        f"{ours.overall.difference.text('+.3f')}; at worst {_worst_gap(ours)}",
                    )
        curves = "After 1, 3, 5, 7, 10 picks", "The same, sorted"
        print_markdown(["Data", "Crowd", "Mode", *names, *curves], rows)

    def choices(self) -> Headlines:
        asked, rows = self.asked, []
        settings = ChoiceSettings(self.ours, seed=asked.seed)
        for name in asked.surveys:
            catalog, opinions = open_with_opinions(asked.data, name)
            folds = draw_folds(catalog, opinions, settings)
            shares = foreseen_shares(catalog, opinions, settings, folds, workers=asked.workers)
            if asked.rscript:
                shares["all"]["bayesm"] = foreseen_by_bayesm(
                    catalog, opinions, folds, asked.rscript
                )
            for crowd, by_method in shares.items():
                means = (f"{m} {paired(s, None).mean.text('.1%')}" for m, s in by_method.items())
                rows.append([name, crowd, ", ".join(means)])
                rival = "bayesm" if "bayesm" in by_method else "logit"
                lead = paired(by_method[self.strategy], by_method[rival]).difference
                yield f"Picks foreseen less {rival}'s, {name}, crowd {crowd}", lead.text("+.1%")
        print_markdown(["Survey", "Crowd", "Foreseen from six"], rows)

    def claims(self) -> Headlines:
        """Takes in the claims of the buyers and raters, where those parts have run."""
        people = tuple(name for name in PEOPLE if name not in BUYERS)
        for name in self.lists:
            found = self._experiments(name, (self.strategy,), people, 2).calibration()
            self._tally(name, found)
        rows, gaps = [], {}
        for person, t in self.tallies.items():
            likely = [_per(t[key], t["claims"], ".0%") for key in ("stated", "right")]
            enough = _per(t["picks"], t["signals"], ".1f"), _per(t["true"], t["signals"], ".0%")
            told = _per(t["signals"], t["dialogs"], ".0%")
            rows.append([person, t["claims"], *likely, told, *enough])
            if t["claims"] >= _FEWEST_CLAIMS:
                gaps[person] = (t["stated"] - t["right"]) / t["claims"]
        headers = ["Person", "Claims of 50% or more", "Stated", "Right", "Told good enough"]
        print_markdown([*headers, "After picks", "Rightly"], rows)
        worst = sorted(gaps, key=gaps.get, reverse=True)[:3]
        yield (
            "Claims of 50% or more: stated less right, at worst",
            "; ".join(f"{gaps[p]:+.0%} ({p})" for p in worst),
        )

    def refocus(self) -> Headlines:
        names, rows, ours = (*self.ours, "adaptive"), [], []
        for name in self.lists:
            found = self._experiments(name, names, (), 2).refocus().strategies
            ours.append(found[self.strategy])
            for strategy, wider in found.items():
                ratios = (ratio.text(".2f") for ratio in (wider.from_pick, wider.between_cards))
                rows.append([name, strategy, *ratios, f"{wider.same_cards.mean:.0%}"])
        print_markdown(["List", "Strategy", "From the pick", "From each other", "Same cards"], rows)
        far = geometric_mean(wider.from_pick.mean for wider in ours)
        apart = geometric_mean(wider.between_cards.mean for wider in ours)
        yield "Refocus over refine", f"{far:.2f}× from the pick, {apart:.2f}× from each other"

    def crowd(self) -> Headlines:
        asked, rows = self.asked, []
        draws = math.ceil(2 * asked.dialogs / returning.LATER_PEOPLE)
        jobs = list(product(returning.CROWDS, range(1000 * asked.seed, 1000 * asked.seed + draws)))
        for strategy in self.ours:
            work = partial(returning.top_ten_hits, open_list(asked.data, "whisky"), strategy)
            hits = np.reshape(
                parallel_map(work, jobs, workers=asked.workers),
                (-1, draws * returning.LATER_PEOPLE),
            )
            rows.append([strategy, *(f"{share:.1%}" for share in hits.mean(axis=1))])
            if strategy == self.strategy:
                for kind, own in zip(returning.CROWDS[1:], hits[1:], strict=True):
                    change = paired(own, hits[0]).difference.text("+.1%")
                    yield f"Ending on one of one's ten best, after {kind}", change
        print_markdown(["Strategy", *returning.CROWDS], rows)

    def returning(self) -> Headlines:
        asked, rows = self.asked, []
        seeds = range(1000 * asked.seed, 1000 * asked.seed + math.ceil(asked.dialogs / 10))
        for strategy in self.ours:
            work = partial(returning.questions_to_sort, strategy)
            first, again, right = zip(
                *parallel_map(work, seeds, workers=asked.workers), strict=True
            )
            more = f"{fmean(again):.1f}, at most {max(again)}"
            rows.append([strategy, f"{fmean(first):.1f}", more, f"{sum(right)} of {len(right)}"])
        print_markdown(["Strategy", "Sorting 24", "Three more", "Right order"], rows)
        yield "Questions for three names added to a sorted 24", rows[0][2]

    def hunters(self) -> Headlines:
        names, rows, fewer = (*self.ours, "counting", "adaptive"), [], []
        for name, catalog in self.lists.items():
            groups = self._experiments(name, names, HUNTERS, 1).people().groups
            for person, found in groups.items():
                fewer.append(found["adaptive"].cycles.mean / found[self.strategy].cycles.mean)
                rows.append(
                    [name, person, *(found[s].cycles.text() for s in names), f"{fewer[-1]:.2f}×"]
                )
            unhinted = self._experiments(name, names, ("steady",), 1, (0, 0)).people()
            cycles = (unhinted.groups["steady"][s].cycles.text() for s in names)
            rows.append([name, "steady, no hint", *cycles, ""])
            steady = groups["steady"][self.strategy].cycles.mean
            yield (
                f"Steady hunter's cycles, {name}",
                f"{steady:.2f}; log₃ N is {math.log(len(catalog), 3):.2f}",
            )
        print_markdown(["List", "Person", *names, "Fewer than adaptive"], rows)
        yield "Hunters' cycles, fewer than adaptive's", f"{geometric_mean(fewer):.2f}×"

    def _regret(self, name, person, strategies, baseline, crowds):
        asked, made_up = self.asked, person in PEOPLE
        data = (self.lists[name], Opinions()) if made_up else open_with_opinions(asked.data, name)
        sizes = {"dialogs": asked.dialogs, "seed": asked.seed}
        settings = RegretSettings(strategies, baseline, (person,), asked.modes, crowds, **sizes)
        results = evaluate_regret(*data, settings, workers=asked.workers)
        self._tally(name, results.calibration)
        return results.groups.values()

    def _tally(self, data: str, by_strategy: dict[str, Calibration]) -> None:
        """Pools claims by kind of person, and again by list."""
        found = by_strategy.get(self.strategy)
        for person, likely in found.likely.items() if found else ():
            enough = found.good_enough[person]
            tally = self.tallies[f"all on {data}" if person == "all" else person]
            tally.update(claims=likely.claims, signals=enough.signals, dialogs=enough.dialogs)
            if count := likely.claims:
                tally.update(stated=count * likely.stated, right=count * likely.right.mean)
            if count := enough.signals:
                tally.update(picks=count * enough.picks, true=count * enough.right.mean)

    def _save(self, name: str, title: str, curves: dict[str, Sequence[float]]) -> None:
        if folder := self.asked.figures:
            series = {s: curve for s, curve in curves.items() if s != self.asked.previous}
            chart = Lines(
                title, "Picks", range(1, RegretSettings.picks + 1), series, ".1f", size=(7, 4)
            )
            save_figure(chart, folder / f"{name}.svg")

    def _experiments(
        self, name, strategies, people, divisor, hints=DialogSettings.hints
    ) -> Experiments:
        queries = max(self.asked.dialogs // divisor, 3)
        settings = DialogSettings(
            (), strategies, people, queries=queries, hints=hints, seed=self.asked.seed
        )
        return Experiments(self.lists[name], settings, workers=self.asked.workers)


def _per(total: float, count: float, form: str) -> str:
    return format(total / count, form) if count else ""


def _points(curve: RegretCurve) -> str:
    return " ".join(f"{curve.by_picks[picks - 1].mean.mean:.2f}" for picks in (1, 3, 5, 7, 10))


def _worst_gap(curve: RegretCurve) -> str:
    gaps = [point.difference for point in curve.by_picks]
    worst = max(range(len(gaps)), key=lambda at: gaps[at].mean)
    return f"{gaps[worst].text('+.3f')}, after {worst + 1}"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_data(__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to measure")
    add("--strategy", default="belief", help="a name or FILE.py:CLASS")
    add("--previous", help="another strategy to set beside it, such as its last release")
    add("--lists", nargs="*", default=["whisky", "laptops", "travel"], help="for simulated people")
    add("--surveys", nargs="*", default=["camera-choices"], help="folders with choices")
    add("--ratings", nargs="*", default=["whisky-ratings"], help="folders with ratings")
    add("--buyer", choices=BUYERS, default="buyer", help="the made-up kind")
    add("--modes", nargs="+", choices=RegretSettings.modes, default=RegretSettings.modes)
    add("--dialogs", type=int, default=200, help="people of each kind")
    add("--quick", action="store_const", const=30, dest="dialogs", help="30 of them")
    add("--figures", type=Path, help="a folder for the charts of buyers' regret")
    add("--rscript", default=shutil.which("Rscript"), help="R with bayesm; '' to leave it out")
    asked = parser.parse_args(arguments)
    quality, headlines = Quality(asked), []
    for part in (part for part in PARTS if part in asked.parts):
        print(f"### {part}\n", flush=True)
        headlines += getattr(quality, part)()
    print(f"### {asked.strategy}: {asked.dialogs} people of each kind, seed {asked.seed}\n")
    print_markdown(["Figure", "Measured"], headlines)


if __name__ == "__main__":
    main()
