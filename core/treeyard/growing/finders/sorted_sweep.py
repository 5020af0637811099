"""The sweep with one cell per entry."""

from __future__ import annotations

from typing import Any

import numpy as np

from treeyard.growing.entries import Memo
from treeyard.growing.finders.sorting import Sorter
from treeyard.growing.finders.squares import SortedSquares
from treeyard.growing.finders.sweeps import BOTH_SIDES, Sweep, at
from treeyard.growing.machine import gathered
from treeyard.growing.scoring import Columns, Sums


class SortedSweep(Sweep):
    """Arrays have shape (n_lines, n_entries), with each node's entries together and in order."""

    def __init__(
        self,
        sorter: Sorter,
        columns: SortedColumns,
        features: np.ndarray,
        lines: np.ndarray,
        memo: Memo,
    ) -> None:
        self.lines, self._sorter, self.total = lines, sorter, columns.total
        self._features = features if len(lines) == len(features) else features.take(lines, axis=0)
        order, self._marks, self.no_cut, self.starts = memo.recall(
            "order", lines, lambda: sorter.sort(self._features)
        )
        self.left = columns.running_sums(order)
        if sorter.slots.gaps:
            self.missing = self._missing()

    def _missing(self) -> Sums | None:
        missing_slot = self._sorter.slots.missing[self._features]
        if not np.count_nonzero(missing_slot + 1):
            return None
        # An input without gaps has -1, which becomes a slot that no row is in.
        wanted = self._along_lines(missing_slot.astype(self._marks.dtype))
        n_known = self.count_where(self._slots() != wanted)
        known = at(self.left, self.starts + n_known - 1)
        any_known = n_known.astype(bool)
        return [
            total - (own * any_known).reshape(len(self.lines), -1)
            for total, own in zip(self.total, known, strict=True)
        ]

    def _slots(self) -> np.ndarray:
        return (self._marks & self._sorter.slot_mask).reshape(len(self.lines), -1)

    def _along_lines(self, like_features: np.ndarray) -> np.ndarray:
        return like_features if like_features.shape[1] == 1 else self.stretch(like_features)

    def stretch(self, per_candidate: np.ndarray) -> np.ndarray:
        return self._sorter.frontier.stretch(per_candidate)

    def from_nodes(self, per_node: np.ndarray) -> np.ndarray:
        return self.stretch(per_node)

    def from_candidates(self, flat: np.ndarray) -> np.ndarray:
        return self.stretch(flat.reshape(len(self.lines), -1))

    def sizes(self, candidate: np.ndarray) -> np.ndarray:
        return self._sorter.sizes[candidate % len(self._sorter.sizes)]

    def candidate(self, index: np.ndarray, node: np.ndarray) -> np.ndarray:
        return index * len(self._sorter.sizes) + node

    def place(self, candidate: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        index, node = np.divmod(candidate, len(self._sorter.sizes))
        return self.lines[index], node

    def on_ballot(self, per_candidate: np.ndarray) -> tuple[Any, np.ndarray]:
        return self.lines, per_candidate.reshape(len(self.lines), -1)

    def total_at(self, candidate: np.ndarray) -> Sums:
        node = candidate % len(self._sorter.sizes)
        return [own[node] for own in self.total]

    def slots_around(self, cell: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        return self._marks[cell + BOTH_SIDES].astype(np.intp) & self._sorter.slot_mask

    def slot_numbers(self) -> np.ndarray:
        slot = self._slots().astype(np.intp)
        return slot + self._along_lines(self._sorter.slots.start[self._features])


class SortedColumns:
    """What the sorted sweeps of one level share: columns, grouped by node, and their totals."""

    def __init__(self, sorter: Sorter, columns: Columns) -> None:
        self._columns, self._terms = columns, columns.terms
        if sorter.by_node is not None:
            self._terms = self._terms.take(sorter.by_node, 1, mode="clip")
        total = np.add.reduceat(self._terms, sorter.starts, 1)
        self.total: Sums = list(columns.measured(total))
        self._before = None
        if len(sorter.starts) > 1:
            # One sum runs through all the nodes, so each must shed what came before it.
            self._before = sorter.frontier.stretch(np.add.accumulate(total, 1) - total)[:, None]
        self._squares = None if columns.classes is None else SortedSquares(sorter.frontier)
        self._counted: Sums = []
        if columns.each:
            each = columns.each * columns.grain
            self.total.insert(0, sorter.sizes.astype(float) * each)
            self._counted.append(sorter.position.astype(float) * each + each)

    def running_sums(self, order: np.ndarray) -> Sums:
        running = gathered(self._terms, order)
        np.add.accumulate(running, 2, out=running)
        if self._before is not None:
            running -= self._before
        squares = [self._squares.running(order)] if self._squares else []
        return [*self._counted, *self._columns.measured(running), *squares]
