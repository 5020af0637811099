"""Reading a whole column as numbers or dates."""

from __future__ import annotations

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeyard.data.cells.column import Column
from treeyard.data.cells.dates import is_date, order_evidence, read_date
from treeyard.data.cells.numerals import HOURS, decimal_evidence, is_plain_unit, read_number
from treeyard.data.cells.spelling import BLANKS, MISSING_WORDS, is_gap, tidy
from treeyard.data.choices import ColumnChoices, DecimalMark
from treeyard.data.files.grid import CELL_BREAK, Grid, TextColumn
from treeyard.data.table import Feature
from treeyard.wording import counted, listed_quoted, on_lines, quoted

_SAMPLE = 100
_MANY_VALUES = 10
_MULTIPLES = ("k", "K", "M", "mn", "bn", "million", "billion")
_AS_NAN = dict.fromkeys(BLANKS | MISSING_WORDS, "nan")


class Conventions:
    """What the file as a whole shows, for a column whose own cells could be read two ways."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.lines = grid.lines
        self.likely_decimal: DecimalMark = "," if grid.separator == ";" else "."

    @cached_property
    def decimal(self) -> DecimalMark | None:
        proven = decimal_evidence(self._sample, len(self._sample))[0]
        return proven.pop() if len(proven) == 1 else None

    @cached_property
    def day_first(self) -> bool | None:
        proven = order_evidence(self._sample)[0]
        return proven.pop() if len(proven) == 1 else None

    @cached_property
    def _sample(self) -> list[str]:
        most = max(5_000 // len(self._grid.columns), 10)
        return [tidy(cell) for column in self._grid.columns for cell in column.first_cells(most)]


@dataclass
class _Reading:
    """The value of each different cell: NaN for a gap, None for a word."""

    values: dict[str, float | None]
    notes: list[str]
    switches: tuple[str, ...] = ()
    unusable: str = ""
    day_first: bool | None = None
    decimal: str | None = None


def read_quantities(
    column: TextColumn, choices: ColumnChoices, file: Conventions, insist: bool
) -> Column | None:
    """The column as numbers or dates, or None if it holds labels and `insist` is false."""
    if plain := _read_plain(column, choices, file):
        return _without_infinities(plain, file)

    cells = column.cells()
    spread = cells[:: max(len(cells) // _SAMPLE, 1)]
    sample = [text for text in map(tidy, dict.fromkeys(spread)) if not is_gap(text)]
    n_numbers = sum(read_number(text, ".") is not None for text in sample)
    n_dates = sum(map(is_date, sample))
    if sample and not (n_numbers or n_dates or insist):
        return None
    texts = {cell: tidy(cell) for cell in dict.fromkeys(cells)}
    present = {cell: text for cell, text in texts.items() if not is_gap(text)}
    dated = n_dates > n_numbers or (not sample and any(map(is_date, present.values())))
    reading = (_read_dates if dated else _read_numbers)(column.name, present, choices, file)

    words = {cell for cell, value in reading.values.items() if value is None}
    strays = [row for row, cell in enumerate(cells) if cell in words] if words else []
    lookup = dict.fromkeys(texts) | reading.values
    values = np.array(list(map(lookup.__getitem__, cells)), dtype=float)
    n_values = int(np.count_nonzero(~np.isnan(values)))
    if not insist and not _are_few(len(strays), len(words), n_values, len(present) - len(words)):
        return None
    if strays:
        shown = dict.fromkeys(texts[cells[row]] for row in strays)
        reading.notes.append(
            f"{quoted(column.name)} holds {'dates' if dated else 'numbers'}, so "
            f"{listed_quoted(shown)} on {on_lines(file.lines[strays])} became missing."
        )
    feature = Feature(column.name, is_date=dated)
    read = Column(
        feature,
        values,
        notes=tuple(reading.notes),
        switches=reading.switches,
        unusable=reading.unusable,
        day_first=reading.day_first,
        decimal=reading.decimal,
    )
    return _without_infinities(read, file)


def _are_few(n_strays: int, n_words: int, n_values: int, n_different: int) -> bool:
    """Whether the words are slips among numbers, rather than levels like those of 1, 2, 3+."""
    share = n_strays / max(n_strays + n_values, 1)
    if n_different >= _MANY_VALUES:
        return share <= 0.2 or n_words <= min(5, n_different // 4)
    return n_values > 0 and (share <= 0.05 or (n_strays <= 3 and share <= 0.25))


def _read_plain(column: TextColumn, own: ColumnChoices, file: Conventions) -> Column | None:
    """The quick way, for bare numbers with one decimal mark and the usual gaps."""
    text = column.text
    marks = [mark for mark in ".," if mark in text]
    # Python reads 1_2 as twelve.
    if len(marks) > 1 or "_" in text:
        return None
    if marks:
        start = text.rfind(CELL_BREAK, 0, text.index(marks[0])) + 1
        following = text[start : start + 1_000].split(CELL_BREAK)
        marked = [tidy(cell) for cell in following[:-1] or following if marks[0] in cell]
        if own.decimal or _decimal_mark(marked[:20], own, file) != (marks[0], None):
            return None
    cells = text.replace(",", ".").split(CELL_BREAK)
    for attempt in (cells, map(_AS_NAN.get, cells, cells)):
        with suppress(ValueError):
            values = np.fromiter(map(float, attempt), float, len(cells))
            return None if np.isnan(values).all() else Column(Feature(column.name), values)
    return None


def _decimal_mark(
    texts: list[str], own: ColumnChoices, file: Conventions
) -> tuple[DecimalMark, str | None]:
    """The decimal mark, and a cell whose value hangs on it if it was guessed or chosen."""
    proven, doubtful = decimal_evidence(texts, _SAMPLE)
    if own.decimal:
        return own.decimal, doubtful
    if len(proven) == 1:
        return proven.pop(), None
    if doubtful is None:
        return file.likely_decimal, None
    mark = file.decimal or file.likely_decimal
    as_usual = mark in doubtful and (mark == "." or file.decimal is not None)
    return mark, None if as_usual else doubtful


def _read_numbers(
    name: str, texts: dict[str, str], own: ColumnChoices, file: Conventions
) -> _Reading:
    mark, doubtful = _decimal_mark(list(texts.values()), own, file)
    numbers = {cell: read_number(text, mark) for cell, text in texts.items()}
    units = Counter(number[1] for number in numbers.values() if number)
    accepted = set(filter(is_plain_unit, units))
    if len(others := units.keys() - accepted) == 1:
        # "12 kg" is a quantity if many values share the unit and no value has another.
        accepted |= {unit for unit in others if units[unit] >= _MANY_VALUES or own.kind}
    if units[HOURS] < units.total() / 2:
        accepted.discard(HOURS)
    values = {cell: n[0] if n and n[1] in accepted else None for cell, n in numbers.items()}

    reading = _Reading(values, [], decimal=mark)
    if doubtful and (number := read_number(doubtful, mark)):
        reading.switches = ("decimal",)
        reading.notes.append(
            f"In {quoted(name)}, {doubtful} was read as {number[0]:g}: the decimal mark is taken "
            f"to be a {'point' if mark == '.' else 'comma'}."
        )
    named = sorted(accepted - {""})
    if len(named) > 1:
        reading.unusable = f"it mixes the units {listed_quoted(named)}"
    elif named and named[0] in _MULTIPLES and "" in accepted:
        reading.unusable = f"only some of its numbers have {quoted(named[0])}. Write them in full"
    elif named == ["%"]:
        bare = " Numbers without the sign were kept as they are." if "" in accepted else ""
        reading.notes.append(f"{quoted(name)} holds percentages; 50% is read as 0.5.{bare}")
    elif named == [HOURS]:
        reading.notes.append(f"{quoted(name)} holds times; 9:30 is read as 9.5.")
    elif named:
        reading.notes.append(f"{quoted(name)} is read as numbers, in {named[0]}.")
    return reading


def _read_dates(
    name: str, texts: dict[str, str], own: ColumnChoices, file: Conventions
) -> _Reading:
    proven, doubtful = order_evidence(texts.values())
    day_first = own.day_first
    if day_first is None and len(proven) < 2:
        day_first = next(iter(proven)) if proven else file.day_first
    is_open = len(proven) > 1 or (doubtful and not proven) or own.day_first is not None
    reading = _Reading({}, [], ("day_first",) if is_open else ())
    if day_first is None and reading.switches:
        reading.unusable = (
            "some of its dates have the day first and some the month"
            if proven
            else f"{doubtful} could have the day or the month first"
        ) + ". Choose the order, or write dates like 2024-01-31"
        # The values only show which cells are dates; they are never used.
        reading.values = {cell: 0.0 if is_date(text) else None for cell, text in texts.items()}
        return reading
    reading.day_first = day_first
    reading.values = {cell: read_date(text, bool(day_first)) for cell, text in texts.items()}
    order = f", with the {'day' if day_first else 'month'} first" if proven or doubtful else ""
    reading.notes.append(f"{quoted(name)} is read as dates{order}.")
    return reading


def _without_infinities(column: Column, file: Conventions) -> Column:
    infinite = np.isinf(column.values)
    if not infinite.any():
        return column
    note = (
        f"{quoted(column.name)} has {counted(int(infinite.sum()), 'infinite value')}, on "
        f"{on_lines(file.lines[infinite])}, read as missing."
    )
    values = np.where(infinite, math.nan, column.values)
    return replace(column, values=values, notes=(*column.notes, note))
