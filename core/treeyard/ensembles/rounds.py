"""Grows the rounds of boosting, one after another on the same rows."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from treeyard.ensembles.members import grow_members
from treeyard.growing.entries import FORGETFUL, Entries
from treeyard.growing.grower import grow_levels
from treeyard.growing.levels import Levels, by_depth
from treeyard.growing.lineage import Lineage
from treeyard.growing.training import Training
from treeyard.pruning.complexity import requested_alpha
from treeyard.tree.nodes import Nodes
from treeyard.tree.router import Places, Router, every_row_at

# Rounds that wait to be assembled hold many small arrays.
_MOST_WAITING = 100


class Round(NamedTuple):
    """What the next round needs to know of this one's trees. Nodes are numbered in level order.

    Attributes
    ----------
    weight, value
        As in `Nodes`.
    ends, cell
        Where every training row ends in each tree, and the place of each such end in an array of
        shape (n_trees, n_rows).
    """

    weight: np.ndarray
    value: np.ndarray
    ends: Places
    cell: np.ndarray


class Rounds:
    """Assembling `Nodes` costs nearly as much as growing a small tree, so rounds are kept as they
    grew and assembled many at a time, unless the trees have to be pruned or routed through."""

    def __init__(self, training: Training, n_trees: int, in_steps: bool) -> None:
        self.training, self.n_trees = training, n_trees
        self._most_waiting = 1 if in_steps else _MOST_WAITING
        self._levels: list[Levels] = []
        self._nodes: list[Nodes] = []
        self._bounds: list[list[int]] = []
        settings = training.settings
        self._as_grown = (
            not (training.gaps and settings.missing in ("surrogate", "fractional"))
            and not (training.is_c45 or settings.max_leaf_nodes)
            and settings.pruning != "pessimistic"
            and requested_alpha(settings, 0) is None
        )

    def __len__(self) -> int:
        """The rounds that are waiting to be assembled."""
        return len(self._bounds)

    @property
    def is_due(self) -> bool:
        return len(self) >= self._most_waiting

    def grow(self, entries: Entries, seeds: np.ndarray) -> Round:
        training, n_trees, n_rows = self.training, self.n_trees, len(self.training.rows)
        draws_inputs = training.n_drawn < len(training.features)
        if draws_inputs:
            entries = replace(entries, by_rows=FORGETFUL, by_places=FORGETFUL)
        own_seeds = seeds if draws_inputs else None
        if self._as_grown and len(entries.row) == n_trees * n_rows and not self._nodes:
            return self._grow_unassembled(entries, Lineage.of_roots(training, n_trees, own_seeds))
        nodes = grow_members(training, entries, n_trees, own_seeds)
        self._nodes.append(nodes)
        self._bounds.append([0, *(level.stop for level in nodes.levels)])
        start = every_row_at(np.arange(n_trees), n_rows)
        ends = Router(nodes).ends(training.rows.table.values, start)
        cell = ends.row if n_trees == 1 else ends.row + nodes.root[ends.node] * n_rows
        return Round(nodes.weight, nodes.value, ends, cell)

    def _grow_unassembled(self, entries: Entries, lineage: Lineage) -> Round:
        """Every row takes one path while the trees grow, so none has to be routed again."""
        visits: list[Entries] = []
        levels = grow_levels(self.training, entries, self.n_trees, lineage, visits=visits)
        bounds = [0, *accumulate(own.shape[1] for own in levels.statistics)]
        self._levels.append(levels)
        self._bounds.append(bounds)
        statistics = np.concatenate(levels.statistics, axis=1)
        ends = Places(entries.row, self._last_nodes(visits, levels, bounds))
        return Round(statistics[0], levels.values(statistics), ends, np.arange(len(entries.row)))

    def _last_nodes(self, visits: list[Entries], levels: Levels, bounds: list[int]) -> np.ndarray:
        """The deepest node that each of the first level's entries reached."""
        n_whole = sum(entries.row is visits[0].row for entries in visits)
        last = visits[n_whole - 1].node + bounds[n_whole - 1]
        if n_whole < len(visits):
            root = levels.finish().root if self.n_trees > 1 else np.zeros(bounds[-1], np.intp)
            for entries, start in zip(visits[n_whole:], bounds[n_whole:], strict=False):
                node = entries.node + start
                last[root[node] * len(self.training.rows) + entries.row] = node
        return last

    def discard_last(self) -> None:
        (self._nodes or self._levels).pop()
        self._bounds.pop()

    def in_assembled_order(self, per_round: list[np.ndarray]) -> np.ndarray:
        """Values for each waiting round's nodes, in the order that `assemble` will give them."""
        return np.concatenate(
            by_depth(
                [values[start:end] for start, end in pairwise(bounds)]
                for values, bounds in zip(per_round, self._bounds, strict=True)
            )
        )

    def assemble(self) -> Nodes:
        """The waiting rounds as one batch."""
        batches = [Levels.side_by_side(self._levels).finish()] if self._levels else []
        nodes = Nodes.stack([*batches, *self._nodes])
        self._levels, self._nodes, self._bounds = [], [], []
        return nodes
