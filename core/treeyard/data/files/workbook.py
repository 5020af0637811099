"""Excel and OpenDocument workbooks, through python-calamine."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from treeyard.data.cells.spelling import number_label
from treeyard.data.files.archive import BINARY_WORKBOOK, UNREADABLE, check_archive, check_extent
from treeyard.data.files.grid import CELL_BREAK, Grid, Record
from treeyard.data.files.layout import find_table
from treeyard.errors import TreeyardError
from treeyard.wording import no_such, quoted

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_workbook(content: bytes, sheet: str | None, header: bool | None) -> Grid:
    """The table on `sheet`; by default, on the first visible sheet that holds a real one."""
    if content.startswith(_OLE):
        raise TreeyardError(BINARY_WORKBOOK)
    check_archive(content)
    import python_calamine as calamine

    with _refusing_damage(calamine.CalamineError):
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        worksheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(s.name for s in worksheets)
        visible = [s.name for s in worksheets if s.visible == calamine.SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in names:
            raise no_such("sheet", sheet, names)

        def load(name: str) -> tuple[Any, list]:
            try:
                loaded = book.get_sheet_by_name(name, load_merged_cells=True)
                return loaded, loaded.merged_cell_ranges
            except calamine.MergedCellsNotSupported:
                return book.get_sheet_by_name(name, load_merged_cells=False), []

        chosen, merged = _first_table(map(load, visible if sheet is None else [sheet]))
        if chosen is None or not chosen.height:
            where = f"The sheet {quoted(sheet)}" if sheet else "This workbook"
            raise TreeyardError(f"{where} is empty. Choose one that holds a table.")
        check_extent(chosen.height, chosen.width)
        grid = find_table(_records(chosen, merged), header)
    notes = grid.notes
    if len(names) > 1 and sheet is None:
        notes = (f"Read the sheet {quoted(chosen.name)}, one of {len(names)}.", *notes)
    return replace(grid, notes=notes, sheet=chosen.name, sheets=names)


@contextmanager
def _refusing_damage(parser_error: type[Exception]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the parser's Rust arrives as a class that cannot be imported.
        if isinstance(error, parser_error | OSError) or type(error).__name__ == "PanicException":
            raise TreeyardError(UNREADABLE) from None
        raise


def _first_table(sheets: Iterator[tuple[Any, list]]) -> tuple[Any, list]:
    """Pass over cover sheets and notes, which are narrow or short."""
    small = []
    for sheet, merged in sheets:
        if sheet.width >= 3 and sheet.height >= 10:
            return sheet, merged
        small.append((sheet, merged))
    return max(small, key=lambda s: (s[0].width > 1, s[0].width * s[0].height), default=(None, []))


def _records(sheet: Any, merged: list) -> Iterator[Record]:
    """The rows as text. A cell merged down a column gives its value to every row that it covers."""
    ends: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, right) in merged:
        if left == right and 0 <= left - sheet.start[1] < sheet.width:
            ends.setdefault(top, {})[left - sheet.start[1]] = bottom
    covering: dict[int, tuple[int, str]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        cells = [_text(cell) for cell in row]
        for position, bottom in ends.get(index, {}).items():
            covering[position] = bottom, cells[position]
        for position, (bottom, text) in covering.items():
            if index <= bottom:
                cells[position] = text
        yield index + 1, cells


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.replace(CELL_BREAK, "")
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int | float):
        # A fourth decimal keeps 1.234 from being read as thousands beside text such as "2,5".
        text = number_label(cell)
        return text + "0" if text[-4:-3] == "." and abs(cell) >= 1 else text
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.isoformat()
