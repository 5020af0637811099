"""Spotting columns that name rows instead of describing them."""

from __future__ import annotations

import re

import numpy as np

from treeyard.data.cells.column import Column

_ID_WORDS = {"id", "uid", "uuid", "guid", "key", "index", "idx", "unnamed", "rownames", "rowid"}
_COUNTER_WORDS = {"no", "nr", "num", "number", "row", "obs", "case", "code", "serial", "#"}
_TIME_WORDS = {"year", "yr", "age", "time", "week", "month", "hour"}
_FEWEST_ROWS = 5


def identifier_reason(column: Column, is_named: bool, seen: np.ndarray | None = None) -> str:
    """Why the column looks like an identifier, worded to follow "because"; else "".

    Only the rows marked in `seen` are looked at, by default all. Counts are scaled up to the whole
    file, so that holding rows out seldom changes the answer.
    """
    values = column.values if seen is None else column.values[seen]
    known = values[~np.isnan(values)]
    is_numeric = column.feature.kind == "numeric"
    if is_numeric and (column.feature.is_date or (np.floor(known) != known).any()):
        return ""
    if len(known) < _FEWEST_ROWS:
        return ""
    sizes = np.unique(known, return_counts=True)[1]
    n_in_file = len(known) * len(column.values) / len(values)
    unseen = 1 - len(values) / len(column.values)
    # The first-order jackknife estimates the different values. The margin for its noise keeps a
    # column with two rows for each value, such as before and after, clear of the limit.
    n_distinct = len(sizes) / (1 - unseen * np.count_nonzero(sizes == 1) / len(known))
    if n_distinct <= n_in_file * (0.5 + 0.2 * unseen) and len(sizes) < 0.9 * len(known):
        return ""
    is_unique = len(sizes) == len(known)
    if not is_named and is_unique:
        return "it holds row names"
    words = set(
        re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).lower())
    )
    if words & {"id", "uuid", "guid"} or (is_unique and words <= _ID_WORDS and words):
        return "it looks like an identifier"
    if not is_numeric:
        if is_unique:
            return "it looks like an identifier: every row has its own value"
        many = n_distinct > 50 or (n_distinct >= 20 and n_distinct >= 0.9 * n_in_file)
        return "it looks like names or free text: few rows share a value" if many else ""
    if is_unique and not words & _TIME_WORDS and _numbers_rows(known, n_in_file, words):
        return "it looks like an identifier: it numbers the rows"
    return ""


def _numbers_rows(known: np.ndarray, n_in_file: float, words: set[str]) -> bool:
    """Whether whole numbers that all differ come from a run with one for each row of the file."""
    is_run = float(known.max()) - float(known.min()) < n_in_file
    is_rising = bool(np.all(known[1:] > known[:-1]))
    if words & _COUNTER_WORDS:
        return is_run or is_rising
    # Measurements from so narrow a range would repeat about n² ÷ (2 × range) times.
    return is_run and (n_in_file >= 10 if is_rising else len(known) ** 2 >= 30 * n_in_file)
