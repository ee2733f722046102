import pytest
from msgspec.structs import replace

from catalog.spec import Feature
from engine.sessions.concerns import Concerns
from tui.widgets.cards import CardFace, Hand
from tui.widgets.facts import Facts
from tui.widgets.lines import Span
from tui.widgets.map import Map
from tui.widgets.telling import telling

TASTE = Feature("number", range=(0, 5))


def texts(lines):
    return ["".join(span.text for span in line) for line in lines]


def test_of_100_columns_a_card_shows_those_that_differ(make_catalog):
    columns = {f"c{n}": ("number", [1, 1, 9]) for n in range(100)}
    catalog = make_catalog(**columns | {"c71": ("number", [1, 9, 5]), "c40": ("number", [1, 5, 9])})
    assert [column.name for column in telling(catalog, [0, 1])[:2]] == ["c71", "c40"]
    drawn = "\n".join(texts(Hand(catalog, [CardFace(0), CardFace(1)]).draw(80, 12)))
    assert "C71" in drawn
    assert "C40" in drawn


def test_rows_line_up_whatever_the_names(whisky):
    longest = max(range(len(whisky)), key=lambda row: len(whisky.names[row]))
    cards = [
        CardFace(whisky.row("ardbeg-10")),
        CardFace(longest),
        CardFace(whisky.row("aberfeldy-12")),
    ]
    lines = texts(Hand(whisky, cards).draw(80, 18))
    assert [line.count("Smoke ") for line in lines if "Smoke " in line] == [3]


def test_differences_are_bright_and_sameness_dim(make_catalog):
    catalog = make_catalog(a=(TASTE, [5, 2.5, 0]), b=(TASTE, [1, 1, 0]))
    a, b = catalog.columns.values()
    facts = Facts.fitting([a, b], [0, 1], reference=0, width=14)
    assert texts(facts.lines(a, 1)) == ["A ━━━━━····· ▼"]
    assert facts.lines(a, 1)[0][1].ink == "bar"
    assert facts.lines(b, 1)[0][1].ink == "muted"


def test_the_map_has_north_up_and_east_right(make_catalog):
    places = Map.around(make_catalog(at=("place", [[47, 12], [46, 11], None])), 0)
    lines = texts(places.draw({0: Span("A"), 1: Span("B"), 2: Span("C")}, 30, 11))
    assert "A" in lines[0]
    assert "B" in lines[9]
    assert lines[0].index("A") > lines[9].index("B")
    assert "C" not in "".join(lines)


def test_free_text_comes_last_and_links_stay_off_cards(make_catalog):
    site = ("text", ["https://a.example", "www.b.example"])
    catalog = make_catalog(code=("text", ["AB1", "CD2"]), site=site, smoke=(TASTE, [1, 4]))
    drawn = "\n".join(texts(Hand(catalog, [CardFace(0), CardFace(1)]).draw(80, 16)))
    assert drawn.index("Smoke") < drawn.index("AB1")
    assert "example" not in drawn


def test_on_a_narrow_card_a_long_label_gets_a_line_of_its_own(make_catalog):
    catalog = make_catalog(
        kind_of_accommodation=("category", ["guesthouse", "campsite", "hotel"]),
        extras=("tags", [["Private Rooms Available Daily"], ["Cab"], ["Cab"]]),
    )
    drawn = "\n".join(texts(Hand(catalog, [CardFace(0), CardFace(1), CardFace(2)]).draw(80, 18)))
    assert all(text in drawn for text in ("Kind of accommodation", "guesthouse", "Available"))
    assert "…" not in drawn


def test_a_column_that_never_varies_takes_no_row(make_catalog):
    catalog = make_catalog(shelf=("category", ["spirits"] * 2), price=("number", [1, 2]))
    assert [column.name for column in telling(catalog, [0, 1])] == ["price"]


def test_any_difference_in_a_figure_gets_an_arrow(make_catalog):
    price = make_catalog(price=("number", list(range(100)))).columns["price"]
    assert texts(Facts.fitting([price], [50, 51], 50, 20).lines(price, 51)) == ["Price 51 ▲"]


def test_a_cheap_bottle_alone_still_shows_its_price(whisky):
    cheap = whisky.columns["price"].cells.index("budget")
    assert "under €35" in "".join(texts(Hand(whisky, [CardFace(cheap)]).draw(40, 18)))


def test_a_maker_that_most_names_give_takes_no_row(whisky):
    rows = [whisky.row(item) for item in ("talisker-10", "ardbeg-10", "ledaig-10")]
    assert "distillery" not in [column.name for column in telling(whisky, rows)]


@pytest.fixture
def bikes(make_catalog):
    parts = {
        f"part {letter}": ("category", [f"Type {n} with a long fitting" for n in range(4)])
        for letter in "abcdefgh"
    }
    figures = {f"size {letter}": ("number", [1, 9, 5, 3]) for letter in "abcdefgh"}
    return make_catalog(**parts, **figures, cost=("number", [700, 700, 700, 9000]))


@pytest.mark.parametrize("room", [(40, 9), (60, 14), (80, 12), (80, 18), (140, 24)])
def test_the_price_and_a_concern_have_a_row_even_when_alike(bikes, room):
    hand = Hand(
        bikes, [CardFace(0), CardFace(1), CardFace(2)], concerns=Concerns.of(bikes, ["size h"])
    )
    drawn = "".join(texts(hand.draw(*room)))
    assert drawn.count("700") == drawn.count("Size h") == 3


def test_rows_that_are_alike_go_before_any_that_differ(make_catalog):
    catalog = make_catalog(same=("number", [1, 1, 2]), code=("text", ["AB", "CD", "EF"]))
    assert [column.name for column in telling(catalog, [0, 1])] == ["code", "same"]


def test_a_plot_outranks_minor_columns(make_catalog):
    plot = "A thief who steals secrets through dreams must plant an idea in a rich heir's mind."
    cast = {f"Star{n}": ("category", [f"Actor {n}{c}" for c in "abc"]) for n in range(1, 10)}
    catalog = make_catalog(**cast, plot=("text", [plot] * 3))
    catalog.spec = replace(catalog.spec, blurb="plot")
    drawn = "".join(texts(Hand(catalog, [CardFace(0), CardFace(1), CardFace(2)]).draw(80, 14)))
    assert drawn.count("mind.") == drawn.count("Star1") == 3
    assert "Star9" not in drawn


def test_better_and_worse_differ_in_shape_and_follow_a_wish(make_catalog):
    catalog = make_catalog(price=("number", [5, 9, 1]), wifi=("flag", [False, True, False]))

    def marked(concerns):
        facts = Facts.fitting(catalog.compared, [0, 1, 2], 0, 20, concerns)
        return [texts(facts.lines(c, row))[0] for c in catalog.compared for row in (1, 2)]

    assert marked(Concerns.of(catalog)) == ["Price 9 ▲✗", "Price 1 ▼✓", "Wifi  yes ✓", "Wifi  no"]
    assert marked(Concerns.of(catalog, query={"price": "high"}))[:2] == ["Price 9 ▲✓", "Price 1 ▼✗"]
    indifferent = Concerns.of(catalog, query={"price": "any", "wifi": "any"})
    assert marked(indifferent) == ["Price 9 ▲", "Price 1 ▼", "Wifi  yes", "Wifi  no"]


def test_only_a_card_that_is_worse_in_nothing_wins_outright(make_catalog):
    catalog = make_catalog(price=("number", [5, 4, 4, 5]), weight=("number", [2, 2, 3, 2]))
    assert Concerns.of(catalog).winners(catalog, [0, 1, 2, 3], [0]) == {1}
    assert not Concerns.of(catalog, query={"price": "high"}).winners(catalog, [0, 1, 2, 3], [0])


def test_a_feature_that_does_not_matter_claims_no_row_and_no_caption(make_catalog):
    figures = {f"size {letter}": ("number", [1, 9, 5]) for letter in "abcdefgh"}
    catalog = make_catalog(price=("number", [700, 100, 900]), **figures)

    def drawn(query):
        concerns = Concerns.of(catalog, query, query)
        hand = Hand(catalog, [CardFace(0), CardFace(1), CardFace(2)], 0, concerns=concerns)
        return "".join(texts(hand.draw(80, 14))).lower()

    assert "price" in drawn({}) and "cheaper" in drawn({})
    assert "pric" not in drawn({"price": "any"}) and "cheaper" not in drawn({"price": "any"})


def test_a_bottle_that_is_gone_from_the_shops_says_so(whisky):
    gone = whisky.columns["availability"].cells.index("discontinued")
    cards = [CardFace(gone), CardFace(whisky.row("talisker-10")), CardFace(whisky.row("ardbeg-10"))]
    assert "discontinued" in "".join(texts(Hand(whisky, cards).draw(80, 18)))


def test_marks_on_one_spot_are_all_seen(make_catalog):
    places = Map.around(make_catalog(at=("place", [[46, 11], [46, 11], [47, 12]])), 0)
    drawn = "".join(texts(places.draw({0: Span("A"), 1: Span("B")}, 30, 11)))
    assert {"A", "B"} <= set(drawn)
