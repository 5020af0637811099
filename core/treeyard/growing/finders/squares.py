"""The sum of the squared class counts along a sweep, without a running sum for each class.

With many classes this is the quick way to Gini gain; see `Scorer`. Weights must be whole numbers,
so that every sum is exact.
"""

from __future__ import annotations

import numpy as np

from treeyard.growing.entries import Frontier
from treeyard.growing.finders.cells import Cells
from treeyard.growing.scoring import Columns
from treeyard.tree.splits import offsets_of


class SortedSquares:
    """A row of weight w that brings its class's count to c adds w(2c − w) to the squares.

    Sorting a line by class puts each node's rows of one class together, and so gives every c.
    """

    def __init__(self, frontier: Frontier) -> None:
        """The entries of `frontier` must be grouped by node."""
        entries, counts = frontier.entries, frontier.statistics[1:].astype(np.int64)
        self._classes = entries.y.astype(np.min_scalar_type(len(counts)))
        self._weight = None if entries.weight is None else entries.weight.astype(np.int64)
        sizes = np.bincount(entries.y * frontier.n_nodes + entries.node, None, counts.size)
        self._before = offsets_of(counts.ravel(), np.int64)[:-1].repeat(sizes)
        totals = np.square(counts).sum(axis=0)
        self._earlier_nodes = frontier.stretch(totals.cumsum() - totals)

    def running(self, order: np.ndarray) -> np.ndarray:
        cells = self._classes.take(order, mode="clip").argsort(kind="stable")
        cells += np.arange(0, order.size, order.shape[1])[:, None]
        if self._weight is None:
            steps = 2 * (np.arange(order.shape[1]) - self._before) + 1
        else:
            weight = self._weight.take(order.take(cells, mode="clip"), mode="clip")
            steps = np.add.accumulate(weight, 1)
            steps -= self._before
            steps *= 2
            steps -= weight
            steps *= weight
        squares = np.empty(order.shape, np.int64)
        squares.ravel()[cells] = steps
        np.add.accumulate(squares, 1, out=squares)
        squares -= self._earlier_nodes
        return squares.astype(float)


def counted_squares(cells: Cells, columns: Columns) -> np.ndarray:
    counts = cells.class_counts(columns)
    totals = np.add.reduceat(counts, cells.start, 1)
    counts[:, cells.start[1:]] -= totals[:, :-1]
    np.add.accumulate(counts, 1, out=counts)
    return np.einsum("kc,kc->c", counts, counts).astype(float)
