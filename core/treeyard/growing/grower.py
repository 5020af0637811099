"""The one grower: a whole level at a time, for a batch of trees at once."""

from __future__ import annotations

import numpy as np

from treeyard.growing.best_first import Reach, keep_best_splits
from treeyard.growing.entries import Entries, Frontier
from treeyard.growing.finders.surrogates import find_surrogates
from treeyard.growing.levels import Levels
from treeyard.growing.lineage import Lineage
from treeyard.growing.scoring import COUNT_SLACK
from treeyard.growing.search import choose_splits
from treeyard.growing.training import Training
from treeyard.tree.forks import SPREAD, STAY, Forks
from treeyard.tree.nodes import Nodes
from treeyard.tree.reasons import Stop
from treeyard.tree.router import fan_out, larger_of_two
from treeyard.tree.splits import offsets_of

# Rows in one batch of trees: enough to hide the cost of NumPy calls, few enough to stay in cache.
_BATCH_ROWS = 40_000
_ROWS_WORTH_A_TABLE = 3_000


def batch_size(training: Training) -> int:
    """How many trees to grow at once."""
    return max(1, _BATCH_ROWS // len(training.rows))


def grow(
    training: Training,
    entries: Entries,
    n_roots: int = 1,
    *,
    seeds: np.ndarray | None = None,
    lineage: Lineage | None = None,
    total_weight: float | None = None,
    depth: int = 0,
) -> Nodes:
    """Grow one tree from each root that `entries` stand in.

    To carry on from nodes inside a tree, give their `lineage` and `depth` and the weight of the
    whole tree.
    """
    lineage = lineage or Lineage.of_roots(training, n_roots, seeds)
    nodes = grow_levels(training, entries, n_roots, lineage, total_weight, depth).finish()
    limit = training.settings.max_leaf_nodes
    return keep_best_splits(nodes, limit) if limit else nodes


def grow_levels(
    training: Training,
    entries: Entries,
    n_roots: int,
    lineage: Lineage,
    total_weight: float | None = None,
    depth: int = 0,
    visits: list[Entries] | None = None,
) -> Levels:
    """As `grow`, short of the leaf limit and of assembly. `visits` gets each level's entries."""
    settings = training.settings
    last_depth = np.inf if settings.max_depth is None else settings.max_depth
    # No path of a tree with L leaves is longer than L − 1.
    last_useful = depth + settings.max_leaf_nodes - 1 if settings.max_leaf_nodes else np.inf
    frontier = Frontier.of(entries, n_roots, training.n_classes)
    totals = frontier.weight if total_weight is None else np.full(n_roots, total_weight)
    levels = Levels(training, n_roots)
    reach = None
    if settings.max_leaf_nodes and not settings.oblivious:
        reach = Reach(n_roots, settings.max_leaf_nodes)
    # Candidates with an empty side divide by zero on their way to being ruled out.
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        while True:
            limit = Stop.LEAF_COUNT if depth >= last_useful else Stop.NONE
            stop = stop_before_search(
                training, frontier, Stop.DEPTH if depth >= last_depth else limit
            )
            levels.add(frontier, stop)
            if visits is not None:
                visits.append(frontier.entries)
            searched = np.logical_not(stop).nonzero()[0]
            if not len(searched):
                break
            frontier, lineage = frontier.only(searched), lineage.take(searched)
            refused, forks = choose_splits(training, frontier, lineage, totals)
            if forks is not None and settings.oblivious:
                forks = drop_undersized(training, frontier, refused, forks)
            if forks is not None and reach:
                split = (refused == 0).nonzero()[0]
                kept = reach.within(searched[split], forks)
                refused[split[~kept]] = int(Stop.LEAF_COUNT)
                forks = forks.take(kept.nonzero()[0]) if kept.any() else None
            stop[searched] = refused
            if forks is None:
                break
            if len(forks.default) < len(searched):
                split = (refused == 0).nonzero()[0]
                frontier, lineage = frontier.only(split), lineage.take(split)
            forks, frontier = descend(training, frontier, forks)
            levels.forks.append(forks)
            lineage, depth = lineage.of_children(forks), depth + 1
    return levels


def stop_before_search(training: Training, frontier: Frontier, limit: Stop) -> np.ndarray:
    """The reasons to stop that need no search; `limit` applies where there is no better one."""
    statistics = frontier.statistics
    if training.n_classes:
        pure = np.maximum.reduce(statistics[1:]) >= statistics[0]
    else:
        pure = np.logical_not(statistics[2])
    stop = pure.astype(np.int8)  # Stop.PURE is 1.
    # NumPy is slow to read an enum, hence the conversions.
    if limit:
        stop[~pure] = int(limit)
    elif training.limits_size:
        stop[(frontier.count < training.min_split - COUNT_SLACK) & ~pure] = int(Stop.SMALL)
    return stop


def drop_undersized(
    training: Training, frontier: Frontier, refused: np.ndarray, forks: Forks
) -> Forks | None:
    """Stop the nodes where a level's shared split would make a branch too small, but not empty."""
    if training.min_leaf == 1:
        return forks
    split = (refused == 0).nonzero()[0]
    _, children = descend(training, frontier.only(split), forks)
    small = (children.count > 0) & (children.count < training.min_leaf - COUNT_SLACK)
    undersized = small[0::2] | small[1::2]
    refused[split[undersized]] = Stop.LEAF_SIZE
    return None if undersized.all() else forks.take((~undersized).nonzero()[0])


def descend(training: Training, frontier: Frontier, forks: Forks) -> tuple[Forks, Frontier]:
    """Send a level's entries to its children, first completing each fork's plan for gaps."""
    entries, values, rule = frontier.entries, training.rows.table.values, training.settings.missing
    offsets = offsets_of(forks.n_branches)
    n_children = offsets.item(-1)
    asking = forks.tabulated() if len(entries.row) > _ROWS_WORTH_A_TABLE else forks
    branch = asking.send(entries.node, entries.row, values, training.gaps)
    child = frontier.stretch(offsets[:-1]) + branch
    if rule in ("surrogate", "fractional"):
        known = (branch >= 0).nonzero()[0]
        weight = None if entries.weight is None else entries.weight.take(known)
        known_weight = np.bincount(child.take(known), weight, n_children).astype(float)
        if rule == "surrogate":
            forks = forks._replace(
                default=larger_of_two(known_weight[0::2], known_weight[1::2]),
                surrogates=find_surrogates(training, frontier, forks.splits.feature, branch),
            )
        else:
            forks = forks._replace(default=np.full(frontier.n_nodes, SPREAD))
        if len(known) < len(branch):
            branch = forks.send(entries.node, entries.row, values)
            moving = (branch != STAY).nonzero()[0]
            node = entries.node.take(moving)
            share = known_weight / np.add.reduceat(known_weight, offsets[:-1]).repeat(
                forks.n_branches
            )
            source, child, part = fan_out(
                offsets[node], forks.n_branches[node], branch[moving], share
            )
            entries = entries.take(moving[source], child)
            entries = entries.scaled(part) if rule == "fractional" else entries
    return forks, Frontier.of(entries.moved(child), n_children, training.n_classes)
