import pytest

from catalog.bundled import load_bundled
from catalog.spec import Feature
from engine.sessions.concerns import Concerns
from engine.sessions.log import Options
from engine.strategies.protocol import Insight, Leaning
from tui.phrases import progress, requests
from tui.phrases.captions import summary, trade_off
from tui.phrases.items import having, subtitle, value

SMOKE = Feature("number", range=(0, 5), high="smoky", more="smokier", less="less smoky")


def test_the_catalogs_own_words_come_strongest_first(make_catalog):
    sweet = Feature("number", range=(0, 5), less="drier")
    catalog = make_catalog(sweet=(sweet, [2, 3, 3]), smoke=(SMOKE, [5, 1, 1]))
    assert summary(catalog, 0, 1, "your pick", 80) == "Much smokier and drier than your pick"
    assert summary(catalog, 0, 1, "your pick", 16) == "Much smokier"
    assert summary(catalog, 0, None, "", 80) == "Very smoky"
    assert summary(catalog, 2, 1, "your pick", 80) == "Much like your pick"


def test_with_no_words_the_labels_serve(make_catalog):
    catalog = make_catalog(
        unit_price=("number", [10, 20, 50]), terrace=("flag", [True, False, False])
    )
    assert summary(catalog, 0, 1, "that", 80) == "Lower unit price than that; with terrace"


def test_places_say_how_far(make_catalog):
    catalog = make_catalog(at=("place", [[46.0, 11.0], [46.1, 11.0]]))
    assert summary(catalog, 0, 1, "that", 80) == "11 km from that"
    assert "km" not in summary(catalog, 0, 1, "that", 80, far=False)


def test_a_subtitle_drops_whole_facts(whisky):
    row = whisky.row("talisker-10")
    assert subtitle(whisky, row) == "Islands · 10 y · 45.8%"
    assert subtitle(whisky, row, 20) == "Islands, 10 y, 45.8%"
    assert subtitle(whisky, row, 16) == "Islands · 10 y"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("price<=moderate", "price: up to €70"),
        ("price<premium", "price: up to €70"),
        ("price>=premium", "price: at least €70"),
        ("price>luxury", "price: over €400"),
        ("near Merano", "near Merano"),
        ("price<=budget", "price: under €35"),
        ("age >= 12", "age: at least 12 y"),
        ("region!=Islay", "region: not Islay"),
        ("region=Islay|Islands", "region: Islay or Islands"),
        ("age<12", "age: under 12 y"),
    ],
)
def test_limits_in_words(whisky, typed, said):
    assert requests.limit(whisky, typed) == said


def test_wishes_in_words(whisky):
    assert requests.wish(whisky, "smoke", 4) == "smoky"
    assert requests.wish(whisky, "smoke", 0) == "not smoky"
    assert requests.wish(load_bundled("south-tyrol"), "tags", ["art", "wine"]) == "art and wine"


def test_a_middle_step_gets_neither_ends_word(make_catalog):
    effort = Feature("ordinal", levels=("easy", "moderate", "hard"), high="strenuous")
    catalog = make_catalog(effort=(effort, ["moderate", "hard", *["easy"] * 8]))
    assert [summary(catalog, row, None, "", 80) for row in (0, 1)] == ["", "Strenuous"]


def test_a_slight_difference_is_said_only_when_there_is_no_other(make_catalog):
    catalog = make_catalog(smoke=(SMOKE, [2, 2.5, 2.5]), age=("number", [10, 10, 30]))
    assert summary(catalog, 1, 0, "that", 80) == "Slightly smokier than that"
    assert summary(catalog, 2, 0, "that", 80) == "Much older than that"


def test_no_whisky_is_described_by_a_flavour_that_it_lacks(whisky):
    said = " ".join(summary(whisky, row, None, "", 200) for row in range(len(whisky))).lower()
    assert "very smoky" in said
    assert not any(word in said for word in ("not ", "-free", "low smoke", "unsmoked"))


def test_everyday_measures_counts_and_scores_read_as_english(make_catalog):
    catalog = make_catalog(
        price=("number", [10, 90]),
        number_of_rooms=("number", [9, 1]),
        spicy=(Feature("number", range=(0, 4)), [2, 1]),
    )
    assert summary(catalog, 0, 1, "that", 200) == (
        "Much cheaper than that, with 8 more rooms and higher spicy score"
    )
    assert summary(catalog, 1, None, "", 40) == "Very pricey, with few rooms"


def test_a_few_dear_items_do_not_hide_a_doubled_price(make_catalog):
    catalog = make_catalog(price=("number", [500, 1100, 600, 700, 800, 900, 2000, 2000, 9000]))
    assert summary(catalog, 0, 1, "that", 80) == "Cheaper than that"


def test_tags_are_named_only_where_they_make_a_phrase(make_catalog):
    catalog = make_catalog(
        kind=("tags", [["winery", "inn"], ["inn"], ["spa"]]),
        good_for=("tags", [["wine", "views", "art"], ["art"], ["art"]]),
    )
    assert summary(catalog, 0, 1, "that", 80) == "Good for wine and views; different kind"
    assert summary(catalog, 2, 1, "that", 80) == "Different kind"


@pytest.mark.parametrize(
    ("tastes", "said"),
    [
        ([("brine", "low"), ("sherry", "low"), ("fruit", "high")], "You lean fruity, not salty."),
        ([("smoke", "low")], "Your taste: not smoky."),
        ([("floral", "high"), ("region", "value", "Speyside")], "Your taste: floral, Speyside."),
    ],
)
def test_a_taste_in_words(whisky, tastes, said):
    insight = Insight(tuple(Leaning(*taste) for taste in tastes), (), 1, 0, 0, False)
    assert progress.learned(whisky, insight) == said


def test_an_occasion_does_not_hide_the_persons_own_situation():
    context = {"weather": "rainy", "companion": "family"}
    options = Options(only=("near Merano",))
    assert requests.scope(load_bundled("south-tyrol"), options, "rainy-day", context) == (
        "Something to see on a rainy day · near Merano · companion: family"
    )


def test_units_give_the_figures(make_catalog):
    catalog = make_catalog(
        price=(Feature("number", unit="€"), [739.69, 900]),
        weight=(Feature("number", unit="kg"), [1.77, 1.37]),
        Ram=(Feature("number", unit="GB"), [16, 8]),
    )
    assert summary(catalog, 0, 1, "that", 200) == (
        "€160 cheaper and 0.4 kg heavier than that, with 8 GB more RAM"
    )


@pytest.mark.parametrize(
    ("header", "feature", "cells", "alone", "against"),
    [
        ("Inches", "number", [17.3, 13.3], "Very large", "4″ larger than that"),
        (
            "Released",
            Feature("number", unit="year"),
            [2008, 1991],
            "Very recent",
            "17 years newer than that",
        ),
        ("load", "number", [127, 111], "", "Load 127 vs 111"),
        ("gears", "number", [7, 6], "Many gears", "More gears than that"),
        ("opens", "date", ["2024-06-05", "2024-03-05"], "Recent", "3 months later than that"),
        (
            "hotel",
            Feature("ordinal", levels=("B&B", "inn")),
            ["inn", "B&B"],
            "",
            "Hotel inn vs B&B",
        ),
    ],
)
def test_any_header_makes_an_english_caption(make_catalog, header, feature, cells, alone, against):
    catalog = make_catalog(**{header: (feature, cells)})
    assert summary(catalog, 0, None, "", 200) == alone
    assert summary(catalog, 0, 1, "that", 200) == against


def test_a_short_code_is_named_without_a_second_colon(make_catalog):
    drive = make_catalog(drive=("category", ["4wd", "none"])).columns["drive"]
    assert [having(drive, cell) for cell in drive.cells] == ["4wd drive", "no drive"]


def test_a_year_has_no_unit(make_catalog):
    released = make_catalog(Released=(Feature("number", unit="year"), [1991, 2008]))
    assert value(released.columns["Released"], 0) == "1991"


def test_a_trade_off_has_one_phrase_for_each_feature(make_catalog):
    catalog = make_catalog(
        price=(Feature("number", unit="€"), [10, 25]),
        chip=("category", ["Ryzen", "Xeon"]),
        extras=("tags", [["pen"], ["pen", "dock"]]),
        depth=("number", [None, 3]),
    )
    said = trade_off(catalog, 0, 1, list(catalog.columns))
    assert said == ["€15 cheaper", "Ryzen instead of Xeon", "without dock", "depth unknown"]


def test_priorities_come_in_the_persons_terms(make_catalog):
    numbers = ("number", [1, 2])
    catalog = make_catalog(price=numbers, weight=numbers, ram=numbers, smoke=(SMOKE, [1, 2]))
    tastes = (Leaning("price", "low"), Leaning("ram", "low"), Leaning("smoke", "high"))
    insight = Insight(tastes, (), 1, 0, 0, False, priorities=("price", "weight"))
    assert progress.learned(catalog, insight) == "Price matters most, then weight. You lean smoky."
    assert progress.learned(catalog, insight, 40) == "Price matters most, then weight."


def test_a_tiny_difference_in_a_watched_figure_gives_both(make_catalog):
    catalog = make_catalog(price=("number", [249, 244, *range(300, 900, 30)]))
    assert summary(catalog, 0, 1, "that", 80, concerns=Concerns(["price"])) == "Price 249 vs 244"


def test_a_subtitle_does_not_repeat_the_name(whisky):
    row = next(row for row, name in enumerate(whisky.names) if "100% Islay" in name)
    assert "Islay" not in subtitle(whisky, row)


def test_nothing_is_much_like_an_item_with_no_values(make_catalog):
    catalog = make_catalog(rating=("number", [90, 90, None, 50]))
    assert summary(catalog, 1, 0, "your pick", 80) == "Much like your pick"
    assert summary(catalog, 2, 0, "your pick", 80) == summary(catalog, 0, 2, "your pick", 80) == ""
