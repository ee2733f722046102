"""What is said counts, and only what the answers taught is told."""

import numpy as np
import pytest

from catalog.errors import UserError
from catalog.importing import import_file
from catalog.similarity import between
from engine.evidence import Choice, Critique, Wish
from engine.lab.evaluation.contenders import open_session
from engine.lab.evaluation.picking import answer_without_accepting, pick_through
from engine.sessions.log import Options
from engine.sessions.session import Session
from engine.simulated.shoppers import Palate, WithNeeds
from engine.strategies.protocol import Leaning


def start(catalog, **options):
    return Session.unsaved(catalog, Options(**{"seed": 0, **options}))


def picks_by(worth, count, seed=0):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        shown = rng.choice(len(worth), 3, replace=False)
        winner, *losers = shown[np.argsort(-worth[shown])].tolist()
        yield Choice(winner, tuple(losers))


def slope(catalog, scores, feature):
    """With the other numbers held equal."""
    numbers = {c.name: c.percentiles for c in catalog.compared if c.kind == "number"}
    table = np.column_stack([*numbers.values(), np.ones(len(catalog))])
    return np.linalg.lstsq(table, scores)[0][list(numbers).index(feature)]


@pytest.mark.parametrize("seed", range(3))
def test_like_this_but_sweeter_opens_on_near_bottles_that_are_sweeter(whisky, seed):
    row, sweetness = whisky.row("talisker-10"), whisky.columns["sweetness"].amounts
    alike, sweeter = between(whisky, np.array([row]))[0], sweetness > sweetness[row]
    shown = start(whisky, like="talisker-10", query={"sweetness": "high"}, seed=seed).display.shown
    rows = list(map(whisky.row, shown))
    assert sweeter[rows].all()
    assert alike[rows].min() > np.quantile(alike[sweeter], 0.75)


def test_a_wish_marks_a_first_concern(cars, make_belief):
    scores = make_belief(cars).scores([Wish({"mileage": 0.0}, {"mileage": -1})])
    assert slope(cars, scores, "mileage") < 2 * slope(cars, scores, "price") < 0


def test_any_takes_a_feature_out_whatever_is_picked(cars, make_belief):
    evidence = [Wish({}, indifferent=("price",)), *picks_by(-cars.columns["price"].amounts, 8)]
    belief = make_belief(cars)
    assert slope(cars, belief.scores(evidence[1:]), "price") < -2
    assert abs(slope(cars, belief.scores(evidence), "price")) < 0.3
    insight = belief.insight(evidence)
    assert "price" not in [*insight.priorities, *(taste.feature for taste in insight.leanings)]


def test_with_any_price_a_dearer_twin_is_not_beaten(make_catalog):
    catalog = make_catalog(price=("number", [1, 9, 5]), rating=("number", [4, 4, 2]))
    usual, indifferent = (start(catalog, query=q).scores()[1] for q in ({}, {"price": "any"}))
    assert usual[0] > usual[1]
    assert indifferent[0] == pytest.approx(indifferent[1])


def test_tweaks_teach_a_slope(cars, make_belief):
    middling = np.argsort(cars.columns["price"].amounts)[148:153].tolist()
    tweaks = [Critique(row, "price", "less") for row in middling]
    before, after = (slope(cars, make_belief(cars).scores(e), "price") for e in ([], tweaks))
    assert after < 1.5 * before < 0


def test_a_feature_that_rides_along_is_not_told(make_catalog, make_belief):
    rng = np.random.default_rng(0)
    width, smoke = rng.random((2, 300))
    catalog = make_catalog(
        width=("number", width.tolist()),
        smoke=("number", smoke.tolist()),
        chip=("category", np.where(width + rng.normal(0, 0.15, 300) < 0.4, "x", "y").tolist()),
    )
    leanings = make_belief(catalog).insight(list(picks_by(-width, 12))).leanings
    assert leanings == (Leaning("width", "low"),)


def test_nothing_that_was_only_wished_is_told_as_learned(whisky):
    insight = start(whisky, query={"smoke": "high", "price": "low"}).insight()
    assert (insight.leanings, insight.priorities, insight.indifferent) == ((), (), ())


def test_palates_are_told_of_flavours_and_not_steered_to_cheap_bottles(whisky):
    bands, told = [], []
    for seed in range(60):
        person = Palate(whisky, 0, np.random.default_rng(seed))
        session = start(whisky, seed=seed, only=person.limits)
        for _ in range(6):
            bands += [whisky.cells(whisky.row(item))["price"] for item in session.display.shown]
            session.answer(answer_without_accepting(person, session.display))
        told.append({taste.feature for taste in session.insight().leanings})
    assert bands.count("budget") < 0.35 * len(bands)
    assert sum(bool(features & set(whisky.spec.chosen_by)) for features in told) >= 40
    assert sum("price" in features for features in told) <= 5


def test_people_with_needs_do_better_than_with_a_spreadsheet(cars):
    def regret(strategy, seed):
        person = WithNeeds(cars, 0, np.random.default_rng(seed))
        options = Options(seed=seed, only=person.limits, query=dict(person.wishes))
        return np.mean(pick_through(open_session(cars, strategy, options), person, 5).regrets)

    ours, theirs = (np.mean([regret(s, n) for n in range(30)]) for s in ("belief", "spreadsheet"))
    assert ours < 0.75 * theirs


@pytest.mark.parametrize("mode", ["find", "compare"])
def test_items_with_no_values_come_last(make_catalog, mode):
    catalog = make_catalog(rating=("number", [None, 97, 93, None, 88, 52, 61, None, 90]))
    for seed in range(5):
        session = start(catalog, mode=mode, seed=seed)
        assert not set(session.display.shown) & set("adh")
        assert set(session.ranking()[-3:]) == set("adh")


@pytest.mark.parametrize("mode", ["find", "compare"])
def test_identical_rows_never_meet_and_rank_together(make_catalog, mode):
    catalog = make_catalog(price=("number", [9, 9, 9, 24, 24, 24, 4, 4, 15, 15]))
    catalog.names = list("HHHBBBTTEE")
    for seed in range(5):
        session = start(catalog, mode=mode, seed=seed)
        while not session.display.done:
            names = [catalog.names[catalog.row(item)] for item in session.display.shown]
            assert len(set(names)) == len(names)
            session.pick(session.display.shown[0])
        assert len(set(zip(catalog.names, session.scores()[1], strict=True))) == 4


def test_a_rater_is_not_recommended_what_they_passed_over(make_catalog):
    catalog = make_catalog(rating=("number", [3.6, 3.6, 3.2, 3.7, 3.2, 3.5, 3.8, 4.0]))
    stars = dict(zip(catalog.ids, [4, 1, 5, 3, 1, 2, 3, 2], strict=True))
    session = start(catalog)
    while not session.display.done and len(session.display.shown) > 1:
        session.pick(max(session.display.shown, key=stars.get))
    assert session.ranking(1) == ["c"]


def test_a_catalog_says_what_people_choose_by(tmp_path):
    rows = (f"Tea {n},{n % 7 + 1},{n * 3 % 11 + 1},{n * 5 % 13 + 1}" for n in range(60))
    (path := tmp_path / "teas.csv").write_text("\n".join(["Name,Smoke,Price,Weight", *rows]))

    def price_slope():
        catalog = import_file(path, "teas").catalog
        return slope(catalog, start(catalog).scores()[1], catalog.column("price").name)

    assert price_slope() < -0.8
    path.with_suffix(".toml").write_text('chosen_by = ["SMOKE"]')
    assert price_slope() > -0.3
    path.with_suffix(".toml").write_text('chosen_by = ["smell"]')
    with pytest.raises(UserError, match="chosen_by"):
        price_slope()


def test_describing_an_item_exactly_is_no_ground_for_a_claim(cars):
    session = start(cars, query=cars.cells(7))
    assert session.ranking(1) == [cars.ids[7]]
    assert session.insight().confidence < 0.05
