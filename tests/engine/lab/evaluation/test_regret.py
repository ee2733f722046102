from dataclasses import replace
from typing import ClassVar

import numpy as np
import pytest

from catalog.directions import roles
from catalog.errors import UserError
from engine.crowd.collecting import collect
from engine.crowd.opinions import Opinions
from engine.evidence import Choice
from engine.lab.evaluation.calibration import calibrate
from engine.lab.evaluation.choices import Split, evaluate_choices
from engine.lab.evaluation.contenders import open_session
from engine.lab.evaluation.crowds import all_choices, crowd_without
from engine.lab.evaluation.picking import pick_through
from engine.lab.evaluation.regret import evaluate_regret
from engine.lab.evaluation.rivals import SortedList
from engine.lab.evaluation.settings import ChoiceSettings, RegretSettings
from engine.sessions.log import Options
from engine.simulated.buyers import MeasuredBuyer
from engine.strategies.protocol import Insight

QUICK = RegretSettings(("sorted",), modes=("find",), dialogs=12, picks=4, folds=2)


class ContentWithTheWinner(SortedList):
    def insight(self, evidence):
        return Insight((), (), 1, evidence[-1].winner, 0.6, False, good_enough=len(evidence) > 1)


class Spy(SortedList):
    crowds: ClassVar[list] = []

    def __init__(self, setting):
        super().__init__(setting)
        self.crowds.append(set(setting.crowd.opinions.comparisons.person.tolist()))


def test_a_hand_worked_course_down_a_list(make_catalog):
    catalog = make_catalog(x=("number", list(map(float, range(5)))))
    # The best is 10 and the mean 5, so each unit short is 0.2 of regret.
    utilities = np.array([0.0, 4, 9, 2, 10])
    person = MeasuredBuyer(catalog, utilities, np.random.default_rng(0), steady=True)
    course = pick_through(open_session(catalog, ContentWithTheWinner, Options(k=2)), person, 6)
    assert course.regrets == pytest.approx([1.2, 0.2, 0.2, 0, 0, 0])
    assert [claim.right for claim in course.claims] == [False, False, False, True]
    assert [claim.nothing_better for claim in course.claims] == [False, True, True, True]
    first = calibrate({"ann": [course.claims, course.claims[:1]]}).good_enough["ann"]
    assert (first.dialogs, first.signals, first.picks, first.right.mean) == (2, 1, 2, 1)


def test_the_logit_learns_buyers_and_is_compared_person_by_person(whisky):
    settings = replace(QUICK, modes=("find", "compare"), picks=8)
    results = evaluate_regret(whisky, Opinions(), settings, workers=1)
    assert list(results.groups) == ["buyer, find", "buyer, compare"]
    listed, logit = results.groups["buyer, find"].strategies.values()
    assert logit.by_picks[-1].mean.mean < 0.6 * logit.by_picks[0].mean.mean
    assert logit.overall.difference is None
    gap = listed.overall.mean.mean - logit.overall.mean.mean
    assert listed.overall.difference.mean == pytest.approx(gap)


def test_regret_does_not_depend_on_the_number_of_workers(shop):
    one, two = (evaluate_regret(shop, Opinions(), QUICK, workers=n) for n in (1, 2))
    assert repr(one) == repr(two)


def test_a_shoppers_limits_and_wish_reach_the_session(shop):
    settings = replace(QUICK, strategies=("spreadsheet",), baseline="sorted", people=("needs",))
    (group,) = evaluate_regret(shop, Opinions(), settings, workers=1).groups.values()
    assert 0 <= group.strategies["spreadsheet"].overall.ratio.mean < 1


def test_survey_buyers_have_the_surveys_tastes(shop, survey):
    results = evaluate_regret(shop, survey, replace(QUICK, people=("survey", "buyer")), workers=1)
    thrifty, made_up = (g.strategies["sorted"].overall.mean.mean for g in results.groups.values())
    assert thrifty < 0.15 < made_up


def test_raters_gain_from_a_score_or_a_crowd_made_of_the_others(make_catalog):
    catalog = make_catalog(size=9, kind=("category", "xxxyyyzzz"))
    rows = [
        (f"p{person}", item, None, False, "{}", 1 + place / 2)
        for person in range(6)
        for place, item in enumerate(catalog.ids)
    ]
    opinions = collect(catalog, rows, {})
    settings = replace(QUICK, people=("raters",), crowds=("none", "score", "all"))
    groups = evaluate_regret(catalog, opinions, settings, workers=1).groups.values()
    curves = [[p.mean.mean for p in group.strategies["sorted"].by_picks] for group in groups]
    assert curves == [[1.5, 1, 0.5, 0], [0] * 4, [0] * 4]
    scored = crowd_without(catalog, opinions, [*range(6)], "score")
    assert roles(scored.catalog) == {}.fromkeys(
        scored.catalog.columns.keys() - {"kind"}, ("score", 1)
    )
    assert [column.name for column in scored.catalog.compared] == ["kind"]  # no one is left
    assert not len(scored.opinions)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"people": ("survey",)}, "choices or more"),
        ({"people": ("raters",)}, "differing opinions"),
        ({"crowds": ("all",)}, "has no crowd"),
        ({"strategies": ("gamma",)}, "gamma has no find mode"),
    ],
)
def test_what_cannot_be_measured_is_refused(shop, changes, message):
    with pytest.raises(UserError, match=message):
        evaluate_regret(shop, Opinions(), replace(QUICK, **changes), workers=1)


def test_a_pick_among_several_is_put_together_again(shop):
    rows = [("x", "a", ("b", "c"), False, "{}", None), ("x", "a", "d", False, "{}", None)]
    opinions = collect(shop, [*rows, ("x", "e", "f", True, "{}", None)], {})
    assert all_choices(opinions) == {0: [Choice(0, (1, 2)), Choice(0, (3,))]}


def test_equal_scores_count_as_a_guess():
    split = Split(0, [], [Choice(0, (1, 2)), Choice(1, (2,)), Choice(2, (0,))])
    assert split.foreseen(np.array([2.0, 2, 1])) == pytest.approx((1 / 2 + 1 + 0) / 3)


def test_choices_are_foreseen_better_with_a_crowd_that_lacks_the_person(shop, survey):
    results = evaluate_choices(shop, survey, ChoiceSettings((Spy,), given=1, folds=2), workers=1)
    assert (results.people, results.chance) == (20, pytest.approx(1 / 3))
    alone, together = (results.foreseen[use]["logit"].mean.mean for use in ("none", "all"))
    assert 0.4 < alone < 0.8 < together
    first, second = Spy.crowds[20], Spy.crowds[30]
    assert not any(Spy.crowds[:20])
    assert (len(first), first | second) == (10, set(range(20)))
