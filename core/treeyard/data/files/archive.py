"""Checking a zipped workbook before it is parsed.

The parser allocates the whole rectangle around a sheet's cells, and running out of memory there
ends the process. One stray cell in a far corner of a tiny file is enough, so look first.
Excel's binary formats cannot be measured without parsing them, so they are refused.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib

from treeyard.data.limits import MAX_UNPACKED_BYTES, MEGABYTE, check_shape
from treeyard.errors import TreeyardError

UNREADABLE = (
    "This file could not be opened as a workbook: it may be damaged, protected by a password, or "
    "another kind of file. Save the table as .xlsx or CSV, and load that."
)
# Excel wraps a workbook that has a password in the same container as an .xls file.
BINARY_WORKBOOK = (
    "This looks like an .xls or .xlsb workbook, or one with a password, which cannot be read. "
    "Save it as .xlsx or CSV with no password, or copy its cells and paste them."
)
_ROOM_FOR_TITLES = 100

# The address of a cell that is not empty.
_EXCEL_CELL = re.compile(rb"""r=["']([A-Z]{1,3})(\d{1,10})["'][^<>/]*+>\s*+<(?!/)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^>]*)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d{1,12})"')


def check_archive(content: bytes) -> None:
    """Refuse a workbook that unpacks to too much, or has a sheet past the limits."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if any(name.lower().endswith("workbook.bin") for name in archive.namelist()):
                raise TreeyardError(BINARY_WORKBOOK)
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TreeyardError(
                    f"This workbook unpacks to more than the limit of "
                    f"{MAX_UNPACKED_BYTES // MEGABYTE} MB. Save the sheet that you need as CSV."
                )
            for part in archive.infolist():
                # Reading stops at the declared size, so a false one fails the checksum here.
                with archive.open(part) as stream:
                    xml = stream.read(part.file_size + 1)
                if part.filename == "content.xml":
                    _check_ods(xml)
                elif "worksheets/" in part.filename:
                    _check_excel(xml)
    except TreeyardError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise TreeyardError(UNREADABLE) from None


def check_extent(n_rows: int, n_columns: int) -> None:
    """Refuse a sheet whose last filled row and column are too far out."""
    try:
        check_shape(n_rows - _ROOM_FOR_TITLES, n_columns)
    except TreeyardError as error:
        raise TreeyardError(
            f"A sheet has cells as far as row {n_rows:,} and column {n_columns:,}. {error} "
            "Or delete any stray cells outside the table."
        ) from None


def _check_excel(xml: bytes) -> None:
    """Every cell is looked at, since they need not be stored in order."""
    n_rows = n_columns = start = 0
    while start < len(xml):
        end = xml.find(b"row>", start + MEGABYTE) + 1 or len(xml)
        if cells := _EXCEL_CELL.findall(xml, start, end):
            n_columns = max(n_columns, *map(_column_number, {letters for letters, _ in cells}))
            n_rows = max(n_rows, *map(int, {digits for _, digits in cells}))
            check_extent(n_rows, n_columns)
        start = end


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters)))


def _check_ods(xml: bytes) -> None:
    row = column = widest = 0
    for match in _ODS_TAG.finditer(xml):
        tag, attributes = match.groups()
        repeat = _ODS_REPEAT.search(attributes)
        step = int(repeat[1]) if repeat else 1
        if tag == b"table":
            row = widest = 0
        elif tag == b"table-row":
            row, column = row + step, 0
        else:
            column += step
            if b"value-type" in attributes:
                widest = max(widest, column)
                check_extent(row, widest)
