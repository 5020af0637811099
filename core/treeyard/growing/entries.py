"""The rows standing in the nodes of one level."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from treeyard.growing.machine import repeated
from treeyard.tree.tally import summarise

T = TypeVar("T")


class Memo:
    """Keeps what the search has worked out for some inputs, if it was made to keep anything."""

    def __init__(self, keeps: bool = True) -> None:
        self._kept: dict[tuple[str, bytes], Any] | None = {} if keeps else None

    def recall(self, name: str, inputs: np.ndarray, work_out: Callable[[], T]) -> T:
        if self._kept is None:
            return work_out()
        key = name, inputs.tobytes()
        if key not in self._kept:
            self._kept[key] = work_out()
        result: T = self._kept[key]
        return result


FORGETFUL = Memo(keeps=False)


@dataclass(slots=True)
class Entries:
    """One entry per row and node. A bootstrap repeat is a weight, not a second entry.

    `weight` feeds the criterion and `count` the size limits. None stands for all ones, and the two
    are the same object whenever they are equal; both spare the search a running sum.

    Boosting searches the same rows again and again. It gives them memos: `by_rows` for what depends
    on nothing but the rows, and `by_places` for what depends on their nodes too.
    """

    row: np.ndarray
    node: np.ndarray
    y: np.ndarray
    weight: np.ndarray | None
    count: np.ndarray | None
    by_rows: Memo = FORGETFUL
    by_places: Memo = FORGETFUL

    def remembering(self) -> Entries:
        return Entries(self.row, self.node, self.y, self.weight, self.count, Memo(), Memo())

    def aiming_at(self, y: np.ndarray, weight: np.ndarray | None) -> Entries:
        """The same rows in the same nodes, for another round of boosting."""
        return Entries(self.row, self.node, y, weight, self.count, self.by_rows, self.by_places)

    def moved(self, node: np.ndarray) -> Entries:
        return Entries(self.row, node, self.y, self.weight, self.count, self.by_rows)

    def take(self, which: np.ndarray, node: np.ndarray) -> Entries:
        """The entries `which`, now standing in `node`."""
        weight = None if self.weight is None else self.weight[which]
        if self.count is self.weight:
            count = weight
        else:
            count = None if self.count is None else self.count[which]
        return Entries(self.row[which], node, self.y[which], weight, count)

    def scaled(self, factor: np.ndarray) -> Entries:
        weight = factor if self.weight is None else self.weight * factor
        if self.count is self.weight:
            count = weight
        else:
            count = factor if self.count is None else self.count * factor
        return Entries(self.row, self.node, self.y, weight, count)


class Frontier:
    """Some nodes of one level, numbered from zero, with their entries and totals."""

    # Where each node's entries start, if they stand together.
    starts: np.ndarray | None = None
    _sizes: np.ndarray | None = None

    def __init__(self, entries: Entries, statistics: np.ndarray, count: np.ndarray | None) -> None:
        """A `count` of None means that it is the weight."""
        self.entries, self.statistics, self.weight = entries, statistics, statistics[0]
        self.count = self.weight if count is None else count
        self.n_nodes = len(self.weight)

    @classmethod
    def of(cls, entries: Entries, n_nodes: int, n_classes: int) -> Frontier:
        statistics = summarise(entries.node, entries.y, entries.weight, n_nodes, n_classes)
        if entries.count is entries.weight:
            return cls(entries, statistics, None)
        count = np.bincount(entries.node, entries.count, n_nodes).astype(float)
        return cls(entries, statistics, count)

    def only(self, nodes: np.ndarray) -> Frontier:
        """The given nodes, which must be in ascending order, with their entries grouped."""
        n_kept = len(nodes)
        if n_kept == self.n_nodes:
            return self
        # The entries of other nodes sort to the end, and are cut off.
        numbers, sizes = np.arange(n_kept), self.sizes()[nodes]
        number = np.empty(self.n_nodes, _radix_type(n_kept))
        number.fill(n_kept)
        number[nodes] = numbers
        ends = np.add.accumulate(sizes)
        starts, total = ends - sizes, ends.item(-1)
        order = number[self.entries.node].argsort(kind="stable")[:total]
        kept = Frontier(
            self.entries.take(order, repeated(numbers, sizes, starts, total)),
            self.statistics.take(nodes, 1),
            None if self.count is self.weight else self.count[nodes],
        )
        kept._sizes, kept.starts = sizes, starts
        return kept

    def sizes(self) -> np.ndarray:
        """Entries per node."""
        if self._sizes is None and self.entries.count is None:
            self._sizes = self.count.astype(np.intp)
        elif self._sizes is None:
            self._sizes = np.bincount(self.entries.node, None, self.n_nodes)
        return self._sizes

    def by_node(self) -> np.ndarray | None:
        """The order that groups the entries by node; None if they already are."""
        if self.n_nodes == 1 or self.starts is not None:
            return None
        return self.entries.node.astype(_radix_type(self.n_nodes)).argsort(kind="stable")

    def grouped(self, by_node: np.ndarray | None) -> Frontier:
        """The same nodes, with their entries in the order `by_node` and their `starts` known."""
        if self.starts is not None:
            return self
        entries = self.entries
        entries = entries if by_node is None else entries.take(by_node, entries.node[by_node])
        grouped = Frontier(entries, self.statistics, self.count)
        grouped._sizes = sizes = self.sizes()
        grouped.starts = np.add.accumulate(sizes) - sizes
        return grouped

    def stretch(self, per_node: np.ndarray) -> np.ndarray:
        """Values for the nodes, along the last axis, as values that broadcast to the entries."""
        node = self.entries.node
        if self.n_nodes == 1:
            return per_node
        if self.starts is None:
            return per_node.take(node, -1, mode="clip")
        return repeated(per_node, self.sizes(), self.starts, len(node))


def _radix_type(largest: int) -> type[np.integer[Any]]:
    """NumPy sorts keys of up to 16 bits by radix, in linear time."""
    return np.uint8 if largest < 2**8 else np.uint16 if largest < 2**16 else np.uint32
