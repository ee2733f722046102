import io
import zipfile

import pytest

from catalog.errors import UserError
from catalog.readers import Layout, bounds, read_table


def rows(table):
    return [table.headers, *map(list, zip(*table.columns, strict=True))]


@pytest.mark.parametrize(
    "text",
    [
        ",Ash,Elm\nPrice,$3,$4\nSize\nWeight,2 kg,1 kg\n",
        "Model,Ash,Elm\nPrice,$3,$4\nWeight,2 kg,1 kg\n",
        "| | Ash | Elm |\n|-|-|-|\n| **Price** | $3 | $4 |\n| **Weight** | 2 kg | 1 kg |\n",
    ],
)
def test_a_comparison_sheet_is_turned(text, saved):
    table = read_table(saved(text))
    assert rows(table) == [
        ["name", "Price", "Weight"],
        ["Ash", "$3", "2 kg"],
        ["Elm", "$4", "1 kg"],
    ]
    assert "--no-sideways" in table.notes[-1]
    assert not read_table(saved(text), Layout(sideways=False)).sideways


@pytest.mark.parametrize(
    "text",
    [
        "Feature,Votes,Effort\nSearch,3,5\nExport,8,2\nLogin,1,1\n",
        "Fruit,Jan,Feb\nFig,3,4\nLime,5,6\nPear,1,2\n",
        "Thing,Size,Usual\nRope,3 m,5 m\nRice,2 kg,1 kg\nMilk,1 l,2 l\n",
    ],
)
def test_an_ordinary_table_is_not(text, saved):
    assert not read_table(saved(text)).sideways


def test_a_turned_sheet_may_have_a_column_of_units(saved):
    table = read_table(saved("x,Unit,Ash,Elm\nMass,kg,2,1\nDoors,,1,2\n"), Layout(sideways=True))
    assert table.headers == ["name", "Mass (kg)", "Doors"]


@pytest.mark.parametrize(
    "text",
    [
        "Dish,Price\nStarters\nSoup,5\nSalad,6\nMains\nSteak,22\nFish,19\n",
        "Dish,Price\nStarters:,\nSoup,5\nSalad,6\n\n-- Mains --,\nSteak,22\nFish,19\n",
        ",Dish,Price\nStarters,,\n,Soup,5\n,Salad,6\nMains,,\n,Steak,22\n,Fish,19\n",
        "Starters\nDish,Price\nSoup,5\nSalad,6\n\nMains\nDish,Price\nSteak,22\nFish,19\n",
        "## Starters\nDish|Price\n-|-\nSoup|5\nSalad|6\n\n"
        "## Mains\nDish|Price\n-|-\nSteak|22\nFish|19",
    ],
)
def test_section_rows_become_a_feature(text, imported):
    catalog = imported(text)
    assert catalog.names == ["Soup", "Salad", "Steak", "Fish"]
    assert catalog.columns["Section"].cells == ["Starters", "Starters", "Mains", "Mains"]


@pytest.mark.parametrize(
    "text",
    [
        "Dish,Price\nSoup,5\nBread,\nSalad,6\nTea,2\nPie,\nFish,19\nJam,1\n",
        "Dish,Price\nBread,\nSoup,5\nSalad,6\nTea,2\nPie,\nFish,19\nJam,1\n",
        "Title,Note,Year\nUp,,\nHeat,long,1995\nJaws,,\nCars,,\nAlien,,1979\nHer,,\nBig,,\n",
    ],
)
def test_an_item_with_only_a_name_stays(text, imported):
    assert len(imported(text)) == 7


def test_a_markdown_table_amid_prose(saved):
    text = (
        "# Kettles\n\nSee | this.\n\n## Shops\n\n| Shop | Town |\n|-|-|\n| Bo's | Graz |\n\n"
        "## Models\n\n| Name | Note |\n|:-|-:|\n| [*Ash*](https://a.org) | a \\| b<br>c &amp; d |\n"
        "| `Elm` | |\n\nThat is all.\n"
    )
    assert rows(read_table(saved(text, "a.md"))) == [
        ["Name", "Note", "Link"],
        ["Ash", "a | b c & d", "https://a.org"],
        ["Elm", "", ""],
    ]
    assert read_table(saved(text, "a.md"), Layout(sheet="shops")).columns[0] == ["Bo's"]


def test_a_markdown_list(imported):
    text = "# To watch\n\nSome day.\n\n- [ ] [Up](https://a.org)\n- [x] **I, Robot**\n"
    assert imported(text, "a.md").names == ["Up", "I, Robot"]


def test_a_quote_in_a_tsv_is_only_a_letter(saved):
    text = 'name\tnote\n"Best" kettle\tfine\n"Weird Al\t"a, b"\nTV\t15"\n'
    assert read_table(saved(text, "a.tsv")).columns == [
        ['"Best" kettle', '"Weird Al', "TV"],
        ["fine", "a, b", '15"'],
    ]
    assert read_table(saved('name\tnote\nA\t"two\nlines"\nB\tx\n')).columns[1][0] == "two lines"


KML = """<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Trip</name>
<Folder><name>Eat</name><Placemark><name>Inn</name>
<ExtendedData><Data name="stars"><value>3</value></Data></ExtendedData>
<Point><coordinates>11.3,46.5</coordinates></Point></Placemark></Folder>
<Folder><name>Sail</name><Placemark><name>Strait</name><ExtendedData>
<SchemaData schemaUrl="#s"><SimpleData name="stars">5</SimpleData></SchemaData></ExtendedData>
<MultiGeometry><LineString><coordinates>179,-16 -177,-18</coordinates></LineString></MultiGeometry>
</Placemark></Folder></Document></kml>"""


def kmz():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("images/icon.png", "")
        package.writestr("doc.kml", KML)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [(KML, "a.xml"), (kmz(), "a.kmz"), ("<kml" + KML[KML.index(">") :], "a.kml")],
    ids=["kml", "kmz", "no namespace"],
)
def test_kml_has_folders_data_and_shapes_across_the_antimeridian(content, name, imported, contents):
    assert contents(imported(content, name))[2] == {
        "folder": ("category", ["Eat", "Sail"]),
        "stars": ("number", [3, 5]),
        "position": ("place", [[46.5, 11.3], [-17, -179]]),
    }


def test_a_gpx_track_has_a_length(imported):
    points = '<trkpt lat="0" lon="1"/><trkpt lat="0" lon="{}"/>'
    track = "<trk><name>{}</name><trkseg>" + points + "</trkseg></trk>"
    text = f'<gpx version="1.1">{track.format("Far", 1.1)}{track.format("Near", 1.01)}</gpx>'
    assert imported(text, "a.gpx").columns["length (km)"].cells == [11.1, 1.1]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (KML[:200], "a.kml", "not valid KML"),
        (kmz()[:50], "a.kmz", "damaged"),
        ('<gpx version="1.1"><wpt lat="x"/></gpx>', "a.gpx", "not valid GPX"),
        ('<gpx version="1.1"></gpx>', "a.gpx", "no places"),
        ("a," * 600, "a.csv", "line past the limit"),
        ("[" + '"a,b",' * 200 + "1]", "a.json", "limit of 100 rows"),
        ('{"n": 1, "data": [' + '{"a": "\\""},' * 200 + "{}]}", "a.json", "limit of 100 rows"),
        ('{"a": 1}\n' * 200, "a.jsonl", "limit of 100 rows"),
        ("[" + ("[" + "1," * 30 + "1],") * 50 + "[]]", "a.json", "limit of 1,000 values"),
        ("name" + ",a" * 20 + ("\nA" + ",1" * 20) * 90, "a.csv", "limit of 1,000 cells"),
    ],
    ids=range(10),
)
def test_refusals(content, name, message, saved, monkeypatch):
    for limit, value in {"LINE_BYTES": 1000, "ROWS": 100, "CELLS": 1000}.items():
        monkeypatch.setattr(bounds, limit, value)
    with pytest.raises(UserError, match=message):
        read_table(saved(content, name))


def test_commas_in_strings_do_not_count_against_a_limit(saved, monkeypatch):
    monkeypatch.setattr(bounds, "ROWS", 100)
    assert len(read_table(saved('["a\\\\", "' + '\\",[' * 300 + '"]', "a.json")).rows) == 2
