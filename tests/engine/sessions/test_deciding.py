"""Ranks, the shortlist, the count of questions left, and deciding together."""

import math
from itertools import permutations

import numpy as np
import pytest

from catalog.errors import UserError
from catalog.model import Catalog
from engine.sessions.concerns import Concerns
from engine.sessions.ranking import joint_ranks, ranks
from engine.sessions.results import results_of
from engine.sessions.session import Session
from engine.sessions.shortlist import TradeOff, shortlist
from engine.sessions.sorting import log2_orders, questions_left
from engine.strategies.protocol import Card, Strategy


def scoring(catalog, scores, **options):
    """A session whose strategy gives these scores, and always asks about the first two items."""

    class Fixed(Strategy):
        modes = ("find", "compare")

        def select(self, evidence, turn):
            return [Card(row, "likely") for row in np.flatnonzero(turn.available)[: turn.count]]

        def scores(self, evidence):
            return scores

    return Session.start(catalog, Fixed, **options)


def test_equal_scores_share_a_rank(make_catalog):
    session = scoring(make_catalog(4), [1, 5, 3, 3])
    assert [(r.row, r.rank) for r in ranks(session)] == [(1, 1), (2, 2), (3, 2), (0, 4)]
    assert ranks(session, 2) == ranks(session)[:2]
    assert ranks(session, 0) == []


def test_items_called_equal_share_a_rank_until_one_is_preferred(make_catalog):
    session = scoring(make_catalog(3), [3, 2, 1], mode="compare")
    session.tie()
    assert [r.rank for r in ranks(session)] == [1, 1, 3]
    session.prefer("a", "b")
    assert [r.rank for r in ranks(session)] == [1, 2, 3]


def sort(session, worth):
    """Answers to the end, and gives the count of questions left before each."""
    counts = []
    while not session.display.done:
        counts.append(questions_left(session))
        left, right = session.display.shown
        if worth[left] == worth[right]:
            session.tie()
        else:
            session.pick(max(left, right, key=worth.get))
    return counts


@pytest.mark.parametrize("seed", range(6))
def test_a_sorted_list_gives_tied_items_one_rank(make_catalog, seed):
    catalog = make_catalog(12)
    worth = dict(zip(catalog.ids, np.random.default_rng(seed).integers(6, size=12), strict=True))
    session = Session.start(catalog, mode="compare", seed=seed)
    sort(session, worth)
    expected = {item: 1 + sum(w > worth[item] for w in worth.values()) for item in worth}
    assert {catalog.ids[r.row]: r.rank for r in ranks(session)} == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_count_of_questions_left_is_about_right(make_catalog, seed):
    catalog = make_catalog(16)
    worth = dict(zip(catalog.ids, np.random.default_rng(seed).permutation(16), strict=True))
    session = Session.start(catalog, mode="compare", seed=seed)
    counts = sort(session, worth)
    assert counts == pytest.approx(range(len(counts), 0, -1), rel=0.25, abs=5)
    assert questions_left(session) == 0


def test_a_search_has_no_count(whisky):
    assert questions_left(Session.start(whisky)) is None
    assert questions_left(Session.start(whisky, mode="compare")) is None


@pytest.mark.parametrize("seed", range(5))
def test_the_number_of_open_orders_is_near_the_true_one(seed):
    points = np.random.default_rng(seed).random((7, 2))
    beats = (points[:, None] >= points).all(axis=2)
    pairs = np.argwhere(beats).tolist()
    true = sum(all(at[a] <= at[b] for a, b in pairs) for at in permutations(range(7)))
    assert log2_orders(beats) == pytest.approx(math.log2(true), abs=0.6)


def test_the_joint_ranking_favours_what_nobody_dislikes(make_catalog):
    catalog = make_catalog(5)
    fans = [scoring(catalog, [5, 3, 4, 2, 1]), scoring(catalog, [5, 3, 2, 4, 1])]
    critic = scoring(catalog, [1, 3, 2, 4, 5])
    # By the sum of places `a` would win, with 1 + 1 + 5, but the critic puts it last.
    assert joint_ranks([*fans, critic])[:2] == [(3, 1, (4, 2, 2)), (1, 2, (3, 3, 3))]


def test_the_joint_ranking_honours_every_limit_and_never(make_catalog):
    catalog = make_catalog(price=("number", [1, 2, 3, 4]))
    one, other = scoring(catalog, [4, 3, 2, 1]), scoring(catalog, [4, 2, 3, 1], only=["price<4"])
    one.dismiss("a")
    assert joint_ranks([one, other]) == [(1, 1, (1, 3)), (2, 1, (2, 2))]
    other.steer(["price<2"])
    with pytest.raises(UserError, match="everybody's limits"):
        joint_ranks([one, other])


def test_people_may_have_played_different_versions_of_one_catalog(make_catalog):
    old = make_catalog(3)
    new = Catalog(old.name, old.spec, list("xcb"), list("XCB"), {})
    assert joint_ranks([scoring(old, [3, 1, 2]), scoring(new, [3, 2, 1])]) == [
        (2, 1, (2, 2)),
        (1, 2, (3, 3)),
    ]
    with pytest.raises(UserError, match="one catalog"):
        joint_ranks([scoring(old, [3, 1, 2]), scoring(Catalog("x", old.spec, "a", "A", {}), [1])])


@pytest.fixture
def laptops(make_catalog):
    return make_catalog(
        colour=("category", ["red", "red", "blue", "red", "red", "red"]),
        ram=("number", [8, 16, 4, None, 8, 8]),
        price=("number", [500, 700, 400, 500, 900, 950]),
    )


def test_a_shortlist_says_what_each_gains_and_loses(laptops):
    session = scoring(laptops, [1, 6, 5, 4, 3, 2], only=["price<950"])
    session.accept("a")
    assert [tuple(entry) for entry in shortlist(session, {"f", "e", "b", "gone"})] == [
        (0, "choice", 1, False, TradeOff()),
        (1, "runner-up", 2, True, TradeOff(("ram",), ("price",))),
        (2, "runner-up", 3, False, TradeOff(("price",), ("ram",), ("colour",))),
        (3, "runner-up", 4, False, TradeOff(differences=("ram",))),
        (4, "bookmark", 5, True, TradeOff(losses=("price",))),
        (5, "bookmark", None, True, TradeOff(losses=("price",))),
    ]


def test_wishes_decide_what_is_a_gain(laptops):
    session = scoring(laptops, [6, 1, 5, 1, 1, 1], query={"price": "high", "colour": "blue"})
    best, second, *_ = shortlist(session)
    assert (best.role, second.trade_off) == ("best", TradeOff(("colour",), ("price", "ram")))


def test_results_lead_with_price_and_tell_namesakes_apart(make_catalog):
    filler = {f"f{n}": ("number", [1, 1, 2]) for n in range(7)}
    made = make_catalog(**filler, disk=("category", ["x", "y", "y"]), price=("number", [5, 5, 6]))
    cells = {name: column.cells for name, column in made.columns.items()}
    catalog = Catalog("test", made.spec, made.ids, ["Same", "Same", "Other"], cells)
    columns = results_of([scoring(catalog, [3, 2, 1])], top=1).columns
    assert (columns[0], columns[-1], len(columns)) == ("price", "disk", 7)


def test_a_link_is_a_web_address_and_no_picture(make_catalog):
    catalog = make_catalog(
        photo=("text", ["https://example.org/a.jpg", None, None]),
        page=("text", ["https://example.org/a", "www.example.org/b", "javascript:alert(1)"]),
    )
    links = [result.link for result in results_of([scoring(catalog, [3, 2, 1])]).ranking]
    assert links == ["https://example.org/a", "https://www.example.org/b", None]


@pytest.mark.parametrize(
    ("wish", "winners", "trade_off"),
    [
        ("low", {1}, TradeOff(("price", "ram"))),
        (800, set(), TradeOff(("ram",), ("price",))),
        ("any", {1, 2}, TradeOff(("ram",), (), ("price",))),
    ],
)
def test_the_cards_and_the_shortlist_agree_on_what_is_better(
    make_catalog, wish, winners, trade_off
):
    catalog = make_catalog(price=("number", [700, 200, 2000, 100]), ram=("number", [8, 16, 16, 4]))
    session = scoring(catalog, [4, 3, 2, 1], query={"price": wish})
    assert Concerns.shown_in(session, None).winners(catalog, [1, 2, 3], [0]) == winners
    assert shortlist(session)[1].trade_off == trade_off
