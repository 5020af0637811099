"""What any set of labelled rows, such as the test rows, does in each node of a tree."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from treeyard.criteria.catalogue import TINY
from treeyard.data.rows import Rows, Target
from treeyard.tree.router import Places, Router
from treeyard.tree.tree import Tree, likeliest


def summarise(
    node: np.ndarray, y: np.ndarray, weight: np.ndarray | None, n_nodes: int, n_classes: int
) -> np.ndarray:
    """`Nodes.statistics` for entries standing in `node`; `n_classes` is 0 for regression."""
    if n_classes:
        cells = (y + 1) * n_nodes + node
        statistics = np.bincount(cells, weight, (1 + n_classes) * n_nodes).reshape(-1, n_nodes)
        statistics = statistics.astype(float, copy=False)
        statistics[0] = np.add.reduce(statistics)
        return statistics
    # Measure from one of the node's own targets: a large offset then cannot swamp the spread,
    # and a node of equal targets has an error of exactly zero.
    anchor = np.zeros(n_nodes)
    anchor[node] = y
    distance = y - anchor[node]
    weighted = distance if weight is None else distance * weight
    size = np.bincount(node, weight, n_nodes).astype(float, copy=False)
    total = np.bincount(node, weighted, n_nodes)
    shift = total / (size + TINY)
    squares = np.bincount(node, weighted * distance, n_nodes) - shift * total
    return np.array([size, anchor + shift, np.maximum(squares, 0.0)])


def row_losses(predicted: np.ndarray, y: np.ndarray, target: Target) -> np.ndarray:
    """1 for each wrong class and 0 for each right one, or each squared error."""
    if target.classes:
        return (likeliest(predicted) != y).astype(float)
    return np.square(predicted[:, 0] - y)


def all_visits(tree: Tree, rows: Rows, training: bool = False) -> Places:
    """Every node, ghosts included, that each row passes through."""
    nodes = tree.nodes
    unpruned = nodes.with_stop(nodes.forks.n_branches > 0, 0)
    return Router(unpruned, training).visits(tree.values_of(rows.table))


def rows_in(tree: Tree, node: int, rows: Rows, training: bool = False) -> Places:
    """The rows that reach a node, live or ghost, with the share of each that does."""
    nodes = tree.nodes
    # Everything off the path is closed, so rows go no deeper than they have to.
    route = nodes.with_stop(nodes.stop == 0, 1)
    ancestors = np.array([above.id for above in tree.node(node).lineage[:-1]], np.intp)
    visits = Router(route.with_stop(ancestors, 0), training).visits(tree.values_of(rows.table))
    return visits.take((visits.node == node).nonzero()[0])


@dataclass(frozen=True, eq=False)
class Tally:
    """Per node, ghosts included.

    Attributes
    ----------
    count, statistics
        As in `Nodes`, for these rows.
    loss
        The misclassified weight, or the squared error, if the node were a leaf.
    """

    count: np.ndarray
    statistics: np.ndarray
    loss: np.ndarray


def tally(tree: Tree, rows: Rows) -> Tally:
    """Send `rows` down the tree and total them in every node. Pruning does not change this."""
    visits, n_nodes = all_visits(tree, rows), len(tree.nodes)
    y, weight = rows.y[visits.row], rows.weights_or_ones()[visits.row] * visits.shares()
    statistics = summarise(visits.node, y, weight, n_nodes, len(rows.target.classes))
    return Tally(
        np.bincount(visits.node, visits.shares(), n_nodes),
        statistics,
        loss_as_leaf(statistics, tree.nodes.value, tree.target),
    )


def loss_as_leaf(statistics: np.ndarray, value: np.ndarray, target: Target) -> np.ndarray:
    """The loss of predicting `value` for rows with these `Nodes.statistics`."""
    if target.classes:
        return statistics[0] - statistics[1 + likeliest(value), np.arange(len(value))]
    weight, mean, squared_error = statistics
    return squared_error + weight * np.square(np.where(weight > 0, mean - value[:, 0], 0))
