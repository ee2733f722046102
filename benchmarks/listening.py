"""Does a strategy use what people say, and tell them what is true? Markdown for docs/results.md."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from benchmarks.data_sets import open_list, parser_with_data
from benchmarks.markdown import print_markdown
from catalog.model import Catalog
from catalog.similarity import between
from engine.crowd.opinions import Opinions
from engine.lab.evaluation.contenders import open_session
from engine.lab.evaluation.parallel import parallel_map
from engine.lab.evaluation.picking import answer_without_accepting
from engine.lab.evaluation.regret import evaluate_regret
from engine.lab.evaluation.settings import RegretSettings
from engine.lab.intervals import mean_interval
from engine.sessions.log import Options
from engine.simulated.shoppers import Palate

PARTS = ("needs", "palates", "likes")
_PICKS, _TOLD_AFTER = 8, 6


def needs(asked, strategies: Sequence[str]) -> None:
    names, rows = (*strategies, "spreadsheet"), []
    sizes = {"dialogs": asked.dialogs, "picks": 5, "seed": asked.seed}
    settings = RegretSettings(names, "spreadsheet", ("needs",), ("find",), **sizes)
    for name in asked.lists:
        catalog = open_list(asked.data, name)
        results = evaluate_regret(catalog, Opinions(), settings, workers=asked.workers)
        (curves,) = (group.strategies for group in results.groups.values())
        means = (curves[s].overall.mean.text(".3f") for s in names)
        rows.append([name, *means, curves[names[0]].overall.ratio.text(".2f")])
    print_markdown(["List", *names, "Over the spreadsheet's"], rows)


def palate_dialog(whisky: Catalog, strategy: str, seed: int) -> dict[str, list[float]]:
    """A flavour is told truly if this person's liking does rise towards that end."""
    person = Palate(whisky, 0, np.random.default_rng(seed))
    session = open_session(whisky, strategy, Options(seed=seed, only=person.limits))
    regrets, shown = [], []
    for _ in range(_PICKS):
        shown += map(whisky.row, session.display.shown)
        session.answer(answer_without_accepting(person, session.display))
        regrets.append(person.regret(whisky.row(session.ranking(1)[0])))
        if len(regrets) == _TOLD_AFTER:
            insight = session.insight()
    leanings, truths = insight.leanings if insight else (), []
    for feature, towards, _ in (each for each in leanings if each.feature in whisky.spec.chosen_by):
        column = whisky.columns[feature]
        worths = person.parts[whisky.compared.index(column)]
        rises = np.cov(worths[person.eligible], column.amounts[person.eligible])[0, 1] > 0
        truths.append(rises == (towards == "high"))
    named = [leaning.feature for leaning in leanings] + list(insight.priorities if insight else ())
    return {
        "Regret": [np.mean(regrets)],
        "Cheapest band": [whisky.columns["price"].cells[row] == "budget" for row in shown],
        "Told a flavour": [bool(truths)],
        "Truly": truths,
        "Told price": ["price" in named],
    }


def palates(asked, strategies: Sequence[str]) -> None:
    whisky, rows = open_list(asked.data, "whisky"), []
    seeds = range(1000 * asked.seed, 1000 * asked.seed + asked.dialogs)
    for strategy in (*strategies, "logit"):
        done = parallel_map(partial(palate_dialog, whisky, strategy), seeds, workers=asked.workers)
        regrets, *shares = ([v for dialog in done for v in dialog[key]] for key in done[0])
        texts = (f"{np.mean(share):.0%}" if share else "" for share in shares)
        rows.append([strategy, mean_interval(regrets).text(".3f"), *texts])
    print_markdown(["Strategy", *done[0]], rows)


def like_but_more(catalog: Catalog, strategy: str, seed: int) -> float:
    """The share of first cards that have more, and are in the nearest quarter of those that do."""
    rng = np.random.default_rng(seed)
    numbers = [column for column in catalog.compared if column.kind == "number"]
    while True:
        row, column, end = rng.integers(len(catalog)), rng.choice(numbers), rng.choice([-1, 1])
        if (more := end * column.amounts > end * column.amounts[row]).mean() >= 0.1:
            break
    alike = between(catalog, np.array([row]))[0]
    near = more & (alike >= np.quantile(alike[more], 0.75))
    wish = {column.name: "high" if end > 0 else "low"}
    session = open_session(catalog, strategy, Options(seed=seed, like=catalog.ids[row], query=wish))
    return float(np.mean([near[catalog.row(item)] for item in session.display.shown]))


def likes(asked, strategies: Sequence[str]) -> None:
    seeds, rows = range(1000 * asked.seed, 1000 * asked.seed + asked.dialogs), []
    for name in asked.lists:
        works = (partial(like_but_more, open_list(asked.data, name), s) for s in strategies)
        shares = (np.mean(parallel_map(work, seeds, workers=asked.workers)) for work in works)
        rows.append([name, *(f"{share:.0%}" for share in shares)])
    print_markdown(["List", *strategies], rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_data(__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to measure")
    add("--strategies", nargs="+", default=["belief"], help="names or FILE.py:CLASS")
    add("--lists", nargs="+", default=["whisky", "laptops", "travel"], help="for needs and likes")
    add("--dialogs", type=int, default=200, help="people of each kind")
    asked = parser.parse_args(arguments)
    for part in (needs, palates, likes):
        if part.__name__ in asked.parts:
            print(f"### {part.__name__}\n", flush=True)
            part(asked, asked.strategies)


if __name__ == "__main__":
    main()
