"""What each node inherits from its ancestors: its tree, the inputs used, and its random key."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from treeyard.growing.chance import scramble
from treeyard.growing.training import Training
from treeyard.tree.forks import Forks
from treeyard.tree.nodes import Nodes
from treeyard.tree.splits import offsets_of


class Lineage(NamedTuple):
    """Per node; a part that the settings do not need is None.

    Random draws are hashed from a node's key, which depends only on its tree's seed and its
    path. A tree is then the same whichever batch it is grown in, and on every machine.
    """

    tree: np.ndarray | None
    used: np.ndarray | None
    key: np.ndarray | None

    @classmethod
    def of_roots(cls, training: Training, n_roots: int, seeds: np.ndarray | None = None) -> Lineage:
        """With `seeds`, ties between inputs are broken at random, as ensembles need."""
        settings, n_features = training.settings, len(training.features)
        if seeds is None and training.n_drawn < n_features:
            seeds = np.full(n_roots, settings.random_state or 0, np.uint32)
        return cls(
            np.arange(n_roots) if settings.oblivious or settings.min_impurity_decrease else None,
            None if settings.reuse_inputs else np.zeros((n_roots, n_features), bool),
            None if seeds is None else scramble(seeds.astype(np.uint32) + np.uint32(1)),
        )

    @classmethod
    def of_nodes(cls, training: Training, nodes: Nodes) -> Lineage:
        """The lineage of every node of an existing tree."""
        levels = [cls.of_roots(training, nodes.n_roots)]
        for level in nodes.levels[:-1]:
            levels.append(levels[-1].of_children(nodes.forks.take(np.r_[level])))
        parts = zip(*levels, strict=True)
        return cls(*(None if part[0] is None else np.concatenate(part) for part in parts))

    def take(self, nodes: np.ndarray) -> Lineage:
        tree, used, key = self
        if tree is None and used is None and key is None:
            return self
        return Lineage(
            None if tree is None else tree[nodes],
            None if used is None else used.take(nodes, axis=0),
            None if key is None else key[nodes],
        )

    def of_children(self, forks: Forks) -> Lineage:
        if self.tree is None and self.used is None and self.key is None:
            return self
        parent = np.arange(len(forks.n_branches)).repeat(forks.n_branches)
        tree, used, key = self.take(parent)
        if used is not None:
            used[np.arange(len(parent)), forks.splits.feature.take(parent)] = True
        if key is not None:
            branch = np.arange(1, len(parent) + 1) - offsets_of(forks.n_branches)[parent]
            key = scramble(key + branch.astype(np.uint32) * np.uint32(0x85EBCA6B))
        return Lineage(tree, used, key)

    def lots(self, n_features: int, oblivious: bool) -> np.ndarray | None:
        """A distinct positive number per node and input, with the input in its lowest bits."""
        if self.key is None:
            return None
        key = self.key
        if oblivious and self.tree is not None:
            key = key.take(self.tree.searchsorted(self.tree))
        offsets, high_bits, low_bits = _parts_of_lots(n_features)
        lots = scramble(key[:, None] + offsets)
        lots &= high_bits
        lots |= low_bits
        return lots


@cache
def _parts_of_lots(n_features: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What sets each input's hash apart, the bits kept of it, and the bits put in."""
    inputs, bits = np.arange(n_features, dtype=np.uint32), n_features.bit_length()
    high_bits = np.array(2**32 - 2**bits, np.uint32)
    return (inputs + np.uint32(1)) * np.uint32(0x9E3779B9), high_bits, inputs | 1 << bits
