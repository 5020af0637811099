"""Sends rows down trees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treeyard.tree.forks import SPREAD, STAY
from treeyard.tree.nodes import Nodes
from treeyard.tree.splits import runs

# Setting finished rows aside costs about as much as a step, so it is not done at every one.
_STEPS_BETWEEN_SWEEPS = 5
# Rows × trees routed at once: enough to hide the cost of a NumPy call, few enough to stay in cache.
_BLOCK = 1 << 15


class Places(NamedTuple):
    """Where rows stand. A row that was spread has several entries, whose shares add up to 1."""

    row: np.ndarray
    node: np.ndarray
    share: np.ndarray | None = None

    def take(self, which: np.ndarray) -> Places:
        share = None if self.share is None else self.share[which]
        return Places(self.row[which], self.node[which], share)

    def shares(self) -> np.ndarray:
        return np.ones(len(self.row)) if self.share is None else self.share

    @staticmethod
    def concatenate(parts: list[Places]) -> Places:
        if len(parts) == 1:
            return parts[0]
        rows, nodes, shares = zip(*parts, strict=True)
        whole = all(share is None for share in shares)
        share = None if whole else np.concatenate([part.shares() for part in parts])
        return Places(np.concatenate(rows), np.concatenate(nodes), share)


def fan_out(
    first_child: np.ndarray, n_branches: np.ndarray, branch: np.ndarray, child_share: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each entry whose branch is SPREAD one copy per branch.

    Returns the entry behind each copy, its child, and the part of the entry that it carries.
    Empty branches get no copy.
    """
    spread = branch == SPREAD
    copies = np.where(spread, n_branches, 1)
    source = np.arange(len(branch)).repeat(copies)
    child = runs(first_child + np.maximum(branch, 0), copies)
    part = np.where(spread[source], child_share[child], 1.0)
    kept = (part > 0).nonzero()[0]
    return source[kept], child[kept], part[kept]


def larger_of_two(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The larger branch; on a tie the row STAYs, as in rpart."""
    return np.where(np.abs(second - first) <= 1e-9 * (first + second), STAY, second > first)


class Router:
    """Routes through the live part of some nodes.

    Under surrogates, rpart sends undecided training rows to the side with more known weight, but
    new rows to the child that ended with more rows; `training` selects the former.
    """

    def __init__(self, nodes: Nodes, training: bool = False) -> None:
        self.nodes = nodes
        self.is_end = nodes.stop != 0
        pruned = self.is_end & (nodes.forks.n_branches > 0)
        self.forks = (nodes.forks.only(~self.is_end) if pruned.any() else nodes.forks).tabulated()
        self.first_child = np.where(self.is_end, np.arange(len(nodes)), nodes.first_child[:-1])
        if self.forks.surrogates is not None and not training:
            self.forks = self.forks._replace(default=self._larger_child())
        self._irregular = bool((self.forks.default < 0).any())

    def _larger_child(self) -> np.ndarray:
        count = self.nodes.count
        last = count.take(self.first_child + 1, mode="clip")
        larger = larger_of_two(count[self.first_child], last)
        return np.where(self.forks.n_branches == 2, larger, self.forks.default)

    def _step(self, at: Places, values: np.ndarray, gaps: bool) -> tuple[Places, Places | None]:
        """Move one level down; also return the entries that STAY where they were."""
        branch = self.forks.send(at.node, at.row, values, gaps)
        if not self._irregular or branch.min() >= 0:
            branch += self.first_child.take(at.node, mode="clip")
            return Places(at.row, branch, at.share), None
        stayed = at.take((branch == STAY).nonzero()[0])
        moving = (branch != STAY).nonzero()[0]
        at, branch = at.take(moving), branch[moving]
        weight = self.nodes.weight
        source, child, part = fan_out(
            self.first_child[at.node],
            self.forks.n_branches[at.node],
            branch,
            weight / np.maximum(weight[self.nodes.parent], 1e-300),
        )
        return Places(at.row[source], child, at.shares()[source] * part), stayed

    def ends(self, values: np.ndarray, start: Places | None = None) -> Places:
        """Where rows end, in no set order; by default every row starts at node 0."""
        at, gaps = start or _at_root(values), has_gaps(values)
        return self._ends(np.ascontiguousarray(values), at, gaps)

    def _ends(self, values: np.ndarray, at: Places, gaps: bool) -> Places:
        ended: list[Places] = []
        for depth in range(1, len(self.nodes.levels)):
            if not len(at.row):
                break
            at, stayed = self._step(at, values, gaps)
            if stayed:
                ended.append(stayed)
            if depth % _STEPS_BETWEEN_SWEEPS == 0:
                done = self.is_end.take(at.node, mode="clip")
                if np.count_nonzero(done) * 8 > len(done):
                    ended.append(at.take(done.nonzero()[0]))
                    at = at.take((~done).nonzero()[0])
        return Places.concatenate([*ended, at])

    def visits(self, values: np.ndarray, start: Places | None = None) -> Places:
        """Every node that each row passes through or ends in, level by level."""
        at, gaps = start or _at_root(values), has_gaps(values)
        values, visited = np.ascontiguousarray(values), [at]
        while len(moving := (~self.is_end.take(at.node, mode="clip")).nonzero()[0]):
            at, _ = self._step(at.take(moving), values, gaps)
            visited.append(at)
        return Places.concatenate(visited)

    def predict(self, values: np.ndarray) -> np.ndarray:
        """Each tree's prediction for each row, with shape (n_roots, n_rows, n_outputs)."""
        blocks = list(self.predict_in_blocks(values))
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)

    def predict_in_blocks(
        self, values: np.ndarray, first_root: int = 0, multiple: int = 1
    ) -> Iterator[np.ndarray]:
        """As `predict`, from `first_root` on, a few trees at a time: always some `multiple`."""
        outputs = self.nodes.value
        values, gaps, n_rows = np.ascontiguousarray(values), has_gaps(values), values.shape[1]
        step = max(1, _BLOCK // max(n_rows * multiple, 1)) * multiple
        for first in range(first_root, self.nodes.n_roots, step):
            roots = np.arange(first, min(first + step, self.nodes.n_roots))
            start = every_row_at(roots, n_rows)
            ends = self._ends(values, start, gaps)
            cell = ends.row
            if len(roots) > 1:
                cell = cell + (self.nodes.root.take(ends.node) - first) * n_rows
            yield blend(ends, cell, outputs, len(start.row)).reshape(
                len(roots), n_rows, outputs.shape[1]
            )


def blend(ends: Places, cell: np.ndarray, outputs: np.ndarray, n_cells: int) -> np.ndarray:
    """For each cell, the outputs of the nodes where its entries end, weighted by their shares."""
    if ends.share is None:
        node = np.zeros(n_cells, np.intp)
        node[cell] = ends.node
        return outputs.take(node, axis=0)
    weighted = outputs.take(ends.node, axis=0).T * ends.share
    return np.column_stack([np.bincount(cell, column, n_cells) for column in weighted])


def has_gaps(values: np.ndarray) -> bool:
    return bool(np.isnan(values.min(initial=0.0)))


def every_row_at(roots: np.ndarray, n_rows: int) -> Places:
    return Places(np.arange(n_rows)[None].repeat(len(roots), 0).ravel(), roots.repeat(n_rows))


def _at_root(values: np.ndarray) -> Places:
    return every_row_at(np.zeros(1, np.intp), values.shape[1])
