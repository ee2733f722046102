"""What people would miss, on several seeds. Where a setting is the cause, it fails without it."""

import numpy as np
import pytest

from catalog.bundled import load_bundled
from catalog.similarity import between
from engine.crowd.opinions import Crowd, Opinions, Ratings
from engine.evidence import Choice, Critique, NoneOfThese, Rating, Tie, Traits, Wish
from engine.simulated import PEOPLE
from engine.strategies.belief.config import BeliefConfig
from engine.strategies.protocol import Turn

CHECKS = {}


def without(**knocked_out):
    def register(check):
        CHECKS[check.__name__] = check, knocked_out

    return register


always = without()


class Bench:
    def __init__(self, config, request):
        self.catalog, self.whisky, self.cars = map(
            request.getfixturevalue, ("make_catalog", "whisky", "cars")
        )
        build = request.getfixturevalue("make_belief")
        self.belief = lambda catalog, **setting: build(catalog, config, **setting)

    def scores(self, catalog, *evidence, **setting):
        return self.belief(catalog, **setting).scores(evidence)

    def line(self, name="smoke", size=21):
        return self.catalog(**{name: ("number", list(range(size)))})

    def two_burdens(self):
        """Each is of its own kind, so that no item beats another outright."""
        return self.catalog(
            price=("number", [1, 1, 9, 9, 5]),
            weight=("number", [1, 9, 1, 9, 5]),
            kind=("category", "abcde"),
        )

    def dialog(self, catalog, worth, picks, seed=0):
        """Yields the strategy, the evidence and the pick, after each pick of the highest worth."""
        belief, evidence, pick, phase = self.belief(catalog), [], None, "start"
        for _ in range(picks):
            shown = belief.cards(evidence, pick, phase, seed) + ([] if pick is None else [pick])
            best = max(shown, key=worth.__getitem__)
            evidence.append(Choice(best, tuple(row for row in shown if row != best)))
            pick, phase = best, "refocus" if best == pick else "refine"
            yield belief, evidence, pick

    def buyer(self, seed):
        ranks = [self.cars.columns[name].percentiles for name in ("price", "year", "mileage")]
        return np.random.default_rng(seed).exponential(size=3) * [-1, 1, -1] @ ranks

    def hunter(self, seed):
        rng = np.random.default_rng(seed)
        return PEOPLE["steady"](self.whisky, int(rng.integers(len(self.whisky))), rng)

    def distance_from_pick(self, phase):
        distances = []
        for seed in range(4):
            for belief, evidence, pick in self.dialog(self.cars, self.buyer(seed), 3):
                cards = np.array(belief.cards(evidence, pick, phase))
                distances.append(1 - between(self.cars, np.array([pick]), cards).mean())
        return np.mean(distances)


@without(hunt_odds=1e-9, change_of_mind=0.0)
def most_hunters_see_their_item_within_twelve_rounds(bench):
    found = 0
    for person in map(bench.hunter, range(10)):
        found += any(p == person.target for *_, p in bench.dialog(bench.whisky, person.appeal, 12))
    return found >= 6


@without(wish_share=0.0, hinted_hunt_odds=0.03)
def naming_a_value_narrows_the_field(bench):
    return bench.belief(bench.line(size=200)).insight([Wish({"smoke": 70.0})]).fitting < 75


@without(wish_share=0.0, hinted_hunt_odds=0.03)
def a_wish_outweighs_a_slight_saving(bench):
    return bench.scores(bench.line("price"), Wish({"price": 3.0})).argmax() == 3


@without(tweak_hunt_odds=0.0)
def like_this_but_smokier_points_to_nearby_items_more_than_to_the_smokiest(bench):
    scores = bench.scores(bench.line(), Choice(8, (2, 16)), Critique(8, "smoke", "more"))
    return scores[10] > scores[20] + 0.5


@always
def a_hunter_gets_to_see_an_item_that_a_cheaper_twin_beats(bench):
    rng = np.random.default_rng(0)
    smoke, price = np.repeat(rng.random(150), 2), np.repeat(rng.random(150), 2)
    price[1::2] += 0.01
    twins = bench.catalog(smoke=("number", smoke.tolist()), price=("number", price.tolist()))
    found = 0
    for target in range(1, 13, 2):
        appeal = PEOPLE["steady"](twins, target, rng).appeal
        found += any(pick == target for *_, pick in bench.dialog(twins, appeal, 35))
    return found == 6


@without(wish_share=0.0)
def a_wish_for_high_overturns_the_usual_direction(bench):
    scores = bench.scores(bench.line("price"), Wish({"price": 20.0}, {"price": 1}))
    return scores[20] > scores[0] + 2


@without(lean=0.0)
def cheaper_comes_first(bench):
    return bench.scores(bench.two_burdens()) @ [3, 3, -3, -3, 0] > 3


@always
def price_usually_counts_no_less_than_weight(bench):
    catalog = bench.catalog(price=("number", [1, 2, 1, 2]), weight=("number", [2, 1, 1, 2]))
    cheap, light, *_ = bench.scores(catalog)
    return cheap > light - 0.1


@always
def a_score_sets_the_first_ranking_whatever_the_price(bench):
    catalog = bench.catalog(rating=("number", [1, 2, 3, 4]), price=("number", [1, 2, 3, 4]))
    return bench.scores(catalog) @ [-3, -1, 1, 3] > 5


@always
def of_two_well_rated_bottles_the_cheaper_does_not_start_ahead(bench):
    catalog = bench.catalog(
        rating=("number", [1, 3, 3, 1]), price=("number", [5, 9, 1, 5]), cask=("category", "abcd")
    )
    return bench.scores(catalog).argmax() == 1


@always
def a_liking_for_the_middle_is_learned(bench):
    picks = [Choice(9, (0, 20)), Choice(11, (1, 19)), Choice(8, (2, 18)), Choice(12, (3, 17))]
    scores = bench.scores(bench.line(), *picks)
    return scores[10] > max(scores[4], scores[16]) + 0.2


@always
def a_liking_carries_over_to_names_that_start_alike(bench):
    catalog = bench.catalog(smoke=("number", [0] * 19 + [1]))
    catalog.names = [f"{'abcdefghij'[row // 2] * 4} {row}" for row in range(20)]
    scores = bench.scores(catalog, Choice(0, (2,)))
    return scores[1] > scores[4] + 0.01 > scores[3] + 0.02


@without(noise=0.01, fan_noise=0.01)
def one_close_call_does_not_overturn_a_direction(bench):
    price = np.arange(21.0)
    catalog = bench.catalog(price=("number", price), weight=("number", abs(price - 10) % 3))
    scores = bench.scores(catalog, Choice(11, (9,)))
    return scores[0] > scores[20] + 0.3


@always
def a_slip_in_a_sorted_list_moves_few_items(bench):
    picks = [Choice(row, (row + 1,), mode="compare") for row in range(9)] * 2
    scores = bench.scores(bench.catalog(size=10), *picks, Choice(9, (0,)), picks[4])
    return scores[0] > scores[9] + 1


@always
def a_tie_draws_two_items_together(bench):
    before, after = (bench.scores(bench.two_burdens(), *ties) for ties in ([], [Tie((0, 3))]))
    return after[0] - after[3] < (before[0] - before[3]) / 2


@always
def the_same_stars_for_all_say_little_against_the_unrated(bench):
    scores = bench.scores(bench.catalog(size=20), *(Rating(row, 5) for row in range(19)))
    return scores[0] - scores[19] < 0.8


@always
def none_of_these_moves_a_hunt_away(bench):
    wish, declined = Wish({"smoke": 7.0}), [NoneOfThese((6, 7, 8)), NoneOfThese((5, 7, 9))]
    return bench.scores(bench.line(), wish, *declined)[7] < 0.9


@without(other_occasion=0.0)
def today_outweighs_an_earlier_session(bench):
    scores = bench.scores(bench.line(), Choice(2, (18,)), past=[Choice(18, (2,))])
    return scores[0] > scores[20] + 0.45


@without(situation_pull=0.0)
def rain_and_children_get_easy_places_under_a_roof(bench):
    places, context = load_bundled("south-tyrol"), {"weather": "rainy", "companion": "children"}
    belief = bench.belief(places, context=context)
    rows = [row for seed in range(4) for row in belief.cards([], phase="start", seed=seed)]
    cells = [places.cells(row) for row in rows]
    return all(cell["setting"] != "outdoors" and cell["effort"] != "strenuous" for cell in cells)


@always
def a_crowd_that_agrees_is_followed(bench):
    person, item = np.divmod(np.arange(100), 5)
    ratings = Ratings(person, item, 1.0 + item, 0 * item)
    catalog = bench.line(size=5)
    crowd = Crowd(catalog, lambda: Opinions([Traits()] * 20, ratings=ratings))
    return np.diff(bench.scores(catalog, crowd=crowd)).min() > 0.2


@always
def a_buyer_is_shown_good_cars(bench):
    ahead = [
        np.mean(worth > worth[pick])
        for worth in map(bench.buyer, range(8))
        for *_, pick in bench.dialog(bench.cars, worth, 3)
    ]
    return np.mean(ahead) < 0.02


@always
def a_hunter_is_shown_the_likeliest_item(bench):
    belief, hits = bench.belief(bench.line(size=60)), 0
    for smoke in range(5, 55, 5):
        turn = Turn(
            "find", "refine", 1, 0, np.arange(60) > 0, frozenset(), np.random.default_rng(0)
        )
        hits += abs(belief.select([Wish({"smoke": float(smoke)})], turn)[0].row - smoke) <= 1
    return hits >= 9


@always
def refocusing_shows_farther_cards_than_refining(bench):
    return bench.distance_from_pick("refocus") > 1.2 * bench.distance_from_pick("refine")


@without(fame_pull=0.0)
def the_first_cards_are_well_known(bench):
    belief = bench.belief(bench.whisky)
    rows = [row for seed in range(4) for row in belief.cards([], phase="start", seed=seed)]
    return bench.whisky.prominence[rows].min() > 0.6


@always
def a_hunt_alone_is_no_ground_for_being_sure(bench):
    *_, (belief, evidence, _) = bench.dialog(bench.whisky, bench.hunter(1).appeal, 16)
    return 0.2 < belief.insight(evidence).confidence < 0.8


@always
def two_picks_of_one_item_do_not_pass_for_a_hunt(bench):
    scores = bench.scores(bench.line("price"), Choice(10, (18, 20)), Choice(10, (14, 6)))
    return scores[0] > scores[10] - 0.01


@without(change_of_mind=0.0)
def a_change_of_mind_is_followed(bench):
    first = [Choice(5, (5 - gap, 5 + gap)) for gap in (1, 2, 3)] * 3
    first += [Choice(6, (14,)), Choice(8, (12,))] * 3
    then = [Choice(14, (10, 6)), Choice(15, (13, 17)), Choice(15, (14, 16)), Choice(15, (4, 11))]
    scores = bench.scores(bench.line(), Wish({"smoke": 5.0}), *first, *then)
    return scores[14] > scores[5] + 0.4


@always
def a_long_browse_can_turn_into_a_hunt(bench):
    rng, hunted, columns = np.random.default_rng(0), bench.hunter(0).appeal, bench.whisky.columns
    evidence = []
    for worth, picks in ((columns["smoke"].amounts - columns["body"].amounts, 30), (hunted, 12)):
        for _ in range(picks):
            shown = rng.choice(len(worth), 4, replace=False)
            winner, *losers = shown[np.argsort(-worth[shown])].tolist()
            evidence.append(Choice(winner, tuple(losers)))
    return np.mean(hunted > hunted[bench.scores(bench.whisky, *evidence).argmax()]) < 0.1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", CHECKS)
def test_it_holds_only_with_its_mechanism(name, seed, request, monkeypatch):
    """The seed changes every draw, the strategy's own included."""
    generator = np.random.default_rng
    monkeypatch.setattr(np.random, "default_rng", lambda own: generator([seed, own]))
    check, knocked_out = CHECKS[name]
    assert check(Bench(BeliefConfig(), request))
    assert not (knocked_out and check(Bench(BeliefConfig(**knocked_out), request)))
