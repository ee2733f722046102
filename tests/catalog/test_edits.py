from collections import namedtuple
from datetime import date

import msgspec
import numpy as np
import pytest

from catalog.edits import Edits
from catalog.errors import AmbiguousFile, UserError
from catalog.importing import import_file, import_rows
from catalog.inference.corrections import Corrections
from catalog.sources import fingerprint

TEAS = """\
No,name,Grower,Price,Cups,Picked,lat,lon
1,Assam,Amber,4,20,01/02/2024,26.1,91.7
2,Sencha,Birch,9,35,03/04/2024,34.9,138.3
3,Oolong,Cedar,7,50,05/06/2024,23.9,120.9
"""


@pytest.fixture
def preview(saved):
    """The catalog under some edits, as they come back from storage, and its readings."""

    def read(edits, text=TEAS, **options):
        stored = msgspec.json.decode(msgspec.json.encode(edits), type=Edits)
        found = import_file(saved(text), edits=stored, **options)
        return found.catalog, {line.column: line for line in found.readings}

    return read


def test_any_column_goes_off_and_on(preview):
    _, lines = preview(Edits())
    edits = Edits().switched(lines["Price"]).switched(lines["lat, lon"]).switched(lines["No"])
    catalog, lines = preview(edits)
    assert list(catalog.columns) == ["No", "Grower", "Cups", "Picked"]
    catalog, _ = preview(
        edits.switched(lines["Price"]).switched(lines["lat"]).switched(lines["lon"])
    )
    assert {"Price", "position"} <= catalog.columns.keys()


def test_every_kind_on_offer_can_be_had(preview):
    for line in preview(Edits())[1].values():
        for kind in line.kinds:
            assert preview(Edits().with_kind(line, kind))[1][line.column].role == kind.split(",")[0]


def test_a_kind_settles_the_order_of_a_date(preview):
    picked = preview(Edits())[1]["Picked"]
    catalog, _ = preview(Edits().with_kind(picked, "date, month first"))
    assert catalog.columns["Picked"].cells[0] == "2024-01-02"


def test_the_better_end_and_the_name_can_be_chosen(preview):
    _, lines = preview(Edits())
    assert [lines[key].better for key in ("Price", "Cups", "Grower")] == ["lower", "neither", None]
    catalog, lines = preview(
        Edits().with_better(lines["Cups"], "higher").with_name(lines["Grower"])
    )
    assert (lines["Cups"].better_end, catalog.names) == ("higher", ["Amber", "Birch", "Cedar"])
    assert preview(Edits(name_column="Grower").switched(lines["name (2)"]))[0].columns.keys() == {
        "Price", "Cups", "Picked", "position"
    }  # fmt: skip


def test_edits_go_over_the_toml_and_under_flags(preview, saved):
    saved('[file]\nignore = ["price", "cups"]', "items.toml")
    edits = Edits(used={"Price": True}, kinds={"Grower": "text"})
    flags = Corrections(flags={"features": {"grower": {"kind": "tags"}}})
    _, lines = preview(edits, corrections=flags)
    assert [lines[key].role for key in ("Price", "Cups", "Grower")] == [
        "number",
        "left out",
        "tags",
    ]


def test_edits_to_columns_that_have_gone_are_passed_over(preview):
    edits = Edits(used={"Gone": False}, kinds={"Lost": "text"}, name_column="Old")
    assert preview(edits)[0].version == preview(Edits())[0].version


def test_an_ambiguous_file_offers_its_ways_out(preview):
    text = "name;size\nA;1.234\nB;2.345\n"
    with pytest.raises(AmbiguousFile, match=r"items\.csv") as raised:
        preview(Edits(), text)
    way = raised.value.ways["1.234 is 1234"]
    assert preview(Edits().settled(way), text)[0].columns["size"].cells == [1234, 2345]


def test_edits_change_the_fingerprint(saved):
    assert fingerprint(saved(TEAS), Edits()) != fingerprint(saved(TEAS), Edits(name_column="No"))


Tea = namedtuple("Tea", "name price")


class Frame:
    def to_dict(self, orient):
        return [{"name": "A", "price": 1.234}, {"name": "B", "price": 950}, {"name": "C"}]


@pytest.mark.parametrize(
    "rows",
    [
        Frame(),
        iter(Frame().to_dict("records")),
        {"name": "ABC", "price": np.array([1.234, 950, np.nan])},
        [Tea("A", 1.234), Tea("B", 950), Tea("C", None)],
    ],
)
def test_rows_from_python(rows, contents):
    assert contents(import_rows(rows).catalog)[1:] == (
        ["A", "B", "C"],
        {"price": ("number", [1.234, 950, None])},
    )


def test_rows_take_settings_and_a_wrong_shape_is_one_line():
    rows = [{"name": "A", "on": date(2020, 1, 2), "t": ("x", "y")}, {"name": "B"}]
    columns = import_rows(rows, settings={"features": {"on": {"kind": "date"}}}).catalog.columns
    assert (columns["on"].cells[0], columns["t"].cells[0]) == ("2020-01-02", ["x", "y"])
    with pytest.raises(UserError, match="list of dicts"):
        import_rows([1, 2])
