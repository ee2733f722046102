"""The experiments' findings, as tables and charts."""

import math
from itertools import zip_longest

import click

from catalog.model import Catalog
from catalog.text import plain
from engine.lab.charts import Bars, Chart, Lines, Series
from engine.lab.evaluation.calibration import LIKELY, SURE, Agreement, Calibration
from engine.lab.evaluation.choices import ChoiceResults
from engine.lab.evaluation.dialogs.experiments import NOISES, THRESHOLDS, Finding, Refocusing, Trace
from engine.lab.evaluation.dialogs.lengths import Comparison, Lengths
from engine.lab.evaluation.paired import Paired
from engine.lab.evaluation.regret import RegretResults
from engine.lab.evaluation.settings import DialogSettings
from engine.lab.intervals import Estimate
from engine.strategies.protocol import CLEARLY_BETTER
from tui.charts import print_bars
from tui.commands.output import print_table

# For each comparison: its title, what its groups are, and their places if they lie on a line.
_COMPARISONS = {
    "efficiency": ("Efficiency, by mlt's difficulty", "Queries", None),
    "noise": ("Preference noise, on moderate queries", "Noise", NOISES),
    "noise-simple": ("Preference noise, on simple queries", "Noise", NOISES),
    "noise-difficult": ("Preference noise, on difficult queries", "Noise", NOISES),
    "carrying": ("Carrying the pick, with and without refocus", "Queries", None),
    "stopping": ("Stopping near the target, on moderate queries", "Similarity", THRESHOLDS),
    "critiquing": ("Picks alone against critiques (critique, +crit)", "Queries", None),
    "people": ("Kinds of people", "Person", None),
}
_AGREEMENT = ("Claims", "Stated", "Right")


def print_settings(catalog: Catalog, settings: DialogSettings) -> None:
    click.echo(
        f"{plain(catalog.title)}: {len(catalog):,} items, {settings.queries:,} queries,"
        f" k = {settings.k}, seed {settings.seed}. In brackets: 95% intervals.\n"
        f"A capped dialog counts as at most {settings.cap} cycles, which understates the mean.\n"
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
    elif isinstance(finding, Refocusing):
        print_table(
            ["Strategy", "Turns", "From the pick", "From each other", "Same cards"],
            (
                [
                    name,
                    w.turns,
                    *(e.text(".2f") for e in (w.from_pick, w.between_cards)),
                    _known(w.same_cards.mean, ".0%"),
                ]
                for name, w in finding.strategies.items()
            ),
            "How many times as far the new cards lie under refocus as under refine",
        )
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
        } | _benefit_charts(experiment, finding)
    if isinstance(finding, Refocusing):
        return {}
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
    return _chart(experiment, found, f"mean {measure}", _series(found, measure), ".1f")


def _benefit_charts(experiment: str, found: Comparison) -> dict[str, Chart]:
    """The paper's percentage benefit, in cycles and in items, if anything met the baseline."""
    series = {
        f"{strategy}: {measure}": estimates
        for measure in ("cycles", "items")
        for strategy, estimates in _series(found, f"fewer_{measure}").items()
        if strategy != found.baseline
    }
    chart = _chart(experiment, found, f"benefit over {found.baseline}", series, ".0%")
    return {f"{experiment}-benefit": chart} if series else {}


def _series(found: Comparison, measure: str) -> dict[str, list[Estimate]]:
    groups = list(found.groups.values())
    return {name: [getattr(group[name], measure) for group in groups] for name in groups[0]}


def _chart(experiment: str, found: Comparison, what: str, series: Series, form: str) -> Chart:
    title, grouping, xs = _COMPARISONS[experiment]
    if xs:
        return Lines(f"{title}: {what}", grouping, xs, series, form, ".0%")
    return Bars(f"{title}: {what}", list(found.groups), series, form)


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
    print_table(
        ["Person", *_AGREEMENT],
        ([name, *_agreement_cells(agreement)] for name, agreement in found.likely.items()),
        f"All claims of {LIKELY:.0%} or more",
    )
    click.echo()
    print_table(
        ["Person", "Dialogs", "Said in", "Picks", "Right"],
        (
            [
                name,
                first.dialogs,
                first.signals,
                _known(first.picks, ".1f"),
                first.right.text(".0%"),
            ]
            for name, first in found.good_enough.items()
        ),
        'The first time that it says "good enough"',
        f"Right: no unseen item has a regret more than {CLEARLY_BETTER} below the favourite's.",
    )
    click.echo()


def print_regret(catalog: Catalog, results: RegretResults) -> None:
    click.echo(
        f"{plain(catalog.title)}: regret is 0 for a person's best item and 1 for a blind choice."
        " In brackets: 95% intervals.\n"
    )
    for name, group in results.groups.items():
        curves = group.strategies.values()
        by_picks = zip(*(curve.by_picks for curve in curves), strict=True)
        rows = [[n, *(p.mean.text(".2f") for p in row)] for n, row in enumerate(by_picks, 1)]
        rows.append(["Mean", *(curve.overall.mean.text(".2f") for curve in curves)])
        rows.append([f"Less {results.baseline}", *(_difference(c.overall, ".2f") for c in curves)])
        title = f"Regret of {next(iter(curves)).overall.dialogs:,} people: {name}"
        print_table(["Picks", *group.strategies], rows, title)
        click.echo()
    for strategy, calibration in results.calibration.items():
        _print_calibration(strategy, calibration)


def regret_charts(results: RegretResults) -> dict[str, Chart]:
    charts: dict[str, Chart] = {}
    for name, group in results.groups.items():
        series = {s: [p.mean for p in curve.by_picks] for s, curve in group.strategies.items()}
        picks = range(1, max(map(len, series.values())) + 1)
        charts[f"regret-{name}"] = Lines(f"Regret: {name}", "Picks", picks, series, ".2f")
    return charts


def print_choices(catalog: Catalog, given: int, results: ChoiceResults) -> None:
    print_table(
        ["Crowd", "Strategy", "Foreseen", f"Less {results.baseline}"],
        (
            [crowd, strategy, found.mean.text(".1%"), _difference(found, ".1%")]
            for crowd, by_strategy in results.foreseen.items()
            for strategy, found in by_strategy.items()
        ),
        f"{catalog.title}: {results.hidden_picks:,} picks by {results.people:,} people,"
        f" foreseen from {given} of their others",
        f"A guess foresees {results.chance:.1%}. In brackets: 95% intervals.",
    )


def _difference(found: Paired, form: str) -> str:
    return found.difference.text(form) if found.difference else ""


def _agreement_cells(agreement: Agreement) -> list[object]:
    return [agreement.claims, _known(agreement.stated, ".0%"), agreement.right.text(".0%")]


def _known(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form)
