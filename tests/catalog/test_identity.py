"""Ratings and history hang on ids, which must outlast any new reading of a file."""

import pytest

from catalog.importing import Known, import_file
from catalog.inference.corrections import Corrections


@pytest.fixture
def read(saved):
    def read(text, previous=None, features=None, **layout):
        said = Corrections(flags={"file": layout, "features": features or {}})
        return import_file(saved(text), "x", corrections=said, known=Known(previous)).catalog

    return read


def test_a_list_keeps_its_ids_as_names_are_added(read):
    before = read("Tea\nMilk\nMilk\n")
    after = read("Cocoa\nTea\nMilk\nTea\nMilk\nJuice, fresh\n", before)
    assert [after.ids[row] for row in (1, 2, 4)] == before.ids
    assert len(set(after.ids)) == 6


def test_ids_outlast_a_new_name_column(read):
    text = (
        "Photo,Tea,Price\nhttps://a.org/1,Assam,4\nhttps://a.org/2,Assam,5\nhttps://a.org/3,Mint,3"
    )
    before = read(text, name_column="Photo")
    assert (read(text, before).names[0], read(text, before).ids) == ("Assam", before.ids)


def test_ids_outlast_the_finding_of_an_id_column(read):
    text = "name,gameid\nGo,3379\nChess,8841\nLudo,3857\n"
    before = read(text, ignore=["gameid"])
    after = read(text + "Nim,1788\n", before)
    assert after.ids == ["Go", "Chess", "Ludo", "1788"] == read(text + "Nim,1788\n", after).ids


def test_a_new_code_is_a_new_item_among_known_codes(read):
    before = read("SKU,name\nA1,Cup\nA2,Jug\nA3,Pot\n")
    assert read("SKU,name\nA1,Cup\nA2,Jug\nB7,Pot\n", before).ids == ["A1", "A2", "B7"]


def test_ids_outlast_longer_names_and_dropped_placeholders(read):
    rows = (f"Malbec,Estate {at},{at % 3 and 4},{at}" for at in range(300))
    text = "\n".join(["Name,Winery,My Rating,Price", *rows])
    before = read(text, name_column="Name", missing={"My Rating": []})
    after = read(text, before)
    assert (after.names[0], after.ids) == ("Malbec (Estate 0)", before.ids)
    assert read(text.replace(",299", ",5"), after).ids == before.ids


def test_ids_outlast_markdown_that_was_read_as_a_list(read):
    lines = ["| [Ann](https://a.org) | 3 |", "| **Bob** | 4 |"]
    before = read("\n".join(lines), separator="none")
    assert read("\n".join(["| Name | Age |", "|-|-|", *lines]), before).ids == lines
