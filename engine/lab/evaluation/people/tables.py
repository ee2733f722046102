"""The results as tables of text, for the terminal and for Markdown."""

from collections.abc import Iterator
from math import isnan
from typing import NamedTuple

from engine.lab.evaluation.people.measures import NDCG_DEPTH
from engine.lab.evaluation.people.results import CATCH_UP, Curves, ReplayResults
from engine.lab.intervals import Estimate

ANSWERS = {"faithful": "Faithful answers", "flipped": "One answer in ten flipped"}
TITLES = {
    "reciprocal_rank": "Reciprocal rank of the favourite",
    "unseen_pairs": "Unseen pairs (of items held back)",
    "unasked_pairs": "Unasked pairs (of any items)",
    "ndcg": f"nDCG at {NDCG_DEPTH}",
}
_HEADLINES = {  # a short title, and after how many questions
    "reciprocal_rank": ("Reciprocal rank", 10),
    "unseen_pairs": ("Unseen pairs", 15),
    "unasked_pairs": ("Unasked pairs", 15),
    "ndcg": ("nDCG", 10),
}
_STEP = 5


class ResultTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]


def by_questions(results: ReplayResults) -> Iterator[ResultTable]:
    """For each measure and kind of answers: every method, by the number of questions."""
    counts = sorted({*range(0, results.questions, _STEP), results.questions})[1:]
    for answers, curves in results.answers.items():
        for measure, title in TITLES.items():
            rows = [
                [method, *(_text(curve[measure][count], ".2f") for count in counts)]
                for method, curve in curves.items()
            ]
            headers = ["Method", *(f"after {count}" for count in counts)]
            yield ResultTable(f"{title}. {ANSWERS[answers]}", headers, rows)


def headlines(results: ReplayResults) -> Iterator[ResultTable]:
    """Each measure at one point; how far belief leads there; and find mode."""
    for answers, curves in results.answers.items():
        if curves:
            table = _at_headlines(ANSWERS[answers], "Method", curves, results.questions, ".2f")
            if catching_up := results.questions_to_match_gamma[answers]:
                table.headers.append("To match {}'s {}".format(*CATCH_UP))
                for row in table.rows:
                    row.append("never" if (n := catching_up[row[0]]) is None else str(n))
            yield table
        if leads := results.lead_of_belief[answers]:
            title = f"The lead of belief, person by person. {ANSWERS[answers]}"
            yield _at_headlines(title, "Over", leads, results.questions, "+.3f")
    if results.find_cycles:
        saved = results.find_cycles_saved_by_belief
        rows = [
            [method, _text(cycles, ".2f"), _text(saved[method], "+.2f") if method in saved else ""]
            for method, cycles in results.find_cycles.items()
        ]
        title = "Find mode: cycles until the favourite is shown"
        yield ResultTable(title, ["Method", "Cycles", "Saved by belief"], rows)


def _at_headlines(
    title: str, corner: str, curves: Curves, questions: int, form: str
) -> ResultTable:
    points = {measure: min(count, questions) for measure, (_, count) in _HEADLINES.items()}
    headers = [f"{_HEADLINES[m][0]} after {n}" for m, n in points.items()]
    rows = [
        [method, *(_text(curve[measure][count], form) for measure, count in points.items())]
        for method, curve in curves.items()
    ]
    return ResultTable(title, [corner, *headers], rows)


def _text(estimate: Estimate, form: str) -> str:
    """As `0.81 ±0.07`, which is narrow enough for five columns."""
    if isnan(margin := estimate.high - estimate.mean):
        return estimate.text(form)
    return f"{estimate.mean:{form}} ±{margin:{form.lstrip('+')}}"
