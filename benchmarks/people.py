"""Held-out real people on four public data sets, with choix's Bradley-Terry as an outside peer.

Prints Markdown for docs/results.md.
"""

from collections.abc import Sequence

import choix
import numpy as np

from benchmarks.data_sets import open_with_opinions, parser_with_data
from benchmarks.markdown import print_markdown
from catalog.model import Catalog
from engine.crowd.collecting import overall_ratings
from engine.crowd.opinions import Model, Opinions
from engine.lab.evaluation.people.methods import Briefing, choose_methods
from engine.lab.evaluation.people.replay import FLIP_RATES, ReplaySettings
from engine.lab.evaluation.people.results import evaluate_people
from engine.lab.evaluation.people.tables import by_questions, headlines
from engine.sessions.answers import AnyAnswer, Pick

DATA_SETS = ("whisky-ratings", "sts", "mexico-restaurants", "car-pairs")
_RIVALS = 5  # pairs drawn for each rating
_CROWD_RIDGE = 1.0
_OWN_RIDGE = 0.5


def fit_strengths(catalog: Catalog, opinions: Opinions) -> Model:
    """One Bradley-Terry model of the whole crowd: its real pairs, and pairs from its ratings."""
    rated, compared = overall_ratings(opinions.ratings), opinions.comparisons
    first = np.repeat(np.arange(len(rated.item)), _RIVALS)
    shelf = (np.searchsorted(rated.person, rated.person[first], side) for side in ("left", "right"))
    second = np.random.default_rng(0).integers(*shelf)
    won = rated.stars[first] > rated.stars[second]
    wins = np.zeros((len(catalog), len(catalog)))
    np.add.at(wins, (rated.item[first[won]], rated.item[second[won]]), 1)
    np.add.at(wins, (compared.winner, compared.loser), ~compared.tie)
    return {"strength": choix.ilsr_pairwise_dense(wins, alpha=_CROWD_RIDGE / len(catalog))}


class BradleyTerry:
    """The crowd's strengths plus the person's own, both fitted by choix.

    choix does not choose questions, so this asks about the best two that have not met.
    """

    def __init__(self, briefing: Briefing) -> None:
        self._rows = briefing.fold.catalog.rows
        self._among = briefing.among
        self._crowd = briefing.fold.crowd.model(fit_strengths)["strength"]
        self._own: dict[str, float] = {}
        self._wins: list[tuple[str, str]] = []
        self._met: set[frozenset[str]] = set()

    def question(self) -> Sequence[str]:
        ranked = self.ranking(self._among)
        pairs = ((a, b) for at, a in enumerate(ranked) for b in ranked[at + 1 :])
        return next((pair for pair in pairs if frozenset(pair) not in self._met), ())

    def hear(self, answer: AnyAnswer) -> None:
        first, second = self.question()
        self._met.add(frozenset((first, second)))
        if isinstance(answer, Pick):
            self._wins.append((first, second) if answer.item == first else (second, first))
            items = sorted({item for pair in self._wins for item in pair})
            wins = [(items.index(winner), items.index(loser)) for winner, loser in self._wins]
            own = choix.ilsr_pairwise(len(items), wins, alpha=_OWN_RIDGE / len(items))
            self._own = dict(zip(items, own, strict=True))

    def ranking(self, items: Sequence[str]) -> list[str]:
        return sorted(items, key=lambda i: -self._crowd[self._rows[i]] - self._own.get(i, 0))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--ratings", nargs="+", default=DATA_SETS, help="folders with opinions")
    parser.add_argument("--methods", nargs="+", default=(), help="besides bradley-terry")
    parser.add_argument("--answers", nargs="+", choices=FLIP_RATES, default=list(FLIP_RATES))
    parser.add_argument("--questions", type=int, default=15)
    parser.add_argument("--curves", action="store_true", help="also by number of questions")
    asked = parser.parse_args(arguments)
    methods, finders = choose_methods(asked.methods)
    methods["bradley-terry"] = BradleyTerry
    settings = ReplaySettings(methods, finders, asked.answers, asked.questions, asked.seed)
    for name in asked.ratings:
        data = open_with_opinions(asked.data, name)
        results = evaluate_people(*data, settings, workers=asked.workers)
        print(
            f"### {name}\n\n{results.people} people, {results.fewest_items} items or more each.\n"
        )
        for table in (*headlines(results), *(by_questions(results) if asked.curves else ())):
            print(f"**{table.title}**\n")
            print_markdown(table.headers, table.rows)


if __name__ == "__main__":
    main()
