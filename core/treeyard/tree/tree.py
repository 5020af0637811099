"""A fitted tree: nodes, with the schema and settings that give them meaning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from treeyard.criteria.catalogue import TINY, Criterion
from treeyard.data.rows import Target, Task
from treeyard.data.table import Feature, Table
from treeyard.errors import TreeyardError
from treeyard.settings import TreeSettings
from treeyard.tree.conditions import Condition, branch_conditions, shortest_rule
from treeyard.tree.nodes import Nodes
from treeyard.tree.reasons import Stop
from treeyard.tree.router import Router
from treeyard.tree.splits import Splits

Path = tuple[int, ...]


def likeliest(probabilities: np.ndarray) -> np.ndarray:
    """The class code along the last axis; ties, within rounding, go to the first class."""
    # NumPy is slow to reduce along a short last axis.
    by_class = np.ascontiguousarray(probabilities.T)
    return (by_class >= by_class.max(axis=0) - 1e-9).argmax(axis=0).T


def node_impurity(statistics: np.ndarray, criterion: Criterion) -> np.ndarray:
    """The impurity of nodes, from `Nodes.statistics`."""
    if criterion.task == "regression":
        return statistics[2] / np.maximum(statistics[0], TINY)
    return np.where(statistics[0] > 0, criterion.impurity(statistics), 0.0)


@dataclass(frozen=True, eq=False)
class Tree:
    """One immutable tree. Binary, multiway, hand-built and ensemble trees all take this form."""

    nodes: Nodes
    features: tuple[Feature, ...]
    target: Target
    settings: TreeSettings
    _conditions: dict[int, list[Condition]] = field(default_factory=dict, init=False, repr=False)

    @property
    def task(self) -> Task:
        return self.target.task

    @property
    def criterion(self) -> Criterion:
        return self.settings.method(self.task)

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.nodes.is_leaf))

    @property
    def depth(self) -> int:
        return int(self.nodes.depth[self.nodes.live].max())

    @cached_property
    def impurity(self) -> np.ndarray:
        """Each node's impurity under the tree's criterion."""
        return node_impurity(self.nodes.statistics, self.criterion)

    @cached_property
    def router(self) -> Router:
        return Router(self.nodes)

    def with_nodes(self, nodes: Nodes) -> Tree:
        return replace(self, nodes=nodes)

    def values_of(self, table: Table) -> np.ndarray:
        """A table's values in this tree's schema, as the router takes them."""
        return table.conform(self.features).values

    def predict_values(self, table: Table) -> np.ndarray:
        """Class probabilities of shape (n_rows, n_classes), or numbers of shape (n_rows, 1)."""
        return self.router.predict(self.values_of(table))[0]

    def conditions(self, node: int) -> list[Condition]:
        """The condition on each branch of a node, pruned or not."""
        if node not in self._conditions:
            forks = self.nodes.forks
            n_branches = int(forks.n_branches[node])
            # A surrogate may send a missing value either way, so no branch can claim it.
            default = forks.default[node] if self.settings.missing != "surrogate" else -1
            self._conditions[node] = (
                self._worded(forks.splits, node, n_branches, int(default)) if n_branches else []
            )
        return self._conditions[node]

    def _worded(self, splits: Splits, index: int, n_branches: int, default: int) -> list[Condition]:
        feature = self.features[splits.feature[index]]
        strict = self.settings.cut_at == "midpoint_strict" and not self.criterion.merges
        return branch_conditions(splits, index, n_branches, feature, default, strict)

    def surrogates(self, node: int) -> list[Surrogate]:
        """A node's stand-in splits, best first."""
        found = self.nodes.forks.surrogates
        if found is None:
            return []
        (start,), (size,) = found.span(np.array([node]))
        return [
            Surrogate(
                self._worded(found.splits, index, 2, -1),
                float(found.agreement[index]),
                float(found.adjusted[index]),
            )
            for index in range(start, start + size)
        ]

    @property
    def root(self) -> Node:
        return Node(self, 0)

    def node(self, number: int) -> Node:
        return Node(self, int(number))

    def at(self, path: Sequence[int]) -> Node:
        """The node, live or ghost, reached by these branch numbers. Paths outlast edits."""
        number = 0
        for branch in path:
            if not 0 <= branch < self.nodes.forks.n_branches[number]:
                raise TreeyardError(f"This tree has no node at path {list(path)}.")
            number = int(self.nodes.first_child[number]) + branch
        return Node(self, number)

    def walk(self, ghosts: bool = False) -> Iterator[Node]:
        """The nodes in reading order: each before its children."""
        stack = [self.root]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.all_children if ghosts else node.children))

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if node.is_leaf]


@dataclass(frozen=True)
class Surrogate:
    """A stand-in split: its condition for each of the node's branches, and how well it agrees."""

    conditions: list[Condition]
    agreement: float
    adjusted: float

    @property
    def feature(self) -> Feature:
        return self.conditions[0].feature


@dataclass(frozen=True)
class Node:
    """A light view of one node, for people."""

    tree: Tree = field(repr=False)
    id: int

    @property
    def stop(self) -> Stop:
        """Why this is a leaf; `stop.sentence` says it in words."""
        return Stop(self.tree.nodes.stop[self.id])

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.nodes.stop[self.id])

    @property
    def is_pruned(self) -> bool:
        """Whether this is a leaf with ghost branches that could be restored."""
        return self.is_leaf and bool(self.tree.nodes.forks.n_branches[self.id])

    @property
    def is_ghost(self) -> bool:
        return not self.tree.nodes.live[self.id]

    @property
    def depth(self) -> int:
        return int(self.tree.nodes.depth[self.id])

    @property
    def parent(self) -> Node | None:
        return self.tree.node(self.tree.nodes.parent[self.id]) if self.id else None

    @property
    def all_children(self) -> list[Node]:
        """The children, even if they are ghosts."""
        start, stop = self.tree.nodes.first_child[self.id : self.id + 2]
        return [Node(self.tree, child) for child in range(start, stop)]

    @property
    def children(self) -> list[Node]:
        return [] if self.is_leaf else self.all_children

    @property
    def branch(self) -> int:
        """Which of its parent's branches leads here; 0 for the root."""
        nodes = self.tree.nodes
        return max(0, self.id - int(nodes.first_child[nodes.parent[self.id]]))

    @property
    def lineage(self) -> list[Node]:
        """The nodes from the root down to this one."""
        lineage = [self]
        while parent := lineage[-1].parent:
            lineage.append(parent)
        return lineage[::-1]

    @property
    def path(self) -> Path:
        return tuple(node.branch for node in self.lineage[1:])

    @property
    def feature(self) -> Feature | None:
        """The input that it splits on, or did before it was pruned."""
        forks = self.tree.nodes.forks
        split = forks.n_branches[self.id]
        return self.tree.features[forks.splits.feature[self.id]] if split else None

    @property
    def condition(self) -> Condition | None:
        """The condition on the branch that leads here."""
        parent = self.parent
        return self.tree.conditions(parent.id)[self.branch] if parent else None

    @property
    def rule(self) -> list[Condition]:
        """The shortest rule that leads here: one condition per input."""
        return shortest_rule(filter(None, (node.condition for node in self.lineage)))

    @property
    def surrogates(self) -> list[Surrogate]:
        return self.tree.surrogates(self.id)

    @property
    def count(self) -> float:
        return float(self.tree.nodes.count[self.id])

    @property
    def weight(self) -> float:
        return float(self.tree.nodes.weight[self.id])

    @property
    def class_weights(self) -> np.ndarray:
        """The training weight of each class; empty for regression."""
        return self.tree.nodes.statistics[1 : 1 + len(self.tree.target.classes), self.id]

    @property
    def impurity(self) -> float:
        """Under the tree's criterion; the variance for regression."""
        return float(self.tree.impurity[self.id])

    @property
    def value(self) -> np.ndarray:
        return self.tree.nodes.value[self.id]

    @property
    def prediction(self) -> str | float:
        classes = self.tree.target.classes
        return classes[likeliest(self.value)] if classes else float(self.value[0])
