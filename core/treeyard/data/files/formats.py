"""Telling the kinds of file apart, by content: names and extensions are often wrong."""

from __future__ import annotations

import re
from dataclasses import replace

from treeyard.data.files.arff import is_arff, read_arff
from treeyard.data.files.delimited import read_delimited
from treeyard.data.files.grid import CELL_BREAK, Grid
from treeyard.data.files.workbook import is_workbook, read_workbook
from treeyard.data.limits import check_bytes
from treeyard.errors import TreeyardError

_SAVE_AS = "Save the table as CSV (UTF-8) or as an Excel workbook, and load that."
_OTHER_TEXT = {
    "a PDF document": r"%PDF-",
    "a rich-text document": r"\{\\rtf",
    "a web page or XML": r"\s*<(?:\?xml|!doctype|html|table|meta)\b",
    "JSON": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
}
# Offered any more, the library mistakes some Windows-1252 tables for them.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_UNICODE = (
    "This file is not UTF-8, so it was read as Western European text. "
    "If letters look wrong, save it as CSV (UTF-8)."
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_grid(content: bytes | str, sheet: str | None = None, header: bool | None = None) -> Grid:
    """The table in a file's bytes, or in pasted text."""
    check_bytes(len(content))
    if isinstance(content, bytes) and is_workbook(content):
        return read_workbook(content, sheet, header)
    text, encoding = (content, "") if isinstance(content, str) else _decode(content)
    if text is None or _is_binary(text.rstrip(CELL_BREAK)[:2000]):
        raise TreeyardError(
            f"This file holds binary data, or text in an unknown encoding. {_SAVE_AS}"
        )
    for kind, opening in _OTHER_TEXT.items():
        if re.match(opening, text[:2000], re.IGNORECASE):
            raise TreeyardError(f"This file is {kind}, not a table. {_SAVE_AS}")
    # Databases leave stray null characters, and DOS programs end a file with Ctrl-Z.
    text = text.replace(CELL_BREAK, "").lstrip("\ufeff").rstrip("\x1a")
    grid = read_arff(text) if is_arff(text) else read_delimited(text, header)
    return replace(grid, notes=(_NOT_UNICODE, *grid.notes)) if encoding == "cp1252" else grid


def _is_binary(opening: str) -> bool:
    return len(_CONTROL.findall(opening)) > len(opening) / 50


def _decode(content: bytes) -> tuple[str | None, str]:
    """The text, or None, and its encoding."""
    from charset_normalizer import from_bytes

    # Scoring the text as prose rejects tables of digits and symbols, or prefers a garbled reading.
    # An empty sample leaves the choice to byte-order marks and validity.
    best = from_bytes(
        content, steps=1, chunk_size=0, preemptive_behaviour=False, cp_isolation=_ENCODINGS
    ).best()
    return (None, "") if best is None else (str(best), best.encoding)
