"""Finding the table among a file's rows: titles, names, ragged rows, totals and footnotes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from treeyard.data.files.grid import CELL_BREAK, Grid, Record, TextColumn, distinct_names, gather
from treeyard.data.files.header import Opening, filled, is_word
from treeyard.data.limits import MAX_LINES, check_shape, too_many_lines
from treeyard.errors import TreeyardError
from treeyard.wording import counted, listed, on_lines

_OPENING_ROWS = 200
_OPENING_CELLS = 100_000
_MOST_FOOTNOTES = 12
_SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale|sum|summe|gesamt|mean|average)( \(.*\))?:?", re.IGNORECASE
).fullmatch
_RULE = re.compile(r"\s*:?[-=]{3,}:?\s*").fullmatch


def find_table(records: Iterable[Record], header: bool | None, separator: str = "") -> Grid:
    """The table in `records`, with a note on every line that is not one of its rows."""
    rest = _not_empty(records)
    head = _first_records(rest)
    if not head:
        raise TreeyardError("This file is empty. Choose a file that holds a table.")
    opening = Opening([cells for _, cells in head])
    check_shape(0, max(map(filled, opening.rows)))
    start = opening.start()
    has_header = opening.has_names(start) if header is None else header

    notes = []
    if start:
        notes.append(f"Skipped {on_lines([line for line, _ in head[:start]])} above the table.")
    written = head[start][1] if has_header else []
    body = head[start + has_header :]
    if has_header and body and _is_subheading(body[0][1], opening):
        notes.append(f"Skipped line {body.pop(0)[0]}, which continues the headings.")
    if not has_header:
        notes.append("The first row looks like data, so the columns are named by number.")

    sieve = _Sieve(written, [cells for _, cells in body], opening, separator)
    texts, lines = gather(sieve.rows(chain(body, rest)), sieve.width)
    notes += sieve.notes(len(lines))
    if not len(lines):
        raise TreeyardError(
            "There is one line, and no rows of data under it. "
            "Choose a table with names in the first row and one row for each case."
        )

    kept = [
        (name.strip(), text)
        for name, text in zip(sieve.names, texts, strict=True)
        if name.strip() or text.strip(CELL_BREAK + " \t")
    ]
    names, renaming = distinct_names([name for name, _ in kept])
    columns = tuple(
        TextColumn(name, text, is_named=bool(own) or not has_header)
        for name, (own, text) in zip(names, kept, strict=True)
    )
    return Grid(columns, lines, (*notes, *renaming), has_header, separator)


def _not_empty(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if record[0] > MAX_LINES:
            raise too_many_lines()
        cells = record[1]
        if cells and (cells[0].strip() or "".join(cells).strip()):
            yield record


def _first_records(records: Iterator[Record]) -> list[Record]:
    head, n_cells = [], 0
    for record in islice(records, _OPENING_ROWS):
        head.append(record)
        n_cells += len(record[1])
        if n_cells > _OPENING_CELLS:
            break
    return head


def _is_subheading(row: list[str], opening: Opening) -> bool:
    """Whether the row under the names holds units, or only underlines them."""
    if all(_RULE(cell) for cell in row if cell.strip()):
        return True
    if not opening.is_all_words(row):
        return False
    return len(opening.valued) > 1 or filled(row) == 1


def _used_length(row: list[str]) -> int:
    return next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0)


class _Sieve:
    """Passes on the rows of a table, and remembers the lines that it held back."""

    def __init__(
        self, written: list[str], body: list[list[str]], opening: Opening, separator: str
    ) -> None:
        self._written, self._body, self._separator = written, body, separator
        regular = [row for row in body if len(row) == opening.length]
        used = max(map(_used_length, regular), default=0)
        if written and len(written) + 1 == used == opening.length and _are_row_names(regular):
            written = ["", *written]
        if not separator or not written:
            # A sheet has no ragged rows, and a far column may only be filled further down.
            self.width = opening.length
        else:
            self.width = max(_used_length(written), min(used, len(written)))
            if len(written) < self.width + 8 and len(written) == opening.length:
                self.width = len(written)
        self.names = (written + [""] * self.width)[: self.width]
        self._padded_lengths = {len(written), opening.length}
        self._last_is_always_filled = used == self.width and all(r[used - 1] for r in regular)
        self._ragged: list[int] = []
        self._first_ragged_length = 0
        self._repeats: list[int] = []
        self._footnotes: list[int] = []

    def rows(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records that are rows, each with exactly `width` cells."""
        for record in chain.from_iterable(self._above_footnotes(iter(records))):
            line, cells = record
            if cells == self._written:
                self._repeats.append(line)
            elif len(cells) == self.width:
                yield record
            elif self._is_only_padded(cells):
                yield line, cells[: self.width]
            else:
                self._first_ragged_length = self._first_ragged_length or len(cells)
                self._ragged.append(line)
                check_shape(len(self._ragged), 1)

    def _above_footnotes(self, records: Iterator[Record]) -> Iterator[list[Record]]:
        tail: list[Record] = []
        while batch := list(islice(records, 4 * _MOST_FOOTNOTES)):
            tail += batch
            yield tail[:-_MOST_FOOTNOTES]
            del tail[:-_MOST_FOOTNOTES]
        while len(tail) > 1 and self._is_footnote(tail[-1][1]):
            self._footnotes.insert(0, tail.pop()[0])
        yield tail

    def notes(self, n_rows: int) -> list[str]:
        """What was held back. Too many ragged rows mean that the file was misread: refuse it."""
        notes = []
        if self._repeats:
            notes.append(f"Skipped {on_lines(self._repeats)}, where the names are repeated.")
        if self._footnotes:
            notes.append(f"Skipped {on_lines(self._footnotes)}: totals or notes below the table.")
        if self._ragged:
            first, *others = self._ragged
            cause = "a value may have been left out"
            if self._first_ragged_length > self.width:
                cause = f"a cell may contain an unquoted {_SEPARATOR_NAMES[self._separator]}"
            problem = (
                f"Line {first} has {counted(self._first_ragged_length, 'value')} but "
                f"{'the header has' if self._written else 'most have'} {self.width}; {cause}."
            )
            if others:
                problem += f" Other lines of the wrong length: {listed(others, 8)}."
            if len(self._ragged) > n_rows / 4:
                raise TreeyardError(f"{problem} Correct the file and load it again.")
            notes.append(f"{problem} {'These rows were' if others else 'The row was'} left out.")
        return notes

    def _is_only_padded(self, cells: list[str]) -> bool:
        """Whether a long row merely ends in separators.

        A row with an unquoted separator and an empty last value looks the same, so an unusual
        length passes only in a table whose last column has no gaps.
        """
        if len(cells) < self.width or "".join(cells[self.width :]).strip():
            return False
        return len(cells) in self._padded_lengths or self._last_is_always_filled

    def _is_footnote(self, cells: list[str]) -> bool:
        position, first = next((i, cell.strip()) for i, cell in enumerate(cells) if cell.strip())
        if not is_word(first) or any(
            row[position : position + 1] == [first] for row in self._body if row is not cells
        ):
            return False
        if _TOTAL(first):
            return not any(map(is_word, cells[position + 1 :]))
        return filled(cells) == 1 and position == 0 and (self.width > 2 or len(cells) < self.width)


def _are_row_names(rows: list[list[str]]) -> bool:
    """Whether the first cells are the row names that R writes without a heading."""
    firsts = [row[0].strip() for row in rows]
    counted = firsts == [str(number) for number in range(1, len(rows) + 1)]
    return counted or (len(set(firsts)) == len(rows) > 2 and all(map(is_word, firsts)))
