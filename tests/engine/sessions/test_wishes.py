"""The wish `any`, as strategies get it."""

import pytest

from catalog.spec import Feature
from engine.evidence import Wish
from engine.sessions.session import Session
from engine.strategies import STRATEGIES

KINDS = {
    "price": ("number", [1, 2, 3]),
    "built": ("date", ["2020", "2021", "2022"]),
    "grade": (Feature("ordinal", levels=("small", "big")), ["small", "big", "big"]),
    "colour": ("category", ["red", "blue", "red"]),
    "wifi": ("flag", [True, False, True]),
    "extras": ("tags", [["bar"], ["pool"], ["bar", "pool"]]),
    "at": ("place", [[46, 11], [47, 11], [47, 12]]),
    "note": ("text", ["Many rooms", None, "Quiet"]),
}


@pytest.mark.parametrize("typed", ["any", " Any", ["any"]])
def test_a_feature_of_every_kind_may_not_matter(make_catalog, typed):
    session = Session.start(make_catalog(**KINDS), query=dict.fromkeys(KINDS, typed))
    assert session.evidence == (Wish({}, {}, tuple(KINDS)),)
    assert session.wanted.query == dict.fromkeys(KINDS, "any")


def test_a_real_value_spelt_any_keeps_its_meaning(make_catalog):
    catalog = make_catalog(
        grade=(Feature("ordinal", levels=("none", "any")), ["none", "any"]),
        colour=("category", ["red", "Any"]),
        extras=("tags", [["bar"], ["any"]]),
        note=("text", ["Quiet", "any"]),
    )
    session = Session.start(catalog, query=dict.fromkeys(catalog.columns, "any"))
    values = {"grade": "any", "colour": "Any", "extras": ["any"], "note": "any"}
    assert session.evidence == (Wish(values),)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_copes_with_a_wish_that_has_no_values(whisky, strategy):
    mode = STRATEGIES[strategy].modes[0]
    session = Session.start(whisky, strategy, mode=mode, query={"price": "any"}, seed=1)
    session.pick(session.display.shown[0])
    assert session.steer(query={"smoke": "any"}).shown
    assert session.evidence[-1] == Wish({}, {}, ("smoke",))
    assert len(session.ranking()) == len(whisky)
