"""The one way in for tables: files, bytes and pasted text."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from treeyard.data.choices import DataChoices
from treeyard.data.dataset import Dataset, build_dataset
from treeyard.data.files.formats import read_grid
from treeyard.data.files.grid import Grid
from treeyard.data.files.workbook import is_workbook
from treeyard.data.limits import MAX_BYTES
from treeyard.data.sheet import Sheet
from treeyard.errors import TreeyardError
from treeyard.wording import quoted

File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


class Source:
    """A file's bytes, or pasted text. It is parsed once, however often the choices change."""

    def __init__(self, content: bytes | str, name: str = "table") -> None:
        self.content = content
        self.name = name
        self._parsed: tuple[object, Sheet] | None = None

    @staticmethod
    def open(file: File) -> Source:
        """Read a path, bytes or an open file, stopping just past the size limit."""
        if isinstance(file, bytes):
            return Source(file)
        if not isinstance(file, str | os.PathLike):
            return Source(file.read(MAX_BYTES + 1), Path(str(getattr(file, "name", "table"))).name)
        try:
            with open(file, "rb") as stream:
                return Source.open(stream)
        except OSError as error:
            raise TreeyardError(
                f"Could not open {quoted(os.fspath(file))}: {error.strerror}. Check the path."
            ) from error

    @property
    def is_workbook(self) -> bool:
        return isinstance(self.content, bytes) and is_workbook(self.content)

    def sheet(self, choices: DataChoices) -> Sheet:
        key = (choices.sheet, choices.header, choices.size, choices.noise)
        if self._parsed is None or self._parsed[0] != key:
            self._parsed = key, Sheet(self._grid(choices))
        return self._parsed[1]

    def dataset(self, choices: DataChoices) -> Dataset:
        return build_dataset(self.sheet(choices), choices, self.name)

    def _grid(self, choices: DataChoices) -> Grid:
        return read_grid(self.content, choices.sheet, choices.header)


def read_table(
    file: File,
    target: str | None = None,
    *,
    categorical: Sequence[str] = (),
    ordinal: Sequence[str] | Mapping[str, Sequence[str]] = (),
    inputs: Sequence[str] | None = None,
    columns: Mapping[str, Mapping[str, Any]] | None = None,
    **choices: Any,
) -> Dataset:
    """Read a CSV, TSV, text, Excel, ODS or ARFF file.

    Parameters
    ----------
    file
        A path, the file's bytes, or an open file.
    target
        The column to predict; by default, the last one that could be.
    categorical, ordinal
        Columns to read as levels. `ordinal` may map each name to its levels, lowest first.
    inputs
        The only columns to use; by default, all but identifiers.
    columns
        Fields of `ColumnChoices` by column name, such as ``{"region": {"keep_na": True}}``.
    **choices
        Other fields of `DataChoices`, such as `task`, `sheet`, `above` or `test_share`.
    """
    if any(isinstance(given, str) for given in (categorical, ordinal, inputs)):
        raise TreeyardError("Give categorical, ordinal and inputs as lists of column names.")
    columns = columns or {}
    if not isinstance(columns, Mapping) or not all(
        isinstance(c, Mapping) for c in columns.values()
    ):
        raise TreeyardError("Give columns as choices by column name: {'age': {'use': False}}.")
    source = Source.open(file)
    sheet = source.sheet(DataChoices.from_json(choices))

    by_column: dict[str, dict[str, Any]] = {name: {} for name in sheet.texts}
    for name in categorical:
        by_column[sheet.find(name)] |= {"kind": "nominal", "use": True}
    for name in ordinal:
        order = list(map(str, ordinal[name])) if isinstance(ordinal, Mapping) else []
        by_column[sheet.find(name)] |= {"kind": "ordinal", "order": order, "use": True}
    if inputs is not None:
        used = set(map(sheet.find, inputs))
        for name, own in by_column.items():
            own["use"] = name in used
    for name, given in columns.items():
        by_column[sheet.find(name)] |= given

    named = {"target": target, "test_column": choices.get("test_column")}
    choices |= {key: sheet.find(name) for key, name in named.items() if name is not None}
    choices["columns"] = {name: own for name, own in by_column.items() if own}
    return source.dataset(DataChoices.from_json(choices))
