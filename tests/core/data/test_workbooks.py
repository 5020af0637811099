import io
import sys
import zipfile
from datetime import date, datetime, time

import numpy as np
import pytest

import treeyard as ty


def xlsx(change=None, **sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def ods(*rows):
    """A one-sheet OpenDocument file from (repeats, cells) pairs; a cell may be raw XML."""

    def cell(value):
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("<"):
            return value
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{n}">{"".join(map(cell, cells))}'
        "</table:table-row>"
        for n, cells in rows
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return stream.getvalue()


PADDING = '<table:table-cell table:number-columns-repeated="900"/>'
TABLE = [["x", "w", "y"], *([i * 1.001, "ab"[i // 6], "uv"[i % 2]] for i in range(12))]


def test_typed_cells_keep_their_values():
    rows = [
        ["n", "on", "at", "flag", "typed", "y"],
        [1.234, date(1970, 1, 3), time(9, 30), True, "2,5", 0],
        ["#DIV/0!", datetime(1970, 1, 4, 6), time(18), False, 3.5, 1],
    ]
    data = ty.read_table(xlsx(S=rows))
    np.testing.assert_array_equal(
        data.X.values, [[1.234, np.nan], [2, 3.25], [9.5, 18], [1, 0], [2.5, 3.5]]
    )
    assert data.y.tolist() == ["0", "1"]


def test_a_decimal_comma_typed_as_text_does_not_rescale_the_stored_numbers():
    rows = [["mixed", "stored", "y"], [1.234, -12.345, "u"], ["2,5", 7, "v"], ["1.000,5", 8, "v"]]
    np.testing.assert_array_equal(
        ty.read_table(xlsx(S=rows)).X.values, [[1.234, 2.5, 1000.5], [-12.345, 7, 8]]
    )


def test_cover_and_hidden_sheets_are_passed_over_but_can_be_chosen():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    content = xlsx(hide, Cover=[["Survey"], ["2024"]], Old=TABLE[:11], Empty=[], Data=TABLE)
    grid = ty.read_table(content).sheet.grid
    assert (grid.sheet, grid.sheets) == ("Data", ("Cover", "Old", "Empty", "Data"))
    assert len(ty.read_table(content, sheet="Old").y) == 10
    for sheet, message in (("Empty", "is empty"), ("Dta", "Did you mean “Data”")):
        with pytest.raises(ty.TreeyardError, match=message):
            ty.read_table(content, sheet=sheet)


def test_a_cell_merged_down_a_column_fills_its_rows():
    def merge(book):
        book["S"].merge_cells("C3:C8")

    shifted = [[], *([None, *row] for row in TABLE)]
    data = ty.read_table(xlsx(merge, S=shifted))
    assert data.X["w"].tolist() == ["a"] * 6 + ["b"] * 6
    assert data.lines[0] == 3


def test_ods_repeats_are_expanded_and_its_padding_ignored():
    content = ods((1, ["x", "y", PADDING]), (2, [1.5, "u"]), (1, [2.5, "v"]), (10**6, [PADDING]))
    data = ty.read_table(content)
    assert (data.X["x"].tolist(), data.y.tolist()) == ([1.5, 1.5, 2.5], ["u", "u", "v"])


def test_a_stray_cell_far_away_is_refused_before_it_is_parsed():
    with pytest.raises(ty.TreeyardError, match="row 100,002 and column 901"):
        ty.read_table(ods((1, ["x", "y"]), (10**5, [PADDING]), (1, [PADDING, "stray"])))

    def stray(book):
        book["S"]["ZZ2"] = book["S"]["A140000"] = "stray"

    with pytest.raises(ty.TreeyardError, match="row 140,000 and column 702"):
        ty.read_table(xlsx(stray, S=TABLE))


@pytest.mark.parametrize("quote", "\"'")
def test_a_far_cell_is_found_wherever_it_is_stored(quote, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    rows = [f'<row><c r="{at}"><v>1</v></c></row>' for at in ("A140000", "ZZ2", "B3")]
    padding = '<row><c r="A4"><v>1</v></c></row>' * 40_000
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", padding.join(rows).replace('"', quote))
    with pytest.raises(ty.TreeyardError, match="row 140,000 and column 702"):
        ty.read_table(stream.getvalue())


def test_formatting_far_away_is_not_a_cell():
    def paint(book):
        book["S"]["XFD1048576"].number_format = "0%"

    assert len(ty.read_table(xlsx(paint, S=TABLE)).y) == 12


def test_binary_workbooks_are_refused_without_reaching_the_parser(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with zipfile.ZipFile(xlsb := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.bin", b"\x83\x01\x00")
    for content in (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), xlsb.getvalue()):
        with pytest.raises(ty.TreeyardError, match=r"Save it as \.xlsx"):
            ty.read_table(content)
