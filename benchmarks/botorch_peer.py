"""BoTorch's PairwiseGP with qEUBO beside `belief`, on the same dialogs, as Markdown.

BoTorch is no dependency: run this in an environment of its own (docs/results.md).
"""

import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from botorch.acquisition.preference import qExpectedUtilityOfBestOption
from botorch.exceptions import ModelFittingError
from botorch.fit import fit_gpytorch_mll
from botorch.models.pairwise_gp import PairwiseGP, PairwiseLaplaceMarginalLogLikelihood
from botorch.sampling import SobolQMCNormalSampler
from gpytorch.kernels import RBFKernel, ScaleKernel

from benchmarks.data_sets import open_list, parser_with_data
from benchmarks.markdown import print_markdown
from catalog.arrays import largest
from catalog.kinds.column import Cell
from catalog.model import Catalog
from catalog.similarity import to_query
from engine.lab.evaluation.dialogs.lengths import summarise
from engine.lab.evaluation.dialogs.play import Job, Played, Trial, cast_person, converse, play
from engine.lab.evaluation.dialogs.queries import draw_queries
from engine.lab.evaluation.parallel import parallel_map
from engine.lab.evaluation.settings import DialogSettings
from engine.sessions.answers import Pick
from engine.sessions.log import Display
from engine.simulated import PEOPLE
from tui.commands.output import progress_bar

# fitted: BoTorch's own kernel and priors, refitted in every cycle, as its tutorial does.
# fixed: one length scale and no fitting, which is quicker.
SETUPS = ("fixed", "fitted")
LENGTH_SCALE, OUTPUT_SCALE = 0.45, 4.0  # the best of seven pairs, on ten dialogs of seed 7
SAMPLES = 128


def encode(catalog: Catalog) -> dict[str, np.ndarray]:
    """Each feature's axes, spread by its share of the catalog's own dissimilarity.

    Two typical items are then a distance of 1 apart. A missing cell takes the mean.
    """
    shares = {c.name: c.feature.weight * (1 - c.typical) for c in catalog.compared}
    blocks = {}
    for column in catalog.compared:
        axes = column.coordinates().astype(float)
        axes = np.where(column.known[:, None], axes - axes[column.known].mean(axis=0), 0)
        share = shares[column.name] / sum(shares.values())
        blocks[column.name] = axes * np.sqrt(share / (2 * axes.var(axis=0).sum()))
    return blocks


class Peer:
    """Opens with the best matches to the hint, carries the pick and shows no item twice."""

    def __init__(
        self, catalog: Catalog, setup: str, k: int, hint: Mapping[str, Cell], available: np.ndarray
    ) -> None:
        self.catalog, self.setup, self.k, self.available = catalog, setup, k, available
        self.blocks = catalog.derived(encode)
        self.points = torch.tensor(np.hstack(list(self.blocks.values())))
        self.pairs: list[torch.Tensor] = []  # each a winner's point above a loser's
        match = to_query(catalog, hint) + 1e-9 * torch.rand(len(catalog)).numpy()
        self.shown = largest(np.where(available, match, -np.inf), k).tolist()
        for name, value in hint.items():
            self._learn_wish(name, value)

    @property
    def display(self) -> Display:
        return Display("find", 0, "refine", tuple(self.catalog.ids[r] for r in self.shown), ())

    def respond(self, answer: Pick) -> Display:
        pick = self.catalog.row(answer.item)
        self.pairs += [self.points[[pick, row]] for row in self.shown if row != pick]
        self.available[self.shown] = False
        model, self.shown = self._model(), [pick]
        while len(self.shown) < self.k:
            self.shown.append(self._best_addition(model))
            self.available[self.shown] = False
        return self.display

    def _learn_wish(self, name: str, value: Cell) -> None:
        """Each opening item, given the wished value, beats itself given the value least like it."""
        alike = self.catalog.columns[name].likeness(value)
        extremes = [np.nanargmax(alike), np.nanargmin(alike)]
        for row in self.shown:
            axes = [b[extremes if n == name else [row, row]] for n, b in self.blocks.items()]
            self.pairs.append(torch.tensor(np.hstack(axes)))

    def _model(self) -> PairwiseGP:
        points, places = torch.unique(torch.cat(self.pairs), dim=0, return_inverse=True)
        comparisons = places.view(-1, 2)
        comparisons = comparisons[comparisons[:, 0] != comparisons[:, 1]]  # twins teach nothing
        if self.setup == "fitted" and len(comparisons):
            model = PairwiseGP(points, comparisons)
            with suppress(ModelFittingError):  # it goes on with the priors' values
                fit_gpytorch_mll(PairwiseLaplaceMarginalLogLikelihood(model.likelihood, model))
            return model.eval()
        kernel = ScaleKernel(RBFKernel()).double()
        kernel.base_kernel.lengthscale, kernel.outputscale = LENGTH_SCALE, OUTPUT_SCALE
        return PairwiseGP(points, comparisons if len(comparisons) else None, None, kernel).eval()

    def _best_addition(self, model: PairwiseGP) -> int:
        rows = np.flatnonzero(self.available)
        sampler = SobolQMCNormalSampler(torch.Size([SAMPLES]))
        worth = qExpectedUtilityOfBestOption(
            model, None, sampler, X_pending=self.points[self.shown]
        )
        with torch.no_grad():
            return int(rows[worth(self.points[rows, None]).argmax()])


def dialog(catalog: Catalog, settings: DialogSettings, job: Job) -> Played:
    trial, query = job
    if trial.strategy not in SETUPS:
        return play(catalog, settings, job)
    torch.manual_seed(query.session_seed)
    person = cast_person(catalog, trial, query)
    peer = Peer(
        catalog, trial.strategy, settings.k, person.hint(query.hint), person.eligible.copy()
    )
    return converse(person, peer.display, peer.respond, settings.cap)


def timed(catalog: Catalog, settings: DialogSettings, job: Job) -> tuple[Played, float]:
    """A dialog and its CPU seconds, on one thread."""
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")  # BoTorch reports each time that it adds jitter
    dialog(catalog, replace(settings, cap=2), job)  # so that neither side pays for first use
    began = time.process_time()
    return dialog(catalog, settings, job), time.process_time() - began


def compare(
    catalog: Catalog, settings: DialogSettings, person: str, workers: int | None
) -> list[list[object]]:
    queries = draw_queries(catalog, settings)
    rows: list[list[object]] = []
    for strategy in settings.strategies:
        with progress_bar(f"{catalog.name}, {person}, {strategy}") as report:
            jobs = [(Trial(strategy, person), query) for query in queries]
            results = parallel_map(partial(timed, catalog, settings), jobs, report, workers)
        outcomes, seconds = zip(*results, strict=True)
        lengths = summarise(outcomes)
        ms = 1000 * sum(seconds) / sum(outcome.cycles for outcome in outcomes)
        label = f"PairwiseGP, {strategy}" if strategy in SETUPS else strategy
        rows.append(
            [catalog.name, person, label, lengths.cycles.text(), lengths.capped, f"{ms:.1f}"]
        )
    return rows


def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--lists", nargs="+", default=("whisky", "travel"))
    parser.add_argument("--people", nargs="+", choices=PEOPLE, default=("steady",))
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=SETUPS)
    parser.add_argument("--queries", type=int, default=30)
    parser.add_argument("--cap", type=int, default=40)
    chosen = parser.parse_args(arguments)
    strategies = ("belief", *chosen.setups)
    settings = DialogSettings(
        strategies=strategies, queries=chosen.queries, cap=chosen.cap, seed=chosen.seed
    )
    print(f"{chosen.queries} dialogs each, cap {chosen.cap}, seed {chosen.seed}.\n")
    headers = ["Catalog", "Person", "Method", "Cycles", "Capped", "CPU ms a cycle"]
    rows = (
        row
        for name in chosen.lists
        for person in chosen.people
        for row in compare(open_list(chosen.data, name), settings, person, chosen.workers)
    )
    print_markdown(headers, rows)


if __name__ == "__main__":
    main()
