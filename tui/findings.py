"""The dialog experiments' findings, as tables and charts."""

import math
from itertools import zip_longest

import click

from catalog.model import Catalog
from catalog.text import plain
from engine.lab.charts import Bars, Chart, Lines
from engine.lab.evaluation.dialogs.calibration import SURE, Agreement, Calibration
from engine.lab.evaluation.dialogs.experiments import NOISES, THRESHOLDS, Finding, Trace
from engine.lab.evaluation.dialogs.lengths import Comparison, Lengths
from engine.lab.evaluation.dialogs.plan import Plan
from engine.lab.intervals import Estimate
from tui.charts import print_bars
from tui.commands.output import print_table

# For each comparison: its title, what its groups are, and their places if they lie on a line.
_COMPARISONS = {
    "efficiency": ("Efficiency, by mlt's difficulty", "Queries", None),
    "noise": ("Preference noise, on moderate queries", "Noise", NOISES),
    "stopping": ("Stopping near the target, on moderate queries", "Similarity", THRESHOLDS),
    "critiquing": ("Picks alone against critiques (critique, +crit)", "Queries", None),
    "people": ("Kinds of people", "Person", None),
}
_AGREEMENT = ("Claims", "Stated", "Right")


def print_plan(catalog: Catalog, plan: Plan) -> None:
    click.echo(
        f"{plain(catalog.title)}: {len(catalog):,} items, {plan.queries:,} queries, k = {plan.k},"
        f" seed {plan.seed}. In brackets: 95% intervals.\n"
        f"A capped dialog counts as at most {plan.cap} cycles, which understates the mean.\n"
    )


def print_finding(experiment: str, finding: Finding) -> None:
    if isinstance(finding, Comparison):
        _print_comparison(experiment, finding)
    elif isinstance(finding, Trace):
        columns = ([f"{s:.2f}" for s in line] for line in finding.similarities.values())
        rows = ([cycle, *row] for cycle, row in enumerate(zip_longest(*columns), 1))
        title = f"Each pick's similarity to the target, {finding.target}"
        print_table(["Cycle", *finding.similarities], rows, title)
        click.echo()
    else:
        for strategy, calibration in finding.items():
            _print_calibration(strategy, calibration)
        if not finding:
            click.echo("Calibration: none of these strategies stated a confidence.\n")
    for stem, chart in charts_of(experiment, finding).items():
        if isinstance(chart, Bars) and stem.endswith("-cycles"):
            print_bars(chart)


def charts_of(experiment: str, finding: Finding) -> dict[str, Chart]:
    """Each chart, under a name for its file."""
    if isinstance(finding, Comparison):
        return {
            f"{experiment}-cycles": _comparison_chart(experiment, finding, "cycles"),
            f"{experiment}-items": _comparison_chart(experiment, finding, "items"),
        }
    if isinstance(finding, Trace):
        cycles = range(1, max(map(len, finding.similarities.values())) + 1)
        title = f"Each pick's similarity to the target, {finding.target}"
        return {experiment: Lines(title, "Cycle", cycles, finding.similarities, ".2f")}
    charts: dict[str, Chart] = {}
    for strategy, found in finding.items():
        charts[f"{experiment}-{strategy}-bands"] = Bars(
            f"{strategy}: stated and right, by band of confidence",
            list(found.bands),
            _stated_and_right(list(found.bands.values())),
            ".0%",
        )
        charts[f"{experiment}-{strategy}-picks"] = Lines(
            f"{strategy}: stated and right, as the dialog goes on",
            "Picks",
            list(found.by_picks),
            _stated_and_right(list(found.by_picks.values())),
            ".0%",
        )
    return charts


def _stated_and_right(agreements: list[Agreement]) -> dict[str, list[Estimate]]:
    stated = [Estimate(agreement.stated) for agreement in agreements]
    return {"stated": stated, "right": [agreement.right for agreement in agreements]}


def _comparison_chart(experiment: str, found: Comparison, measure: str) -> Chart:
    title, grouping, xs = _COMPARISONS[experiment]
    series: dict[str, list[Estimate]] = {}
    for group in found.groups.values():
        for strategy, lengths in group.items():
            series.setdefault(strategy, []).append(getattr(lengths, measure))
    title = f"{title}: mean {measure}"
    if xs:
        return Lines(title, grouping, xs, series, x_form=".0%")
    return Bars(title, list(found.groups), series)


def _print_comparison(experiment: str, found: Comparison) -> None:
    title, grouping, _ = _COMPARISONS[experiment]
    rows = [
        ["" if at else name, strategy, *_lengths_cells(lengths)]
        for name, group in found.groups.items()
        for at, (strategy, lengths) in enumerate(group.items())
    ]
    headers = [grouping, "Strategy", "Cycles", "p95", "Capped", "Items", "Fewer"]
    print_table(headers, rows, title, f"Fewer: cycles, then unique items, than {found.baseline}.")
    click.echo()


def _lengths_cells(lengths: Lengths) -> list[object]:
    fewer = ", ".join(f"{e.mean:.0%}" for e in (lengths.fewer_cycles, lengths.fewer_items) if e)
    return [lengths.cycles.text(), lengths.p95, lengths.capped, f"{lengths.items.mean:.1f}", fewer]


def _print_calibration(strategy: str, found: Calibration) -> None:
    print_table(
        ["Confidence", *_AGREEMENT],
        ([band, *_agreement_cells(agreement)] for band, agreement in found.bands.items()),
        f'Calibration of {strategy}\'s "I think this is it", after every pick',
    )
    click.echo()
    print_table(
        ["Person", "Dialogs", "Picks", *_AGREEMENT],
        (
            [name, first.dialogs, _known(first.picks, ".1f"), *_agreement_cells(first.agreement)]
            for name, first in found.first_sure.items()
        ),
        f"The first time that it reaches {SURE:.0%}",
    )
    click.echo()


def _agreement_cells(agreement: Agreement) -> list[object]:
    return [agreement.claims, _known(agreement.stated, ".0%"), agreement.right.text(".0%")]


def _known(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form)
