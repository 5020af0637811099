"""Collects a growing batch level by level, and assembles its `Nodes` once at the end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from treeyard.criteria.catalogue import shares
from treeyard.growing.entries import Frontier
from treeyard.growing.training import Training
from treeyard.tree.forks import LEAF, Forks
from treeyard.tree.nodes import Nodes
from treeyard.tree.reasons import Stop
from treeyard.tree.splits import UNDECIDED

T = TypeVar("T")


class Levels:
    """Each list has one item per level. `forks` holds those of the nodes that are split."""

    def __init__(self, training: Training, n_roots: int) -> None:
        self.training, self.n_roots = training, n_roots
        self.forks: list[Forks] = []
        self.statistics: list[np.ndarray] = []
        self._counts: list[np.ndarray] = []
        self._stops: list[np.ndarray] = []

    def add(self, frontier: Frontier, stop: np.ndarray) -> None:
        self._counts.append(frontier.count)
        self.statistics.append(frontier.statistics)
        self._stops.append(stop)

    @staticmethod
    def side_by_side(batches: Sequence[Levels]) -> Levels:
        """One batch with the trees of several, in order, fit only to `finish`."""
        joined = Levels(batches[0].training, sum(batch.n_roots for batch in batches))
        joined.forks = by_depth(batch.forks for batch in batches)
        joined.statistics = by_depth(batch.statistics for batch in batches)
        joined._counts = by_depth(batch._counts for batch in batches)
        joined._stops = by_depth(batch._stops for batch in batches)
        return joined

    def values(self, statistics: np.ndarray) -> np.ndarray:
        """What nodes with these statistics predict, with shape (n_nodes, n_outputs)."""
        return (shares(statistics) if self.training.n_classes else statistics[1:2]).T.copy()

    def finish(self) -> Nodes:
        stop, statistics = np.concatenate(self._stops), np.concatenate(self.statistics, axis=1)
        is_split = stop == 0
        forks = Forks.concatenate([LEAF, *self.forks])
        forks = forks.take(is_split.cumsum(dtype=np.intp) * is_split)
        count = np.concatenate(self._counts)
        nodes = Nodes(forks, count, statistics, self.values(statistics), stop, self.n_roots)
        if not nodes.weight.all():
            empty = (nodes.weight == 0).nonzero()[0]
            stop[empty], nodes.value[empty] = Stop.EMPTY, nodes.value[nodes.parent[empty]]
        np.putmask(forks.default, forks.default == UNDECIDED, _largest_branch(nodes))
        return nodes


def by_depth(batches: Iterable[Sequence[T]]) -> list[T]:
    """The first level of every batch, then the second of those that have one, and so on."""
    return [level for level in chain(*zip_longest(*batches)) if level is not None]


def _largest_branch(nodes: Nodes) -> np.ndarray:
    """Each node's heaviest branch; ties go to the first."""
    first, n_branches, weight = nodes.first_child[:-1], nodes.forks.n_branches, nodes.weight
    largest = weight.take(first + 1, mode="clip") > weight.take(first, mode="clip") * (1 + 1e-9)
    largest = largest.astype(np.intp)
    for node in (n_branches > 2).nonzero()[0]:
        own = weight[first[node] : first[node] + n_branches[node]]
        largest[node] = (own * (1 + 1e-9) >= own.max()).argmax()
    return largest
