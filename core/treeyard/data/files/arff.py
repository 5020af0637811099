"""Weka's ARFF files, dense or sparse."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from treeyard.data.cells.spelling import tidy
from treeyard.data.files.grid import Grid, Record, TextColumn, distinct_names, gather
from treeyard.data.limits import MAX_LINES, MEGABYTE, check_shape, too_many_lines
from treeyard.errors import TreeyardError
from treeyard.wording import counted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_ROW_START = re.compile(r"[\r\n][ \t,]*+(?=[^\s%])")
_RELATION = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(text: str) -> bool:
    return _RELATION.match(text) is not None


def read_arff(text: str) -> Grid:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise too_many_lines()
    lines = _token_lines(text)
    declared: list[TextColumn] = []
    for line, tokens in lines:
        keyword = tokens[0].lower()
        if keyword == "@data":
            # Counting rows is many times quicker than reading them up to the limit.
            start = next(islice(_LINE.finditer(text), line - 1, None)).end(1)
            check_shape(len(_ROW_START.findall(text, start)), len(declared))
            break
        if keyword == "@attribute":
            declared.append(_attribute(line, tokens))
            check_shape(0, len(declared))
    texts, numbers = gather((_row(record, declared) for record in lines), len(declared))
    if not len(numbers):
        raise TreeyardError("This ARFF file has no rows. They belong under a line with @data.")
    names, notes = distinct_names([column.name for column in declared])
    columns = tuple(
        replace(column, name=name, text=cells)
        for column, name, cells in zip(declared, names, texts, strict=True)
    )
    return Grid(columns, numbers, tuple(notes))


def _token_lines(text: str) -> Iterator[Record]:
    for number, line in enumerate(_LINE.finditer(text), start=1):
        if len(line[1]) > MEGABYTE:
            raise TreeyardError(f"Line {number} is too long to be a row of an ARFF file.")
        tokens = _TOKEN.findall(line[1])
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if tokens:
            yield number, tokens


def _unquoted(token: str) -> str:
    if token[0] in "'\"" and token[-1] == token[0]:
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
    return "" if token == "?" else token


def _attribute(line: int, tokens: list[str]) -> TextColumn:
    kind = tokens[2].lower() if len(tokens) > 2 else ""
    if kind == "{":
        levels = tuple(tidy(_unquoted(token)) for token in tokens[3:] if token != "}")
        return TextColumn(_unquoted(tokens[1]), "", kind="nominal", levels=levels)
    if kind in ("numeric", "real", "integer"):
        return TextColumn(_unquoted(tokens[1]), "", kind="numeric")
    if kind in ("string", "date"):
        return TextColumn(_unquoted(tokens[1]), "")
    raise TreeyardError(
        f"Line {line} declares an attribute that cannot be read. Give it a name and one of the "
        "types numeric, string, date or {a list of labels}."
    )


def _row(record: Record, declared: list[TextColumn]) -> Record:
    line, tokens = record
    if tokens[0] != "{":
        if len(tokens) != len(declared):
            raise TreeyardError(
                f"Line {line} has {counted(len(tokens), 'value')} but the file declares "
                f"{counted(len(declared), 'attribute')}. Quote values that hold spaces or commas, "
                "and remove any instance weight."
            )
        return line, [_unquoted(token) for token in tokens]
    # A sparse row omits zeros, and the zero of a nominal attribute is its first label.
    cells = [column.levels[0] if column.levels else "0" for column in declared]
    try:
        for position, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            cells[int(position)] = _unquoted(token)
    except (ValueError, IndexError):
        raise TreeyardError(
            f"Line {line} is not a sparse row. Write it like {{0 1.5, 3 yes}}."
        ) from None
    return line, cells
