from collections import Counter

import numpy as np
import pytest

from catalog.errors import UserError
from catalog.limits import allowed
from catalog.similarity import between
from engine.evidence import Critique
from engine.sessions.log import Answer, Display, Options
from engine.sessions.session import Session
from engine.simulated import PEOPLE
from engine.simulated.buyers import MeasuredBuyer
from engine.simulated.shoppers import Palate, WithNeeds
from engine.strategies.critiquing import satisfying


def cast(name, catalog, target=0, seed=0, eligible=None):
    return PEOPLE[name](catalog, target, np.random.default_rng(seed), eligible)


def showing(items, mode="find"):
    return Display(mode, 1, "start", tuple(items), ())


def picks(person, items, times=2000):
    answers = Counter(person.answer(showing(items)).item for _ in range(times))
    return {item: count / times for item, count in answers.items()}


@pytest.fixture
def line(make_catalog):
    """Items a to k, evenly spaced: their similarities to a are 1, 0.9, ... 0."""
    return make_catalog(size=11, x=("number", list(map(float, range(11)))))


def test_a_steady_person_judges_by_the_catalogs_similarity(whisky):
    for target in range(0, len(whisky), 97):
        wanted = between(whisky, np.array([target]))[0]
        assert cast("steady", whisky, target).appeal == pytest.approx(wanted, abs=1e-6)


def test_they_pick_the_nearest_and_accept_the_target(line):
    person = cast("steady", line)
    assert person.answer(showing("fck")) == Answer("pick", "c")
    assert person.answer(showing("fak")) == Answer("accept", "a")
    person.enough = 0.8
    assert person.answer(showing("fck")) == Answer("accept", "c")
    assert person.answer(showing("fdk")) == Answer("pick", "d")


def test_a_twin_satisfies_but_a_missing_cell_does_not(make_catalog):
    catalog = make_catalog(x=("number", [1.0, 1.0, 1.0, 5.0]), y=("category", [*"pp", None, "q"]))
    person = cast("steady", catalog)
    assert [person.is_content_with(row) for row in range(4)] == [True, True, False, False]


def test_comparing_they_pick_tie_and_rate(line):
    person = cast("steady", line, target=5)
    assert person.answer(showing("af", "compare")) == Answer("pick", "f")
    assert person.answer(showing("eg", "compare")) == Answer("tie")
    assert [cast("steady", line).stars(item) for item in "adfhk"] == [5, 4, 3, 2, 1]


def test_noise_confuses_only_near_items(line):
    # 0.9 × 0.8 is above 0.5 × 1.2, but not above 0.8 × 1.2.
    assert picks(cast("noisy", line), "bf") == {"b": 1}
    assert picks(cast("noisy", line), "bc")["c"] == pytest.approx(0.249, abs=0.03)


def test_one_pick_in_ten_slips(line):
    shares = picks(cast("clumsy", line), "bfk")
    assert shares == pytest.approx({"b": 0.9, "f": 0.05, "k": 0.05}, abs=0.02)


def test_percentiles_count_the_items_in_between(make_catalog):
    catalog = make_catalog(x=("number", [10.0, 11.0, 12.0, 13.0, 4.0]))
    assert cast("steady", catalog).answer(showing("de")).item == "d"
    assert cast("percentile", catalog).answer(showing("de")).item == "e"


def test_private_weights_differ_between_people_but_keep_the_target_best(whisky):
    one, other = (cast("private", whisky, 7, seed).appeal for seed in (1, 2))
    assert one[7] == pytest.approx(1) == other[7]
    assert np.abs(one - other).max() > 0.05


def test_a_narrow_person_notices_two_or_three_features(whisky):
    noticed = {int(cast("narrow", whisky, 7, seed).parts.any(axis=1).sum()) for seed in range(20)}
    assert noticed == {2, 3}


def test_a_linear_taste_wants_an_eligible_extreme_and_hints_at_the_next(line):
    eligible = np.arange(11) < 10
    people = [cast("linear", line, 5, seed, eligible) for seed in range(10)]
    assert {(p.target, p.hint({"x": 5.0})["x"]) for p in people} == {(0, 1.0), (9, 8.0)}


def test_regret_is_0_for_the_best_and_1_for_a_blind_choice(line):
    person = cast("steady", line)  # the mean appeal is 0.5
    assert [person.regret(row) for row in (0, 1, 5, 10)] == pytest.approx([0, 0.2, 1, 2], abs=1e-6)
    person.eligible = np.arange(11) >= 8
    assert [person.regret(row) for row in (8, 9)] == pytest.approx([0, 1], abs=1e-5)


def test_most_buyers_want_the_usual_end_but_not_all(make_catalog):
    catalog = make_catalog(price=("number", [3.0, 1.0, 9.0, 5.0]))
    targets = Counter(cast("buyer", catalog, seed=seed).target for seed in range(400))
    assert set(targets) == {1, 2}
    assert targets[1] / 400 == pytest.approx(0.85, abs=0.05)
    assert {cast("usual-buyer", catalog, seed=seed).target for seed in range(40)} == {1}


def test_a_buyer_cares_about_some_features_only(whisky):
    buyers = [cast("buyer", whisky, seed=seed) for seed in range(40)]
    assert {int(buyer.parts.any(axis=1).sum()) for buyer in buyers} == {2, 3, 4, 5, 6}
    assert buyers[0].parts.sum(axis=0).std() == pytest.approx(3)


@pytest.mark.parametrize(("steady", "shares"), [(False, [0.1, 0.3, 0.6]), (True, [0, 0, 1])])
def test_a_buyer_picks_by_the_logit_of_their_utilities(line, steady, shares):
    utilities = np.log([1, 3, 6, *[50] * 8])
    found = picks(MeasuredBuyer(line, utilities, np.random.default_rng(0), steady=steady), "abc")
    assert [found.get(item, 0) for item in "abc"] == pytest.approx(shares, abs=0.03)


def test_a_fickle_person_turns_to_an_item_not_yet_shown(line):
    person = cast("fickle", line)
    answers = [person.answer(showing(items)) for items in ("abc", "ade", "afg", "ahi")]
    assert answers == [Answer("pick", "a")] * 3 + [Answer("pick", "i")]
    assert line.ids[person.target] in "jk"
    assert person.answer(showing("ijk")) == Answer("accept", line.ids[person.target])


@pytest.mark.parametrize("name", PEOPLE)
def test_everyone_gets_there_on_true_critiques(whisky, name):
    session = Session.unsaved(whisky, Options(strategy="critique", seed=1))
    person = cast(name, whisky, 300)
    while not session.display.done:
        answer = person.answer(session.display, critiquing=True)
        if answer.action == "critique":
            critique = Critique(whisky.row(answer.item), answer.feature, answer.direction)
            assert satisfying(whisky, critique)[person.target]
        session.answer(answer)
    assert person.is_content_with(whisky.row(session.display.choice))


def test_people_with_needs_keep_to_their_must_haves_and_say_their_first_concern(whisky):
    people = [WithNeeds(whisky, 0, np.random.default_rng(seed)) for seed in range(20)]
    assert {len(person.limits) for person in people} == {1, 2}
    for person in people:
        assert (person.eligible == allowed(whisky, person.limits)).all()
        assert person.parts.any(axis=1).sum() == 3
        assert person.parts.sum(axis=0)[person.eligible].std() == pytest.approx(4)
        ((feature, end),) = person.wishes.items()
        column = whisky.columns[feature]
        first, known = person.parts[whisky.compared.index(column)], column.known
        rise = np.corrcoef(first[known], column.percentiles[known])[0, 1]
        assert rise == pytest.approx(1 if end == "high" else -1)


def test_a_palate_goes_by_flavour_alone_among_bottles_on_sale(whisky):
    person = Palate(whisky, 0, np.random.default_rng(0))
    cared = {c.name for c, part in zip(whisky.compared, person.parts, strict=True) if part.any()}
    assert cared == set(whisky.spec.chosen_by)
    assert (person.limits, dict(person.wishes)) == (("availability=on sale",), {})
    assert whisky.columns["availability"].cells[person.target] == "on sale"


@pytest.mark.parametrize(
    ("kind", "column", "message"),
    [(WithNeeds, ("category", "xxyy"), "no numbers"), (Palate, ("number", range(4)), "better end")],
)
def test_a_catalog_that_gives_a_shopper_nothing_to_go_by_is_refused(
    make_catalog, kind, column, message
):
    with pytest.raises(UserError, match=message):
        kind(make_catalog(price=column), 0, np.random.default_rng(0))
