import math
from dataclasses import replace

import numpy as np
import pytest

from catalog.errors import UserError
from catalog.similarity import between
from engine.lab.evaluation.calibration import Claim, calibrate
from engine.lab.evaluation.dialogs.experiments import (
    CALIBRATION_PICKS,
    THIRDS,
    Experiments,
    hear_claims,
)
from engine.lab.evaluation.dialogs.lengths import summarise
from engine.lab.evaluation.dialogs.play import Played, Trial, open_dialog, play
from engine.lab.evaluation.dialogs.queries import HeldOutQuery, draw_queries
from engine.lab.evaluation.settings import DialogSettings
from engine.simulated import PEOPLE
from engine.strategies.adaptive import Adaptive
from engine.strategies.protocol import Insight

QUICK = DialogSettings(strategies=("adaptive",), queries=9, cap=25)
FROM_THE_FAR_END = HeldOutQuery(base=11, target=10, hint={"x": 0.0}, session_seed=1, person_seed=2)


@pytest.fixture
def line(make_catalog):
    return make_catalog(x=("number", list(map(float, range(12)))))


@pytest.fixture(scope="module")
def experiments(whisky):
    return Experiments(whisky, QUICK, workers=1)


def test_the_target_is_the_item_most_like_the_base(whisky):
    for query in draw_queries(whisky, DialogSettings(queries=30)):
        alike = between(whisky, np.array([query.base]))[0]
        assert query.target != query.base
        assert alike[query.target] == np.delete(alike, query.base).max()
        assert query.hint.items() <= whisky.cells(query.base).items()


@pytest.mark.parametrize(("hints", "sizes"), [((1, 2), {1, 2}), ((0, 0), {0}), ((5, 5), {5})])
def test_hints_have_the_sizes_asked_for(whisky, hints, sizes):
    assert {
        len(q.hint) for q in draw_queries(whisky, DialogSettings(queries=20, hints=hints))
    } == sizes


def test_a_seed_fixes_the_queries_and_bases_take_turns(line):
    queries = draw_queries(line, DialogSettings(queries=24))
    assert sorted(q.base for q in queries) == sorted([*range(12)] * 2)
    assert draw_queries(line, DialogSettings(queries=5)) == queries[:5]
    assert draw_queries(line, DialogSettings(queries=5, seed=1)) != queries[:5]


@pytest.mark.parametrize("cells", [[1.0], [1.0, 1.0, 1.0], [None, None]])
def test_a_catalog_with_nothing_to_compare_is_refused(make_catalog, cells):
    with pytest.raises(UserError, match="too little to compare"):
        draw_queries(make_catalog(x=("number", cells)), DialogSettings())


@pytest.mark.parametrize(
    ("trial", "picks", "items"),
    [
        (Trial("mlt"), [2, 5, 8, 10], 11),  # the last cycle is short, as the base is left out
        (Trial("adaptive"), [2, 4, 6, 8, 10], 11),
        (Trial("mlt", enough=0.8), [2, 5, 8], 9),
    ],
)
def test_a_walk_along_a_line(line, trial, picks, items):
    outcome = play(line, DialogSettings(), (trial, FROM_THE_FAR_END))
    assert outcome.trace == pytest.approx([1 - (10 - pick) / 11 for pick in picks])
    assert (outcome.items, outcome.found) == (items, True)


@pytest.mark.parametrize(("cap", "found"), [(3, False), (4, True)])
def test_the_cap_ends_a_dialog(line, cap, found):
    outcome = play(line, DialogSettings(cap=cap), (Trial("mlt"), FROM_THE_FAR_END))
    assert (outcome.cycles, outcome.found) == (cap, found)


@pytest.mark.parametrize("person", PEOPLE)
def test_every_strategy_meets_the_same_person(whisky, person):
    query = draw_queries(whisky, QUICK)[0]
    (one, ann), (other, bob) = (
        open_dialog(whisky, QUICK, (Trial(strategy, person), query))
        for strategy in ("mlt", "adaptive")
    )
    assert one.options.query == other.options.query
    assert np.array_equal(ann.appeal, bob.appeal)
    assert not one.eligible[query.base]
    assert one.eligible[ann.target]


def test_a_summary_counts_capped_dialogs_and_reductions():
    ours = [Played((0,) * 2, 5, True), Played((0,) * 4, 9, True), Played((0,) * 9, 19, False)]
    lengths = summarise(ours, [Played((0,) * 10, 30, True)] * 3)
    assert (lengths.cycles.mean, lengths.items.mean, lengths.p95, lengths.capped) == (5, 11, 9, 1)
    assert lengths.fewer_cycles.mean == 0.5
    assert lengths.fewer_items.mean == pytest.approx(19 / 30)


def test_thirds_rise_in_difficulty_and_show_the_papers_item_counts(experiments):
    thirds = [experiments.efficiency().groups[name] for name in THIRDS]
    means = [third["mlt"].cycles.mean for third in thirds]
    assert means == sorted(means)
    for third in thirds:
        mlt, adaptive = third["mlt"], third["adaptive"]
        assert mlt.dialogs == adaptive.dialogs == 3
        assert mlt.items.mean == pytest.approx(3 * mlt.cycles.mean)
        assert adaptive.items.mean == pytest.approx(2 * adaptive.cycles.mean + 1)


def test_noise_and_stopping_vary_the_moderate_queries(experiments):
    moderate = experiments.efficiency().groups["moderate"]
    noise, stopping = experiments.noise().groups, experiments.stopping().groups
    assert noise["0%"] == moderate == stopping["100%"]
    assert noise["40%"]["mlt"].cycles.mean > moderate["mlt"].cycles.mean
    means = [group["mlt"].cycles.mean for group in stopping.values()]
    assert means == sorted(means)
    assert means[0] < means[-1]


def test_critiques_shorten_more_like_this(experiments):
    assert experiments.critiquing().groups["all"]["critique"].fewer_cycles.mean > 0.2


@pytest.mark.parametrize("third", ["simple", "difficult"])
def test_noise_runs_on_the_other_thirds_too(experiments, third):
    found = experiments.run(f"noise-{third}").groups
    assert found["0%"] == experiments.efficiency().groups[third]
    assert found["40%"] != found["0%"]


def test_carrying_alone_shows_two_new_items_a_cycle_and_never_refocuses(experiments):
    found = experiments.carrying().groups["all"]
    carried = found["carried-mlt"]
    assert carried.items.mean == pytest.approx(2 * carried.cycles.mean + 1)
    assert carried.cycles != found["adaptive"].cycles


def test_any_strategy_can_be_the_baseline(whisky):
    found = Experiments(whisky, replace(QUICK, baseline="Counting"), workers=1).efficiency()
    adaptive, counting = found.groups["all"].values()
    assert (found.baseline, counting.fewer_cycles) == ("counting", None)
    ratio = adaptive.cycles.mean / counting.cycles.mean
    assert adaptive.fewer_cycles.mean == pytest.approx(1 - ratio)


def test_refocus_is_measured_on_the_same_history(whisky):
    settings = replace(QUICK, strategies=("carried-mlt", "adaptive"))
    idle, real = Experiments(whisky, settings, workers=1).refocus().strategies.values()
    assert (idle.turns, idle.same_cards.mean, idle.from_pick.mean) == (9 * 8, 1, 1)
    assert real.same_cards.mean < 0.7
    assert real.between_cards.mean > 1.1


def test_results_do_not_depend_on_the_number_of_workers(whisky):
    settings = replace(QUICK, people=("noisy", "fickle"), queries=4, cap=10)
    one, two = (Experiments(whisky, settings, workers=n).people() for n in (1, 2))
    assert one == two


def test_calibration_runs_the_default_strategy_on_other_cores(whisky):
    settings = DialogSettings(people=("narrow",), queries=3, cap=4)
    found = Experiments(whisky, settings, workers=2).calibration()
    assert [a.claims for a in found["belief"].by_picks.values()] == [3] * 4


class SureOfTheLastPick(Adaptive):
    def insight(self, evidence):
        return Insight((), (), 1, evidence[-1].winner, 0.9, False)


def test_for_calibration_a_person_picks_on_past_their_target(make_catalog):
    catalog = make_catalog(x=("number", list(map(float, range(60)))))
    claims = hear_claims(catalog, DialogSettings(), (Trial(SureOfTheLastPick), FROM_THE_FAR_END))
    assert [claim.right for claim in claims] == [False] * 4 + [True] * (CALIBRATION_PICKS - 4)
    assert hear_claims(catalog, DialogSettings(), (Trial("mlt"), FROM_THE_FAR_END)) == []


def test_calibration_by_band_by_pick_and_at_first_sureness():
    found = calibrate(
        {
            "narrow": [[Claim(1, 0.75, False), Claim(2, 0.85, True), Claim(3, 1.0, True)]],
            "linear": [[Claim(1, 0.8, False), Claim(2, 0.0, False)], [Claim(1, 0.7, True)]],
        }
    )
    band, first = found.bands["70-90%"], found.first_sure["all"]
    assert (band.claims, band.stated, band.right.mean) == pytest.approx((4, 0.775, 0.5))
    assert [a.claims for a in found.bands.values()] == [1, 0, 0, 0, 4, 1]
    assert math.isnan(found.bands["30-50%"].right.mean)
    assert [a.right.mean for a in found.by_picks.values()] == pytest.approx([1 / 3, 0.5, 1])
    assert (first.dialogs, first.picks, first.agreement.claims) == (3, 1.5, 2)
    assert (found.likely["linear"].claims, found.likely["linear"].right.mean) == (2, 0.5)
    assert found.first_sure["linear"].agreement.right.mean == 0
