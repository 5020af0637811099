"""Changes to a tree by hand. `rows` are always the training rows that it was fitted to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeyard.data.rows import Rows
from treeyard.errors import TreeyardError
from treeyard.growing.at_node import (
    ONLY,
    Trial,
    ballot_at,
    frontier_at,
    hand_split,
    without_size_limits,
)
from treeyard.growing.entries import Frontier
from treeyard.growing.grower import descend, drop_undersized, grow, stop_before_search
from treeyard.growing.holdout import training_of
from treeyard.growing.levels import Levels
from treeyard.growing.lineage import Lineage
from treeyard.growing.scoring import NO_SPLIT
from treeyard.growing.search import choose_splits
from treeyard.growing.training import Training
from treeyard.pruning import complexity_sequence
from treeyard.tree import Node, Path, Stop, Tree
from treeyard.tree.forks import Forks
from treeyard.tree.nodes import Nodes
from treeyard.tree.router import Router
from treeyard.tree.splits import runs
from treeyard.wording import quoted


def collapse(tree: Tree, path: Sequence[int] = ()) -> Tree:
    """Make a node a leaf. Its branches stay as ghosts, to be restored."""
    node = tree.at(path)
    return tree if node.is_leaf else tree.with_nodes(tree.nodes.with_stop(node.id, Stop.BY_HAND))


def restore(tree: Tree, path: Sequence[int] = ()) -> Tree:
    """Bring back a pruned node's branches, and those that lead to it."""
    pruned = [node.id for node in tree.at(path).lineage if node.is_pruned]
    return tree.with_nodes(tree.nodes.with_stop(np.array(pruned), Stop.NONE)) if pruned else tree


def clear(tree: Tree, path: Sequence[int] = ()) -> Tree:
    """Remove a node's branches altogether; at the root, this starts a tree from scratch."""
    node = tree.at(path)
    if not node.all_children:
        return tree
    bare = tree.nodes.with_stop(node.id, Stop.NOT_GROWN).subtrees(np.array([node.id]))
    return _graft(tree, node, bare.without_ghosts())


def prune_weakest(tree: Tree) -> Tree:
    """Collapse the split, or equal splits, that save the least risk per leaf."""
    if tree.root.is_leaf:
        raise TreeyardError("The tree is a single leaf, so there is nothing left to prune.")
    return complexity_sequence(tree).at(1)


def split(
    tree: Tree,
    rows: Rows,
    path: Sequence[int] = (),
    feature: str | None = None,
    cut: float | Sequence[float] | None = None,
    groups: Sequence[Sequence[str]] = (),
    missing: int | None = None,
) -> Tree:
    """Split a node: on the best input or on `feature`, at its best place or at `cut` or `groups`.

    The stopping rules do not hold a hand split back. Changing where a node splits its present
    input keeps the splits below, with their statistics recomputed; anything else starts afresh.
    `missing` goes with a cut or groups, and is as in `hand_split`.
    """
    node, training = tree.at(path), training_of(rows, tree.settings, tree.features)
    frontier = _occupied(training, node)
    if cut is None and not groups:
        trial = best_split(training, frontier, feature)
    elif feature is None:
        raise TreeyardError("A cut or a grouping needs the name of the input that it is for.")
    else:
        cuts = [] if cut is None else np.atleast_1d(np.asarray(cut, float)).tolist()
        trial = hand_split(training, frontier, feature, cuts, groups, missing)
    fork = trial.fork._replace(merit=trial.merit())
    same = node.feature == tree.features[trial.feature] and len(node.children) == fork.n_branches[0]
    below = np.array([child.id for child in node.children]) if same else None
    return _graft(tree, node, _shoots(training, frontier, fork, tree.nodes, below))


def grow_from(tree: Tree, rows: Rows, path: Sequence[int] = ()) -> Tree:
    """Regrow everything below a node by the tree's own stopping rules, without pruning."""
    node, training = tree.at(path), training_of(rows, tree.settings, tree.features)
    frontier = _occupied(training, node)
    if limit := tree.settings.max_leaf_nodes:
        elsewhere = np.count_nonzero(tree.nodes.is_leaf & ~tree.nodes.below(node.id))
        if limit - elsewhere < 2:
            raise TreeyardError(
                f"The limit of {limit} leaves is reached. Raise it to grow further."
            )
        settings = replace(training.settings, max_leaf_nodes=int(limit - elsewhere))
        training = replace(training, settings=settings)
    lineage = Lineage.of_nodes(training, tree.nodes).take(np.array([node.id]))
    total = tree.root.weight
    shoot = grow(training, frontier.entries, lineage=lineage, total_weight=total, depth=node.depth)
    return _graft(tree, node, shoot)


def grow_step(tree: Tree, rows: Rows) -> tuple[Tree, Path | None]:
    """Make the greedy algorithm's next split, best first, and say where.

    When no leaf can be split the path is None, and each leaf of the tree returned says why.
    """
    training, nodes = training_of(rows, tree.settings, tree.features), tree.nodes
    leaves = (nodes.is_leaf & (nodes.weight > 0)).nonzero()[0]
    ends = Router(nodes, training=True).ends(training.rows.table.values)
    ends = ends.take((nodes.stop[ends.node] != 0).nonzero()[0])
    entries = training.entries_at(ends, leaves.searchsorted(ends.node))
    frontier = Frontier.of(entries, len(leaves), training.n_classes)
    stop, forks = _search_leaves(training, frontier, tree, leaves)
    if forks is None:
        reasons = nodes.stop.copy()
        bare = nodes.forks.n_branches[leaves] == 0
        reasons[leaves[bare]] = stop[bare]
        return tree.with_nodes(replace(nodes, stop=reasons)), None
    ready = (stop == 0).nonzero()[0]
    best = np.arange(len(ready))
    if not tree.settings.oblivious:
        best = (forks.merit >= forks.merit.max() - 1e-9 * abs(forks.merit.max())).nonzero()[0][:1]
    shoots = _shoots(training, frontier.only(ready[best]), forks.take(best), nodes, None)
    at = leaves[ready[best]]
    return tree.with_nodes(nodes.graft(at, shoots)), tree.node(at[0]).path


def _search_leaves(
    training: Training, frontier: Frontier, tree: Tree, leaves: np.ndarray
) -> tuple[np.ndarray, Forks | None]:
    settings, depth = tree.settings, tree.nodes.depth[leaves]
    room = (settings.max_leaf_nodes or np.inf) - tree.n_leaves
    stop = stop_before_search(training, frontier, Stop.NONE if room > 0 else Stop.LEAF_COUNT)
    if settings.max_depth is not None:
        stop[(depth >= settings.max_depth) & (stop != Stop.PURE)] = Stop.DEPTH
    if settings.oblivious:
        stop[(depth < tree.depth) & (stop == 0)] = Stop.LEVEL_SPLIT
    searched = (stop == 0).nonzero()[0]
    if not len(searched):
        return stop, None
    lineage = Lineage.of_nodes(training, tree.nodes).take(leaves[searched])
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        frontier = frontier.only(searched)
        refused, forks = choose_splits(training, frontier, lineage, tree.nodes.weight[:1])
        if forks is not None and settings.oblivious:
            forks = drop_undersized(training, frontier, refused, forks)
    stop[searched] = refused
    if forks is None:
        return stop, None
    fits = forks.n_branches - 1 <= room
    stop[(stop == 0).nonzero()[0][~fits]] = Stop.LEAF_COUNT
    return stop, forks.take(fits.nonzero()[0]) if fits.any() else None


def _occupied(training: Training, node: Node) -> Frontier:
    frontier = frontier_at(training, node.tree, node.id)
    if not len(frontier.entries.row):
        raise TreeyardError("No training row reaches this node, so it cannot be split.")
    return frontier


def best_split(training: Training, frontier: Frontier, name: str | None) -> Trial:
    """The best split of one node, on the named input or any; size limits give way if they must."""
    for attempt in (training, without_size_limits(training)):
        ballot = ballot_at(attempt, frontier)
        line = ballot.winners()[0] if name is None else ONLY + training.rows.table.position(name)
        if ballot.worth[line[0], 0] > NO_SPLIT:
            n_cuts = 1 if ballot.n_cuts is None else int(ballot.n_cuts[line[0], 0])
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                return Trial(training, frontier, ballot.build(line, ONLY), n_cuts)
    subject = "No input tells" if name is None else f"{quoted(name)} does not tell"
    raise TreeyardError(f"{subject} the rows of this node apart, so there is no split to make.")


def _shoots(
    training: Training, frontier: Frontier, forks: Forks, old: Nodes, below: np.ndarray | None
) -> Nodes:
    """Apply `forks`, and then the live splits of the `old` nodes `below` to their children."""
    levels = Levels(training, frontier.n_nodes)
    levels.add(frontier, np.zeros(frontier.n_nodes, np.int8))
    while True:
        forks, frontier = descend(training, frontier, forks)
        levels.forks.append(forks)
        stop = stop_before_search(training, frontier, Stop.NOT_GROWN)
        levels.add(frontier, stop)
        if below is None:
            break
        entries, splits = frontier.entries, old.forks.splits
        source = below[entries.node]
        values = training.rows.table.values[splits.feature[source], entries.row]
        decided = np.bincount(entries.node, splits.branch(source, values) >= 0, frontier.n_nodes)
        kept = ((old.stop[below] == 0) & (decided > 0)).nonzero()[0]
        if not len(kept):
            break
        stop[kept], frontier = Stop.NONE, frontier.only(kept)
        forks = old.forks.take(below[kept])._replace(surrogates=None)
        below = runs(old.first_child[below[kept]], forks.n_branches)
        merits = [
            Trial(training, frontier.only(one), forks.take(one)).merit()
            for one in np.arange(len(kept))[:, None]
        ]
        forks = forks._replace(merit=np.concatenate(merits))
    return levels.finish()


def _graft(tree: Tree, node: Node, shoot: Nodes) -> Tree:
    reachable = restore(tree, node.path[:-1]) if node.is_ghost else tree
    return tree.with_nodes(reachable.nodes.graft(np.array([node.id]), shoot))
