import io
import zipfile
from datetime import date

import openpyxl
import pytest

from catalog.errors import UserError
from catalog.readers import Layout, bounds, read_table

ROWS = [["name", "price", "new", "added"], ["A", 1.234, True, date(2024, 1, 5)], ["B", 950, False]]


def xlsx(far_cell=None, merged=(), dress=lambda sheet: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        if far_cell:
            sheet[far_cell] = "x"
        dress(sheet)
    book.save(file)
    return file.getvalue()


def ods(rows, dress=str, repeats=1):
    cells = (
        "".join(
            f'<table:table-cell office:value-type="string"><text:p>{c}</text:p></table:table-cell>'
            for c in row
        )
        for row in rows
    )
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">{row}</table:table-row>'
        for row in cells
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        package.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
            f"{dress(table)}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def test_typed_cells_need_no_guessing(imported, contents):
    catalog = imported(xlsx(About=[["Read me"]], Stock=[["Our stock"], [], *ROWS]), "a.xlsx")
    assert contents(catalog)[2] == {
        "price": ("number", [1.234, 950]),
        "new": ("flag", [True, False]),
        "added": ("text", ["2024-01-05", None]),
    }


def test_a_sheet_can_be_named_and_may_be_a_list(saved):
    path = saved(xlsx(Stock=ROWS, Films=[["I, Robot"], ["Up"]]), "a.xlsx")
    assert "Films" in read_table(path).notes[0]
    assert read_table(path, Layout(sheet="films")).columns == [["I, Robot", "Up"]]


def test_a_cell_merged_downwards_holds_for_each_row(saved):
    rows = [["name", "type", "size"], [None, None, None], ["A", "road", 1], ["B", None, 2]]
    table = read_table(saved(xlsx(merged=["A1:A2", "B3:B4"], S=rows), "a.xlsx"))
    assert table.columns == [["A", "B"], ["road", "road"], ["1", "2"]]


def test_hidden_rows_and_columns_stay_out_unless_asked_for(saved):
    def dress(sheet):
        sheet.row_dimensions[3].hidden = True
        sheet.column_dimensions.group("B", "C", hidden=True)

    rows = [["name", "cost", "margin", "price"], ["A", 1, 1, 2], ["B", 3, 1, 4], ["C", 5, 1, 6]]
    table = read_table(path := saved(xlsx(dress=dress, S=rows), "a.xlsx"))
    assert (table.columns, table.rows) == ([["A", "C"], ["2", "6"]], [2, 4])
    assert "1 hidden row and 2 hidden columns" in table.notes[0]
    assert read_table(path, Layout(with_hidden=True)).columns[1] == ["1", "3", "5"]


def test_cells_read_as_they_are_shown(imported):
    def dress(sheet):
        for column, code in zip("BCD", ["0%", "#,##0.00 [$€-407]", '0"%"'], strict=True):
            for cell in sheet[column]:
                cell.number_format = code

    rows = [["name", "a", "b", "c", "new"], ["A", 0.4, 1.234, 5, "x"], ["B", 0.075, 950, 7, "#N/A"]]
    columns = imported(xlsx(dress=dress, S=[*rows, ["C", 1, 1, 1]]), "a.xlsx").columns
    assert [(c.cells, c.feature.unit) for c in columns.values()] == [
        ([40, 7.5, 100], "%"),
        ([1.234, 950, 1], "€"),
        ([5, 7, 1], ""),
        ([True, None, False], ""),
    ]


def test_formulas_with_no_saved_value_are_explained(saved):
    rows = [["name", "net", "gross"], ["A", 1, "=B2*2"], ["B", 2, "=B3*2"]]
    assert "2 formulas, the first in row 2" in read_table(saved(xlsx(S=rows), "a.xlsx")).notes[0]


def test_a_huge_duration_is_no_crash(saved):
    def dress(sheet):
        sheet["B2"].number_format = "[h]:mm"

    with pytest.raises(UserError, match="duration"):
        read_table(saved(xlsx(dress=dress, S=[["name", "t"], ["A", 1e10], ["B", 1]]), "a.xlsx"))


def test_opendocument_hides_rows_and_shows_percentages(saved):
    content = ods(
        [["name", "share"], ["A", "P"], ["B", "P"], ["C", "P"]],
        lambda xml: xml.replace(
            '"string"><text:p>P', '"percentage" office:value="0.4"><text:p>40%'
        ).replace('"1"><table:table-cell office:value-type="string"><text:p>B', HIDDEN_B),
    )
    assert read_table(saved(content, "a.ods")).columns == [["A", "C"], ["40%", "40%"]]


HIDDEN_B = '"1" table:visibility="filter"><table:table-cell office:value-type="string"><text:p>B'


def test_a_workbook_is_known_under_any_suffix(imported):
    assert imported(xlsx(S=ROWS), "a.csv").names == ["A", "B"]


def test_opendocument(imported):
    catalog = imported(ods([["name", "size"], ["A", "1,5"], ["B", "2"]]), "a.ods")
    assert catalog.columns["size"].cells == [1.5, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xlsx("XFD1048576", S=ROWS), "limit of 1,000 columns"),
        (xlsx("ZZ1000000", S=ROWS), "limit of 20,000,000 cells"),
        (ods([["a", "b"]], repeats=10**9), "limit of 2,000,000 rows"),
        (xlsx(S=ROWS)[:900], "damaged"),
        (xlsx(S=[]), "empty"),
    ],
    ids=range(5),
)
def test_refusals(content, message, saved):
    with pytest.raises(UserError, match=message):
        read_table(saved(content, "a.xlsx"))


def test_a_workbook_that_unpacks_too_far_is_refused(saved, monkeypatch):
    monkeypatch.setattr(bounds, "UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks past the limit"):
        read_table(saved(xlsx(S=ROWS), "a.xlsx"))
