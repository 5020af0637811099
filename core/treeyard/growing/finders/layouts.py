"""Divides a level's candidates among sweeps, each in the layout that is quickest for it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from treeyard.growing.entries import Frontier
from treeyard.growing.finders.cells import Cells, cells_of
from treeyard.growing.finders.counted_sweep import CountedSweep
from treeyard.growing.finders.sorted_sweep import SortedColumns, SortedSweep
from treeyard.growing.finders.sorting import sorter_for
from treeyard.growing.finders.sweeps import Sweep
from treeyard.growing.scoring import Columns
from treeyard.growing.training import Training

# Cells × statistics swept at once: enough to hide the cost of NumPy calls, and a bound on memory.
_BLOCK_CELLS = 1 << 19
# Below this many cells, a second sweep costs more than the better layout would save.
_SMALL_CELLS = 8_000
# Counting and sorting cost the same at about this many slots per entry.
_SLOTS_PER_ENTRY = 0.5
# Counting this many more slots costs less than setting up a sort, or than that and the second
# sweep that nominal inputs would then need.
_FREE_SLOTS, _FREE_WITH_RANKS = 10_000, 150_000


def sweeps(
    training: Training,
    frontier: Frontier,
    features: np.ndarray,
    lines: np.ndarray,
    columns: Columns,
    ranks: bool,
) -> Iterator[Sweep]:
    """Sweep the given lines of `features`; with `ranks`, some may hold nominal inputs.

    A line of drawn inputs may mix kinds. It is then sorted whole, and a later sweep replaces its
    nominal candidates.
    """
    n_entries, slots = len(frontier.entries.row), training.slots
    counted, by_sorting = _divide(training, frontier, features, lines, ranks)

    def counting(cells: Cells) -> CountedSweep:
        ranked = training.by_rank[cells.feature] if ranks else None
        return CountedSweep(cells, columns, ranked, training.settings.missing == "best")

    for block in in_blocks(counted, training, columns, n_entries):
        yield counting(_cells(training, frontier, features, block, columns))
    if not len(by_sorting):
        return
    memo = frontier.entries.by_places
    sorter = memo.recall("sorter", lines, lambda: sorter_for(slots, frontier))
    shared, kinds = SortedColumns(sorter, columns), [by_sorting]
    if slots.gaps and len(by_sorting) * n_entries > _SMALL_CELLS:
        # One input with gaps would double the scoring of its whole block.
        whole = slots.missing[features[by_sorting]].max(axis=1) < 0
        if np.count_nonzero(whole) * n_entries > _SMALL_CELLS:
            kinds = [by_sorting[whole], by_sorting[~whole]]
    for kind in kinds:
        for block in in_blocks(kind, training, columns, n_entries):
            yield SortedSweep(sorter, shared, features, block, memo)
    if ranks and features.shape[1] > 1:
        wanted = training.by_rank[features]
        wanted[counted] = False
        if np.count_nonzero(wanted):
            yield counting(cells_of(slots, frontier, features, wanted, columns))


def in_blocks(
    lines: np.ndarray, training: Training, columns: Columns, cells_per_line: int
) -> list[np.ndarray]:
    n_sums = 1 + len(columns.terms) if columns.classes is None else 4
    # A criterion's own formula makes several copies of the sums.
    n_arrays = n_sums if training.has_shortcut else 4 * n_sums
    step = max(1, _BLOCK_CELLS // (cells_per_line * n_arrays))
    return [lines[start : start + step] for start in range(0, len(lines), step)]


def _cells(
    training: Training,
    frontier: Frontier,
    features: np.ndarray,
    lines: np.ndarray,
    columns: Columns,
) -> Cells:
    return frontier.entries.by_places.recall(
        "cells", lines, lambda: Cells(training.slots, frontier, features, lines, columns)
    )


def _divide(
    training: Training, frontier: Frontier, features: np.ndarray, lines: np.ndarray, ranks: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The lines to count, and the lines to sort."""
    n_entries, slots = len(frontier.entries.row), training.slots
    # Squared counts take a cell for each class as well.
    cost = frontier.n_nodes * (max(1, training.n_classes / 10) if training.by_squares else 1)
    affordable = _SLOTS_PER_ENTRY * n_entries / cost
    free = (_FREE_WITH_RANKS if ranks else _FREE_SLOTS) / (cost * len(lines))
    if len(slots.low) / len(slots.number) <= affordable + free:
        return lines, lines[:0]
    if slots.fewest > affordable and not ranks:
        return lines[:0], lines
    own = features[lines]
    few = slots.number[own] <= affordable
    if ranks:
        few |= training.by_rank[own]
    few = few.ravel() if few.shape[1] == 1 else few.all(axis=1)
    if not ranks and np.count_nonzero(few) * n_entries < _SMALL_CELLS:
        return lines[:0], lines
    return lines[few], lines[~few]
