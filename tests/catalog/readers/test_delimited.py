import pytest

from catalog.errors import UserError
from catalog.readers import Layout, bounds, read_table

CLEAN = "Wine,Price,Colour\nRosé d’été,12.5,pink\nGrüner,9,white\nBarolo,40.25,red\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "semicolons": SEMICOLONS,
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "title": "Cellar list, spring\n\n" + SEMICOLONS,
    "padded title": "Cellar list,,\n,,\n" + CLEAN,
    "export details": "Exported,2024-03-01\nBy,Ann\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": CLEAN.replace(",", ", "),
    "declared separator": "sep=;\n" + SEMICOLONS,
    "total and footnote": CLEAN + "Total,61.75,\n\nSource: our cellar\n",
    "units row": CLEAN.replace("Colour\n", "Colour\n,(€),\n"),
    "comments": "# by Ann, in spring, 2024\n" + CLEAN,
    "header on two rows": CLEAN.replace("Wine,Price,Colour", "About,,Colour\nWine,Price,"),
    "repeated header": CLEAN.replace("Barolo", "Wine,Price,Colour\nBarolo"),
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n"
        for line in CLEAN.replace("Colour\n", "Colour\n---,--:,:-\n").splitlines()
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_is_the_same_however_it_was_saved(how, imported, contents):
    names = ["Rosé d’été", "Grüner", "Barolo"]
    columns = {
        "Price": ("number", [12.5, 9, 40.25]),
        "Colour": ("category", ["pink", "white", "red"]),
    }
    assert contents(imported(SAVED[how])) == (names, names, columns)


@pytest.mark.parametrize("heading", ["", "name\n", "Title\n", "My favourites:\n"])
@pytest.mark.parametrize(
    "names",
    [
        ["Alien", "I, Robot", "Up", "The Good, the Bad and the Ugly"],
        ["I, Robot", "Alien", "Up"],
        ["Smith, John", "Doe, Jane", "Roe, Ann"],
        ["Paris, Texas, USA", "Rome, Lazio, Italy", "Graz, Styria, Austria"],
        ["Alien, 1979", "Up, 2009", "Heat, 1995"],
        ["10,000 Maniacs", "ABBA", "Earth, Wind & Fire", "Crosby, Stills, Nash"],
        ['"Weird Al', "None", "N/A", "Total", "1917", "C++", "C#", "AC|DC", "Steins;Gate"],
        ["Wine", "Tea", "Tea", "Coffee"],
    ],
)
def test_a_plain_list_is_never_split_and_loses_no_name(heading, names, imported):
    catalog = imported(heading + "\n".join(names))
    assert (catalog.names, catalog.columns) == (names, {})
    assert len(set(catalog.ids)) == len(names)


@pytest.mark.parametrize(
    "text",
    [
        "- Up\n- I, Robot\n",
        "1. Up\n2. I, Robot\n",
        'Up\n"I, Robot"\n',
        "Up;\nI, Robot;\n",
        "To watch\n- Up\n  * I, Robot\n",
        "To watch\n========\n\nUp\n---\nI, Robot\n",
    ],
)
def test_a_list_sheds_its_layout(text, imported):
    assert imported(text).names == ["Up", "I, Robot"]


def test_a_shops_export_has_one_item_for_each_product(imported):
    text = "Handle,Title,Price\ntee,Tee,9\ntee,,10\ntee,,\ncap,Cap,5\n"
    assert imported(text).names == ["Tee", "Cap"]


def test_a_table_with_no_header_keeps_its_first_item(imported):
    assert imported("Alien,1979\nUp,2009\n").names == ["Alien", "Up"]
    assert imported("Fig,red,fruit\nBeet,red,root\nLime,green,fruit\n").names[0] == "Fig"
    assert imported("Pug,8 kg\nBeagle,10 kg\nCollie,25 kg\n").names[0] == "Pug"


def test_total_is_an_item_unless_it_adds_up(imported):
    assert imported("Station,Price\nShell,4\nEsso,3\nTotal,5\n").names[-1] == "Total"
    assert imported("Station,Price\nShell,4\nEsso,3\nTotal,7\n").names[-1] == "Esso"


def test_years_can_name_columns(saved):
    assert read_table(saved("Land,2019,2020\nChad,3,4\nPeru,5,6\n")).headers[1] == "2019"
    assert read_table(saved(",1,2\nChad,3,4\nPeru,5,6\n")).headers[1:] == ["1", "2"]


def test_rows_keep_their_numbers_and_cells_become_plain(saved):
    table = read_table(saved('Stock\n\nname,note\n\n\x1b[31mA\ufffe\uffff ,"two\nlines"\nB,\n'))
    assert (table.rows, table.columns) == ([5, 6], [["A", "B"], ["two lines", ""]])


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("mac-roman", ["Crème brûlée", "Café", "Grüner Veltliner"]),
        ("cp1251", ["Пельмени", "Борщ", "Солянка"]),
        ("cp1254", ["Çiğ köfte", "İskender kebabı", "Mantı", "Karnıyarık", "Şanlıurfa"]),
        ("cp932", ["醤油ラーメン", "味噌ラーメン", "担々麺"]),
        ("cp1252", ["Tea £3", "Cake £4"]),
        ("cp1252", ["Caffè", "Tiramisù", "Pizza"]),
        ("cp1252", ["Tromsø", "Bodø", "Bob’s", "3 m²"]),
    ],
)
def test_a_code_page_is_found_and_said(encoding, names, saved):
    table = read_table(saved("\n".join(names).encode(encoding)))
    assert table.columns == [names] and encoding in table.notes[0]


def test_any_code_page_can_be_named(saved):
    path = saved("nazwa;cena\nŁódź;3\n".encode("cp1250"))
    assert "--encoding, such as cp1250" in read_table(path).notes[0]
    assert read_table(path, Layout(encoding="cp1250")).columns[0] == ["Łódź"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("Wine,Price\n", "no rows"),
        ("name,price\nA,1\nB, the best,2\n", "Row 3 has 3 cells"),
        ('name,price\nA,1\n"B,2\nC,3\n', "Row 3 has a quote"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) + bytes(40), "not a table"),
        ("name,note\nA," + "x" * 100_001, "Row 2 has a cell past the limit"),
        ("name,note\nA," + "x" * 200_000, "Row 2 has a cell past the limit"),
        ("name" + ",c" * 1000 + "\nA" + ",1" * 1000, "1,000 columns"),
        ("name\n" + "a\n" * (bounds.ROWS + 100), "2,000,000 rows"),
    ],
    ids=range(9),
)
def test_a_refusal_names_its_cause(content, message, saved):
    with pytest.raises(UserError, match=f"items.csv: .*{message}"):
        read_table(saved(content))
