"""Groups of four real raters decide together: how happy is the least happy of them?

A group's items are those that all four rated. Each member answers some pairs from their own
ratings, with no crowd, and each rule turns the four sessions into one choice. A member's happiness
is the share of the other items that they rated below the choice, with ties as half.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import rankdata

from benchmarks.data_sets import open_with_opinions, parser_with_data
from benchmarks.markdown import print_markdown
from catalog.arrays import Floats
from catalog.model import Catalog
from engine.lab.evaluation.people.panel import Panel, Rater
from engine.lab.evaluation.people.respondent import Respondent
from engine.lab.intervals import mean_interval
from engine.sessions.ranking import joint_ranks, ranks
from engine.sessions.session import Session

DATA_SETS = ("whisky-ratings", "sts", "car-pairs")
QUESTIONS = (5, 15)
_SIZE = 4
_FEWEST_ITEMS = 6


def draw_groups(raters: Sequence[Rater], rng: np.random.Generator) -> Iterator[list[Rater]]:
    """Distinct groups, each grown at random among those who still share enough items."""
    rated, drawn = [set(rater.items.tolist()) for rater in raters], set()
    for _ in range(50 * len(raters)):
        members = [int(rng.integers(len(raters)))]
        while len(members) < _SIZE:
            shared = set.intersection(*(rated[member] for member in members))
            fitting = [
                other
                for other, items in enumerate(rated)
                if other not in members and len(items & shared) >= _FEWEST_ITEMS
            ]
            if not fitting:
                break
            members.append(int(rng.choice(fitting)))
        if len(members) == _SIZE and frozenset(members) not in drawn:
            drawn.add(frozenset(members))
            yield [raters[member] for member in members]


def happiness(rater: Rater, rows: Sequence[int]) -> Floats:
    stars = rater.stars[np.searchsorted(rater.items, rows)]
    return np.asarray(0.5 + np.sign(stars[:, None] - stars).sum(axis=1) / (2 * len(rows) - 2))


def winners(sessions: Sequence[Session]) -> dict[str, Floats]:
    """For each rule, the chance that it takes each item: equal for those that tie at the top."""
    rows = sessions[0].scores()[0].tolist()
    scores = np.array([session.scores()[1] for session in sessions])
    spread = scores.std(axis=1, keepdims=True) + 1e-12
    joint, *own = (
        np.array([rank for _, rank, _ in sorted(ranking)])
        for ranking in (joint_ranks(sessions), *map(ranks, sessions))
    )
    merits = {
        "Pickwise": -joint,
        "Averaging": ((scores - scores.mean(axis=1, keepdims=True)) / spread).mean(axis=0),
        "Borda": -rankdata(own, axis=1).sum(axis=0),
        "Worst place": -rankdata(own, axis=1).max(axis=0),
        "Blind": np.zeros(len(rows)),
    }
    return {rule: (m == m.max()) / (m == m.max()).sum() for rule, m in merits.items()}


def decide(catalog: Catalog, group: Sequence[Rater], seed: int) -> Iterator[dict[str, Floats]]:
    """After each number of questions: by rule, the least and the mean happiness."""
    rows = sorted(set.intersection(*(set(rater.items.tolist()) for rater in group)))
    among = [catalog.ids[row] for row in rows]
    happy = np.array([happiness(rater, rows) for rater in group])
    outcomes = np.column_stack([happy.min(axis=0), happy.mean(axis=0)])
    sessions = [
        Session.start(catalog, mode="compare", among=among, seed=_SIZE * seed + turn)
        for turn in range(_SIZE)
    ]
    for questions in QUESTIONS:
        for session, rater in zip(sessions, group, strict=True):
            respondent = Respondent(catalog, rater)
            while session.display.cycle <= questions and not session.display.done:
                session.answer(respondent.answer(session.display.shown))
        by_rule = {rule: chances @ outcomes for rule, chances in winners(sessions).items()}
        yield by_rule | {"Best possible": outcomes[np.argmax(outcomes[:, 0])]}


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--groups", type=int, default=200, help="for each data set")
    given, lines = parser.parse_args(), []
    for name in DATA_SETS:
        catalog, opinions = open_with_opinions(given.data, name)
        rng = np.random.default_rng(given.seed)
        raters = list(Panel(opinions, catalog, _FEWEST_ITEMS).shuffled(rng))
        groups = zip(range(given.groups), draw_groups(raters, rng), strict=False)
        played = [list(decide(catalog, group, given.seed + n)) for n, group in groups]
        for stage, questions in enumerate(QUESTIONS):
            rules = {r: np.array([each[stage][r] for each in played]) for r in played[0][stage]}
            leads = (rules["Pickwise"][:, 0] - rules[r][:, 0] for r in ("Averaging", "Borda"))
            means = ("{:.2f} ({:.2f})".format(*values.mean(axis=0)) for values in rules.values())
            intervals = (mean_interval(lead).text("+.3f") for lead in leads)
            lines.append([name, len(played), questions, *means, *intervals])
    print("The least happy member, and in brackets the mean of the four.\n")
    headers = ["Data", "Groups", "Questions", *rules, "Lead on averaging", "Lead on Borda"]
    print_markdown(headers, lines)


if __name__ == "__main__":
    main()
