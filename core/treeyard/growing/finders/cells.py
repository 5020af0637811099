"""Counts entries into cells: one for each slot that occurs in a candidate's node."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from treeyard.growing.entries import Frontier
from treeyard.growing.finders.sorting import slots_of
from treeyard.growing.scoring import Columns
from treeyard.growing.slots import Slots
from treeyard.tree.splits import offsets_of, runs

# With more possible cells than this for each key, and this many more, sorting the keys is quicker.
_CELLS_PER_KEY, _FREE_CELLS = 16, 1 << 16


class Cells:
    """Each candidate's cells are one run, in slot order. The runs go node by node.

    The candidates are the `lines` of `features` at every node, or those of them marked in `wanted`.

    Attributes
    ----------
    feature, start, n_slots, last : ndarray of shape (n_candidates,)
        Each candidate's input, first cell, number of cells and last cell.
    """

    def __init__(
        self,
        slots: Slots,
        frontier: Frontier,
        features: np.ndarray,
        lines: np.ndarray,
        columns: Columns,
        wanted: np.ndarray | None = None,
    ) -> None:
        self.slots, self.lines, self.n_nodes = slots, lines, frontier.n_nodes
        if len(lines) < len(features):
            features = features.take(lines, 0)
        is_shared = features.shape[1] == 1
        self.feature = (features.T.repeat(self.n_nodes, 0) if is_shared else features.T).ravel()
        self._places = None if wanted is None else wanted.T.ravel().nonzero()[0]
        if self._places is not None:
            self.feature = self.feature[self._places]

        # Every slot of every candidate has a key, whether it occurs or not.
        fits = len(self.feature) * slots.most < 2**31
        bounds = offsets_of(slots.number[self.feature], np.intp if fits else np.int64)
        self._first_key, self._n_keys = bounds[:-1], bounds.item(-1)
        self._entry: np.ndarray | None = None
        if self._places is not None:
            self._keys = self._keys_of_some(frontier)
        elif is_shared:
            self._keys = self._keys_of_shared(frontier, features, bounds.item(len(lines)))
        else:
            keys = frontier.stretch(self._first_key.reshape(self.n_nodes, -1).T)
            keys += slots_of(slots, frontier, features)
            self._keys = keys.ravel()

        self._find_occupied(columns)
        self.bounds = self._occupied.searchsorted(bounds)
        self.start = self.bounds[:-1]
        self.n_slots = self.bounds[1:] - self.start

    def _find_occupied(self, columns: Columns) -> None:
        """Find the keys that occur, adding up the weights on the way."""
        self._columns, self._kept = columns, None
        is_dense = self._n_keys <= _CELLS_PER_KEY * len(self._keys) + _FREE_CELLS
        if is_dense:
            self._keys = self._keys.astype(np.intp, copy=False)
        else:
            self._occupied, self._keys = np.unique(self._keys, return_inverse=True)
            self._n_keys = len(self._occupied)
        self._weights = self._add_up(columns.terms[0] if columns.each is None else None)
        if is_dense:
            self._occupied = self._weights.astype(bool).nonzero()[0]
            if len(self._occupied) < self._n_keys:
                self._kept, self._weights = self._occupied, self._weights[self._occupied]

    def _keys_of_shared(self, frontier: Frontier, features: np.ndarray, width: int) -> np.ndarray:
        """With the same inputs everywhere, an entry's node adds one offset to all its keys."""

        def at_first_node() -> np.ndarray:
            keys = slots_of(self.slots, frontier, features).astype(self._first_key.dtype, order="C")
            keys += self._first_key[: len(features), None]
            return keys

        keys = frontier.entries.by_rows.recall("keys", features, at_first_node)
        if self.n_nodes > 1:
            keys = keys + frontier.entries.node.astype(keys.dtype, copy=False) * width
        return keys.ravel()

    def _keys_of_some(self, frontier: Frontier) -> np.ndarray:
        sizes, of_row, by_node = frontier.sizes()[self.node], self.slots.of_row, frontier.by_node()
        entry = runs(offsets_of(frontier.sizes())[self.node], sizes)
        self._entry = entry if by_node is None else by_node[entry]
        cell = (self.feature * of_row.shape[1]).repeat(sizes)
        cell += frontier.entries.row[self._entry]
        return self._first_key.repeat(sizes) + of_row.take(cell, mode="clip")

    def _along_lines(self, column: np.ndarray) -> np.ndarray:
        """A value for each entry, as one for each key."""
        column = column.astype(float)
        if self._entry is None:
            return column[None].repeat(len(self.lines), 0).ravel()
        return column[self._entry]

    def _add_up(self, column: np.ndarray | None) -> np.ndarray:
        weights = None if column is None else self._along_lines(column)
        sums = np.bincount(self._keys, weights, self._n_keys)
        return sums if self._kept is None else sums[self._kept]

    def sums(self, columns: Columns) -> np.ndarray:
        """Each statistic's total in every cell, in whole grains."""
        terms = columns.terms if columns.each else columns.terms[1:]
        sums = np.empty((1 + len(terms), len(self._weights)), np.int64)
        if columns.each and self._columns.each:
            np.multiply(self._weights, columns.each, sums[0], dtype=np.int64)
        elif columns.each:
            sums[0] = self._add_up(None) * float(columns.each)
        else:
            sums[0] = self._weights if columns is self._columns else self._add_up(columns.terms[0])
        for index in range(len(terms)):
            sums[index + 1] = self._add_up(terms[index])
        return sums

    def class_counts(self, columns: Columns) -> np.ndarray:
        """The weight of each class in every cell, with shape (n_classes, n_cells)."""
        assert columns.classes is not None
        keys, n_cells = self._keys, len(self._weights)
        if self._kept is not None:
            cell = np.empty(self._n_keys, np.intp)
            cell[self._kept] = np.arange(n_cells)
            keys = cell.take(keys, mode="clip")
        keys = keys.reshape(len(self.lines), -1) + columns.classes * n_cells
        weight = None if columns.each else self._along_lines(columns.terms[0])
        counts = np.bincount(keys.ravel(), weight, (int(columns.classes.max()) + 1) * n_cells)
        return counts.reshape(-1, n_cells).astype(np.int64, copy=False)

    def _place(self) -> np.ndarray:
        return np.arange(len(self.feature)) if self._places is None else self._places

    @cached_property
    def line(self) -> np.ndarray:
        return self.lines[self._place() % len(self.lines)]

    @cached_property
    def node(self) -> np.ndarray:
        return self._place() // len(self.lines)

    @property
    def is_grid(self) -> bool:
        """Whether every one of `lines` is a candidate at every node."""
        return self._places is None

    def candidate(self, index: np.ndarray, node: np.ndarray) -> np.ndarray:
        """The number of the candidate on the line `lines[index]`."""
        place = node * len(self.lines) + index
        return place if self._places is None else self._places.searchsorted(place)

    def slot_at(self, cell: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        return (self._occupied[cell] - self._first_key[candidate]).astype(np.intp, copy=False)

    @cached_property
    def slot(self) -> np.ndarray:
        return (self._occupied - self._first_key.repeat(self.n_slots)).astype(np.intp, copy=False)

    @cached_property
    def last(self) -> np.ndarray:
        return self.bounds[1:] - 1

    @cached_property
    def has_missing(self) -> np.ndarray:
        return self._occupied[self.last] - self._first_key == self.slots.missing[self.feature]


def cells_of(
    slots: Slots,
    frontier: Frontier,
    features: np.ndarray,
    wanted: np.ndarray,
    columns: Columns,
) -> Cells:
    """The cells of the candidates marked in `wanted`, which has the shape of `features`."""
    if wanted.shape[1] == 1:
        return Cells(slots, frontier, features, wanted.ravel().nonzero()[0], columns)
    return Cells(slots, frontier, features, np.arange(len(features)), columns, wanted)
