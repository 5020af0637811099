"""Finds the one split that all nodes on a tree's level will share."""

from __future__ import annotations

import numpy as np

from treeyard.growing.ballot import Ballot, Chosen
from treeyard.growing.finders.cells import Cells
from treeyard.growing.finders.tables import along_splits
from treeyard.growing.scoring import NO_SPLIT, tie_floor
from treeyard.growing.training import Training
from treeyard.tree.forks import Forks
from treeyard.tree.splits import UNDECIDED, Lookups, Splits


def enter_level_splits(ballot: Ballot, tree: np.ndarray) -> None:
    """Enter, for each input, the split with the highest total gain over each tree's nodes.

    Ordered inputs offer every cut, and nominal ones each level against the rest. All nodes of a
    tree get the same worth, the mean gain over the level, so they elect the same input.
    """
    training, frontier, scorer = ballot.training, ballot.frontier, ballot.cut_scorer
    first = np.flatnonzero(np.diff(tree, prepend=-1))
    sizes = np.diff(first, append=len(tree))
    stake = frontier.statistics[0] * scorer.unit
    stake = (stake / np.add.reduceat(stake, first).repeat(sizes))[:, None]
    choice = np.zeros(ballot.worth.shape, np.intp)

    def build(chosen: Chosen, floor: np.ndarray | None) -> Forks:
        line, node, feature, merit = chosen
        slot, side = np.divmod(choice[line, node], 2)
        return _shared_forks(training, feature, slot, 1 - side, merit)

    for line in range(len(ballot.features)):
        lines, slots = np.array([line]), training.slots
        cells = Cells(slots, frontier, ballot.features, lines, scorer.columns)
        feature, width = cells.feature, int(slots.number[cells.feature].max())
        # A shared cut may fall at a slot that some nodes lack, so every slot gets a place.
        sums, measured = cells.sums(scorer.columns), scorer.columns.measured
        own = np.zeros((len(sums), len(tree), width), np.int64)
        own[:, cells.node.repeat(cells.n_slots), cells.slot] = sums
        running = own.cumsum(axis=2)
        left = measured(np.where(training.nominal[feature][:, None], own, running))
        missing = None
        if slots.missing[feature].max() >= 0:
            missing = list(measured(sums[:, cells.last] * cells.has_missing))
        sides = scorer.sides(list(left), list(measured(running[..., -1])), missing, along_splits)
        score = np.stack([sides[0], sides[-1]], axis=2)
        is_missing = np.arange(width) == training.slots.missing[feature][:, None]
        score[is_missing] = NO_SPLIT
        score = score.reshape(len(tree), -1)
        total = np.add.reduceat(np.maximum(score, 0) * stake, first)
        total[~np.logical_or.reduceat(score > NO_SPLIT, first)] = NO_SPLIT
        best = total.max(axis=1)
        choice[line] = (total >= tie_floor(best, training)[:, None]).argmax(axis=1).repeat(sizes)
        ballot.enter(line, best.repeat(sizes), best.repeat(sizes), build)


def _shared_forks(
    training: Training,
    feature: np.ndarray,
    slot: np.ndarray,
    missing_side: np.ndarray,
    merit: np.ndarray,
) -> Forks:
    slots, nominal = training.slots, training.nominal[feature]
    next_slot = np.minimum(slot + 1, slots.number[feature] - 1)
    cut = slots.cuts(feature, slot, next_slot, training.cut_rule)
    size = np.array([len(item.levels) for item in training.features])[feature] * nominal
    codes = np.arange(size.sum()) - (size.cumsum() - size).repeat(size)
    branches = (codes != slots.high[slots.start[feature] + slot].repeat(size)).astype(np.intp)
    lookups = Lookups.of(size, nominal, codes.astype(float), branches) if nominal.any() else None
    default = np.where(slots.missing[feature] >= 0, missing_side, UNDECIDED)
    return Forks(Splits(feature, cut, lookups), np.full(len(cut), 2), default, merit)
