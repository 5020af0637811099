"""Finds stand-ins for two-way splits, as rpart does (Therneau and Atkinson, 1997)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from treeyard.growing.entries import Frontier
from treeyard.growing.finders.cells import cells_of
from treeyard.growing.finders.layouts import sweeps
from treeyard.growing.scoring import Columns, grain_for, minus, tie_floor
from treeyard.growing.training import Training
from treeyard.tree.forks import Surrogates
from treeyard.tree.splits import Lookups, Splits, runs

# The node of each split, the split, and the weight that it sends the primary's way.
Found = tuple[np.ndarray, Splits, np.ndarray]


def find_surrogates(
    training: Training, frontier: Frontier, primary: np.ndarray, branch: np.ndarray
) -> Surrogates:
    """The best stand-ins at each node, given its `primary` input and each entry's `branch`."""
    entries = frontier.entries
    # Weights are counted in whole grains throughout, since only their ratios are reported.
    weight = 1 if entries.weight is None else entries.weight / grain_for(frontier.weight)
    sides = (np.array([branch == 0, branch == 1]) * weight).astype(np.int64)
    columns = Columns(np.array([*sides, branch >= 0]), 1)
    left, right = (np.bincount(entries.node, side, frontier.n_nodes) for side in sides)
    majority = np.maximum(left, right)

    none = np.zeros(0, np.intp)
    found: list[Found] = [(none, Splits(none, np.zeros(0)), np.zeros(0))]
    if training.settings.max_surrogates:
        found += _ordered(training, frontier, columns, majority)
        found += _nominal(training, frontier, columns, right >= left)
    nodes, parts, weights = zip(*found, strict=True)
    node, splits, agreeing = (
        np.concatenate(nodes),
        Splits.concatenate(parts),
        np.concatenate(weights),
    )
    total = (left + right)[node]
    adjusted = (agreeing - majority[node]) / np.maximum(total - majority[node], 1e-300)
    useful = ((adjusted > 1e-10) & (splits.feature != primary[node])).nonzero()[0]
    order = useful[np.lexsort((splits.feature[useful], -adjusted[useful].round(10), node[useful]))]
    rank = np.arange(len(order)) - node[order].searchsorted(node[order])
    kept = order[rank < training.settings.max_surrogates]
    return Surrogates(node[kept], splits.take(kept), agreeing[kept] / total[kept], adjusted[kept])


def _ordered(
    training: Training,
    frontier: Frontier,
    columns: Columns,
    majority: np.ndarray,
) -> Iterator[Found]:
    features, lines = training.slots.every_feature, (~training.nominal).nonzero()[0]
    if not len(lines):
        return
    on_left, on_right, decided = columns.terms
    sweeping = Columns(np.array([on_left - on_right, on_left, decided]), 1)
    for sweep in sweeps(training, frontier, features, lines, sweeping, ranks=False):
        known = sweep.total if sweep.missing is None else minus(sweep.total, sweep.missing)
        _, lead, _, n_below = sweep.left
        same = lead + sweep.stretch(known[2] - known[1])
        flipped = sweep.stretch(known[2]) - lead
        allowed = (n_below >= 2) & (sweep.stretch(known[3]) - n_below >= 2)
        if sweep.no_cut is not None:
            allowed &= ~sweep.no_cut
        score = np.where(allowed, np.maximum(same, flipped), -np.inf)
        best = sweep.highest(score)
        feature, node = sweep.place(np.arange(len(best)))
        which = (best > majority[node]).nonzero()[0]
        if not len(which):
            continue
        cell = sweep.first(score, sweep.from_candidates(tie_floor(best, training)), which)
        feature, node, best = feature[which], node[which], best[which]
        below, above = sweep.slots_around(cell, which)
        cut = training.slots.cuts(feature, below, above, training.cut_rule)
        is_flipped = 2 * lead.take(cell) < known[1].take(which % known[1].size)
        n_flipped = np.count_nonzero(is_flipped)
        edges = np.column_stack([cut[is_flipped], np.full(n_flipped, np.inf)]).ravel()
        size, exact = 2 * is_flipped.astype(np.intp), np.zeros(len(which), bool)
        lookups = Lookups.of(size, exact, edges, np.tile([1, 0], n_flipped))
        yield node, Splits(feature, cut, lookups), best


def _nominal(
    training: Training,
    frontier: Frontier,
    columns: Columns,
    right_larger: np.ndarray,
) -> Iterator[Found]:
    if not training.nominal.any():
        return
    features = training.slots.every_feature
    cells = cells_of(training.slots, frontier, features, training.nominal[:, None], columns)
    sums = columns.measured(cells.sums(columns)[1:])
    sums[:, cells.last[cells.has_missing]] = 0
    left, right, count = sums

    def per_candidate(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values.astype(float), cells.start)

    lead = per_candidate(right - left)
    majority = np.where(lead == 0, right_larger[cells.node], lead > 0).repeat(cells.n_slots)
    branch = np.where(left == right, majority, right > left).astype(np.intp)
    # rpart drops a categorical surrogate that disagrees on fewer than two rows.
    disagreeing = count * np.minimum(left, right) / np.maximum(left + right, 1e-300)
    which = (per_candidate(disagreeing) > 1 + 1e-9).nonzero()[0]
    own = runs(cells.start[which], cells.n_slots[which])
    own = own[count[own] > 0]
    slots = training.slots
    codes = slots.high[(slots.start[cells.feature].repeat(cells.n_slots) + cells.slot)[own]]
    size = per_candidate(count > 0)[which].astype(np.intp)
    lookups = Lookups.of(size, np.ones(len(which), bool), codes, branch[own])
    splits = Splits(cells.feature[which], np.full(len(which), np.inf), lookups)
    yield cells.node[which], splits, per_candidate(np.maximum(left, right))[which]
